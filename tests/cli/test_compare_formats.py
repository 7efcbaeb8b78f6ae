import json

from harness import EVERYN, FIXTURES
from test_compare import Gate, aggregates, rows

SWEEP = json.loads((FIXTURES / "compare" / "sweep.json").read_text())


def tagged(benchmarks, **fields):
    return [{**row, **fields} for row in benchmarks]


def unlabelled(benchmarks):
    """As Google Benchmark 1.4 writes them."""
    return [{key: row[key] for key in ("name", "iterations", "real_time", "cpu_time")} for row in benchmarks]


class GoogleBenchmark(Gate):
    def test_namesakes_are_kept_apart(self):
        before = tagged(rows("a", 100), family_index=0) + tagged(rows("a", 1000), family_index=1)
        after = tagged(rows("a", 1000), family_index=8) + tagged(rows("a", 1000), family_index=7)
        self.assertEqual(self.verdicts(before, after, code=1), {"a #1 of 2": "slower", "a #2 of 2": "same"})
        before, after = (
            [row for t in times for row in unlabelled(rows("a", t) + aggregates("a", t, 1))]
            for times in ((900, 100), (900, 900))
        )
        self.assertEqual(self.verdicts(before, after, code=1), {"a #1 of 2": "same", "a #2 of 2": "slower"})

    def test_a_new_namesake_is_not_taken_for_the_old_one(self):
        after = tagged(rows("a", 10), family_index=0) + tagged(rows("a", 2000), family_index=1) + rows("a #1 of 2", 1)
        self.assertEqual(
            self.verdicts(rows("a", 1000), after, code=3),
            {"a": "vanished", "a #1 of 2": "new", "a #1 of 2'": "new", "a #2 of 2": "new"},
        )

    def test_old_aggregates_are_known_by_name(self):
        fits = [
            {"name": "a_BigO", "cpu_coefficient": 4, "real_coefficient": 4, "big_o": "N"},
            {"name": "a_RMS", "rms": 0.02},
        ]
        before, after = (
            unlabelled(rows("a", 100) + aggregates("a", 100, spread) + rows("rolling_mean", 5)) + fits
            for spread in (1, 2)
        )
        self.assertEqual(self.verdicts(before, after, code=0), {"a": "same", "rolling_mean": "same"})

    def test_old_aggregates_do_not_pass_iterations_off_as_repetitions(self):
        for name, count in (("a", "2"), ("a/repeats:5", "5")):
            old = self.results("a.json", unlabelled(aggregates(name, 100, 0.01, iterations=10**6)))
            self.assertEqual(self.row(old, old, code=0)["samples"], [count, count])

    def test_slips_of_real_files_are_read(self):
        good = self.results("good.json", tagged(rows("a", 100), skipped=3.0), num_cpus=2, executable="PATH")
        text = good.read_bytes()
        for variant in (
            b'loading {x} "a\n{"log": 1}\n' + text + b"\ndone\n",
            text.replace(b"PATH", rb"C:\users\x64\b.exe"),
            text.replace(b"PATH", b"caf\xe9"),
            text.replace(b'"num_cpus": 2', b'"num_cpus": 2.0'),
            text.replace(b"NaN", b"-nan(ind)"),
            text.decode().encode("utf-16"),
        ):
            self.assertEqual(self.row(good, self.write("variant.json", variant), code=0)["verdict"], "same")

    def test_threads_were_timed_otherwise_before_1_9(self):
        def files(name, *versions):
            return [
                self.results(f"{i}.json", rows(name, time), **({"library_version": version} if version else {}))
                for i, (time, version) in enumerate(zip((100, 400), versions))
            ]

        for old in (None, "v1.8.5"):
            report = self.json("compare", *files("a/threads:4", old, "v1.9.0"), code=3)
            self.assertEqual(
                report["context_differences"],
                [
                    "threads, as in 'a/threads:4', are timed by Google Benchmark before 1.9.0,"
                    " then by Google Benchmark since 1.9.0"
                ],
            )
        self.everyn("compare", *files("a/threads:4", None, "v1.9.0"), "--cpu-time", code=1)
        self.everyn("compare", *files("a/threads:4", "v1.9.1", "v1.10.0"), code=1)
        self.everyn("compare", *files("a/threads:1", None, "v1.9.0"), code=1)


