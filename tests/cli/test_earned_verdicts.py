"""A solution's pass must be earned, and its failure must be its own."""

import os
import signal
import sys
from pathlib import Path

from harness import EVERYN, FIXTURES, failing, wait_for
from test_check import SolutionCase

WINNER = '__builtin_parityll(n - 1) ? "Louise" : "Richard"'
# Not `everyn solve`: a build with AddressSanitizer cannot start under a solution's memory limit.
SOLVE = f"'{sys.executable}' '{FIXTURES}/solutions/correct/any_file.py'"


def program(before_loop="", in_loop=""):
    return f"""#include <stdio.h>
        int main(void) {{
          int games; unsigned long long n;
          if (scanf("%d", &games) != 1) return 9;
          {before_loop}
          for (int i = 0; i < games && scanf("%llu", &n) == 1; ++i) {{ {in_loop} puts({WINNER}); }}
        }}"""


PYTHON_RULE = "def counterGame(n): return 'Louise' if bin(n - 1).count('1') % 2 else 'Richard'"


class NothingSeenIsDropped(SolutionCase):
    def test_a_function_that_is_wrong_only_after_many_calls_fails(self):
        self.write(
            "cache.c",
            f"char* counterGame(unsigned long n) {{ static char* seen[1 << 17]; char** s = seen + n % (1 << 17);"
            f" return *s ? *s : (*s = {WINNER}); }}",
        )
        self.write(
            "tires.c",
            "char* counterGame(unsigned long n) { static long calls;"
            f' return ++calls > 70000 ? "Louise" : {WINNER}; }}',
        )
        for name, first in ("cache.c", 2**17 + 1), ("tires.c", 70001):
            with self.subTest(name):
                report = self.json("sweep", "--code", name, "--to", "1e6", "--threads", "1", code=1)
                self.assert_fields(report, verdict="fails", checked="1000000")
                self.assert_fields(
                    report["first_mismatches"][0],
                    n=str(first),
                    kind="wrong",
                    detail=f"only after other calls: wrong after {first - 1:,} calls in one process, and right alone",
                )

    def test_a_function_that_crashes_only_after_other_calls_is_never_resumed_into_a_pass(self):
        for number, ending in enumerate(["abort()", "exit(0)", 'return "Nobody"']):
            with self.subTest(ending):
                self.write(
                    "used.c",
                    f"char* counterGame(unsigned long n) {{ static long calls;"
                    f" if (++calls > 1000 && n == 8 * 65536 + 1) {ending}; return {WINNER}; }}",
                )
                for _ in range(2):
                    report = self.json(
                        "sweep",
                        "--code",
                        "used.c",
                        "--to",
                        "1e6",
                        "--threads",
                        "1",
                        "--ledger",
                        f"{number}.ledger",
                        code=1,
                    )
                    self.assertEqual(failing(report), [8 * 65536 + 1])
                    self.assertIn("only after other calls", report["first_mismatches"][0]["detail"])

    def test_a_function_that_hangs_only_after_other_calls_fails_unless_it_was_suspended(self):
        def sweep(name, stall, code):
            self.write(
                name,
                "#include <signal.h>\n#include <unistd.h>\nchar* counterGame(unsigned long n) { static long calls;"
                f" if (++calls > 1000 && n == 8 * 65536 + 1) {stall}; return {WINNER}; }}",
            )
            return self.json("sweep", "--code", name, "--to", "1e6", "--threads", "1", code=code)

        report = sweep("stuck.c", "pause()", code=1)
        self.assertEqual(failing(report), [8 * 65536 + 1])
        self.assertEqual(report["first_mismatches"][0]["kind"], "hang")
        self.assertIn("only after other calls", report["first_mismatches"][0]["detail"])
        self.assertEqual(failing(sweep("suspended.c", "raise(SIGSTOP)", code=4)), [])

    def test_a_kill_that_may_be_the_machines_doing_is_a_fault_and_stays_in_the_ledger(self):
        self.write(
            "tires.c",
            "#include <signal.h>\n"
            "char* counterGame(unsigned long n) { static long calls; if (++calls > 70000) raise(SIGKILL);"
            f" return {WINNER}; }}",
        )
        report = self.json("sweep", "--code", "tires.c", "--to", "1e6", "--ledger", "run.ledger", code=4)
        self.assert_fields(report, verdict="error", mismatches="0")
        killed = r"^the solution was ended near N = \d+, perhaps from outside: Killed$"
        self.assertRegex(report["error"], killed)
        saved = self.json("report", "run.ledger", code=3)
        self.assert_fields(saved, verdict="incomplete", mismatches="0", checked=report["checked"])
        self.assertRegex(saved["faults"][0]["message"], killed)

    def test_a_wrong_answer_that_does_not_come_again_is_never_resumed_into_a_pass(self):
        once = 'if (n == 900 && mkdir("seen", 0700) == 0) ++n;'
        self.write(
            "function.c", f"#include <sys/stat.h>\nchar* counterGame(unsigned long n) {{ {once} return {WINNER}; }}"
        )
        self.write("program.c", "#include <sys/stat.h>\n" + program(in_loop=once))
        for name, code in ("function.c", 1), ("program.c", 4):
            job = ["sweep", "--code", name, "--to", "5000", "--threads", "1", "--ledger", f"{name}.ledger"]
            self.everyn(*job, code=code)
            self.assertEqual(failing(self.json(*job, code=1)), [900])
            (self.dir / "seen").rmdir()

    def test_a_slow_start_does_not_keep_the_batches_small(self):
        self.write(
            "slow.py",
            "import time\ntime.sleep(0.6)\n"
            "def counterGame(n): return 'Louise' if bin(n - 1).count('1') % 2 != (600 <= n <= 900) else 'Richard'",
        )
        self.assertEqual(failing(self.json("check", "slow.py", "--time-limit", "1m", code=1))[0], 600)
        self.everyn(
            "sweep", "--program", f"echo >> starts; sleep 1; {SOLVE}", "--from", "2", "--count", "2e5", "--threads", "1"
        )
        self.assertLessEqual(len((self.dir / "starts").read_text()), 10)

    def test_a_python_programs_own_parsing_is_checked_however_it_reads(self):
        for imports, lines in [
            ("from sys import stdin as s", "list(s)"),
            ("import os", "os.fdopen(0).readlines()"),
            ("from os import read", "read(0, 1 << 24).split()"),
            ("import sys", "list(getattr(sys, 'stdin'))"),
        ]:
            with self.subTest(lines):
                self.write(
                    "rounds.py",
                    f"{imports}\n{PYTHON_RULE}\nif __name__ == '__main__':\n"
                    f" for n in {lines}[1:]: print(counterGame(int(float(n))))",
                )
                self.assertEqual(
                    failing(self.json("sweep", "--code", "rounds.py", "--from", 2**53 + 3, "--count", "1", code=1)),
                    [2**53 + 3],
                )

    def test_a_slow_function_meets_one_long_run_of_calls(self):
        self.write(
            "cache.py",
            "seen = {}\ndef counterGame(n):\n"
            "    return seen.setdefault(n % 9973, ['Richard', 'Louise'][bin(n - 1).count('1') % 2])",
        )
        parity = [bin(n).count("1") % 2 for n in range(60000)]
        wrong = sum(parity[n] != parity[n % 9973] for n in range(60000))
        self.assert_fields(
            self.json("sweep", "--code", "cache.py", "--to", "6e4", "--threads", "1", code=1), mismatches=str(wrong)
        )
        self.write(
            "tires.c",
            "#include <unistd.h>\nchar* counterGame(unsigned long n) {"
            f' static int calls; usleep(150000); return ++calls == 12 ? "Nobody" : {WINNER}; }}',
        )
        self.assertEqual(failing(self.json("sweep", "--code", "tires.c", "--to", "14", "--threads", "1", code=1)), [12])


