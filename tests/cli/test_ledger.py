import functools
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

from harness import EVERYN, FIXTURES, SEAMS, Case, result_of, wait_for

ENDLESS = ["sweep", "--to", "max", "--ledger", "run.ledger", "--json"]
SMALL = ["sweep", "--from", "10", "--to", "1000", "--ledger", "run.ledger"]


class LedgerCase(Case):
    def setUp(self):
        super().setUp()
        self.ledger = self.dir / "run.ledger"

    def start_sweep(self, *command, **options):
        process = self.start(*(command or [EVERYN, *ENDLESS]), **options)
        wait_for(self.ledger.exists)
        time.sleep(0.3)
        return process


class Resuming(LedgerCase):
    def test_100_kills_lose_nothing_and_count_nothing_twice(self):
        job = ["sweep", "--from", "2^40+7", "--count", "6e7", "--formula", "popcount(n-1) + (n % 999983 == 0)"]
        began = time.monotonic()
        self.everyn(*job, "--kernel", "scalar", "--ledger", "run.ledger", "--time-limit", "10ms", code=None)
        span = time.monotonic() - began
        rng = random.Random(4)
        kills = 0
        while kills < 100:
            # Such short legs spend much of their time in saving, which is where a kill could harm.
            leg = self.start(
                EVERYN,
                "sweep",
                "--ledger",
                "run.ledger",
                "--kernel",
                "scalar",
                "--time-limit",
                "10ms",
                "--threads",
                rng.randint(1, 3),
                stdout=subprocess.DEVNULL,
            )
            time.sleep(rng.uniform(0, 1.2 * span))
            leg.kill()
            self.assertIn(leg.wait(), (-signal.SIGKILL, 1, 3))
            kills += leg.returncode == -signal.SIGKILL
            # So five legs in six are killed, even if the first was held up.
            span *= 1.01 if leg.returncode == -signal.SIGKILL else 0.95
        resumed = self.json(*job, "--ledger", "run.ledger", code=1)
        self.assertEqual(result_of(resumed), result_of(self.json(*job, code=1)))
        self.assertEqual(sum(int(leg["checked"]) for leg in resumed["legs"]), 60_000_000)
        self.assertAlmostEqual(resumed["seconds"], sum(leg["seconds"] for leg in resumed["legs"]))

    def test_a_running_sweep_saves_is_locked_and_leaves_no_lock(self):
        process = self.start_sweep()
        self.refused(*ENDLESS, naming="in use")
        saved = wait_for(lambda: self.saved("run.ledger"))
        process.kill()
        process.wait()
        report = self.json("sweep", "--ledger", "run.ledger", "--time-limit", "0.1", code=3)
        self.assertGreaterEqual(int(report["checked"]) - int(report["checked_now"]), saved)

    def test_a_finished_ledger_answers_and_says_that_nothing_ran(self):
        first = self.json(*SMALL)
        before = self.ledger.read_bytes()
        again = self.json("sweep", "--ledger", "run.ledger")
        self.assertEqual(
            (result_of(again), again["checked_now"], self.ledger.read_bytes()), (result_of(first), "0", before)
        )
        self.assertIn("checked nothing new", self.everyn(*SMALL).stdout)

    def test_a_plain_range_may_grow_and_keeps_the_end_that_is_not_typed(self):
        self.everyn(*SMALL)
        self.assert_fields(self.json("sweep", "--to", "5000", "--ledger", "run.ledger"), from_="10", checked_now="4000")
        grown = self.json("sweep", "--from", "1", "--ledger", "run.ledger")
        self.assertEqual(result_of(grown), result_of(self.json("sweep", "--to", "5000")))

    def test_another_job_is_refused_with_the_file_untouched(self):
        job = ["sweep", "subtraction", "-p", "moves=1,2", "--formula", "n % 3", "--to", "99", "--ledger", "run.ledger"]
        self.everyn(*job)
        before = self.ledger.read_bytes()
        for old, new, naming in [
            ("moves=1,2", "moves=1,3", "moves=1,2, not moves=1,3"),
            ("n % 3", "n % 4", "'n % 3', not formula 'n % 4'"),
            ("99", "98", "range 0 .. 99, not 0 .. 98"),
        ]:
            self.refused(*[new if word == old else word for word in job], naming=naming)
        self.refused(*job[:4], *job[6:], naming="not the built-in closed form")
        self.refused(*job, "--inputs", "spread", naming="inputs range, not spread")
        self.refused(*SMALL, naming="claim 'subtraction', not 'counter'")
        self.assertEqual(self.ledger.read_bytes(), before)

    def test_other_files_are_never_overwritten(self):
        self.everyn(*SMALL)
        notes = self.write("notes.txt", "my notes\n")
        self.refused("sweep", "--ledger", notes, naming="not an everyn ledger")
        self.refused("merge", "run.ledger", "-o", notes, naming="not an everyn ledger")
        self.refused("report", "--html", "run.ledger", "run.ledger.prev", naming="that is a ledger")
        self.assertEqual(notes.read_text(), "my notes\n")

    def test_version_1_ledgers_open_and_resume(self):
        fixtures = sorted((FIXTURES / "ledgers-v1").glob("*.ledger"))
        self.assertEqual(len(fixtures), 5)
        for fixture in fixtures:
            with self.subTest(fixture.name):
                expected = json.loads(fixture.with_suffix(".json").read_text())
                shutil.copy(fixture, self.ledger)
                self.assertEqual(result_of(self.json("report", "run.ledger", code=1)), expected["held"])
                self.assertEqual(
                    result_of(self.json("sweep", "--ledger", "run.ledger", "--shard", "1/1", code=1)),
                    expected["finished"],
                )

    def test_version_2_ledgers_open_merge_and_resume(self):
        fixtures = sorted((FIXTURES / "ledgers-v2").glob("*.ledger"))
        self.assertEqual(len(fixtures), 15)
        for fixture in fixtures:
            with self.subTest(fixture.name):
                expected = json.loads(fixture.with_suffix(".json").read_text())
                self.everyn("merge", fixture, fixture, "-o", fixture.name, code=None)
                for ledger in fixture, fixture.name:
                    report = self.json("report", ledger, "--html", "page.html", code=None)
                    self.assertEqual((report["verdict"], result_of(report)), (expected["verdict"], expected["held"]))
                if "finished" in expected:
                    shutil.copy(fixture, self.ledger)
                    self.assertEqual(
                        result_of(self.json("sweep", "--ledger", "run.ledger", "--shard", "1/1", code=1)),
                        expected["finished"],
                    )


