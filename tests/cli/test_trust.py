"""Finding a bad host, outvoting it and redoing its work, with a library program as the cluster's job."""

import json
import os
import shlex
import shutil

from harness import FIXTURES, SEAMS, Case, failing, result_of


class TrustCase(Case):
    def setUp(self):
        super().setUp()
        self.env.update(SEAM="cluster", BAD_HOSTS="bad", FLAKY_HOSTS="flaky", SLOW_HOSTS="slow")

    def on(self, host, *arguments, code=0):
        self.env["EVERYN_HOST"] = host
        done = self.execute(SEAMS, *arguments, "--json", code=code)
        return json.loads(done.stdout) if done.stdout else done.stderr

    def campaign(self, *hosts):
        for number, host in enumerate(hosts, 1):
            self.on(host, "--shard", f"{number}/{len(hosts)}", "--ledger", f"{number}.ledger")
        return self.json("merge", *(f"{number + 1}.ledger" for number in range(len(hosts))), "-o", "all.ledger")

    def obey(self, host, report, code):
        return self.on(host, *shlex.split(report["next_command"])[1:], code=code)


class BadHost(TrustCase):
    def test_it_is_found_outvoted_and_redone_by_following_the_report(self):
        self.campaign("a", "bad", "b")
        found = self.on("a", "--ledger", "all.ledger", "--recheck", "5%", code=4)
        self.assertTrue(all("bad" in dispute["hosts"] and dispute["outvoted"] == [] for dispute in found["disputes"]))
        self.assertGreater(int(found["checked"]), 0.95 * 2**22)
        self.assertGreater(int(found["cross_checked"]), 0)
        self.assertEqual(self.json("report", "all.ledger", code=4)["disputes"], found["disputes"])
        self.assert_fields(self.on("a", "--ledger", "all.ledger", code=4), checked_now="0")

        settled = self.obey("c", found, 3)
        self.assertEqual({tuple(dispute["outvoted"]) for dispute in settled["disputes"]}, {("bad",)})
        self.assertEqual([host["host"] for host in settled["hosts"] if not host["trusted"]], ["bad"])
        self.assertIn("outvoted", self.on("bad", "--ledger", "all.ledger", code=2))
        self.assertIn("this machine", self.obey("bad", settled, 2))

        redone = self.obey("b", settled, 0)
        self.assertEqual(redone["checked_now"], settled["discounted"])
        self.assertEqual(result_of(redone), result_of(self.on("a")))
        self.assertEqual(
            result_of(self.json("report", "1.ledger", "2.ledger", "3.ledger", "all.ledger")), result_of(redone)
        )

    def test_a_shard_run_again_is_compared_with_the_whole(self):
        self.on("bad", "--ledger", "whole.ledger")
        self.on("a", "--shard", "2/10", "--ledger", "again.ledger")
        dispute = self.json("report", "whole.ledger", "again.ledger", code=4)["disputes"][0]
        self.on("b", "--from", dispute["from"], "--to", dispute["to"], "--ledger", "third.ledger")
        report = self.json("report", "whole.ledger", "again.ledger", "third.ledger", code=3)
        self.assertEqual({tuple(dispute["outvoted"]) for dispute in report["disputes"]}, {("bad",)})

    def test_agreement_on_one_host_is_told_apart_from_that_of_two(self):
        self.on("a", "--ledger", "run.ledger")
        self.assert_fields(
            self.on("a", "--ledger", "run.ledger", "--recheck", "50%"), double_checked=str(2**21), cross_checked="0"
        )
        self.assert_fields(
            self.on("b", "--ledger", "run.ledger", "--recheck", "50%"),
            double_checked=str(2**22),
            cross_checked=str(2**21),
        )

    def test_shards_share_a_recheck_and_a_redo(self):
        self.campaign("a", "bad", "a")
        for step, host, options in [
            ("r", "b", ["--recheck", "100%"]),
            ("s", "c", ["--recheck", "0.1%"]),
            ("t", "a", ["--redo-host", "bad"]),
        ]:
            for number in (1, 2):
                self.on(
                    host,
                    "--gaps-of",
                    "all.ledger",
                    "--shard",
                    f"{number}/2",
                    "--ledger",
                    f"{step}{number}.ledger",
                    *options,
                    code=None,
                )
            report = self.json(
                "merge", f"{step}1.ledger", f"{step}2.ledger", "-o", "all.ledger", code=4 if step == "r" else 0
            )
        self.assertEqual(result_of(report), result_of(self.on("a")))

    def test_a_stopped_recheck_is_no_pass_and_goes_on_where_it_was(self):
        self.on("a", "--ledger", "run.ledger")
        self.env["NANOSECONDS"] = "2000"
        stopped = self.on("b", "--ledger", "run.ledger", "--recheck", "50%", "--time-limit", "0.3", code=3)
        self.env["NANOSECONDS"] = "0"
        self.assert_fields(self.json("report", "run.ledger", code=3), recheck_left=stopped["recheck_left"])
        self.assert_fields(
            self.json("merge", "run.ledger", "-o", "all.ledger", code=3), recheck_left=stopped["recheck_left"]
        )
        shutil.copy(self.dir / "run.ledger", self.dir / "old.ledger")
        for options in (["run.ledger", "--recheck", "50%"], ["all.ledger"]):
            self.assert_fields(
                self.on("b", "--ledger", *options), checked_now=stopped["recheck_left"], cross_checked=str(2**21)
            )
        self.everyn("report", "old.ledger", "run.ledger")

    def test_a_dispute_can_still_be_settled_after_the_range_has_grown(self):
        self.on("a", "--to", "2^20-1", "--ledger", "all.ledger")
        self.on("bad", "--to", "2^20-1", "--shard", "2/4", "--ledger", "again.ledger")
        self.everyn("merge", "again.ledger", "-o", "all.ledger", code=4)
        grown = self.on("a", "--to", "2^22-1", "--ledger", "all.ledger", code=4)
        self.assertEqual(result_of(self.obey("c", grown, 0)), result_of(self.on("a")))

    def test_a_damaged_ledger_does_not_fall_back_on_a_pass(self):
        self.on("bad", "--ledger", "all.ledger")
        self.on("a", "--shard", "2/4", "--ledger", "again.ledger")
        self.everyn("merge", "again.ledger", "-o", "all.ledger", code=4)
        ledger = self.dir / "all.ledger"
        ledger.write_bytes(ledger.read_bytes()[:-20])
        done = self.everyn("report", ledger, "--json", code=4)
        self.assertIn("using the previous copy", done.stderr)
        self.assert_fields(json.loads(done.stdout), verdict="error", gaps=[[str(2**20), str(2**21 - 1)]])

    def test_a_stopped_redo_is_still_the_next_command(self):
        self.campaign("a", "bad")
        self.env["NANOSECONDS"] = "9000"
        self.on("a", "--ledger", "all.ledger", "--redo-host", "bad", "--time-limit", "0.1", code=3)
        self.env["NANOSECONDS"] = "0"
        self.obey("a", self.on("b", "--ledger", "all.ledger", "--recheck", "1%", code=3), 0)

    def test_agreement_with_a_dropped_host_is_no_check(self):
        self.on("a", "--ledger", "run.ledger")
        self.on("b", "--ledger", "run.ledger", "--recheck", "50%")
        self.assert_fields(
            self.on("a", "--ledger", "run.ledger", "--redo-host", "b"), double_checked="0", cross_checked="0"
        )

    def test_bad_requests_are_refused_with_the_ledger_untouched(self):
        self.on("node7", "--ledger", "run.ledger")
        before = (self.dir / "run.ledger").read_bytes()
        for options, naming in [
            (["--recheck", "5"], "percentage"),
            (["--recheck", "101%"], "percentage"),
            (["--redo-host", "node8"], "did you mean 'node7'"),
        ]:
            self.assertIn(naming, self.on("a", "--ledger", "run.ledger", *options, code=2))
        self.assertIn("earlier run", self.on("a", "--ledger", "new.ledger", "--recheck", "5%", code=2))
        self.assertEqual((self.dir / "run.ledger").read_bytes(), before)