class TheHarnessIsRuledOut(SolutionCase):
    def test_a_main_that_reads_nothing_is_ignored_and_the_function_is_tested(self):
        demo = 'int main(void) { printf("132: %s\\n", counterGame(132)); return 0; }'
        for body, code in ((WINNER, 0), (f'n == 77 ? "Richard" : {WINNER}', 1)):
            self.write(
                "demo.c",
                f"#include <stdio.h>\nconst char* counterGame(unsigned long long n) {{ return {body}; }}\n{demo}",
            )
            self.assertEqual(failing(self.json("sweep", "--code", "demo.c", "--to", "999", code=code)), [77] * code)

    def test_a_limit_on_the_count_of_games_gets_smaller_batches_and_a_note(self):
        for limit in (
            "if (games > 255) return 3;",
            "if (games > 10) games = 10;",
            "volatile char seen[100]; for (int i = 0; i < games; ++i) seen[i] = 1;",
        ):
            with self.subTest(limit):
                report = self.json("sweep", "--code", self.write("small.c", program(limit)), "--to", "3000")
                self.assert_fields(report, verdict="holds", checked="3000", mismatches="0")
                self.assertIn("smaller batches", report["notes"][0])

    def test_wrong_answers_beyond_ten_games_are_no_fault_but_at_ten_they_are(self):
        def remembering(room):
            return self.write(
                f"room{room}.c",
                f"""#include <stdio.h>
                int main(void) {{
                  int games; unsigned long long n; char won[{room}] = {{0}};
                  scanf("%d", &games);
                  for (int i = 0; i < games && scanf("%llu", &n) == 1; ++i) won[i % {room}] = __builtin_parityll(n - 1);
                  for (int i = 0; i < games; ++i) puts(won[i % {room}] ? "Louise" : "Richard");
                }}""",
            )

        for room in 10, 32:
            report = self.json("sweep", "--code", remembering(room), "--to", "3000")
            self.assert_fields(report, verdict="holds", checked="3000", mismatches="0")
            self.assertIn("smaller batches", report["notes"][0])
        # Where the first large batch starts decides whether its size is blamed first.
        for start in 2, 22:
            report = self.json(
                "sweep", "--code", remembering(9), "--from", start, "--count", "300", "--threads", "1", code=1
            )
            self.assertEqual(report["first_mismatches"][0]["kind"], "wrong")
            self.assertIn("only in a batch", report["first_mismatches"][0]["detail"])

    def test_a_limit_on_the_count_hides_no_fault(self):
        self.write("both.c", program("if (games > 20) return 3;", "if (n == 700) ++n;"))
        self.assertEqual(failing(self.json("sweep", "--code", "both.c", "--to", "999", code=1)), [700])
        self.write("pair.c", program("int armed = 0;", "armed |= n == 100; if (armed && n == 126) return 1;"))
        # Both must be in one batch. Only the second batch's size, 32, does not depend on the clock.
        report = self.json("sweep", "--code", "pair.c", "--from", "99", "--to", "999", "--threads", "1", code=1)
        self.assertEqual(failing(report), [100])

    def test_a_slow_start_is_no_hang(self):
        self.assert_fields(
            self.json("sweep", "--program", f"sleep 6; {SOLVE}", "--from", "2", "--to", "2"), verdict="holds"
        )

    def test_a_suspended_job_wakes_to_no_hang(self):
        self.write(
            "naps.c",
            f"""#include <signal.h>\n#include <unistd.h>
            char* counterGame(unsigned long n) {{
              if (n == 2) {{ kill(getppid(), SIGSTOP); sleep(4); kill(getppid(), SIGCONT); usleep(300000); }}
              return {WINNER}; }}""",
        )
        self.everyn("sweep", "--code", "naps.c", "--from", "2", "--to", "2")

    def test_a_function_that_never_frees_its_answer_is_right(self):
        self.write("leaks.c", f"char* counterGame(unsigned long n) {{ return strcpy(malloc(2000), {WINNER}); }}")
        self.everyn("sweep", "--code", "leaks.c", "--to", "1.2e6", "--threads", "1")

    def test_a_command_that_never_reads_is_bad_input(self):
        self.refused("check", "--program", "echo Richard", naming="never reads its input")
        self.refused("sweep", "--program", "echo Richard", "--to", "1", naming="never reads its input")
        self.refused("check", "--program", "sh absent.sh", naming="absent.sh")
        self.everyn("sweep", "--program", f"{SOLVE} /dev/stdin", "--to", "99")

    def test_closed_descriptors_and_an_ignored_sigchld_are_no_faults(self):
        job = ["sweep", "--program", SOLVE, "--to", "99"]
        for prepare in (
            lambda: os.close(0),
            lambda: os.close(2),
            lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        ):
            self.assert_fields(self.json(*job, preexec_fn=prepare), verdict="holds")

    def test_kill_9_leaves_no_process_and_no_folder(self):
        process = self.start(EVERYN, "check", "--program", "sleep 600 & echo $! > pid; wait", "--threads", "1")
        pid = self.dir / "pid"
        status = Path("/proc", wait_for(lambda: pid.exists() and pid.read_text().strip()), "status")
        process.kill()

        def ended():
            try:
                return "zombie" in status.read_text()
            except OSError:
                return True

        wait_for(ended)
        wait_for(lambda: not os.listdir(self.scratch))


