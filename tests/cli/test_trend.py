"""`everyn trend` and `everyn outliers` on folders with a known truth."""

import datetime
import json
import random
from html.parser import HTMLParser

from harness import FIXTURES, Case

HOSTILE = "<script>alert(1)</script>|`a`"


class FolderCase(Case):
    def setUp(self):
        super().setUp()
        self.noise = random.Random(5)
        (self.dir / "runs").mkdir()

    def save(self, name, times, **context):
        """A time of None is a failure."""
        rows = [
            {"name": key, "real_time": time * self.noise.gauss(1, 0.003)}
            if time
            else {"name": key, "error_occurred": True, "error_message": "boom"}
            for key, time in times.items()
        ]
        return self.write(f"runs/{name}.json", json.dumps({"context": context, "benchmarks": rows}))

    def nights(self, count, times, context=lambda night: {}):
        for night in range(count):
            self.save(f"n{night}", times(night), git_commit=f"c{night:03}abc", **context(night))

    def sweeps(self, count, wrong):
        sweep = json.loads((FIXTURES / "compare" / "sweep.json").read_text())
        for i in range(count):
            self.write(
                f"runs/n{i}.json",
                json.dumps({**sweep, "per_second": 1000 + i % 3, "seconds": i, "digest": "1" if i == wrong else "2"}),
            )

    def assert_text_stays_text(self, command):
        markdown = self.everyn(command, "runs", "--markdown", "--html", "runs/page.html", code=1).stdout
        self.assertIn("&#60;script&#62;alert(1)&#60;/script&#62;\\|\\`a\\`", markdown)
        tags, text = set(), []
        parser = HTMLParser()
        parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
        parser.feed((self.dir / "runs/page.html").read_text())
        self.assertEqual(tags & {"script", "svg", "link", "img"}, {"svg"})
        self.assertIn(HOSTILE, text)
        self.everyn(command, "runs", code=1)


