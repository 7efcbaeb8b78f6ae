"""What a user needs overnight: being told, stopping in time, and watching."""

import datetime
import json
import signal
import subprocess

from harness import EVERYN, SEAMS, Case, failing, wait_for

RECORD = 'cat > "$EVERYN_EVENT.json"; echo "$EVERYN_EVENT" | tee -a events'
WRONG_AT_77 = ["--formula", "popcount(n-1) + (n == 77)"]


class Notify(Case):
    def events(self):
        path = self.dir / "events"
        return path.read_text().split() if path.exists() else []

    def told(self, event):
        return json.loads((self.dir / f"{event}.json").read_text())

    def test_a_mismatch_is_told_while_the_run_goes_on_and_not_again_after_a_resume(self):
        options = ["sweep", "--to", "max", *WRONG_AT_77, "--ledger", "run.ledger", "--notify", RECORD]
        process = self.start(EVERYN, *options, "--json")
        wait_for(self.events)
        self.assertEqual(failing(self.told("mismatch")), [77])
        self.assertEqual(failing(self.json("report", "run.ledger", code=1)), [77])
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, 1), self.told("end"))
        self.everyn(*options, "--time-limit", "0.1", code=1)
        self.assertEqual(self.events(), ["mismatch", "end", "end"])

    def test_a_fault_and_a_dispute_are_told(self):
        self.env.update(SEAM="cluster", FLAKY_HOSTS="flaky", BAD_HOSTS="bad")
        for host, options, code in (
            ("flaky", [], 4),
            ("bad", ["--ledger", "l"], 0),
            ("a", ["--ledger", "l", "--recheck", "1%"], 4),
        ):
            self.env["EVERYN_HOST"] = host
            self.execute(SEAMS, *options, "--notify", RECORD, code=code)
        self.assertEqual(self.events(), ["fault", "end", "end", "fault", "end"])
        self.assertEqual(self.told("fault")["disputes"][0]["hosts"], ["a", "bad"])

    def test_a_command_that_fails_or_hangs_changes_nothing(self):
        for command, warning in (
            ("echo no route; exit 9", "failed: no route"),
            ("sleep 9999 & sleep 9999", "was ended"),
        ):
            done = self.everyn("sweep", "--to", "999", "--json", "--notify", command)
            self.assertEqual(json.loads(done.stdout)["verdict"], "holds")
            self.assertIn(warning, done.stderr)

    def test_users_text_is_only_data(self):
        self.env["EVERYN_HOST"] = "$(touch ran); '`touch ran`"
        self.everyn("sweep", "--to", "99", *WRONG_AT_77, "--notify", RECORD, code=1)
        self.assertEqual(self.told("end")["host"], self.env["EVERYN_HOST"])
        self.assertFalse((self.dir / "ran").exists())


class Until(Case):
    def test_it_is_the_next_such_time_by_the_local_clock(self):
        self.env["TZ"] = "EAST-5:30"
        now = datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=5, minutes=30)))
        soon, past = ((now + datetime.timedelta(seconds=shift)).strftime("%H:%M:%S") for shift in (8, -5))
        self.everyn("sweep", "--to", "1e6", "--until", past)
        self.everyn("sweep", "--to", "max", "--until", soon, "--threads", "1", code=3)

    def test_a_date_that_has_passed_stops_at_once(self):
        self.assert_fields(self.json("sweep", "--until", "2020-01-01T07:00:00Z", code=3), checked="0")

    def test_other_text_is_refused(self):
        for text in ("7", "25:00", "07:00pm", "tomorrow", "2030-01-01"):
            self.refused("sweep", "--until", text, naming="not a time of day")


class Watching(Case):
    def test_progress_names_the_first_mismatch(self):
        process = self.start(EVERYN, "sweep", "--to", "max", *WRONG_AT_77, stderr=subprocess.PIPE)
        line = next(line for line in process.stderr if b"checked" in line)
        self.assertTrue(line.endswith(b"1 mismatch, the first at N = 77\n"), line)

    def test_the_page_is_kept_current_until_the_job_ends(self):
        sweep = self.start(EVERYN, "sweep", "--to", "max", "--ledger", "run.ledger", "--threads", "1", "--json")
        wait_for((self.dir / "run.ledger").exists)
        watch = self.start(EVERYN, "report", "run.ledger", "--watch", "--html", "page.html", "--json")
        page = self.dir / "page.html"
        wait_for(page.exists)
        first = page.read_text()
        self.assertIn('http-equiv="refresh"', first)
        wait_for(lambda: page.read_text() != first)
        sweep.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(watch, 3)["checked"], self.finish(sweep, 3)["checked"])
        self.assertNotIn('http-equiv="refresh"', page.read_text())