class MessagesNameTheCause(SolutionCase):
    def test_a_stack_trace_gives_its_exception_and_not_its_last_frame(self):
        self.write(
            "trace.txt",
            'Exception in thread "main" java.lang.NumberFormatException: too long\n'
            + "\tat Some.frame(Some.java:1)\n" * 99,
        )
        command = (
            "cat > $OUTPUT_PATH.in; if grep -qx 7 $OUTPUT_PATH.in; then cat trace.txt >&2; exit 1; fi;"
            f" {SOLVE} $OUTPUT_PATH.in"
        )
        report = self.json("sweep", "--program", command, "--from", "7", "--to", "7", code=1)
        self.assert_fields(
            report["first_mismatches"][0],
            n="7",
            kind="crash",
            detail="exit status 1: 'Exception in thread \"main\" java.lang.NumberFormatException: too long'",
        )

    def test_a_logarithm_that_looks_whole_gets_a_hint(self):
        self.write(
            "whole.c", f"char* counterGame(unsigned long n) {{ if (n == (1UL << 50) + 1) ++n; return {WINNER}; }}"
        )
        report = self.json("check", "whole.c", code=1)
        self.assertEqual(failing(report), [2**50 + 1])
        self.assertEqual(
            report["hints"],
            [
                "wrong just above 2^50: does a floating-point logarithm look whole,"
                " so that N passes for a power of two?"
            ],
        )

    def test_what_does_not_build_says_what_to_do(self):
        self.refused("check", self.write("old.py", "print raw_input()"), naming="--program 'python2")
        method = (
            "#include <string>\n"
            f"struct Solution {{ std::string counterGame(unsigned long long n) {{ return {WINNER}; }} }};"
        )
        error = self.refused("check", self.write("method.cpp", method), naming="method of a class")
        self.assertIn("{ return Solution().counterGame(n); }", error)
        self.assertNotIn("harness", error)
        self.refused("check", self.write("far.cpp", '#include "far.hpp"\nint main() {}'), naming="CXXFLAGS")