class Trend(FolderCase):
    def trend(self, *options, code):
        report = self.json("trend", "runs", *options, code=code)
        self.verdicts = {row["name"]: row["verdict"] for row in report["benchmarks"]}
        self.changes = [(change["benchmark"], change["kind"], change["file"]) for change in report["changes"]]
        return report

    def test_a_step_has_its_size_its_run_and_its_commits(self):
        self.nights(40, lambda night: {"a": 110 if night >= 25 else 100, "b": 50})
        (step,) = self.trend(code=1)["changes"]
        self.assert_fields(step, benchmark="a", kind="step", file="n25.json", commits=["c024abc", "c025abc"])
        self.assertTrue(9.5 < step["interval_percent"][0] < step["percent"] < step["interval_percent"][1] < 10.5, step)
        text = self.everyn("trend", "runs", code=1).stdout
        self.assertIn("git bisect start c025abc c024abc", text)
        self.assertIn("--since n25.json", text)
        self.trend("--threshold", "15", code=0)
        self.trend("--ignore", "^a", code=0)

    def test_a_tree_with_changes_is_named_by_its_commit(self):
        for night in range(12):
            self.save(f"n{night}", {"a": 100 + 20 * (night >= 6)}, commit=f"abc{night}-dirty")
        report = self.trend(code=1)
        self.assertEqual(self.changes, [("a", "step", "n6.json")])
        self.assertEqual(report["notes"][0], "To find the commit that slowed 'a': git bisect start abc6 abc5")

    def test_since_accepts_only_what_came_before(self):
        self.nights(
            40,
            lambda night: {"a": 100 + 10 * (night >= 10) + 10 * (night >= 30)},
            lambda night: {"date": str(datetime.date(2026, 1, 1) + datetime.timedelta(night))},
        )
        self.trend("--since", "n10", code=1)
        self.assertEqual(self.changes, [("a", "step", "n30.json")])
        self.trend("--since", "n29", code=1)
        for label in "n30", "runs/n30.json", "c030", "c030abcdef", "2026-01-31":
            self.trend("--since", label, code=0)
        for label in "n99", "2027-01-01", "":
            self.refused("trend", "runs", "--since", label, naming="--since")

    def test_a_slowdown_that_was_mended_passes_and_a_speed_up_that_was_lost_does_not(self):
        self.nights(
            30, lambda night: {"mended": 120 if 10 <= night < 20 else 100, "lost": 80 if 10 <= night < 20 else 100}
        )
        self.trend(code=1)
        self.assertEqual((self.verdicts, len(self.changes)), ({"lost": "slower", "mended": "steady"}, 4))

    def test_drift(self):
        self.nights(60, lambda night: {"a": 1.002**night})
        self.assertAlmostEqual(self.trend(code=1)["changes"][0]["percent"], 12.5, 0)
        self.assertEqual(self.changes, [("a", "drift", "n0.json")])

    def test_a_blip_is_no_change_but_one_at_the_end_may_be_the_start_of_one(self):
        self.nights(40, lambda night: {"a": 130 if night in (0, 9, 20, 21) else 100})
        self.trend(code=0)
        for night, time, code in (40, 120, 0), (41, 120, 3), (42, 100, 0), (43, 200, 3):
            self.save(f"n{night}", {"a": time})
            self.assertEqual(bool(self.trend(code=code)["benchmarks"][0]["note"]), time > 100)
            self.assertEqual(self.changes, [])
        self.trend("--since", "n43", code=0)

    def test_a_new_set_up_is_no_change_and_hides_no_earlier_one(self):
        for key in "cpu_model", "compiler", "host_name":
            for old, code in (100, 0), (90, 1):
                self.nights(
                    40,
                    lambda night: {"a": old if night < 10 else 100 if night < 25 else 150},
                    lambda night: {key: "xy"[night >= 25]},
                )
                (set_up,) = self.trend(code=code)["set_ups"]
                self.assertEqual(
                    (set_up["file"], round(set_up["percent"], -1), len(self.changes)), ("n25.json", 50, code)
                )
        self.save("n40", {"a": 150}, host_name="z")
        self.trend(code=1)
        self.trend("--since", "n10", code=3)

    def test_a_step_beside_a_new_set_up_is_not_put_down_to_it(self):
        for step in 18, 19, 21, 22:
            self.nights(
                40, lambda night: {"a": 100 if night < step else 200}, lambda night: {"compiler": "xy"[night >= 20]}
            )
            note = self.trend(code=3)["benchmarks"][0]["note"]
            self.trend("--since", note.split()[-3], code=0)

    def test_a_slowdown_on_one_of_two_machines_counts_on_the_others_nights(self):
        self.nights(
            41,
            lambda night: {"a": 200 if night > 20 and night % 2 else 100},
            lambda night: {"host_name": "xy"[night % 2]},
        )
        self.assert_fields(self.trend(code=1)["benchmarks"][0], verdict="slower", note="in the set-up of n39.json")
        self.assertEqual(self.changes, [("a", "step", "n21.json")])

    def test_common_blips_do_not_hide_a_young_step(self):
        for length in 3, 5:
            self.nights(60, lambda night: {"a": 110 if night >= 60 - length else 125 if night % 7 == 3 else 100})
            done = self.everyn("trend", "runs", "--json", code=None)
            verdict = json.loads(done.stdout)["benchmarks"][0]["verdict"]
            self.assertIn((done.returncode, verdict), [(1, "slower"), (3, "inconclusive")])

    def test_odd_ends_are_mentioned(self):
        self.nights(12, lambda night: {"a": 100 if night < 2 else 200}, lambda night: {"date": f"01/{night + 1:02}/26"})
        report = self.trend(code=0)
        self.assertEqual((self.verdicts, self.changes, report["order"]), ({"a": "steady"}, [], "name"))
        self.assertIn("after the first 2 runs", report["benchmarks"][0]["note"])
        self.assertIn("None of the files have a date", report["notes"][0])
        self.write("runs/n12.json", '{"benchmarks": [{"name": "a", "real_time": 0}]}')
        self.assert_fields(self.trend(code=3)["benchmarks"][0], verdict="inconclusive", note="its last time is zero")

    def test_machines_that_take_turns_and_hosts_that_are_new_each_night(self):
        self.nights(
            40,
            lambda night: {"a": (100, 150)[night % 2] * (1.1 if night >= 20 else 1)},
            lambda night: {"cpu_model": "xy"[night % 2], "host_name": f"runner{night}"},
        )
        self.trend(code=1)
        self.assertEqual(sorted(self.changes), [("a", "step", "n20.json"), ("a", "step", "n21.json")])

    def test_another_kernel_is_a_change_and_is_named(self):
        self.nights(20, lambda night: {"a": 100 + 50 * (night >= 10)}, lambda night: {"kernel": "xy"[night >= 10]})
        self.assertEqual(self.trend(code=1)["changes"][0]["note"], "kernel 'x', then 'y'")

    def test_dates_come_before_names_and_offsets_count(self):
        for hour in range(12):
            self.save(
                f"n{20 - hour}",
                {"a": 100 + 20 * (hour >= 6)},
                date=f"2026-03-01T{11 + hour % 2}:30:00.5-{hour - hour % 2:02}:00",
            )
        self.assertEqual((self.trend(code=1)["order"], self.changes), ("date", [("a", "step", "n14.json")]))
        self.save("n21", {"a": 100})
        self.assertEqual(self.trend(code=0)["order"], "name")

    def test_a_link_to_the_latest_run_is_not_the_first(self):
        self.nights(12, lambda night: {"a": 100 + 20 * (night >= 9)})
        (self.dir / "runs/latest.json").symlink_to("n11.json")
        self.assertEqual(self.trend(code=1)["runs"], "12")

    def test_benchmarks_come_go_and_fail(self):
        self.nights(20, lambda night: {"kept": 5, "old" if night < 17 else "young": 9})
        self.trend(code=3)
        self.trend("--since", "n17", code=0)
        self.assertEqual(self.verdicts, {"kept": "steady", "old": "gone", "young": "new"})
        self.nights(20, lambda night: {"kept": 5, "old" if night < 10 else "young": 9, f"every other {night % 2}": 3})
        self.trend(code=0)
        self.save("n9", {"kept": 5, "old": None})
        self.trend(code=3)
        self.assertEqual(self.verdicts["old"], "inconclusive")
        self.nights(20, lambda night: {"kept": 5})
        self.save("n20", {"kept": 5, "never": None})
        self.trend(code=3)
        self.save("n21", {"kept": None})
        self.assertIn("boom", self.trend(code=1)["benchmarks"][0]["note"])

    def test_too_little_to_tell(self):
        self.nights(5, lambda night: {"a": 100})
        self.trend(code=3)
        self.nights(12, lambda night: {"a": self.noise.uniform(80, 120)})
        self.trend(code=3)

    def test_sweeps_that_disagree_fail(self):
        self.sweeps(10, wrong=4)
        self.assert_fields(
            self.trend(code=1)["benchmarks"][0],
            verdict="failed",
            note="in n0.json and n4.json, the results differ:"
            " digest 2 over 268435456 values, then digest 1 over 268435456 values",
        )
        self.trend("--since", "n5", code=0)
        self.assertEqual(self.verdicts, {"sweep": "steady"})

    def test_bad_input(self):
        for command in "trend", "outliers":
            self.refused(command, "runs", naming="has no files")
            self.refused(command, "missing", naming="'missing'")
        self.nights(8, lambda night: {"a": 100})
        self.refused("trend", "runs", "--html", "runs/n0.json", naming="left untouched")
        (self.dir / "runs/n1.json").rename(self.dir / "runs/night1")
        self.refused("trend", "runs", "--html", "runs/night1", naming="left untouched")
        self.write("runs/n3.json", "")
        for command in "trend", "outliers":
            self.refused(command, "runs", naming="n3.json")

    def test_names_stay_text(self):
        self.nights(12, lambda night: {HOSTILE: 100 + 20 * (night >= 6)})
        self.assert_text_stays_text("trend")


