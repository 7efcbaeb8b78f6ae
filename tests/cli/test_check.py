import os
import signal
import sys
from pathlib import Path

from harness import EVERYN, FIXTURES, Case, failing, result_of, table, wait_for

SOLUTIONS = FIXTURES / "solutions"
SOLVE = f"'{sys.executable}' '{SOLUTIONS}/correct/program.py'"

# The fixture, the N at or below which it must be caught, the kinds allowed, and a part of the hint.
FAULTS = [
    ("one_to_louise.py", 1, "wrong", "Richard wins"),
    ("moves_before_testing.py", 1, "hang", "tested first"),
    ("case_counter_not_lowered.c", 1, "output", "count of games"),
    ("returns_at_one.c", 1, "output", "right on its own"),
    ("turns_not_reset.c", 9, "wrong", "not reset"),
    ("misspelt.py", 2, "output", ""),
    ("eats_memory.py", 65, "crash", ""),
    ("power_in_int.c", 2**30 + 1, "hang", "in an int"),
    ("popcount_32.c", 2**32 + 1, "wrong", "32 bits"),
    ("shift_32.c", 2**32 + 3, "wrong hang", "32 bits"),
    ("short_smear.c", 2**33 + 1, "wrong", "smear"),
    ("log_ratio.c", 2**48 - 1, "crash", "logarithm"),
    ("log2.py", 2**49 - 1, "wrong", "logarithm"),
    ("through_double.py", 2**53 + 3, "wrong", "double"),
    ("doubling_overflows.c", 2**63 + 1, "hang", "overflow"),
    ("signed.cpp", 2**63, "wrong", "right below 2^63: is N signed?"),
]


class SolutionCase(Case):
    def setUp(self):
        super().setUp()
        self.scratch = self.dir / "tmp"
        self.scratch.mkdir()
        self.env["TMPDIR"] = str(self.scratch)

    def tearDown(self):
        self.assertEqual(os.listdir(self.scratch), [], "temporary files were left behind")