class SeenMismatches(TrustCase):
    def test_one_outlasts_a_redo_of_the_host_that_shares_its_tile(self):
        self.env["SEEING_HOSTS"] = "a"
        self.on("a", "--to", "4901", "--shard", "1/2", "--ledger", "1.ledger", code=1)
        self.on("c", "--to", "4901", "--shard", "2/2", "--ledger", "2.ledger")
        self.json("merge", "1.ledger", "2.ledger", "-o", "all.ledger", code=1)
        self.assertEqual(failing(self.on("x", "--ledger", "all.ledger", "--redo-host", "c", code=1)), [2450])

    def test_a_recheck_confirms_one_with_a_single_value(self):
        self.env["SEEING_HOSTS"] = "a,b"
        for inputs in (["range"], ["spread"], ["random", "--samples", "50000", "--to", "4095"]):
            with self.subTest(inputs[0]):
                ledger = ["--ledger", inputs[0]]
                (first,) = self.on("a", "--inputs", *inputs, *ledger, code=1)["first_mismatches"]
                self.assertEqual(first["hosts"], ["a"])
                again = self.on("b", *ledger, "--recheck", "0.00001%", code=1)
                self.assertEqual(again["first_mismatches"][0]["hosts"], ["a", "b"])
                self.assertLess(int(again["checked_now"]), 20)

    def test_an_invented_one_gets_its_host_outvoted(self):
        self.env["SEEING_HOSTS"] = "liar"
        self.on("liar", "--ledger", "run.ledger", "--inputs", "spread", code=1)
        disputed = self.on("a", "--ledger", "run.ledger", "--recheck", "1%", code=4)
        self.assertIn("A mismatch at 2450 was seen by host 'liar'", "".join(disputed["notes"]))
        redone = self.obey("a", self.obey("b", disputed, 3), 0)
        self.assertEqual(result_of(redone), result_of(self.on("a")))

    def test_the_advice_is_a_short_way_even_past_very_many_invented_ones(self):
        self.env["LYING_HOSTS"] = "x"
        self.on("x", "--ledger", "run.ledger", code=1)
        report = self.on("a", "--ledger", "run.ledger", "--recheck", "1%", code=4)
        for host, code in (("b", 3), ("a", 4), ("b", 0)):
            report = self.obey(host, report, code)

    def test_that_of_a_dropped_host_stands_until_two_others_have_run_it(self):
        self.env["SEEING_HOSTS"] = "a"
        self.on("a", "--to", "9999", "--ledger", "run.ledger", code=1)
        disputed = self.on("x", "--ledger", "run.ledger", "--redo-host", "a", code=4)
        self.on("x", "--ledger", "run.ledger", "--recheck", "100%", code=4)
        self.obey("y", disputed, 0)

    def test_a_real_one_outlasts_its_host(self):
        self.env["SEEING_HOSTS"] = "a,x"
        self.on("a", "--to", "9999", "--ledger", "run.ledger", code=1)
        self.assertEqual(failing(self.on("x", "--ledger", "run.ledger", "--redo-host", "a", code=1)), [2450])

    def test_that_of_a_host_outvoted_elsewhere_stands_against_one_other(self):
        self.env["SEEING_HOSTS"] = "bad"
        self.on("x", "--to", "9999", "--ledger", "x.ledger")
        self.on("bad", "--to", "9999", "--ledger", "bad.ledger", code=1)
        self.on("c", "--to", "9999", "--shard", "2/2", "--ledger", "c.ledger")
        report = self.json("report", "x.ledger", "bad.ledger", "c.ledger", code=4)
        (still_open,) = (dispute for dispute in report["disputes"] if not dispute["outvoted"])
        self.assertTrue(int(still_open["from"]) <= 2450 <= int(still_open["to"]))

    def test_agreement_with_an_outvoted_host_is_no_cross_check(self):
        self.on("bad", "--to", "99", "--ledger", "run.ledger")
        self.on("p", "--ledger", "run.ledger", "--recheck", "100%", code=4)
        self.assert_fields(self.on("q", "--ledger", "run.ledger", "--recheck", "1%"), cross_checked="2")