class Outliers(FolderCase):
    def cluster(self, count):
        for node in range(count):
            self.save(f"n{node}", {"a": 100, "b": 7}, host_name=f"node{node}", signature="right", num_cpus=8)

    def test_the_slow_machine_is_named_once_with_its_worst_benchmark(self):
        self.cluster(20)
        self.assertEqual(self.json("outliers", "runs")["outliers"], [])
        self.save("n3", {"a": 106, "b": 7.7}, host_name="node3", num_cpus=7)
        self.save("n4", {"a": 80, "b": 7})
        (slow,) = self.json("outliers", "runs", code=1)["outliers"]
        self.assert_fields(
            slow,
            file="n3.json",
            host="node3",
            benchmark="b",
            slower_in=["a", "b"],
            differences=["num_cpus '7', not '8'"],
        )
        self.assertAlmostEqual(slow["percent"], 10, delta=1)
        self.everyn("outliers", "runs", "--threshold", "15")

    def test_a_machine_passes_only_with_all_its_results(self):
        self.cluster(10)
        for times, signature, code in (
            ({"a": 100}, "right", 3),
            ({"a": 100, "b": None}, "right", 1),
            ({"a": 100, "b": 7}, "wrong", 1),
        ):
            self.save("n3", times, signature=signature)
            self.assertEqual(self.json("outliers", "runs", code=code)["machines"][0]["file"], "n3.json")

    def test_a_slow_majority_is_no_pass(self):
        for node in range(20):
            self.save(f"n{node}", {"a": 100 if node < 3 else 110})
        self.assert_fields(
            self.json("outliers", "runs", code=3),
            verdict="incomplete",
            notes=[
                "In 'a', 3 machines are faster than the median by more than the threshold,"
                " so all the others may be slow."
            ],
        )

    def test_what_most_lack_or_one_does_far_too_fast_is_no_pass(self):
        for times in (lambda node: {"a": 5, **({"b": 5} if node < 3 else {})}), (
            lambda node: {"a": 5 if node else 0.05}
        ):
            for node in range(10):
                self.save(f"n{node}", times(node))
            self.everyn("outliers", "runs", code=3)

    def test_one_tick_of_a_coarse_time_names_no_machine(self):
        for slow, code in (11, 3), (11.0, 3), (12, 1):
            for node in range(12):
                self.write(
                    f"runs/{node}",
                    json.dumps(
                        {
                            "context": {"host": str(node)},
                            "benchmarks": [{"name": "a", "real_time": 10 if node else slow}],
                        }
                    ),
                )
            self.everyn("outliers", "runs", code=code)

    def test_two_machines_are_too_few(self):
        self.cluster(2)
        self.everyn("outliers", "runs", code=3)

    def test_a_sweep_with_another_digest_fails(self):
        self.sweeps(8, wrong=4)
        self.assertEqual(
            [machine["file"] for machine in self.json("outliers", "runs", code=1)["outliers"]], ["n4.json"]
        )

    def test_names_stay_text(self):
        for node in range(10):
            self.save(f"n{node}", {HOSTILE: 100 if node else 150}, host_name=HOSTILE)
        self.assert_text_stays_text("outliers")
