import json
import random

from harness import EVERYN, Case

NOISE = random.Random(7)


def rows(name, nanoseconds, count=12, noise=0.003, unit=("ns", 1)):
    times = [nanoseconds * NOISE.gauss(1, noise) / unit[1] for _ in range(count)]
    return [{"name": name, "run_name": name, "run_type": "iteration", "iterations": 9, "real_time": t, "cpu_time": t,
             "time_unit": unit[0], "a_counter": float("nan")} for t in times]


class Compare(Case):
    def results(self, name, benchmarks, **context):
        return self.write(name, json.dumps({"context": {"library_build_type": "release", **context}, "benchmarks": benchmarks}))

    def verdicts(self, before, after, *options, code):
        report = self.json("compare", self.results("a.json", before), self.results("b.json", after), *options, code=code)
        return {row["name"]: row["verdict"] for row in report["benchmarks"]}

    def test_each_verdict(self):
        before = rows("a", 1000) + rows("b", 1000) + rows("c", 1000) + rows("d", 1000, noise=0.2)
        after = rows("a", 800) + rows("b", 1000, unit=("us", 1e3)) + rows("c", 1050) + rows("d", 1030, noise=0.2) + rows("e", 1)
        after += [{**after[0], "name": "a_stddev", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 1e9},
                  {**after[0], "real_time": float("nan")}, {"name": "a_BigO", "run_type": "aggregate", "aggregate_name": "BigO"}]
        self.assertEqual(self.verdicts(before, after, code=1), {"a": "faster", "b": "same", "c": "slower", "d": "inconclusive", "e": "new"})
        self.assertEqual(self.verdicts(rows("c", 1000), rows("c", 1050), "--threshold", "10%", code=0), {"c": "same"})

    def test_too_few_repetitions_say_how_many_are_needed(self):
        for count, needed in ((1, 4), (20, 6)):
            files = [self.results(f"{t}.json", [row for i in range(count) for row in rows(str(i), t, 3)]) for t in (1, 2)]
            self.assertIn(f"needs at least {needed} repetitions", self.everyn("compare", *files, code=3).stdout)

    def test_failed_skipped_and_vanished_benchmarks(self):
        kept = rows("kept", 5)
        before = kept + rows("x", 5)
        self.assertEqual(self.verdicts(before, kept + [{"name": "x", "error_occurred": True}], code=1)["x"], "failed")
        self.assertEqual(self.verdicts(before, kept + [{"name": "x", "skipped": True}], code=3)["x"], "vanished")
        self.assertEqual(self.verdicts(before, kept, "--allow-missing", code=0)["x"], "vanished")
        self.assertEqual(self.verdicts(kept, rows("y", 5), "--allow-missing", code=3), {"kept": "vanished", "y": "new"})

    def test_another_set_up_decides_nothing_unless_allowed(self):
        for key in ("cpu", "kernel", "library_build_type"):
            files = [self.results(f"{t}.json", rows("a", t), **{key: str(t)}) for t in (1, 2)]
            self.assertIn(key, self.everyn("compare", *files, code=3).stdout)
            self.everyn("compare", *files, "--allow-different-context", code=1)

    def test_text_draws_the_interval_and_markdown_keeps_names_as_text(self):
        files = [self.results(f"{t}.json", rows("a|<b>", t, noise=0.01)) for t in (100, 110)]
        self.assertRegex(self.everyn("compare", *files, code=1).stdout, r"\| +: +=*o=* +slower")
        self.assertIn("| a\\|&#60;b&#62; |", self.everyn("compare", *files, "--markdown", code=1).stdout)

    def test_broken_files_are_named(self):
        good = self.results("good.json", rows("a", 1))
        for text in ("", good.read_text()[:-9], "[]", '{"benchmarks": 3}', '{"benchmarks": [{"name": "a"}]}', "[" * 10**6):
            self.refused("compare", good, self.write("bad.json", text), naming="bad.json")

    def test_commands_run_in_alternating_pairs_until_decided(self):
        for name, time in (("old", 100), ("new", 105)):
            self.results(name, rows("a", time, 1))
        report = self.json("compare", "--run", "printf A >>order; cat old", "printf B >>order; cat new", code=1)
        self.assertEqual((self.dir / "order").read_text(), ("ABBA" * 9)[:2 * int(report["pairs"])])
        self.assertEqual(self.json("compare", "--run", "cat old", "cat old")["benchmarks"][0]["verdict"], "same")
        self.everyn("compare", "--run", "cat old", "sleep 60", "--time-limit", "0.3", code=3)

    def test_a_sweep_that_is_faster_and_wrong_fails(self):
        sweep = f"'{EVERYN}' sweep --to 999 --json"
        self.write("wrong.json", json.dumps({**self.json("sweep", "--to", "999"), "digest": "0" * 16, "per_second": 1e15}))
        self.assertIn("the results differ", self.everyn("compare", "--run", sweep, "cat wrong.json", code=1).stdout)
        self.everyn("compare", "--run", sweep, "exit 9", code=1)
        self.refused("compare", "--run", "exit 9", sweep, naming="exit status 9")