class Stopping(LedgerCase):
    def test_each_signal_saves_and_reports(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
            with self.subTest(number.name):
                process = self.start_sweep(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                process.send_signal(number)
                report = self.finish(process, 3)
                self.assertIn(number.name, report["notes"][0])
                self.assertEqual(self.saved("run.ledger"), int(report["checked"]))
                self.ledger.unlink()

    def test_an_ignored_signal_stays_ignored(self):
        process = self.start_sweep("nohup", EVERYN, *ENDLESS, "--time-limit", "1.5")
        process.send_signal(signal.SIGHUP)
        self.assertEqual([leg["stopped_by"] for leg in self.finish(process, 3)["legs"]], ["the time limit of 1.5 s"])

    def test_a_position_with_endless_moves_and_a_stuck_function_both_stop(self):
        self.assert_fields(
            self.json("sweep", "modular-nim", "-p", "size=2^32", "--from", "max", "--time-limit", "0.2", code=3),
            checked="0",
        )
        process = self.start_sweep(SEAMS, "stuck", "--ledger", "run.ledger", "--json", "--threads", "1")
        process.terminate()
        self.assertLessEqual(int(self.finish(process, 3)["gaps"][0][0]), 1000)

    def test_a_closed_pipe_loses_nothing(self):
        process = self.start(EVERYN, *SMALL, stderr=subprocess.STDOUT)
        process.stdout.close()
        self.assertEqual((process.wait(), self.saved("run.ledger")), (0, 991))


class Failures(LedgerCase):
    def test_an_unwritable_path_fails_before_any_work(self):
        command = [EVERYN, "sweep", "--to", "max", "--ledger", "absent/run.ledger"]
        self.ends_without_result(*command, code=4, naming="cannot write ledger 'absent/run.ledger'")
        self.assertEqual(os.listdir(self.dir), [])

    def test_a_failed_write_keeps_the_last_good_ledger_and_prints_the_result(self):
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
        report = self.json(*SMALL, code=4, preexec_fn=limit)
        self.assert_fields(report, verdict="error", checked="991")
        self.assert_fields(self.json(*SMALL), checked_now="991")
        self.assertEqual(sorted(os.listdir(self.dir)), ["run.ledger", "run.ledger.prev"])

    def test_a_flipped_bit_is_exit_4_and_no_mismatch(self):
        report = json.loads(
            self.execute(SEAMS, "bit-flip", "--to", "1e7", "--ledger", "run.ledger", "--json", code=4).stdout
        )
        self.assertIn("replay", report["error"])
        kept = self.json("report", "run.ledger", code=3)
        self.assertTrue(any(int(a) <= 5_000_000 <= int(b) for a, b in kept["gaps"]))
        self.assertEqual(
            result_of(self.json("sweep", "--ledger", "run.ledger")), result_of(self.json("sweep", "--to", "1e7"))
        )

    def test_no_cut_and_no_changed_byte_is_ever_used(self):
        self.everyn("sweep", "--from", "8", "--to", "15", "--ledger", "run.ledger")
        good = self.ledger.read_bytes()
        damaged = [good[:length] for length in range(len(good))]
        damaged += [good[:i] + bytes([good[i] ^ 4]) + good[i + 1 :] for i in range(0, len(good), 7)]
        # One process for them all: each falls back on its previous copy, which holds no work.
        for number, content in enumerate(damaged):
            os.link(self.dir / "run.ledger.prev", f"{self.write(f'{number}.ledger', content)}.prev")
        self.ledger.unlink()
        done = self.everyn("report", ".", "--json", code=3)
        self.assertEqual((json.loads(done.stdout)["checked"], done.stderr.count("previous copy")), ("0", len(damaged)))

    def test_a_damaged_ledger_resumes_from_its_previous_copy_or_is_refused(self):
        expected = result_of(self.json(*SMALL))
        cut = self.ledger.read_bytes()[:-50]
        self.ledger.write_bytes(cut)
        self.assertEqual(result_of(self.json(*SMALL)), expected)
        self.assertEqual((self.dir / "run.ledger.damaged").read_bytes(), cut)
        self.ledger.write_bytes(b"")
        self.assertEqual(result_of(self.json(*SMALL)), expected)
        self.assertEqual((self.dir / "run.ledger.damaged").read_bytes(), cut)
        self.refused("sweep", "--ledger", self.write("lone.ledger", cut), naming="damaged")


class Report(LedgerCase):
    def test_text_and_page_show_the_state_and_keep_text_as_text(self):
        formula = "popcount(n-1)+(n<1&&n>0||n==5)"
        self.everyn("sweep", "--to", "1e6", "--shard", "1/2", "--formula", formula, "--ledger", "run.ledger", code=1)
        text = self.everyn("report", "run.ledger", "--html", "page.html", code=1).stdout
        self.assertRegex(
            text, r"(?s)verified +1 \.\. 4, unbroken.*gaps +500,001 \.\. 1,000,000.*--array=2.*time left.*Runs"
        )
        page = (self.dir / "page.html").read_text()
        self.assertIn("(n&lt;1&amp;&amp;n&gt;0||n==5)", page)
        self.assertEqual(page.count("with a mismatch</title>"), 1)
        self.assertNotRegex(page, r"<script|src=|href=")
