import json
import os
import pty
import re
import subprocess

from harness import EVERYN, MAX, SEAMS, Case, failing, result_of, table


class Sweep(Case):
    def test_json_has_the_fixed_fields(self):
        report = self.json("sweep", "--to", "1000", "--threads", "2", "--formula", "popcount(n-1) + (n == 7)", code=1)
        self.assert_fields(
            report,
            schema=1,
            claim="counter",
            method="sweep",
            inputs="range",
            scope="exhaustive",
            verdict="fails",
            from_="1",
            to="1000",
            checked="1000",
            mismatches="1",
            gaps=[],
            threads=2,
            first_mismatches=[{"n": "7", "expected": "2", "actual": "3", "kind": "wrong"}],
            totals={"moves": "4932", "louise_wins": "500"},
        )
        self.assertRegex(report["digest"], "^[0-9a-f]{16}$")
        self.assertLessEqual(
            {"seconds", "per_second", "kernel", "version", "commit", "compiler", "host", "cpu", "started"}, set(report)
        )

    def test_digest_is_the_documented_sum(self):
        def mix(index):
            x = (index + 1) * 0x9E3779B97F4A7C15 & MAX
            x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MAX
            x = (x ^ x >> 27) * 0x94D049BB133111EB & MAX
            return x ^ x >> 31

        digest = sum((bin(n - 1).count("1") + 1) * mix(n >> 16) for n in range(MAX - 70000, MAX + 1)) % MAX
        self.assert_fields(self.json("sweep", "--from", "max-70000"), to=str(MAX), digest=f"{digest:016x}")

    def test_every_listed_kernel_can_be_forced(self):
        kernels = self.json("list")["kernels"]
        reports = [
            self.json("sweep", "counter-winner", "--from", "3", "--count", "1000001", "--kernel", k) for k in kernels
        ]
        self.assertEqual([report["kernel"] for report in reports], kernels)
        for report in reports:
            self.assert_fields(report, totals={"louise_wins": "500000"}, digest=reports[0]["digest"])

    def test_text_shows_a_mismatch_three_ways(self):
        text = self.everyn(
            "sweep", "--from", "2^53", "--count", "9", "--formula", "popcount(n-1) + (n == 2**53+3)", code=1
        ).stdout
        self.assertEqual(
            table(text, "Smallest mismatches:"),
            [
                ["N", "hex", "near", "expected", "actual", "kind"],
                ["9007199254740995", "0x20000000000003", "2^53+3", "2", "3", "wrong"],
            ],
        )

    def test_listing_is_capped_and_counting_is_not(self):
        for listed in (0, 3):
            report = self.json("sweep", "--to", "5000", "--formula", "99", "--max-listed", listed, code=1)
            self.assertEqual((report["mismatches"], failing(report)), ("5000", [1, 2, 3][:listed]))

    def test_a_second_bug_shows_as_a_second_region(self):
        formula = "popcount(n-1) + (n >= 1000 && n < 9000 || n == 7777777)"
        for inputs in ("range", "spread"):
            job = ["sweep", "--to", "1e7", "--formula", formula, "--inputs", inputs]
            regions = self.json(*job, code=1)["regions"]
            self.assertEqual(
                [(r["from"], r["to"], r["mismatches"], r["first"]["n"]) for r in regions],
                [("1000", "8999", "8000", "1000"), ("7777777", "7777777", "1", "7777777")],
            )
            self.assertRegex(self.everyn(*job, code=1).stdout, r"(?s)Failing regions.*7,777,777")

    def test_the_time_limit_ends_a_long_search_for_a_period(self):
        moves = ",".join(str(1048576 - 7919 * i * i % 1000003) for i in range(60))
        command = [EVERYN, "sweep", "subtraction", "-p", f"moves={moves}", "--time-limit", "10ms"]
        self.ends_without_result(*command, code=3, naming="stopped before any result")

    def test_fail_fast_ends_a_sweep_of_the_whole_domain(self):
        report = self.json("sweep", "--to", "max", "--formula", "popcount(n-1) + (n > 99999)", "--fail-fast", code=1)
        self.assertEqual(failing(report)[0], 100000)

    def test_a_time_limit_gives_gaps_and_a_warning_of_years(self):
        done = self.everyn("sweep", "--to", "max", "--time-limit", "2.5", "--json", code=3)
        report = json.loads(done.stdout)
        self.assertEqual(int(report["checked"]) + sum(int(b) - int(a) + 1 for a, b in report["gaps"]), MAX)
        self.assertRegex(done.stderr, r"(?s)years.*N/s, .* left")
        self.assertNotRegex(done.stderr, r"[\r\x1b]")

    def test_an_unfinished_spread_is_a_sample(self):
        done = self.everyn("sweep", "--inputs", "spread", "--time-limit", "0.5", "--json", "--quiet", code=3)
        self.assertEqual(done.stderr, "")
        report = json.loads(done.stdout)
        self.assert_fields(report, scope="sample", to=str(MAX), gaps=None)
        self.assertAlmostEqual(report["share_covered"] * MAX / int(report["checked"]), 1)
        self.assert_fields(self.json("sweep", "--inputs", "spread", "--to", "1e6"), scope="exhaustive", index_gaps=[])

    def test_samples_are_reproducible_and_never_coverage(self):
        for inputs in (["edges"], ["random", "--seed", "5", "--samples", "20000"]):
            options = [
                "sweep",
                "--from",
                "2^32",
                "--to",
                "2^40",
                "--formula",
                "popcount(n-1 & 0xFFFFFFFF)",
                "--inputs",
                *inputs,
            ]
            one, three = (self.json(*options, "--threads", threads, code=1) for threads in (1, 3))
            self.assertEqual(result_of(one), result_of(three))
            self.assertEqual(one["scope"], "sample")
            self.assertTrue(all(2**32 < n <= 2**40 for n in failing(one)))

    def test_an_estimate_is_no_verdict_and_writes_nothing(self):
        report = self.json("sweep", "--to", "max", "--estimate", "--threads", "2", "--ledger", "run.ledger")
        self.assert_fields(report, values=str(MAX), verdict=None)
        self.assertAlmostEqual(report["estimated_core_hours"] / (MAX / report["per_second"] * 2 / 3600), 1)
        self.assertEqual(os.listdir(self.dir), [])

    def test_threads_follow_affinity_and_slurm(self):
        one_cpu = {min(os.sched_getaffinity(0))}
        self.assertEqual(
            self.json("sweep", "--to", "9", preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))["threads"], 1
        )
        self.env["SLURM_CPUS_PER_TASK"] = "1"
        self.assertEqual(self.json("sweep", "--to", "9")["threads"], 1)

    def on_a_terminal(self, **variables):
        self.env.pop("NO_COLOR", None)
        self.env.update(TERM="xterm", **variables)
        ours, theirs = pty.openpty()
        subprocess.run(
            [EVERYN, "sweep", "--to", "max", "--time-limit", "1"], stdout=theirs, stderr=theirs, env=self.env
        )
        os.set_blocking(ours, False)
        with open(ours, "rb") as screen, open(theirs):
            return screen.read().decode()

    def test_a_terminal_gets_one_updating_line_and_colour(self):
        self.assertRegex(self.on_a_terminal(), r"(?s)\r[^\n]* left[^\n]*\r.*\x1b\[")
        self.assertNotIn("\x1b", self.on_a_terminal(NO_COLOR="1"))

    def test_a_failed_self_check_is_exit_4_with_nothing_checked(self):
        report = json.loads(self.execute(SEAMS, "bad-kernel", "--json", code=4).stdout)
        self.assert_fields(report, verdict="error", checked="0")
        self.assertIn("self-check", report["error"])

    def test_bad_input_is_named(self):
        for arguments, naming in [
            ("--from 0", "--from 0"),
            ("--from -1", "--from '-1'"),
            ("--to 2^64", "--to '2^64'"),
            ("--from 9 --to 3", "--from 9"),
            ("--to 5 --count 5", "--count"),
            ("--from max --count 2", "--count 2"),
            ("--count 0", "--count '0'"),
            ("--threads 0", "--threads '0'"),
            ("--kernel turbo", "portable"),
            ("--time-limit soon", "--time-limit 'soon'"),
            ("--inputs all", "spread"),
            ("--seed 1", "--inputs random"),
            ("--shard 5/4", "--shard '5/4'"),
            ("--shard 3", "I/N"),
            ("--form 1", "did you mean --from"),
            ("--to 1 --to 2", "--to"),
            ("--to", "--to"),
            ("countr", "'counter'"),
            ("-p k=3", "no parameters"),
            ("counter extra", "'extra'"),
            ("--formula n --code x.c", "--code"),
        ]:
            with self.subTest(arguments):
                self.refused("sweep", *arguments.split(), naming=naming)
        self.refused("sweep", "--to", "", naming="empty")