class Check(SolutionCase):
    def test_each_kind_of_fault_is_caught(self):
        self.assertEqual(sorted(os.listdir(SOLUTIONS / "faulty")), sorted(fault[0] for fault in FAULTS))
        for name, bound, kinds, hint in FAULTS:
            with self.subTest(name):
                report = self.json("check", SOLUTIONS / "faulty" / name, "--time-limit", "2m", code=1)
                self.assertLessEqual(failing(report)[0], bound)
                self.assertIn(report["first_mismatches"][0]["kind"], kinds.split())
                self.assertIn(hint, "".join(report.get("hints", [])))

    def test_correct_solutions_pass_the_core_edges(self):
        for path in sorted((SOLUTIONS / "correct").iterdir()):
            with self.subTest(path.name):
                # A busy machine may need longer for the core edges; a mismatch is never acceptable.
                for limit in ("1", "4", "30"):
                    report = self.json("check", path, "--time-limit", limit, code=None)
                    if report["verdict"] != "incomplete":
                        break
                self.assert_fields(report, verdict="holds", scope="sample", claim="counter-winner")
                self.assertEqual(report["stages"][0]["checked"], "434")

    def test_a_stop_while_a_fault_is_being_pinned_down_is_no_pass(self):
        self.write(
            "late.c",
            "#include <stdlib.h>\n#include <unistd.h>\n"
            'char* counterGame(unsigned long n) { if (n == 100) { system("touch seen"); sleep(600); }'
            ' return __builtin_parityl(n - 1) ? "Louise" : "Richard"; }',
        )
        process = self.start(EVERYN, "check", "late.c", "--json", "--time-limit", "1m")
        for _ in range(2):  # first in its batch, then alone
            wait_for((self.dir / "seen").exists)
            (self.dir / "seen").unlink()
        process.terminate()
        self.assert_fields(self.finish(process, 3), verdict="incomplete")

    def test_a_signal_after_the_core_edges_is_no_pass(self):
        self.write(
            "marks.c",
            '#include <sys/stat.h>\nchar* counterGame(unsigned long n) { if (n == 100) mkdir("seen", 0700);'
            ' return __builtin_parityl(n - 1) ? "Louise" : "Richard"; }',
        )
        process = self.start(EVERYN, "check", "marks.c", "--json", "--time-limit", "10m")
        wait_for((self.dir / "seen").exists)
        process.terminate()
        self.assertEqual(self.finish(process, 3)["stages"][0]["checked"], "434")

    def test_habits_of_real_solutions_are_no_faults(self):
        self.write("helper.py", "def bits(n): return bin(n).count('1')")
        self.write(
            "a.py", "from helper import bits\ndef counterGame(input): return ['Richard', 'Louise'][bits(input - 1) % 2]"
        )
        self.write(
            "b.cpp",
            "#define int long long\n"
            'const char* counterGame(unsigned int& n) { return __builtin_parityll(--n) ? "Louise" : "Richard"; }',
        )
        for name in ("a.py", "b.cpp"):
            self.everyn("sweep", "--code", name, "--to", "99", "--ledger", f"{name}.ledger")
        self.write("helper.py", "def bits(n): return 0")
        self.refused("sweep", "--code", "a.py", "--ledger", "a.py.ledger", naming="another version")

    def test_the_text_shows_both_answers_and_the_game(self):
        text = self.everyn("check", SOLUTIONS / "faulty" / "popcount_32.c", code=1).stdout
        self.assertEqual(
            table(text, "Smallest mismatches found:")[:2],
            [
                ["N", "hex", "near", "expected", "actual", "kind"],
                ["4294967297", "0x100000001", "2^32+1", "Louise", "Richard", "wrong"],
            ],
        )
        self.assertEqual(
            table(text, "The counter starts at 4294967297."), [["1. Louise", "takes 2^32", "4294967297 -> 1"]]
        )
        self.assertIn("Louise wins after 1 move. The closed form popcount(N-1) gives 1.", text.splitlines())

    def test_code_too_slow_for_the_core_edges_gets_no_verdict(self):
        self.assert_fields(
            self.json("check", "--program", f"sleep 0.5; {SOLVE}", "--time-limit", "0.2", code=3), mismatches="0"
        )

    def test_what_cannot_run_is_bad_input(self):
        self.refused("check", self.write("bad.c", "int main() {\n  oops;\n}"), naming="bad.c:2")
        self.refused("check", self.write("bad.py", "print 'Louise'"), naming="SyntaxError")
        self.refused("check", self.write("none.c", "int twice(int n) { return 2 * n; }"), naming="counterGame")
        self.refused("check", self.write("Solution.java", ""), naming="--program")
        self.refused("check", "--program", "./absent", naming="could not be started")

    def test_ctrl_c_leaves_no_process_and_is_no_crash(self):
        command = "setsid sleep 600 & echo $! >> pids; sleep 600 & echo $! >> pids; echo $$ >> pids; wait"
        process = self.start(
            EVERYN,
            "check",
            "--program",
            command,
            "--json",
            "--threads",
            "1",
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        pids = self.dir / "pids"
        wait_for(lambda: pids.exists() and len(pids.read_text().split()) == 3)
        process.send_signal(signal.SIGINT)
        self.assert_fields(self.finish(process, 3), mismatches="0")
        self.assertEqual([pid for pid in pids.read_text().split() if Path("/proc", pid).exists()], [])


class SweepOfCode(SolutionCase):
    def test_code_and_programs_give_the_built_in_totals(self):
        job = ["sweep", "--from", "2^64-300000"]
        expected = result_of(self.json(*job, "counter-winner"))
        for candidate in (["--code", SOLUTIONS / "correct" / "function.c"], ["--program", f'{SOLVE} > "$OUTPUT_PATH"']):
            self.assertEqual(result_of(self.json(*job, *candidate)), expected)

    def test_every_wrong_answer_and_every_crash_is_counted(self):
        report = self.json(
            "sweep", "--code", SOLUTIONS / "faulty" / "popcount_32.c", "--from", "2^32-999", "--count", "1e5", code=1
        )
        self.assertEqual((report["mismatches"], failing(report)[0]), ("99000", 2**32 + 1))
        self.write(
            "some.c",
            "char* counterGame(long n) { if (n % 1000 == 0) abort();"
            ' return __builtin_parityl(n - 1) ? "Louise" : "Richard"; }',
        )
        report = self.json("sweep", "--code", "some.c", "--to", "9999", code=1)
        self.assertEqual((report["checked"], failing(report)), ("9999", list(range(1000, 10000, 1000))))

    def test_a_ledger_is_bound_to_what_the_source_and_flags_build(self):
        self.write("name.h", '#define FIRST "Louise"\n')
        self.write(
            "mine.c",
            '#include "name.h"\nchar* counterGame(long n) { return __builtin_parityl(n - 1) ? FIRST : "Richard"; }',
        )
        job = ["sweep", "--code", "mine.c", "--to", "99", "--ledger", "run.ledger"]
        self.everyn(*job)
        self.write("name.h", '/* a comment */\n#define FIRST "Louise"\n')
        self.assert_fields(self.json("sweep", "--code", "mine.c", "--ledger", "run.ledger"), checked_now="0")
        self.env["CFLAGS"] = "-O0"
        self.refused(*job, naming="another version")
        del self.env["CFLAGS"]
        self.write("name.h", '#define FIRST "Richard"\n')
        self.refused(*job, naming="another version")

    def test_a_ledger_never_runs_its_command(self):
        self.write("my solver.sh", f"touch ran; {SOLVE}")
        self.everyn("sweep", "--program", "sh 'my solver.sh'", "--to", "9", "--ledger", "run.ledger", "--shard", "1/2")
        (self.dir / "ran").unlink()
        self.refused("sweep", "--ledger", "run.ledger", "--shard", "2/2", naming="type --program again")
        self.assertFalse((self.dir / "ran").exists())
