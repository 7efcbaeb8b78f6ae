import json
import random

from harness import Case, table

NOISE = random.Random(7)


def rows(name, nanoseconds, count=12, noise=0.003, unit=("ns", 1)):
    times = [nanoseconds * NOISE.gauss(1, noise) / unit[1] for _ in range(count)]
    return [
        {
            "name": name,
            "run_name": name,
            "run_type": "iteration",
            "iterations": 9,
            "real_time": t,
            "cpu_time": t,
            "time_unit": unit[0],
            "a_counter": float("nan"),
        }
        for t in times
    ]


def aggregates(name, mean, deviation, **fields):
    return [
        {
            "name": f"{name}_{kind}",
            "run_name": name,
            "run_type": "aggregate",
            "aggregate_name": kind,
            "iterations": 10,
            "repetitions": 10,
            "real_time": time,
            "cpu_time": time,
            **fields,
        }
        for kind, time in (("mean", mean), ("median", mean), ("stddev", deviation), ("cv", deviation / mean))
    ]


class Gate(Case):
    """What all the tests of the gate share."""

    def results(self, name, benchmarks, **context):
        return self.write(
            name, json.dumps({"context": {"library_build_type": "release", **context}, "benchmarks": benchmarks})
        )

    def verdicts(self, before, after, *options, code):
        report = self.json(
            "compare", self.results("a.json", before), self.results("b.json", after), *options, code=code
        )
        return {row["name"]: row["verdict"] for row in report["benchmarks"]}

    def row(self, *arguments, code):
        return self.json("compare", *arguments, code=code)["benchmarks"][0]

    def advice(self, *arguments):
        return self.json("compare", *arguments, code=3)["advice"]

    def folder(self, name, runs):
        (self.dir / name).mkdir()
        for i, benchmarks in enumerate(runs):
            self.results(f"{name}/{i}.json", benchmarks)
        return name