class SmallCommands(Case):
    def test_play(self):
        self.assertEqual(
            self.everyn("play", "132").stdout.splitlines(),
            [
                "The counter starts at 132.",
                "   1. Louise  takes 2^7   132 -> 4",
                "   2. Richard halves it     4 -> 2",
                "   3. Louise  halves it     2 -> 1",
                "Louise wins after 3 moves. The closed form popcount(N-1) gives 3.",
            ],
        )
        self.assertEqual(
            self.everyn("play", "1").stdout.splitlines(),
            ["The counter starts at 1.", "Richard wins after 0 moves. The closed form popcount(N-1) gives 0."],
        )
        self.refused("play", "0", naming="the least is 1")

    def test_selftest_covers_every_kernel(self):
        text = self.everyn("selftest").stdout
        passed = re.findall(r"(?m)^(\S+) +(\S+) +ok: [1-9]\d* known answers, [1-9]\d* wrong closed forms caught$", text)
        kernels = self.json("list")["kernels"]
        self.assertEqual(passed, [(kernel, claim) for kernel in kernels for claim in ("counter", "counter-winner")])
        self.assertEqual(text.splitlines()[len(passed) :], ["selftest passed"])

    def test_help_and_version(self):
        self.assertRegex(self.everyn("--version").stdout, r"^everyn \d+\.\d+\.\d+")
        for command in ([], ["sweep"], ["merge"], ["play"]):
            text, call = self.everyn(*command, "--help").stdout, " ".join(["everyn", *command])
            # Versions of CLI11 differ in the word "Usage" and in how they indent.
            self.assertRegex(text, rf"\A.*\n+(Usage: )?{call} \[OPTIONS\]")
            self.assertRegex(text, rf"\nExamples:\n *{call}[ \n]")
        self.refused("swep", naming="did you mean 'sweep'")
        self.refused("--to", "9", naming="a command such as 'sweep' must come first")

    def test_output_that_cannot_be_written_is_exit_4(self):
        with open("/dev/full", "w") as full:
            self.assertEqual(self.start(EVERYN, "sweep", "--to", "9", stdout=full).wait(), 4)
