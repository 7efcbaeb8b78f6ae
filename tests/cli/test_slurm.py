import json
import re

from cluster import start_cluster
from harness import BUILD, EVERYN, ROOT, Case, result_of, wait_for

CAMPAIGN = "my run %j"
FORMULA = "popcount(n-1) + (n == 77 && !(n<<1 > 999) | ~n * 0)"


def job_of(count):
    """The scalar kernel keeps a task alive for some seconds."""
    return ["--from", "1", "--count", count, "--formula", FORMULA, "--kernel", "scalar"]


class Slurm(Case):
    @classmethod
    def setUpClass(cls):
        cls.configuration = start_cluster(cls.addClassCleanup)

    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = str(self.configuration)
        self.campaign = self.dir / CAMPAIGN

    def kit(self, *arguments, **options):
        return self.execute(ROOT / "scripts" / "slurm-sweep", "--dir", CAMPAIGN, "--everyn", EVERYN, *arguments, **options)

    def submit(self, shards, job, running=()):
        """Returns the first array's number, once those shards have started."""
        array = re.search(r"as job (\d+)", self.kit("--shards", shards, "--time", "10", "--", *job).stdout)[1]
        for shard in running:
            wait_for((self.campaign / "shards" / f"{shard}.ledger").exists)
        return array

    def drain(self):
        wait_for(lambda: not self.execute("squeue", "-h").stdout)
        return (self.campaign / "logs" / "merge.log").read_text()

    def legs(self, shard):
        return len(self.json("report", self.campaign / "shards" / f"{shard}.ledger", code=None)["legs"])

    def assert_equals_a_single_run(self, job):
        self.assertEqual(result_of(self.json("report", self.campaign / "merged.ledger", code=1)), result_of(self.json("sweep", *job[:-2], code=1)))

    def test_a_warned_task_requeues_itself_and_leaves_its_sibling_alone(self):
        job = job_of("1.2e8")
        array = self.submit(2, job, running=(1, 2))
        self.execute("scancel", "--batch", "--signal=USR1", f"{array}_2")
        self.drain()
        self.assertEqual((self.legs(1), self.legs(2)), (1, 2))
        self.assertIn("Stopped by SIGUSR1", (self.campaign / "logs" / f"{array}_2.log").read_text())
        self.assert_equals_a_single_run(job)

    def test_preempted_tasks_are_submitted_again(self):
        job = job_of("1.2e8")
        self.submit(2, job, running=(1, 2))
        self.execute("sbatch", "--partition=high", "--ntasks=2", "--output=/dev/null", "--wrap=true")
        self.assertIn("Round 2: shards 1-2", self.drain())
        self.assert_equals_a_single_run(job)

    def test_a_cancelled_campaign_stays_cancelled(self):
        array = self.submit(3, job_of("1e12"), running=(1, 2))
        self.assertIn("still has jobs", self.kit(code=2).stderr)
        self.execute("scancel", array)
        self.assertIn("Shards 1-3 are unfinished and not submitted again", self.drain())
        self.assertEqual((self.legs(1), self.legs(2)), (1, 1))
        self.kit()
        self.kit("--cancel")
        self.assertNotIn("Round", self.drain())

    def test_a_large_campaign_is_split_and_a_second_run_submits_only_what_is_missing(self):
        job = job_of("1000")
        self.submit(5, job)
        self.drain()
        self.assert_equals_a_single_run(job)
        for lost in ("merged.ledger", "shards/2.ledger", "shards/5.ledger"):
            (self.campaign / lost).unlink()
        self.assertIn("shards 2,5 of 5", self.kit().stdout)
        self.drain()
        self.assertIn("1 mismatch in 1,000 values", self.kit(code=1).stdout)

    def test_bad_options_are_refused_before_anything_is_submitted(self):
        self.assertIn("--to 'x'", self.kit("--shards", "2", "--", "--to", "x", code=2).stderr)
        self.assertFalse(self.campaign.exists())

    def test_srun_starts_the_mpi_program(self):
        if "pmix" not in self.execute("srun", "--mpi=list").stdout or not (BUILD / "everyn-mpi").exists():
            self.skipTest("needs Slurm's pmix plugin and Open MPI")
        self.env.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo")
        report = json.loads(self.execute("srun", "--mpi=pmix", "-n", "2", BUILD / "everyn-mpi", "sweep", "--to", "1e9", "--json").stdout)
        self.assertEqual((report["checked"], len(report["checked_by_rank"]), report["threads"]), ("1000000000", 2, 2))
