import json
import os
import shutil
import signal
import unittest
from pathlib import Path

from harness import BUILD, EVERYN, SEAMS, Case, failing, result_of, wait_for

EVERYN_MPI = BUILD / "everyn-mpi"
MPIRUN = ["mpirun", "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
JOB = ["sweep", "--from", "2^50+3", "--formula", "popcount(n-1) + (n % 9999991 == 0)"]


class Mpi(Case):
    @classmethod
    def setUpClass(cls):
        if not EVERYN_MPI.exists() or not shutil.which("mpirun"):
            raise unittest.SkipTest("needs Open MPI")

    def setUp(self):
        super().setUp()
        # Open MPI does not free what it allocates.
        self.env.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", ASAN_OPTIONS="detect_leaks=0", TMPDIR=str(self.dir))

    def ranks(self, count, *arguments, code):
        return json.loads(self.execute(*MPIRUN, "-n", count, EVERYN_MPI, *arguments, "--json", code=code).stdout)

    def test_any_number_of_ranks_gives_a_single_runs_result(self):
        job = [*JOB, "--count", "2e7"]
        expected = result_of(self.json(*job, code=1))
        for count in (1, 3):
            report = self.ranks(count, *job, "--kernel", "scalar", code=1)
            self.assertEqual(result_of(report), expected)
            shares = [int(share) for share in report["checked_by_rank"]]
            self.assertEqual((len(shares), sum(shares), min(shares) > 0), (count, 20_000_000, True))

    def test_a_job_with_a_killed_rank_resumes_with_other_ranks_or_none(self):
        job = [*JOB, "--count", "1.5e8"]
        mpirun = self.start(*MPIRUN, "-n", "3", EVERYN_MPI, *job, "--kernel", "scalar", "--ledger", "run.ledger")
        wait_for(lambda: self.saved("run.ledger"))
        os.kill(int(Path(f"/proc/{mpirun.pid}/task/{mpirun.pid}/children").read_text().split()[-1]), signal.SIGKILL)
        mpirun.communicate()
        self.assertLess(self.saved("run.ledger"), 150_000_000)
        shutil.copy(self.dir / "run.ledger", self.dir / "copy.ledger")
        expected = result_of(self.json(*job, code=1))
        self.assertEqual(result_of(self.ranks(2, "sweep", "--ledger", "run.ledger", code=1)), expected)
        self.assertEqual(result_of(self.json("sweep", "--ledger", "copy.ledger", code=1)), expected)

    def test_usr1_stops_every_rank_and_saves(self):
        mpirun = self.start(*MPIRUN, "-n", "2", EVERYN_MPI, "sweep", "--to", "max", "--ledger", "run.ledger", "--json")
        wait_for((self.dir / "run.ledger").exists)
        mpirun.send_signal(signal.SIGUSR1)
        self.assertEqual(int(self.finish(mpirun, 3)["checked"]), self.saved("run.ledger"))

    def test_ranks_with_another_job_or_build_are_refused(self):
        other = self.write("other", EVERYN_MPI.read_bytes() + b"\0")
        other.chmod(0o755)
        for program, bound, naming in [(EVERYN_MPI, "200", "range 1 .. 200"), (other, "100", "another build"), (EVERYN_MPI, "x", "bad options")]:
            done = self.execute(*MPIRUN, "-n", "1", EVERYN_MPI, "sweep", "--to", "100", ":", "-n", "1", program, "sweep", "--to", bound, code=2)
            self.assertIn(naming, done.stderr)

    def test_a_library_program_runs_under_mpi(self):
        report = json.loads(self.execute(*MPIRUN, "-n", "2", SEAMS, "mpi", "--json", code=1).stdout)
        self.assertEqual((failing(report), len(report["checked_by_rank"])), ([77777], 2))

    def test_plain_everyn_does_not_link_mpi(self):
        self.assertNotIn("libmpi", self.execute("ldd", EVERYN).stdout)