class Compare(Gate):
    def test_each_verdict(self):
        before = rows("a", 1000) + rows("b", 1000) + rows("c", 1000) + rows("d", 1000, noise=0.2)
        after = (
            rows("a", 800)
            + rows("b", 1000, unit=("us", 1e3))
            + rows("c", 1090)
            + rows("d", 1030, noise=0.2)
            + rows("e", 1)
        )
        after += [
            {**after[0], "name": "a_stddev", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 1e9},
            {**after[0], "real_time": float("nan")},
            {"name": "a_BigO", "run_type": "aggregate", "aggregate_name": "BigO"},
        ]
        self.assertEqual(
            self.verdicts(before, after, code=1),
            {"a": "faster", "b": "same", "c": "slower", "d": "inconclusive", "e": "new"},
        )
        self.assertEqual(self.verdicts(rows("c", 1000), rows("c", 1050), "--threshold", "10%", code=0), {"c": "same"})

    def test_too_few_repetitions_say_how_many_are_needed(self):
        for count, needed in ((1, 4), (7, 6)):
            files = [
                self.results(f"{t}.json", [row for i in range(count) for row in rows(str(i), t, 3)]) for t in (1, 2)
            ]
            report = self.json("compare", *files, code=3)
            self.assertEqual(report["advice"], f"Measure both sides again, with {needed} repetitions each.")
            self.assertEqual(
                [(row["verdict"], row["samples_needed"]) for row in report["benchmarks"]],
                [("inconclusive", str(needed))] * count,
            )
            text = self.everyn("compare", *files, code=3).stdout
            self.assertEqual([row[-1] for row in table(text, "")[1:]], [f"needs at least {needed} repetitions"] * count)

    def test_failed_skipped_and_vanished_benchmarks(self):
        kept = rows("kept", 5)
        before = kept + rows("x", 5)
        self.assertEqual(self.verdicts(before, kept + [{"name": "x", "error_occurred": True}], code=1)["x"], "failed")
        self.assertEqual(self.verdicts(before, kept + [{"name": "x", "skipped": True}], code=3)["x"], "vanished")
        self.assertEqual(self.verdicts(before, kept, "--allow-missing", code=0)["x"], "vanished")
        self.assertEqual(self.verdicts(kept, rows("y", 5), "--allow-missing", code=3), {"kept": "vanished", "y": "new"})

    def test_repetitions_without_a_time_are_mentioned(self):
        def note(before, after):
            return self.row(before, after, code=0)["note"]

        def repetitions(*times):
            return [{"name": "a", "real_time": time} for time in times]

        none = "the time is not a number in {} of the {} repetitions".format
        steady = repetitions(*(5 + i / 1000 for i in range(12)))
        whole = self.results("whole.json", steady)
        holed = self.results("holed.json", steady + repetitions(float("nan"), float("inf"), None))
        self.assertEqual(note(whole, whole), "")
        self.assertEqual(note(whole, holed), none(3, "new"))
        self.assertEqual(note(holed, holed), none(3, "baseline's") + "; " + none(3, "new"))
        files = [[row] for row in steady]
        self.assertEqual(
            note(self.folder("old", files), self.folder("new", files + [repetitions(None)])),
            none(1, "new") + "; only 12 of the 13 new files time it",
        )
        self.assertIn(none(3, "new"), self.row("--run", "cat whole.json", "cat holed.json", code=0)["note"])

    def test_one_failure_of_the_baseline_does_not_hide_a_slowdown(self):
        self.assertEqual(
            self.verdicts(rows("a", 5) + [{"name": "a", "error_occurred": True}], rows("a", 9), code=1), {"a": "slower"}
        )

    def test_a_baseline_that_fails_at_times_excuses_no_more_than_that(self):
        error = [{"name": "a", "error_occurred": True, "error_message": "boom"}]
        flaky = rows("a", 5) + error
        self.assertEqual(self.verdicts(flaky, rows("a", 9) + error, code=1), {"a": "slower"})
        self.assertEqual(self.verdicts(flaky, flaky, code=0), {"a": "same"})
        self.assertEqual(self.verdicts(flaky, rows("a", 5) + error * 9, code=1), {"a": "failed"})
        history = self.folder("history", [rows("a", 5) for _ in range(5)] + [error])
        self.assert_fields(
            self.row(history, self.results("b.json", error), code=1), verdict="failed", note="fails more often: boom"
        )

    def test_the_failures_within_a_folders_files_are_all_counted(self):
        error = [{"name": "a", "error_occurred": True}]
        rare, often = (self.folder(str(n), [rows("a", 5, 10 - n) + error * n for _ in range(6)]) for n in (1, 9))
        self.assertEqual(self.row(rare, often, code=1)["verdict"], "failed")
        self.assertEqual(self.row(often, rare, code=0)["verdict"], "same")

    def test_an_outlier_is_no_reason_to_advise_a_huge_threshold(self):
        files = self.results("a.json", rows("a", 5, 3)), self.results("b.json", rows("a", 5, 2) + rows("a", 15, 1))
        self.assertEqual(
            self.advice(*files, "--noise", "1"),
            "The times differ by more than the stated noise. Measure both sides again, at least 8 times each.",
        )

    def test_a_pass_speaks_only_of_what_was_judged(self):
        some = self.results("some.json", rows("a", 5) + [{"name": "b", "skipped": True}])
        self.assertIn("nothing that was judged is slower", self.everyn("compare", some, some).stdout)
        old = self.folder("old", [rows("a", 5) for _ in range(6)])
        new = self.folder("new", [rows("a" if i else "b", 5) for i in range(6)])
        self.assertEqual(self.row(old, new, code=0)["note"], "only 5 of the 6 new files time it")

    def test_another_set_up_decides_nothing_unless_allowed(self):
        for key in ("cpu", "kernel", "library_build_type", "signature"):
            files = [self.results(f"{t}.json", rows("a", t), **{key: str(t)}) for t in (1, 2)]
            lines = self.everyn("compare", *files, code=3).stdout.splitlines()
            self.assertEqual(
                lines[:3], ["No decision.", "1 benchmark: 1 slower.", f"The set-ups differ: {key} '1', then '2'."]
            )
            self.assertEqual(self.row(*files, "--allow-different-context", code=1)["verdict"], "slower")

    def test_text_draws_the_interval_and_markdown_keeps_names_as_text(self):
        files = [self.results(f"{t}.json", rows("a|<b>", t, noise=0.01)) for t in (100, 110)]
        self.assertRegex(self.everyn("compare", *files, code=1).stdout, r"\| +: +=*o=* +slower")
        self.assertIn("| a\\|&#60;b&#62; |", self.everyn("compare", *files, "--markdown", code=1).stdout)

    def test_broken_files_are_named(self):
        good = self.results("good.json", rows("a", 1))
        for text in (
            "",
            good.read_text()[:-9],
            "[]",
            '{"benchmarks": 3}',
            '{"benchmarks": [{"name": "a"}]}',
            "[" * 10**6,
        ):
            self.refused("compare", good, self.write("bad.json", text), naming="bad.json")

    def test_aggregates_are_judged_by_mean_deviation_and_count(self):
        before = self.results("before.json", aggregates("a", 100, 1))
        row = self.row(before, self.results("b.json", aggregates("a", 110, 1.1)), "--noise", "0", code=1)
        self.assert_fields(row, basis="aggregates", samples=["10", "10"])
        # 1.1 exp(+-2.262 sqrt(2 * 0.01^2 / 10)) - 1, where 2.262 is Student's t for 9 degrees of freedom.
        self.assertEqual([round(end, 2) for end in row["interval_percent"]], [8.89, 11.12])
        self.assertIn(
            "aggregates of 10 + 12", self.everyn("compare", before, self.results("b.json", rows("a", 100))).stdout
        )
        self.assertEqual(
            self.row(before, self.results("b.json", aggregates("a", 100, 1, repetitions=0)), code=0)["samples"],
            ["10", "10"],
        )

    def test_a_stated_noise_gives_single_repetitions_a_verdict(self):
        one = {time: self.results(f"{time}.json", rows("a", time, 1, noise=0)) for time in (100, 104, 200)}
        self.assertIn("--noise PERCENT", self.advice(one[100], one[200]))
        self.assert_fields(self.row(one[100], one[200], "--noise", "5%", code=1), verdict="slower", basis="noise")
        self.assertIn("at most 3%", self.everyn("compare", one[100], one[100], "--noise", "3").stdout)
        self.assertIn("--threshold 7 ", self.advice(one[100], one[104], "--noise", "2"))
        self.everyn("compare", one[100], one[104], "--noise", "2", "--threshold", "7")
        self.refused("compare", one[100], one[100], "--noise", "much", naming="--noise 'much'")
        self.refused("compare", "--run", "true", "true", "--noise", "1", naming="--noise")

    def test_a_stated_noise_never_narrows_an_interval(self):
        self.assertEqual(self.verdicts(rows("a", 100), rows("a", 106), "--noise", "10", code=3), {"a": "inconclusive"})
        unsteady = rows("a", 100, 1) + rows("a", 120, 1)
        self.assertEqual(self.verdicts(unsteady, unsteady, "--noise", "1", code=3), {"a": "inconclusive"})
        self.assertEqual(
            self.verdicts(aggregates("a", 100, 30), rows("a", 110, 1), "--noise", "1", code=3), {"a": "inconclusive"}
        )

    def test_the_files_of_a_folder_are_its_repetitions(self):
        old, new = (self.folder(str(time), [rows("a", time, 1) for _ in range(5)]) for time in (100, 110))
        self.write("100/.gitkeep", "")
        self.assert_fields(self.row(old, new, code=1), basis="files", samples=["5", "5"])
        self.assert_fields(
            self.row(old, self.results("b.json", rows("a", 110)), code=1), basis="history", samples=["5", "1"]
        )
        self.assertEqual(self.row("b.json", old, code=0)["verdict"], "faster")
        self.assert_fields(self.row(old, "110/0.json", code=1), basis="history", samples=["5", "1"])
        self.assertEqual(self.row(old, "110/0.json", "--noise", "5", code=1)["basis"], "noise")
        self.results("110/other.json", rows("a", 110, 1), library_build_type="debug")
        self.assertIn("among the new files, library_build_type", self.everyn("compare", old, new, code=3).stdout)
        self.write("110/cut.json", "{")
        self.refused("compare", old, new, naming="cut.json")
        self.refused("compare", old, self.folder("empty", []), naming="has no files")

    def test_a_single_run_is_judged_only_by_a_history_that_shows_its_noise(self):
        medians = self.folder("medians", [rows("a", 100) for _ in range(40)])
        self.assertIn("--noise PERCENT", self.advice(medians, self.results("lone.json", rows("a", 110, 1))))
        young = self.folder("young", [rows("a", 100), rows("b", 100)])
        self.assert_fields(
            self.row(young, self.results("many.json", rows("a", 110, 50)), code=3),
            verdict="inconclusive",
            samples=["1", "1"],
        )

    def test_a_folder_is_no_more_evidence_than_its_distinct_files(self):
        old, new = (self.folder(str(time), [rows("a", time), rows("a", time)] * 3) for time in (100, 200))
        report = self.json("compare", old, new, code=3)
        self.assert_fields(report["benchmarks"][0], verdict="inconclusive", samples=["2", "2"], samples_needed="4")
        self.assertEqual(table(self.everyn("compare", old, new, code=3).stdout, "")[1][-1], "needs at least 4 files")
        for name in old, new:
            self.assertIn(f"Copies of one file count once, which leaves 2 of the 6 in '{name}'.", report["notes"])

    def test_ignored_benchmarks_are_shown_and_do_not_count(self):
        before, after = rows("a", 9) + rows("flaky/1", 9) + rows("gone", 9), rows("a", 9) + rows("flaky/1", 90)
        self.assertEqual(
            self.verdicts(before, after, "--ignore", "y/[0-9]$", "--ignore", "^go", code=0),
            {"a": "same", "flaky/1": "ignored", "gone": "ignored"},
        )
        self.assertIn(
            "--ignore 'typo' set aside 0 benchmarks",
            self.everyn("compare", "a.json", "b.json", "--ignore", "typo", code=1).stdout,
        )
        self.assertIn("Narrow --ignore", self.advice("a.json", "b.json", "--ignore", "."))
        for pattern in ("(", "", r"\d"):
            self.refused("compare", "a.json", "b.json", "--ignore", pattern, naming="--ignore")

    def test_every_format_opens_with_the_counts_and_the_worst_rows(self):
        files = [
            self.results(f"{t}.json", [row for i in range(200) for row in rows(f"b{i}", t if i == 141 else 100)])
            for t in (100, 150)
        ]
        lines = self.everyn("compare", *files, code=1).stdout.splitlines()
        self.assertEqual(lines[1], "200 benchmarks: 1 slower, 199 same.")
        self.assertRegex(lines[4], "b141 .* slower +12 \\+ 12 repetitions")
        shown, folded = self.everyn("compare", *files, "--markdown", code=1).stdout.split(
            "<details><summary>199 more benchmarks"
        )
        self.assertIn(lines[1], shown)
        self.assertEqual((shown.count("| b141 |"), shown.count("| same |"), folded.count("| same |")), (1, 0, 199))
        report = self.json("compare", *files, code=1)
        self.assertEqual((report["counts"]["same"], report["worst"]), ("199", [report["benchmarks"][141]]))

    def test_the_advice_gets_a_decision(self):
        def loaded(name):
            return [{**row, "real_time": row["cpu_time"] * (1 + i / 10)} for i, row in enumerate(rows(name, 100))]

        self.verdicts(loaded("a"), loaded("a"), code=3)
        self.assertIn("Add --cpu-time", self.advice("a.json", "b.json"))
        self.everyn("compare", "a.json", "b.json", "--cpu-time")

        mixed = [row for i in range(10) for row in rows(str(i), 100)] + rows(r"f<int>(1.5, c:\data)", 100, noise=0.2)
        self.verdicts(mixed, mixed, code=3)
        self.everyn("compare", "a.json", "b.json", "--ignore", self.advice("a.json", "b.json").split("'")[1])

        steady = rows("a", 100)
        self.verdicts(steady, [{**row, "real_time": row["real_time"] * 1.03} for row in steady], code=3)
        self.assertIn("a folder of at least 4 files", self.advice("a.json", "b.json"))
        self.assertIn("with --threshold 4 this passes", self.advice("a.json", "b.json", "--noise", "0"))
        self.everyn("compare", "a.json", "b.json", "--noise", "0", "--threshold", "4")

        self.verdicts(rows("a", 100, 3), rows("a", 100, 3), code=3)
        self.assertIn("4 repetitions each", self.advice("a.json", "b.json"))

    def test_the_advice_hides_no_regression(self):
        def scaled(benchmarks, factor):
            return [
                {**row, "real_time": row["real_time"] * factor, "cpu_time": row["real_time"] * factor}
                for row in benchmarks
            ]

        only_more_repetitions = r"^Measure both sides again, with [\d,]+ repetitions each\.$"
        others, unsteady = [row for i in range(10) for row in rows(str(i), 100)], rows("a", 100, noise=0.2)
        self.verdicts(others + unsteady, others + scaled(unsteady, 1.1), code=3)
        self.assertRegex(self.advice("a.json", "b.json"), only_more_repetitions)

        waiting = [{**row, "cpu_time": 1} for row in unsteady]
        self.verdicts(waiting, waiting, code=3)
        self.assertRegex(self.advice("a.json", "b.json"), only_more_repetitions)

        self.verdicts(others, scaled(rows("0", 100, 1, noise=0), 1.03), code=3)
        advice = self.advice("a.json", "b.json", "--noise", "2")
        self.assertRegex(advice, r"; with --threshold [56] --allow-missing this passes\.$")
        self.everyn("compare", "a.json", "b.json", "--noise", "2", *advice.split()[-5:-2])


