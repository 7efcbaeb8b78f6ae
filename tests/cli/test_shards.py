import shutil

from harness import FIXTURES, MAX, Case, result_of

JOB = ["--from", "5", "--to", "300007", "--formula", "popcount(n-1) + (n == 299999)"]


class Shards(Case):
    def run_shards(self, job, numbers, count, prefix="s"):
        names = [f"{prefix}{number}.ledger" for number in numbers]
        for number, name in zip(numbers, names):
            done = self.everyn("sweep", *job, "--shard", f"{number}/{count}", "--ledger", name, code=None)
            self.assertIn(done.returncode, (0, 1), done.stderr)
        return names

    def test_a_shard_speaks_of_its_own_share(self):
        self.assert_fields(
            self.json("sweep", "--to", "10", "--shard", "2/4"), from_="4", to="6", gaps=[], verdict="holds"
        )
        self.assert_fields(self.json("sweep", "--to", "2", "--shard", "3/4"), checked="0", verdict="holds")
        self.assert_fields(self.json("sweep", "--to", "max", "--shard", "2^60/2^60"), to=str(MAX), checked="15")

    def test_shards_of_any_inputs_add_up_to_the_whole(self):
        for inputs in ("range", "spread", "edges", "random"):
            with self.subTest(inputs):
                job = [*JOB, "--inputs", inputs] + ["--samples", "5000"] * (inputs == "random")
                names = self.run_shards(job, [3, 1, 2], 3, inputs)
                whole = self.json("sweep", *job, code=None)
                joined = self.json("report", *names, code=None)
                self.assert_fields(joined, scope=whole["scope"], regions=whole["regions"])
                self.assertEqual(result_of(joined), result_of(whole))

    def test_missing_shards_are_named_and_a_merged_file_fills_exactly_its_gaps(self):
        names = self.run_shards(JOB, [1, 3, 7], 8)
        merged = self.json("merge", *names, names[0], "-o", "all.ledger", code=3)
        self.assert_fields(merged, verdict="incomplete", unfinished_shards="2,4-6,8", double_checked="0")
        filled = self.json("sweep", "--ledger", "all.ledger", code=1)
        self.assertEqual(int(filled["checked_now"]), 300003 - int(merged["checked"]))
        self.assertEqual(result_of(filled), result_of(self.json("sweep", *JOB, code=1)))

    def test_what_is_left_can_be_cut_anew(self):
        self.everyn("merge", *self.run_shards(JOB, [2, 3, 6], 8), "-o", "all.ledger", code=3)
        names = self.run_shards(["--gaps-of", "all.ledger"], [1, 2, 3], 3, "new")
        legs = [leg for name in names for leg in self.json("report", name, code=None)["legs"]]
        shares = [int(leg["checked"]) for leg in legs if leg["shard"].endswith("/3")]
        self.assertLessEqual(max(shares) - min(shares), 1)
        joined = self.json("report", *names, code=1)
        self.assertEqual(joined["double_checked"], "0")
        self.assertEqual(result_of(joined), result_of(self.json("sweep", *JOB, code=1)))

    def test_ledgers_left_from_another_cut_fill_the_gaps_and_repeat_nothing(self):
        names = self.run_shards(JOB, [1, 3], 4)
        missing = 300003 - int(self.json("merge", *names, "-o", "all.ledger", code=3)["checked"])
        runs = [
            self.json("sweep", "--gaps-of", "all.ledger", "--shard", f"{i}/3", "--ledger", f"s{i}.ledger", code=None)
            for i in (1, 2, 3)
        ]
        self.assertEqual(sum(int(run["checked_now"]) for run in runs), missing)
        self.assert_fields(
            self.json("report", "s1.ledger", "s2.ledger", "s3.ledger", code=1), gaps=[], double_checked="0"
        )

    def test_ledgers_of_adjacent_ranges_are_one_job(self):
        self.everyn("sweep", "--to", "1000", "--ledger", "low.ledger")
        self.everyn("sweep", "--from", "1001", "--to", "5000", "--ledger", "high.ledger")
        self.assertEqual(
            result_of(self.json("report", "high.ledger", "low.ledger")), result_of(self.json("sweep", "--to", "5000"))
        )

    def test_gaps_of_another_job_cannot_reuse_a_ledger(self):
        names = self.run_shards(JOB, [1], 2) + self.run_shards(["--to", "9"], [2], 2)
        self.refused("sweep", "--gaps-of", names[0], "--ledger", names[1], naming="another job")

    def test_copies_of_a_merged_file_take_any_shard_of_the_job(self):
        self.everyn("merge", *self.run_shards(JOB, [2, 3], 8), "-o", "all.ledger", code=3)
        for number in range(1, 6):
            shutil.copy(self.dir / "all.ledger", self.dir / f"copy{number}.ledger")
        names = self.run_shards([], range(1, 6), 5, "copy")
        self.assertEqual(result_of(self.json("report", *names, code=1)), result_of(self.json("sweep", *JOB, code=1)))

    def test_the_same_piece_from_two_runs_is_double_checked(self):
        names = self.run_shards(JOB, [1], 3) + self.run_shards(JOB, [1], 3, "again")
        self.assert_fields(self.json("report", *names, code=3), checked="100001", double_checked="100001")

    def test_merging_into_a_ledger_keeps_what_it_holds(self):
        first, second = self.run_shards(["--to", "100"], [1, 2], 2)
        self.assert_fields(self.json("merge", first, "-o", second), checked="100")

    def test_different_jobs_are_refused(self):
        names = self.run_shards(JOB, [1], 2) + self.run_shards(["--to", "9"], [2], 2)
        self.refused("merge", *names, "-o", "all.ledger", naming="different jobs")
        self.assertFalse((self.dir / "all.ledger").exists())

    def test_machines_that_disagree_are_exit_4_and_named_as_text(self):
        ledgers = sorted((FIXTURES / "disagreeing").glob("*.ledger"))
        done = self.everyn("merge", *ledgers, "-o", "all.ledger", code=4)
        self.assertRegex(done.stderr, r"host 'alpha'.*host '<b>beta</b>'")
        self.assertEqual(
            self.json("report", "all.ledger", code=4)["disputes"],
            [{"from": "256", "to": "511", "hosts": ["<b>beta</b>", "alpha"], "outvoted": []}],
        )
        self.everyn("report", *ledgers, "--html", "page.html", code=4)
        self.assertNotIn("<b>beta", (self.dir / "page.html").read_text())
        self.everyn("report", ledgers[1], "--html", "page.html")
        self.assertNotIn("<b>beta", (self.dir / "page.html").read_text())
