import json

from harness import EVERYN
from test_compare import Gate, rows


class Commands(Gate):
    def test_commands_run_in_alternating_pairs_until_decided(self):
        for name, time in (("old", 100), ("new", 105)):
            self.results(name, rows("a", time, 1))
        report = self.json("compare", "--run", "printf A >>order; cat old", "printf B >>order; cat new", code=1)
        self.assertEqual((self.dir / "order").read_text(), ("ABBA" * 9)[: 2 * int(report["pairs"])])
        self.assertEqual(self.json("compare", "--run", "cat old", "cat old")["benchmarks"][0]["verdict"], "same")
        self.everyn("compare", "--run", "cat old", "sleep 60", "--time-limit", "0.3", code=3)

    def test_a_sweep_that_is_faster_and_wrong_fails(self):
        sweep = f"'{EVERYN}' sweep --to 999 --json"
        right = self.json("sweep", "--to", "999")
        self.write("wrong.json", json.dumps({**right, "digest": "0" * 16, "per_second": 1e15}))
        self.assert_fields(
            self.row("--run", sweep, "cat wrong.json", code=1),
            verdict="failed",
            note=f"the results differ: digest {right['digest']} over 999 values,"
            f" then digest {'0' * 16} over 999 values",
        )
        self.assert_fields(
            self.row("--run", sweep, "exit 9", code=1),
            verdict="failed",
            note="command 'exit 9' ended with exit status 9",
        )
        self.refused("compare", "--run", "exit 9", sweep, naming="exit status 9")

    def test_a_command_that_measures_nothing_is_not_timed_instead(self):
        for command, words in [
            ("echo 'Failed to match any benchmarks against regex: Parse' >&2", "runs no benchmark"),
            ("true --benchmark_filter=Parse 2>/dev/null", "prints no results as JSON"),
            (f"'{EVERYN}' bench --threads 1 --time-limit 0.1", "add --json"),
            (f"'{EVERYN}' sweep --to 999 --json --ledger run.ledger", "measured nothing"),
        ]:
            with self.subTest(command):
                self.refused("compare", "--run", command, command, naming=words)

    def test_a_file_against_itself_is_pointed_out(self):
        for name in ("old", "copy"):
            self.results(name, rows("a", 100, 8))
        notes = self.json("compare", "old", "copy")["notes"]
        self.assertEqual(
            self.json("compare", "old", "./old")["notes"],
            [*notes, "The two sides are one and the same, so nothing can differ."],
        )
        self.assertNotIn("one and the same", " ".join(notes))

    def test_commands_that_print_no_json_are_timed(self):
        # The threshold is so wide that only a verdict on the wrong thing could fail it.
        report = self.json("compare", "--run", "echo '[1/2] {done}'", "true", "--threshold", "1000")
        self.assert_fields(report["benchmarks"][0], name="command", basis="pairs")
        self.assertIn("timed as a whole", report["notes"][0])
        loop = "i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done"
        self.assertEqual(self.row("--run", "true", loop, "--cpu-time", code=1)["verdict"], "slower")

    def test_output_that_may_hold_results_is_never_timed(self):
        whole = self.results("whole", rows("a", 1)).read_text()
        for text in (
            whole[:-9],
            "starting\n" + whole[:40],
            whole[1:],
            "{",
            '{"other": 1}',
            '[{"name": "a"}]',
            whole * 2,
        ):
            self.write("printed", text)
            self.refused("compare", "--run", "cat printed", "cat printed", naming="the output of 'cat printed'")
        self.refused("compare", "--run", "cat whole", "true", naming="'true' prints no results")
        self.write("table", "Benchmark   Time   CPU   Iterations\n------\nparse   1 ns   1 ns   9\n")
        self.refused("compare", "--run", "cat table", "cat table", naming="--benchmark_format=json")
        self.write("table", "Benchmark 1: true\n  Time (abs): 1 ms\n")
        self.refused(
            "compare", "--run", "cat table", "cat table", naming="--export-json r.json >/dev/null && cat r.json"
        )

    def test_a_new_command_that_dies_while_printing_is_a_regression(self):
        self.write("half", self.results("whole", rows("a", 1)).read_text()[:-2])
        self.assertEqual(self.row("--run", "cat whole", "cat half; kill -ABRT $$", code=1)["verdict"], "failed")

    def test_a_benchmark_that_fails_anyway_does_not_excuse_a_crash(self):
        self.results("some", rows("a", 1) + [{"name": "b", "error_occurred": True}])
        self.everyn("compare", "--run", "cat some; exit 1", "cat some; exit 1", code=3)
        for crash in ("kill -ABRT $$", "exit 139"):
            self.assert_fields(
                self.row("--run", "cat some", f"cat some; {crash}", code=1), name="command", verdict="failed"
            )

    def test_one_failed_run_of_the_baseline_does_not_hide_a_slowdown(self):
        self.results("broken", [{"name": "a", "error_occurred": True, "error_message": "boom"}] + rows("b", 1, noise=0))
        for name, time in (("old", 1), ("new", 9)):
            self.results(name, rows("a", time) + rows("b", 1, noise=0))
        once = "if [ -e ran ]; then cat old; else touch ran; cat broken; fi"
        self.assert_fields(
            self.row("--run", once, "cat new", code=1), verdict="slower", note="in some pairs, the baseline fails: boom"
        )

    def test_a_time_of_zero_does_not_block_the_gate(self):
        self.results("zero", rows("empty", 0) + rows("a", 1))
        for how in (["--run", "cat zero", "cat zero"], ["zero", "zero"]):
            self.assert_fields(self.row(*how, code=0), verdict="skipped", note="its time is zero or not a number")
        self.results("some", rows("empty", 1) + rows("a", 1))
        self.assertEqual(self.row("some", "zero", code=3)["verdict"], "vanished")
        once = "if [ -e ran ]; then cat some; else touch ran; cat zero; fi"
        self.assertEqual(self.row("--run", "cat some", once, code=0)["verdict"], "same")

    def test_an_ignored_benchmark_does_not_stop_the_pairs(self):
        self.results("old", rows("a", 1, noise=0) + rows("b", 1))
        self.results("new", rows("a", 1, noise=0) + [{"name": "b", "error_occurred": True}])
        self.assertEqual(self.json("compare", "--run", "cat old", "cat new", "--ignore", "b")["counts"]["ignored"], "1")