class TwoRuns(Gate):
    def suite(self, name, factors, count=12):
        return self.results(
            name, [row for i, factor in enumerate(factors) for row in rows(f"b{i}", 100 * factor, count)]
        )

    def test_steady_repetitions_say_nothing_of_the_noise_between_runs(self):
        old, new = self.suite("old.json", [1]), self.suite("new.json", [1.06])
        report = self.json("compare", old, new, code=3)
        self.assertEqual(report["benchmarks"][0]["verdict"], "inconclusive")
        self.assertIn("at most 4%", report["notes"][0])
        self.assert_fields(self.row(old, new, "--noise", "1", code=1), verdict="slower", basis="noise")
        self.assertEqual(self.row(old, self.suite("new.json", [1.1]), code=1)["verdict"], "slower")
        self.assertEqual(self.row(old, self.suite("new.json", [1.002]), code=0)["verdict"], "same")

    def test_the_spread_of_many_benchmarks_is_the_noise(self):
        old = self.suite("old.json", [1] * 21)
        self.everyn("compare", old, self.suite("new.json", [1] * 20 + [1.06]), code=1)
        spread = [0.94 + i / 170 for i in range(20)]
        self.assertIn(
            "The changes spread by 4",
            self.everyn("compare", old, self.suite("new.json", spread + [1.06]), code=3).stdout,
        )
        report = self.json("compare", old, self.suite("new.json", [1.09 * factor for factor in spread + [1]]), code=1)
        self.assertEqual((report["counts"]["slower"], report["suite"]["verdict"]), ("0", "slower"))
        self.assertIn("as a whole is slower", self.everyn("compare", old, "new.json", code=1).stdout)

    def test_many_benchmarks_need_no_repetitions(self):
        old = self.suite("old.json", [1] * 20, 1)
        self.everyn("compare", old, self.suite("new.json", [1] * 20, 1))
        self.everyn("compare", old, self.suite("new.json", [1] * 19 + [1.1], 1), code=3)
        self.everyn("compare", old, self.suite("new.json", [1] * 19 + [1.2], 1), code=1)

    def test_one_tick_of_a_coarse_time_is_no_regression(self):
        def whole(last):
            return [{"name": str(i), "real_time": last if i == 9 else 4} for i in range(10) for _ in range(12)]

        self.verdicts(whole(4), whole(4), code=0)
        self.verdicts(whole(4), whole(5), code=3)
        self.verdicts(whole(4), whole(6), code=1)

    def test_a_benchmark_that_always_fails_blocks_a_pass(self):
        broken = rows("a", 5) + [{"name": "b", "error_occurred": True}]
        self.assertEqual(self.verdicts(broken, broken, code=3), {"a": "same", "b": "skipped"})
        self.assertIn("fails on both sides", self.advice("a.json", "b.json"))
        self.assertEqual(self.verdicts(broken, broken, "--ignore", "^b$", code=0), {"a": "same", "b": "ignored"})

    def test_cpu_time_does_not_replace_a_clock_that_the_benchmark_chose(self):
        for name, code in (
            ("a/real_time", 1),
            ("a/manual_time/threads:2", 1),
            ("a/process_time/real_time", 0),
            ("real_timer", 0),
        ):
            self.verdicts(rows(name, 5), [{**row, "real_time": 1000} for row in rows(name, 5)], "--cpu-time", code=code)
