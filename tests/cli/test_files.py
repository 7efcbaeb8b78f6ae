"""No file of the user's is replaced that should be kept or written through."""

import json
import os
import stat

from harness import EVERYN, Case

JOB = ["sweep", "--from", "10", "--to", "1000"]


class DeletedLedger(Case):
    def setUp(self):
        super().setUp()
        self.assertIn("new ledger", self.everyn(*JOB, "--ledger", "run.ledger", "--quiet").stderr)
        self.everyn("sweep", "--to", "2000", "--ledger", "run.ledger")
        (self.dir / "run.ledger").unlink()
        self.copy = (self.dir / "run.ledger.prev").read_bytes()

    def test_with_no_job_typed_it_goes_on_from_the_previous_copy(self):
        done = self.everyn("sweep", "--ledger", "run.ledger", "--json")
        self.assert_fields(json.loads(done.stdout), from_="10", to="2000", checked_now="1000")
        self.assertIn("previous copy", done.stderr)

    def test_a_typed_job_starts_anew_and_sets_each_copy_aside(self):
        for _ in range(2):
            done = self.everyn("sweep", "--to", "5", "--ledger", "run.ledger")
            self.assertIn("new ledger", done.stderr)
            (self.dir / "run.ledger").unlink()
        self.assertEqual((self.dir / "run.ledger.set-aside").read_bytes(), self.copy)
        self.assertTrue((self.dir / "run.ledger.set-aside.2").exists())

    def test_a_merge_sets_the_copy_aside_too(self):
        self.everyn("sweep", "--to", "5", "--ledger", "other.ledger")
        self.everyn("merge", "other.ledger", "-o", "run.ledger")
        self.assertEqual((self.dir / "run.ledger.set-aside").read_bytes(), self.copy)


class Files(Case):
    def test_a_stream_is_appended_to(self):
        self.everyn(*JOB, "--ledger", "run.ledger")
        for arguments, content in [
            ("report run.ledger --html /dev/stdout >> log", "</html>"),
            ("report run.ledger --html log >> log", "</html>"),
            ("report run.ledger --html /dev/fd/5 5>> log", "</html>"),
            ("prove --to 9 --smt2 /dev/stderr 2>> log", "check-sat"),
        ]:
            with self.subTest(arguments):
                log = self.write("log", "earlier\n")
                self.execute("sh", "-c", f"'{EVERYN}' {arguments}")
                self.assertRegex(log.read_text(), rf"(?s)^earlier\n.*{content}")

    def test_a_ledger_is_written_through_a_dangling_link(self):
        (self.dir / "store").mkdir()
        (self.dir / "link").symlink_to("store/real.ledger")
        self.everyn(*JOB, "--ledger", "link")
        self.assertTrue((self.dir / "link").is_symlink())
        self.assertEqual(self.saved("store/real.ledger"), 991)

    def test_an_empty_file_is_a_new_ledger_and_keeps_its_mode_and_group(self):
        ledger = self.write("made-by-mktemp", "")
        ledger.chmod(0o600)
        group = 12345 if os.geteuid() == 0 else os.getgid()
        os.chown(ledger, -1, group)
        self.everyn(*JOB, "--ledger", ledger)
        for path in (ledger, self.dir / "made-by-mktemp.prev"):
            self.assertEqual((stat.S_IMODE(path.stat().st_mode), path.stat().st_gid), (0o600, group))

    def test_a_loop_of_links_gets_a_plain_message(self):
        (self.dir / "lo\x1bop").symlink_to("lo\x1bop")
        self.everyn(*JOB, "--ledger", "run.ledger")
        for command in ([*JOB, "--ledger"], ["report", "run.ledger", "--html"], ["merge", "run.ledger", "-o"]):
            self.refused(*command, "lo\x1bop", naming="'lo\\x1bop' is a symbolic link that leads round in a loop")

    def test_a_closed_standard_output_is_exit_4_and_spoils_no_file(self):
        self.everyn(*JOB, "--ledger", "run.ledger", code=4, preexec_fn=lambda: os.close(1))
        self.assertEqual(self.saved("run.ledger"), 991)

    def test_an_option_is_never_taken_for_a_missing_value(self):
        self.refused(*JOB, "--ledger=", "--json", naming="empty")
        self.refused(*JOB, "--ledger", "--json", naming="no value")
        self.assertEqual(os.listdir(self.dir), [])