class Hyperfine(Gate):
    def export(self, name, seconds, count=10, **fields):
        times = [seconds * (1 + i % 10 / 1000) for i in range(count)]
        row = {
            "command": "./tool",
            "mean": seconds,
            "user": 0.05,
            "system": 0.01,
            "times": times,
            "exit_codes": [0] * count,
        }
        return self.write(name, json.dumps({"results": [{**row, **fields}]}))

    def test_its_times_are_repetitions(self):
        old = self.export("old.json", 0.1)
        self.assert_fields(
            self.row(old, self.export("new.json", 0.2, 4000), code=1), name="./tool", samples=["10", "2000"]
        )
        self.assertAlmostEqual(self.row(old, "new.json", "--cpu-time", "--noise", "1", code=0)["new"], 0.06)
        self.assertEqual(self.row(old, self.export("new.json", 0.01, exit_codes=[0, 1]), code=1)["verdict"], "failed")
        self.refused(
            "compare", old, self.export("new.json", 0.1, exit_codes=["0"]), naming="exit code '0' is not a number"
        )
        self.assertIn("--command-name", self.advice(old, self.export("new.json", 0.1, command="./other")))

    def test_a_run_without_a_time_is_mentioned(self):
        times = [5 + i / 1000 for i in range(12)]
        whole, holed = self.export("whole.json", 5, 12, times=times), self.export(
            "holed.json", 5, 13, times=times + [None]
        )
        self.assertEqual(self.row(whole, holed, code=0)["note"], "the time is not a number in 1 of the new repetitions")

    def test_a_time_of_zero_counts(self):
        new = self.export("new.json", 0.001, 100)
        for times in [0] * 100, [0] * 90 + [0.002] * 10:
            self.assert_fields(
                self.row(self.export("old.json", 0, 100, times=times), new, code=1), verdict="slower", baseline=0
            )
        self.assertEqual(self.row(new, "old.json", code=0)["verdict"], "faster")
        zero = self.export("zero.json", 0)
        self.assertEqual(
            [self.row(*sides, code=3)["verdict"] for sides in ((new, zero), (zero, zero))], ["vanished", "skipped"]
        )

    def test_a_change_lies_inside_its_interval(self):
        def two_speeds(name, slow):
            return self.export(name, 0.1, 50, times=[(0.15 if i < slow else 0.1) + i / 1e6 for i in range(50)])

        row = self.row(two_speeds("old.json", 24), two_speeds("new.json", 26), code=0)
        self.assertTrue(row["interval_percent"][0] <= row["change_percent"] <= row["interval_percent"][1], row)
        self.assertIn("medians mislead", row["note"])
        self.everyn("compare", two_speeds("old.json", 22), two_speeds("new.json", 28), code=3)

    def test_version_2(self):
        def export(name, seconds, code=0, unit="second", version=2):
            runs = [
                {
                    "exit_code": code,
                    **{
                        f"time_{key}": {"value": value * (1 + i / 1000), "unit": unit}
                        for key, value in (("wall_clock", seconds), ("user", 0.05), ("system", 0.01))
                    },
                }
                for i in range(9)
            ]
            return self.write(
                name, json.dumps({"schema_version": version, "results": [{"command": "./tool", "measurements": runs}]})
            )

        self.assertAlmostEqual(
            self.row(self.export("old.json", 0.1), export("new.json", 0.2), code=1)["change_percent"], 100, 0
        )
        self.assertAlmostEqual(self.row(export("old.json", 0.1), "new.json", "--cpu-time", code=0)["new"], 0.06, 3)
        self.assertEqual(self.row("old.json", export("new.json", 0.1, code=1), code=1)["verdict"], "failed")
        self.refused("compare", "old.json", export("new.json", 0.1, unit="minute"), naming="'minute'")
        self.refused("compare", "old.json", export("new.json", 0.1, version=3), naming="schema_version '3'")

    def test_running_out_of_memory_is_an_error_and_no_abort(self):
        if self.has_asan():
            self.skipTest("ASan cannot start under a limit on memory")
        large = self.results("large.json", [row for i in range(4000) for row in rows(str(i), 5)])
        limited = ["sh", "-c", 'ulimit -v 50000; exec "$@"', "sh", EVERYN]
        self.ends_without_result(*limited, "compare", large, large, code=4, naming="out of memory")

    def test_thinning_keeps_a_periodic_slowness_and_the_rate_of_failures(self):
        slow = self.export("slow.json", 0.1, 20000, times=([0.1] + [0.3] * 9) * 2000)
        self.assertEqual(self.row(self.export("old.json", 0.1), slow, code=1)["verdict"], "slower")
        many, few = (self.export(f"{n}.json", 0.1, n, exit_codes=([0] * 9 + [1]) * (n // 10)) for n in (8000, 20))
        self.assertEqual(self.row(few, many, code=0)["verdict"], "same")

    def test_the_time_of_a_failed_run_does_not_count(self):
        broken, mended = self.export("broken.json", 0.001, exit_codes=[1] * 10), self.export("mended.json", 0.1)
        for clock in ([], ["--cpu-time"]):
            self.assert_fields(
                self.row(broken, mended, *clock, code=3), verdict="new", note="the baseline fails: exit status 1"
            )
        self.assertEqual(
            self.row(self.export("flaky.json", 0.1, exit_codes=[1] * 3 + [0] * 7), mended, code=0)["samples"],
            ["7", "10"],
        )


class Sweeps(Gate):
    def sweep(self, name, **fields):
        return self.write(name, json.dumps({**SWEEP, **fields}))

    def test_another_job_is_another_set_up(self):
        old = self.sweep("old.json")
        for key in ("claim", "from", "to", "parameters", "seed", "tolerance", "rounding", "inputs_from"):
            report = self.json("compare", old, self.sweep("new.json", digest="1", **{key: "7"}), "--noise", "1", code=3)
            before = SWEEP.get(key) or "none"
            self.assertEqual(report["context_differences"], [f"{key} '{before}', then '7'"])
            self.assertEqual(report["benchmarks"][0]["verdict"], "same")
        self.everyn("compare", old, "new.json", "--noise", "1", "--allow-different-context")
        self.assertEqual(self.row(old, self.sweep("new.json", digest="1", formula="n"), code=1)["verdict"], "failed")

    def test_cpu_time_is_never_wall_time(self):
        old, new = (self.sweep(f"{seconds}.json", cpu_seconds=seconds) for seconds in (1, 2))
        self.assertEqual(self.row(old, new, "--noise", "1", code=0)["verdict"], "same")
        self.assertAlmostEqual(
            self.row(old, new, "--noise", "1", "--cpu-time", code=1)["new"] * int(SWEEP["checked"]), 2
        )
        self.refused(
            "compare",
            self.sweep("older.json"),
            new,
            "--cpu-time",
            naming="'" + str(self.dir / "older.json") + "': this sweep has no cpu_seconds",
        )

    def test_folders_of_sweeps_get_a_verdict_unless_one_disagrees(self):
        for folder, rate in (("old", 1000), ("new", 900)):
            (self.dir / folder).mkdir()
            for i in range(4):
                self.sweep(f"{folder}/{i}.json", per_second=rate + i)
        self.assertEqual(self.row("old", "new", code=1)["verdict"], "slower")
        self.everyn("compare", "new", "old")
        self.sweep("old/9.json", digest="1")
        self.assertEqual(self.row("new", "old", code=1)["verdict"], "failed")
        self.assertIn("the results differ", self.everyn("compare", "old", "new", code=3).stdout)
        self.everyn("compare", "old", "old", "--allow-different-context", code=3)

    def test_a_sweep_that_fails_on_both_sides_does_not_pass(self):
        failing = self.sweep("failing.json", verdict="fails")
        self.assertEqual(self.row(failing, failing, "--noise", "1", code=3)["verdict"], "skipped")