class ManyHosts(TrustCase):
    def test_a_small_recheck_visits_each_and_a_smaller_one_names_the_rest(self):
        self.campaign(*(f"node{number}" for number in range(120)))
        for task in range(1, 121):
            self.on(
                "other",
                "--gaps-of",
                "all.ledger",
                "--shard",
                f"{task}/120",
                "--recheck",
                "5%",
                "--ledger",
                f"again{task}",
            )
        self.assertLess((self.dir / "again7").stat().st_size, (self.dir / "all.ledger").stat().st_size / 20)
        report = self.json("report", "all.ledger", *(f"again{task}" for task in range(1, 121)))
        self.assertEqual(report["unchecked_hosts"], [])
        self.assertTrue(0.05 <= int(report["cross_checked"]) / 2**22 < 0.06)
        left_out = self.on("other", "--ledger", "all.ledger", "--recheck", "1%")["unchecked_hosts"]
        self.assertTrue(0 < len(left_out) < 120)
        self.assertRegex(self.everyn("report", "all.ledger").stdout, f"not visited +{left_out[0]}")


class BadCore(TrustCase):
    def test_its_errors_are_a_fault_and_never_a_result(self):
        cores = sorted(os.sched_getaffinity(0))[:2]
        if len(cores) < 2:
            self.skipTest("needs two cores")
        for variable in ("BAD_CORE", "BLIND_CORE"):
            for threads in (1, 2):
                with self.subTest(variable, threads=threads):
                    done = self.execute(
                        "env",
                        f"{variable}={cores[1]}",
                        "taskset",
                        "-c",
                        f"{cores[0]},{cores[1]}",
                        SEAMS,
                        "--threads",
                        threads,
                        "--json",
                        code=4,
                    )
                    report = json.loads(done.stdout)
                    self.assertEqual(report["mismatches"], "0")
                    self.assertIn(
                        cores[1] if variable == "BAD_CORE" else report["faults"][0]["core"],
                        {fault["core"] for fault in report["faults"]} & set(cores),
                    )


