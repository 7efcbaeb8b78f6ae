"""The Slurm kit on a real Slurm. What needs no running job is in test_slurm_mock.py."""

import json
import re
import shutil

from cluster import start_cluster
from harness import BUILD, EVERYN, SEAMS, Case, result_of, wait_for

CAMPAIGN = "my run %j"
FORMULA = "popcount(n-1) + (n == 77 && !(n<<1 > 999) | ~n * 0)"
RECORD = 'echo "$EVERYN_EVENT" >> events'
EVERY_OTHER_ANSWER_IS_LOST = """#!/bin/sh
job=$({real} "$@") || exit
if mkdir "$0.lost" 2>/dev/null; then
  echo "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation" >&2
  exit 1
fi
rmdir "$0.lost"
echo "$job"
"""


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
        return self.execute(EVERYN.with_name("everyn-slurm-sweep"), "--dir", CAMPAIGN, *arguments, **options)

    def submit(self, shards, job, running=()):
        """Returns the first array's number, once those shards have started."""
        array = re.search(r"as job (\d+)", self.kit("--shards", shards, "--time", "10", "--", *job).stdout)[1]
        for shard in running:
            wait_for((self.campaign / "shards" / f"{shard}.ledger").exists)
        return array

    def drain(self):
        wait_for(lambda: not self.execute("squeue", "-h").stdout)
        return (self.campaign / "logs" / "merge.log").read_text()

    def submit_library_program(self, *arguments, bad_hosts=""):
        """Each N takes a microsecond of sleep, so that the first tasks overlap and so get a node each."""
        self.env.update(SEAM="cluster", BAD_HOSTS=bad_hosts, NANOSECONDS="1000")
        return self.kit("--everyn", SEAMS, "--exclusive", *arguments)

    def clean_run(self, *job):
        self.env.update(BAD_HOSTS="", CRASHING_HOSTS="", NANOSECONDS="0")
        return result_of(json.loads(self.execute(SEAMS, *job, "--json").stdout))

    def legs(self, shard):
        return len(self.json("report", self.campaign / "shards" / f"{shard}.ledger", code=None)["legs"])

    def assert_equals_a_single_run(self, job):
        self.assertEqual(
            result_of(self.json("report", self.campaign / "merged.ledger", code=1)),
            result_of(self.json("sweep", *job[:-2], code=1)),
        )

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
        status = wait_for(lambda: re.search(r"(?s).*N/s together.*", self.kit("--status", code=None).stdout))[0]
        self.assertRegex(status, r"done +0\n +running +2 \(1-2\)\n +queued +1 \(3\)\n +failed +0\n")
        self.assertRegex(status, r"time left +about")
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

    def test_a_bad_node_is_found_outvoted_and_its_work_redone(self):
        self.submit_library_program("--partition=wide", "--shards", "3", "--", "--recheck", "5%", bad_hosts="node2")
        self.assertEqual(re.findall(r"Round \d+: (\S+)", self.drain()), ["re-check", "dispute", "redo"])
        report = self.json("report", self.campaign)
        self.assertEqual(result_of(report), self.clean_run())
        self.assertEqual(
            {host["host"]: host["trusted"] for host in report["hosts"]}, {"node1": True, "node2": False, "node3": True}
        )
        self.assertEqual({tuple(dispute["outvoted"]) for dispute in report["disputes"]}, {("node2",)})
        self.assertRegex(self.kit("--status").stdout, "not trusted +node2")
        self.assertIn("holds", self.kit("--recheck", "5%").stdout)

    def test_a_dying_node_a_lying_node_and_a_controller_that_times_out(self):
        (self.dir / "tools").mkdir()
        self.write("tools/sbatch", EVERY_OTHER_ANSWER_IS_LOST.format(real=shutil.which("sbatch"))).chmod(0o755)
        self.env.update(PATH=f"{self.dir}/tools:{self.env['PATH']}", DYING_HOSTS="node2", SEEING_HOSTS="node1")
        self.submit_library_program("--partition=every", "--shards", "3", "--recheck", "5%", "--notify", RECORD)
        watch = self.start(EVERYN, "report", CAMPAIGN, "--watch", "--json")
        report = json.loads(self.kit("--wait", "--json").stdout)
        self.assertEqual(result_of(self.finish(watch, 0)), result_of(report))
        self.assertEqual(report["campaign"]["bad_nodes"], ["node2"])
        self.assertEqual(
            {host["host"]: host["trusted"] for host in report["hosts"]}, {"node1": False, "node3": True, "node4": True}
        )
        self.assertEqual(result_of(report), self.clean_run())
        self.assertEqual(sorted((self.dir / "events").read_text().split()), ["end", "fault", "mismatch"])
        self.assertIn("died on node2: Killed", "".join(log.read_text() for log in (self.campaign / "logs").iterdir()))
        self.assertEqual(self.execute("squeue", "-h").stdout, "")

    def test_a_node_on_which_the_code_crashes_is_outvoted(self):
        self.env["CRASHING_HOSTS"] = "node1"
        done = self.submit_library_program("--partition=wide", "--shards", "3", "--wait", "--json")
        self.assertEqual(result_of(json.loads(done.stdout)), self.clean_run())

    def test_fail_fast_stops_every_shard_and_the_mismatch_is_confirmed(self):
        done = self.kit(
            "--partition=pair",
            "--exclusive",
            "--shards",
            "5",
            "--wait",
            "--json",
            "--",
            *job_of("1e15"),
            "--fail-fast",
            code=1,
        )
        self.assertEqual(
            [(m["n"], m["hosts"]) for m in json.loads(done.stdout)["first_mismatches"]], [("77", ["node1", "node2"])]
        )

    def test_a_dispute_with_no_third_node_stays_open_until_one_is_dropped(self):
        self.submit_library_program("--partition=pair", "--shards", "2", "--recheck", "5%", bad_hosts="node2")
        self.assertIn("needs a node other than node1, node2", self.drain())
        self.assertIn("--redo-host NODE", self.kit(code=4).stdout)
        self.kit("--status", code=4)
        self.kit("--redo-host", "node2")
        self.drain()
        self.assertIn("holds", self.kit("--status").stdout)
        self.assertEqual(result_of(self.json("report", self.campaign / "merged.ledger")), self.clean_run())

    def test_a_finished_campaign_is_extended_and_then_rechecked_on_its_only_node(self):
        self.submit_library_program("--shards", "2", "--", "--to", "99999")
        self.drain()
        self.kit("--", "--to", "299999")
        self.drain()
        report = self.json("report", self.campaign / "shards")
        self.assertEqual(result_of(report), self.clean_run("--to", "299999"))
        self.assertEqual(sum(int(leg["checked"]) for leg in report["legs"]), 300000)
        self.kit("--recheck", "10%")
        self.drain()
        self.assertRegex(self.kit("--status").stdout, "re-check +10%: done")
        report = self.json("report", self.campaign)
        self.assertGreaterEqual(int(report["double_checked"]), 30000)
        self.assertEqual(report["cross_checked"], "0")

    def test_a_whole_node_job_uses_all_of_its_cpus(self):
        threads = min(2, self.json("sweep", "--to", "9")["threads"])
        for option in ("--exclusive", "--ntasks=2"):
            with self.subTest(option):
                self.kit("--dir", option[2:], "--shards", "1", option, "--", "--to", "1e6")
                wait_for(lambda: not self.execute("squeue", "-h").stdout)
                self.assertEqual(self.json("report", option[2:])["threads"], threads)

    def test_bad_options_are_refused_before_anything_is_submitted(self):
        self.assertIn("--to 'x'", self.kit("--shards", "2", "--", "--to", "x", code=2).stderr)
        self.assertFalse(self.campaign.exists())

    def test_srun_starts_the_mpi_program(self):
        if "pmix" not in self.execute("srun", "--mpi=list").stdout or not (BUILD / "everyn-mpi").exists():
            self.skipTest("needs Slurm's pmix plugin and Open MPI")
        self.env.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo")
        report = json.loads(
            self.execute("srun", "--mpi=pmix", "-n", "2", BUILD / "everyn-mpi", "sweep", "--to", "1e9", "--json").stdout
        )
        self.assertEqual((report["checked"], len(report["checked_by_rank"]), report["threads"]), ("1000000000", 2, 2))
