"""Crashes, hangs and suites in programs that are made with the library."""

import json
import xml.etree.ElementTree as xml

from harness import BUILD, Case

CHECKS = BUILD / "everyn-checks"
ODD_NAME = 'a <"b"> & c/d'


def kinds(report):
    return [(int(mismatch["input"]), mismatch["kind"]) for mismatch in report["first_mismatches"]]


class Suites(Case):
    def setUp(self):
        super().setUp()
        # A call that is cut off cannot free what it held.
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":detect_leaks=0"

    def only(self, name, *options, code=1):
        return json.loads(self.execute(CHECKS, "--only", name, "--json", *options, code=code).stdout)

    def test_each_crash_is_pinned_and_saved_and_the_sweep_goes_on(self):
        # A sweep ends at ASan's first report, as ASan makes no second one.
        self.env["ASAN_OPTIONS"] += ":handle_sigfpe=0:handle_segv=0"
        expected = [(-700, "wrong"), (-5, "crash"), (1000, "crash"), (2000, "crash"), (3000, "crash"), (4000, "wrong")]
        for inputs in ("range", "spread"):
            report = self.only("crashes", "--inputs", inputs, "--ledger", inputs)
            self.assertEqual((kinds(report), report["checked"]), (expected, "200001"))
            self.assertEqual(kinds(self.json("report", inputs, code=1)), expected)
        for mismatch, signal in zip(report["first_mismatches"][1:], ("SIGFPE", "SIGABRT", "SIGILL|SIGTRAP", "SIGSEGV")):
            self.assertRegex(mismatch["detail"], signal)

    def test_a_loop_and_a_sleep_are_both_hangs(self):
        report = self.only("hangs", "--hang-limit", "1s")
        self.assertEqual(
            (kinds(report), report["checked"]), ([(20, "wrong"), (30000, "hang"), (30001, "hang")], "200001")
        )

    def test_a_stop_during_a_hang_says_where_and_keeps_what_was_found(self):
        done = self.execute(
            CHECKS, "--only", "hangs", "--time-limit", "2s", "--from", "0", "--threads", "1", "--json", code=1
        )
        self.assertEqual(kinds(json.loads(done.stdout)), [(20, "wrong")])
        self.assertIn("had not returned from", done.stderr)

    def test_many_slow_calls_are_no_hang(self):
        self.only("slow", "--hang-limit", "0.6s", "--threads", "1", code=0)

    def test_it_stops_after_twenty_and_a_resume_goes_on(self):
        for found in (20, 40):
            report = self.only("often", "--ledger", "run.ledger")
            self.assertEqual(report["mismatches"], str(found))
            self.assertTrue(any("Stopped by 20 crashes" in note for note in report["notes"]))

    def test_a_crash_is_named_even_if_smaller_mismatches_fill_the_list(self):
        report = self.only("buried", "--ledger", "run.ledger")
        self.assertEqual(kinds(report), [(n, "wrong") for n in range(-100000, -99980)])
        note = "At input 90000, the candidate crashed with SIGABRT (an abort, such as a failed assertion)."
        self.assertEqual(report["notes"], [note])
        self.assertIn(note, self.everyn("report", "run.ledger", code=1).stdout.splitlines())

    def for_exit_at_once(self, message):
        """clang's ASan has an _exit of its own, so then only the waiting parent notices one."""
        return "ended the process, or replaced it" if self.has_asan() else message

    def test_a_crash_that_does_not_recur_or_an_exit_never_holds(self):
        done = self.execute(CHECKS, "--only", "once", "--json", code=None)
        self.assertIn((done.returncode, json.loads(done.stdout)["verdict"]), [(1, "fails"), (4, "error")])
        self.assertIn("SIGABRT", done.stderr)
        self.ends_without_result(CHECKS, "--only", "exits", code=4, naming="called exit()")
        for name in ("_exit", "_Exit"):
            self.ends_without_result(CHECKS, "--only", name, code=4, naming=self.for_exit_at_once("called _exit()"))
        self.assert_fields(self.only("child-exits", "--threads", "1", code=0), verdict="holds", checked="10")

    def test_an_exit_on_a_thread_that_the_function_started_never_holds(self):
        for call in ("exit", "quick_exit"):
            self.ends_without_result(CHECKS, "--only", f"thread-{call}", code=4, naming=f": {call}() was called before")
        message = self.for_exit_at_once(": _exit() was called before")
        self.ends_without_result(CHECKS, "--only", "thread-_exit", code=4, naming=message)

    def test_a_raw_exit_or_an_exec_never_holds(self):
        for call in "exit_group", "execl":
            self.ends_without_result(CHECKS, "--only", call, code=4, naming="ended the process, or replaced it")

    def test_only_a_single_check_takes_its_inputs_from_a_pipe(self):
        piped = [CHECKS, "--inputs-from", "/dev/stdin", "--only", "fine"]
        report = json.loads(self.execute(*piped, "--json", input=b"1\n2\n").stdout)
        self.assert_fields(report, verdict="holds", scope="sample", checked="2")
        self.ends_without_result(*piped, "--only", ODD_NAME, input=b"1\n2\n", code=2, naming="save it as a file")

    def test_junit_never_replaces_another_file_of_the_run(self):
        listed = self.write("hard.txt", "1\n")
        (self.dir / "link").symlink_to("hard.txt")
        for option, name, junit in (("--inputs-from", "hard.txt", "link"), ("--ledger", "new.ledger", "./new.ledger")):
            done = self.execute(CHECKS, "--only", "fine", option, name, "--junit", junit, code=2)
            self.assertIn(f"also given as {option}", done.stderr)
        self.assertEqual(listed.read_text(), "1\n")
        for name, content, kind in (("f.h", "int f();", "source code"), ("mine", "\x7fELF", "a program")):
            self.assertIn(
                f"that is {kind}",
                self.execute(CHECKS, "--only", "fine", "--junit", self.write(name, content), code=2).stderr,
            )

    def test_a_quick_exit_keeps_the_finished_checks_in_junit(self):
        self.execute(CHECKS, "--only", ODD_NAME, "--only", "quick-exit", "--junit", "out.xml", code=4)
        cases = xml.parse(self.dir / "out.xml").find("testsuite")
        self.assertEqual(
            [(case.get("name"), case[0].tag) for case in cases], [(ODD_NAME, "failure"), ("quick-exit", "error")]
        )

    def test_a_crash_under_a_lock_is_told_before_the_hangs_that_follow(self):
        if self.has_asan():
            self.skipTest("under a sanitizer the crash is pinned at once")
        report = self.only("locked", "--hang-limit", "0.2s", "--threads", "1")
        self.assertRegex(report["notes"][0], r"^First, a function crashed with SIGABRT .* may be its consequence\.$")
        self.assertEqual({kind for _, kind in kinds(report)}, {"hang"})

    def test_a_crash_in_a_batch_is_pinned_to_its_input(self):
        self.assertEqual(kinds(self.only("batch-crash")), [(777, "crash")])

    def test_a_suite_has_one_verdict_and_a_junit_file(self):
        two = [CHECKS, "--only", "fine", "--only", ODD_NAME]
        self.assertIn("fails: 1 of 2 checks hold", self.execute(*two, "--junit", "out.xml", code=1).stdout)
        suite = xml.parse(self.dir / "out.xml").find("testsuite")
        self.assert_fields(suite.attrib, tests="2", failures="1", errors="0")
        self.assertEqual(
            [(case.get("name"), case[0].tag) for case in suite], [("fine", "system-out"), (ODD_NAME, "failure")]
        )
        report = json.loads(self.execute(*two, "--to", "6", "--json").stdout)
        self.assertEqual(
            (report["verdict"], [check["claim"] for check in report["checks"]]), ("holds", ["fine", ODD_NAME])
        )

    def test_an_unfinished_or_dead_run_is_no_pass_in_junit(self):
        for name, options, code in (("sin", ["--time-limit", "0.1"], 3), ("exits", [], 4)):
            self.execute(CHECKS, "--only", "fine", "--junit", "out.xml")
            self.execute(CHECKS, "--only", name, "--junit", "out.xml", *options, code=code)
            self.assertEqual(xml.parse(self.dir / "out.xml").getroot().get("errors"), "1")

    def test_each_check_of_a_suite_has_its_own_ledger(self):
        self.execute(CHECKS, "--only", "fine", "--only", ODD_NAME, "--ledger", "run.ledger", code=1)
        self.assertEqual(
            {self.json("report", path, code=None)["claim"] for path in self.dir.glob("run.*.ledger")},
            {"fine", ODD_NAME},
        )

    def test_bad_options_are_refused_before_any_check_runs(self):
        self.assertEqual(self.execute(CHECKS, "--list").stdout.splitlines()[:2], ["fine", ODD_NAME])
        self.assertIn("did you mean 'fine'", self.execute(CHECKS, "--only", "fin", code=2).stderr)
        self.assertEqual(self.execute(CHECKS, "--only", "fine", "--only", "sin", "--to", "5", code=2).stdout, "")