class History(TrustCase):
    def test_a_fault_and_its_host_stay_in_every_later_report(self):
        self.on("flaky", "--ledger", "run.ledger", code=4)
        resumed = self.on("a", "--ledger", "run.ledger", code=3)
        self.assert_fields(resumed, gaps=[], mismatches="0")
        self.assertIn("went wrong once", self.everyn("report", "run.ledger", code=3).stdout)
        self.obey("a", resumed, 0)
        report = self.json("merge", "run.ledger", "-o", "all.ledger")
        self.assertEqual([fault["host"] for fault in report["faults"]], ["flaky"])
        self.assertEqual([(host["host"], host["faults"]) for host in report["hosts"]], [("a", "0"), ("flaky", "1")])
        text = self.everyn("report", "all.ledger", "--html", "page.html").stdout
        self.assertIn("but see the 1 fault below", text)
        self.assertIn(report["faults"][0]["time"], (self.dir / "page.html").read_text())

    def test_a_leg_has_its_end_its_reason_its_shard_and_its_job(self):
        self.env.update(SLURM_ARRAY_JOB_ID="41", SLURM_ARRAY_TASK_ID="2", NANOSECONDS="9000")
        leg = self.on("a", "--shard", "2/3", "--ledger", "run.ledger", "--time-limit", "0.2", code=3)["legs"][0]
        self.assert_fields(leg, shard="2/3", job_id="41_2", stopped_by="the time limit of 200 ms")
        self.assertGreaterEqual(leg["ended"], leg["started"])


class OldLedgers(Case):
    def test_two_that_fail_at_different_n_disagree(self):
        ledgers = sorted((FIXTURES / "failing-apart-v1").glob("*.ledger"))
        self.assert_fields(self.json("merge", *ledgers, "-o", "all.ledger", code=4), double_checked="0")
        self.everyn("report", "all.ledger", code=4)

    def test_one_is_not_rewritten_by_reading_and_merges_with_a_new_one(self):
        for fixture in sorted((FIXTURES / "ledgers-v1").glob("*.ledger")):
            with self.subTest(fixture.name):
                old = shutil.copy(fixture, self.dir)
                self.everyn("report", old, "--html", "page.html", code=1)
                self.everyn("sweep", "--gaps-of", old, "--ledger", f"new-{fixture.name}", code=1)
                merged = self.json("merge", old, f"new-{fixture.name}", "-o", f"all-{fixture.name}", code=1)
                self.assertEqual(result_of(merged), json.loads(fixture.with_suffix(".json").read_text())["finished"])
                self.assertEqual(
                    sum(int(region["mismatches"]) for region in merged["regions"]), int(merged["mismatches"])
                )
                self.assertEqual((self.dir / fixture.name).read_bytes(), fixture.read_bytes())

    def test_a_rerun_that_cannot_be_compared_with_one_is_said_so(self):
        self.everyn("sweep", "--from", "256", "--to", "511", "--shard", "2/4", "--ledger", "again.ledger")
        report = self.json("report", FIXTURES / "disagreeing" / "a.ledger", "again.ledger")
        self.assert_fields(report, double_checked="0", uncompared="64")
        self.assertIn("could not be compared", report["notes"][0])
