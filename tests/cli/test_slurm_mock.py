"""The Slurm kit against a stand-in for Slurm, which can be busy, refuse jobs and have several clusters.

The stand-in runs nothing by itself. A test runs the queued jobs in order when it needs their work.
"""

import json
import os
import signal
import sys

from harness import BUILD, EVERYN, ROOT, SEAMS, Case, table, wait_for

STAND_IN = """
import json, os, sys
from pathlib import Path

tool, words, path = Path(sys.argv[0]).name, sys.argv[1:], Path(os.environ["STAND_IN"])
state = json.loads(path.read_text())
options = dict(word.split("=", 1) for word in words if "=" in word)
variable = "SBATCH_CLUSTERS" if tool == "sbatch" else "SLURM_CLUSTERS"
cluster = options.get("--clusters") or os.environ.get(variable, "home")
print(state["noise"], end="", file=sys.stderr)
if tool in state["busy"]:
    print(f"{tool}: error: Socket timed out", file=sys.stderr)
    sys.exit(state["busy"][tool])
if tool == "sbatch":
    if state["accepts"] == 0:
        sys.exit("sbatch: error: QOSMaxSubmitJobPerUserLimit")
    if not set(state["demands"]) <= set(options):
        sys.exit("sbatch: error: this site wants more options")
    state["accepts"] -= 1
    state["last"] += 1
    cluster = cluster.split(",")[state["last"] % len(cluster.split(","))]
    variables = {name: value for name, value in os.environ.items() if name.startswith(("SBATCH_", "SLURM_"))}
    state["queue"].append(
        {"id": str(state["last"]), "cluster": cluster, "words": words, "options": options, "variables": variables}
    )
    path.write_text(json.dumps(state))
    if state["answer"] == "timeout":
        sys.exit("sbatch: error: Batch job submission failed: Socket timed out on send/recv operation")
    print(state["answer"].format(state["last"] if cluster == "home" else f"{state['last']};{cluster}"))
elif tool == "squeue" and "SQUEUE_PARTITION" not in os.environ:
    for job in state["queue"]:
        if job["cluster"] == cluster:
            script = next((word for word in job.get("words", []) if word.endswith("/slurm-sweep")), "/other")
            print(job["id"], "PENDING", "N/A", script)
elif tool == "scancel" and "SCANCEL_PARTITION" not in os.environ:
    state["queue"] = [job for job in state["queue"] if job["cluster"] != cluster or job["id"] not in words]
elif tool == "scontrol":
    state["requeued"] += "requeue" in words
    preempted = "Ystday" if "SLURM_TIME_FORMAT" in os.environ else state["preempted"]
    print(state["config"] if "config" in words else f"PreemptTime={preempted}")
path.write_text(json.dumps(state))
"""


def indices_of(job):
    spans = [span.split("-") for span in job["options"]["--array"].split("%")[0].split(",")]
    return [index for span in spans for index in range(int(span[0]), int(span[-1]) + 1)]


class StandInCase(Case):
    def setUp(self):
        super().setUp()
        (self.dir / "tools").mkdir()
        for tool in ("sbatch", "squeue", "scancel", "scontrol"):
            self.write(f"tools/{tool}", f"#!{sys.executable} -S{STAND_IN}").chmod(0o755)
        self.state = self.write(
            "state.json",
            json.dumps(
                {
                    "queue": [],
                    "last": 100,
                    "accepts": -1,
                    "busy": {},
                    "config": "MaxArraySize = 1001",
                    "answer": "{}",
                    "noise": "",
                    "demands": [],
                    "preempted": "None",
                    "requeued": 0,
                }
            ),
        )
        self.env.update(
            STAND_IN=str(self.state), PATH=os.pathsep.join(map(str, (self.dir / "tools", BUILD, self.env["PATH"])))
        )
        self.campaign = self.dir / "it's a $run"

    def slurm(self, **changes):
        self.state.write_text(json.dumps({**json.loads(self.state.read_text()), **changes}))

    def queue(self):
        return json.loads(self.state.read_text())["queue"]

    def kit(self, *arguments, **options):
        return self.execute(
            ROOT / "scripts" / "slurm-sweep", "--dir", self.campaign, "--everyn", EVERYN, *arguments, **options
        )

    def submit(self, *arguments, shards=2, **options):
        return self.kit("--shards", shards, *arguments, "--", "--to", "1000", **options)

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.campaign.rglob("*")}

    def run_round(self, skipping=()):
        """Runs what is queued now, with each task on a node named after its index. Returns the last job's ending."""
        before = dict(self.env)
        for job in self.queue():
            script = next(place for place, word in enumerate(job["words"]) if word.startswith("--as-")) - 1
            for index in indices_of(job) if "--array" in job["options"] else [0]:
                if index not in skipping:
                    self.env = {name: value for name, value in before.items() if not name.startswith("SBATCH_")}
                    self.env.update(
                        job["variables"],
                        SLURM_ARRAY_JOB_ID=job["id"],
                        SLURM_ARRAY_TASK_ID=str(index),
                        SLURMD_NODENAME=f"node{index}",
                        SLURM_CPUS_PER_TASK="1",
                    )
                    done = self.execute(*job["words"][script:], code=None)
            self.slurm(queue=[other for other in self.queue() if other["id"] != job["id"]])
        self.env = before
        return done


class Refusals(StandInCase):
    def assert_refused_with_no_change(self, *arguments, naming, code=2):
        before = self.files(), self.queue()
        self.assertIn(naming, self.kit(*arguments, code=code).stderr)
        self.assertTrue((self.files(), self.queue()) == before, arguments)

    def test_a_running_campaign_keeps_its_settings(self):
        self.submit("--time=10")
        self.assert_refused_with_no_change("--time=99", "--max-rounds", "3", "--recheck", "5%", naming="still has jobs")
        self.assert_refused_with_no_change("--", "--to", "2000", naming="still has jobs")

    def test_a_stopped_campaign_keeps_its_settings(self):
        self.submit("--time=10")
        self.run_round(skipping=[2])
        for arguments, naming in (
            (["--shards", "3"], "cut into 2"),
            (["--", "--to", "999"], "other sweep options"),
            (["--", "--to", "2000", "--formula", "n"], "other sweep options"),
            (["--", "--to", "x"], "--to 'x'"),
            (["--redo-host", "nod1"], "did you mean 'node1'"),
            (["--recheck", "5"], "percentage"),
            (["--array=1"], "set by the campaign"),
            (["--", "--ledger", "x"], "set by the campaign"),
            (["stray"], "not an option of sbatch"),
        ):
            self.assert_refused_with_no_change("--time=99", *arguments, naming=naming)
        self.slurm(accepts=0)
        self.assert_refused_with_no_change(
            "--time=99", "--redo-host", "node1", "--", "--to", "2000", naming="QOSMaxSubmit"
        )

    def test_a_new_campaign_that_slurm_refuses_leaves_no_folder(self):
        self.slurm(accepts=0)
        self.submit(code=2)
        self.assertFalse(self.campaign.exists())

    def test_a_busy_controller_is_neither_a_mismatch_nor_an_empty_queue(self):
        self.submit()
        for status in (0, 1):
            self.slurm(busy={"squeue": status, "scancel": status})
            self.assert_refused_with_no_change(naming="timed out", code=4)
            self.assert_refused_with_no_change("--status", naming="timed out", code=4)
        self.kit("--cancel", code=4)
        self.slurm(queue=[], busy={"scontrol": 1})
        self.assert_refused_with_no_change(naming="timed out", code=4)

    def test_a_program_that_is_no_sweep_is_not_a_mismatch(self):
        self.assertIn("wrote no ledger", self.submit("--everyn", "false", code=2).stderr)
        self.assertEqual(self.queue(), [])


class Submission(StandInCase):
    def test_a_campaign_on_another_cluster_is_seen_and_cancelled_there(self):
        for options, variables in ((["--clusters=far,farther"], {}), ([], {"SBATCH_CLUSTERS": "far"})):
            self.env.update(variables)
            self.submit(*options)
            self.env.pop("SBATCH_CLUSTERS", None)
            self.assertEqual(len({job["cluster"] for job in self.queue()} - {"home"}), 1)
            self.assertIn("still has jobs", self.kit(code=2).stderr)
            self.kit("--cancel")
            self.assertEqual(self.queue(), [])
            self.campaign = self.dir / "second"

    def test_the_users_defaults_hide_no_job(self):
        self.submit()
        self.env.update(SQUEUE_PARTITION="other", SCANCEL_PARTITION="other", SLURM_CLUSTERS="far")
        self.assertIn("still has jobs", self.kit(code=2).stderr)
        self.kit("--cancel")
        self.assertEqual(self.queue(), [])

    def test_half_a_submission_is_completed_by_the_same_command(self):
        self.slurm(accepts=1, config="MaxArraySize = 3")
        self.assertIn("run the command again", self.submit(shards=4, code=2).stderr)
        self.assertIn("merge job is missing", self.kit("--status", code=3).stdout)
        self.slurm(accepts=-1)
        self.submit(shards=4)
        array, merge = self.queue()
        self.assertEqual(merge["options"]["--dependency"], f"afterany:{array['id']}")
        self.assertIn("Round 2: shards 3-4 of 4", self.run_round().stdout)
        self.assertEqual(self.run_round().returncode, 0)

    def test_a_job_that_sbatch_takes_without_naming_it_is_adopted(self):
        for number, answer in enumerate(("timeout", "Submitted batch job {}", "")):
            self.campaign = self.dir / f"run{number}"
            self.slurm(answer=answer, queue=[{"id": "5", "cluster": "home"}])
            self.submit()
            _, array, merge = self.queue()
            self.assertEqual(merge["options"]["--dependency"], f"afterany:{array['id']}")
            self.kit("--cancel")
            self.assertEqual([job["id"] for job in self.queue()], ["5"])

    def test_a_job_that_the_campaign_never_noted_is_still_its_own(self):
        self.submit()
        (self.campaign / "jobs").write_text("")
        self.assertIn("still has jobs", self.kit("--dry-run", code=2).stderr)
        self.kit("--cancel")
        self.assertEqual(self.queue(), [])

    def test_a_harmless_error_and_a_demanding_site_stop_nothing(self):
        self.slurm(noise="error: Ignoring ControlMachine since SlurmctldHost is set\n", demands=["--gres"])
        self.submit("--gres=gpu:1", "--dependency=afterok:7", "--recheck", "50%")
        self.assertEqual(self.queue()[0]["options"]["--dependency"], "afterok:7")
        self.assertIn("Round 2", self.run_round().stdout)
        self.assertNotIn("--dependency", self.queue()[0]["options"])

    def test_a_dry_run_shows_the_commands_and_changes_nothing(self):
        self.assertRegex(
            self.submit("--dry-run", "-c16").stdout, r"sbatch -c16 .*--array=1-2\b.*\n  sbatch .*--as-merge"
        )
        self.assertEqual((self.campaign.exists(), self.queue()), (False, []))
        self.submit()
        self.run_round(skipping=[1])
        before = self.files()
        self.assertIn("would be shards 1 of 2", self.kit("--dry-run").stdout)
        self.assertTrue((self.files(), self.queue()) == (before, []))

    def test_arrays_keep_to_max_array_tasks(self):
        self.slurm(config="MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=2,bf_continue")
        self.submit(shards=5)
        self.assertEqual([len(indices_of(job)) for job in self.queue()[:-1]], [2, 2, 1])
        self.assertEqual(self.run_round().returncode, 0)

    def test_the_merge_job_is_small_and_later_rounds_are_not(self):
        large = [
            "--exclusive",
            "-t",
            "4:00:00",
            "--mem=90G",
            "-N1",
            "--gres",
            "gpu:4",
            "-G",
            "4",
            "-c16",
            "--nodelist=big",
            "--new-option=1",
        ]
        kept = ["-A", "maths", "--part", "long", "--qos=low", "-Cavx512", "--reservation", "night"]
        self.env.update(SBATCH_MEM_PER_NODE="90G", SBATCH_WCKEY="key")
        self.submit("--recheck", "5%", *large, *kept)
        merge = self.queue()[-1]
        self.assertEqual([word for word in merge["words"] if word in large + kept], kept)
        self.assertEqual(merge["variables"], {"SBATCH_WCKEY": "key"})
        self.run_round()
        array = self.queue()[0]
        self.assertEqual([word for word in array["words"] if word in large + kept], large + kept)
        self.assertEqual(array["variables"], {"SBATCH_MEM_PER_NODE": "90G", "SBATCH_WCKEY": "key"})

    def test_only_the_owner_reads_what_is_exported(self):
        self.env["SBATCH_EXPORT"] = "ALL,TOKEN=secret"
        self.submit("--recheck", "5%", "--export=ALL,KEY=secret", "--notify", "true hook=secret")
        self.run_round()
        modes = {
            path.name: path.stat().st_mode & 0o777 for path, data in self.files().items() if data and b"=secret" in data
        }
        self.assertEqual(modes, {"sbatch-options": 0o600, "sbatch-variables": 0o600, "notify": 0o600})

    def test_the_estimate_tells_the_campaign_from_one_shard(self):
        output = self.submit(shards=4).stdout
        sizes = {label: text.split(", about")[0] for label, text in table(output, "") if label != "measured"}
        self.assertEqual(sizes, {"whole campaign": "1,000 values", "one shard": "250 values"})
        self.assertEqual(indices_of(self.queue()[0]), [1, 2, 3, 4])


class Rounds(StandInCase):
    def test_status_names_failed_shards_and_writes_nothing(self):
        self.submit(shards=3)
        self.assertRegex(self.kit("--status", code=3).stdout, r"queued +3 \(1-3\)")
        self.assertEqual(self.run_round(skipping=[2]).returncode, 3)
        before = self.files()
        self.assertRegex(
            self.kit("--status", code=3).stdout, r"done +2 \(1,3\)\n +running +0\n +queued +0\n +failed +1 \(2\)"
        )
        self.assertTrue(self.files() == before)

    def test_status_as_json_has_the_report_and_the_tasks(self):
        self.submit(shards=3)
        self.assert_fields(
            json.loads(self.kit("--status", "--json", code=3).stdout)["campaign"], active=True, queued="1-3"
        )
        self.run_round(skipping=[2])
        status = json.loads(self.kit("--status", "--json", code=3).stdout)
        self.assert_fields(status, verdict="incomplete", checked="667")
        self.assert_fields(status["campaign"], active=False, done="1,3", failed="2", bad_nodes=[])

    def test_a_time_of_day_is_one_moment_for_all_tasks(self):
        self.submit("--until", "2020-01-01T07:00:00Z")
        self.assertIn("stopped by themselves", self.run_round().stdout)
        self.kit()
        self.assertEqual(self.run_round().returncode, 0)

    def test_a_preemption_is_seen_whatever_the_users_format_of_times(self):
        self.env["SLURM_TIME_FORMAT"] = "relative"
        self.slurm(preempted="2026-01-01T00:00:00")
        self.kit("--shards", "1", "--", "--to", "max", "--time-limit", "3", "--threads", "1")
        self.assertEqual(
            self.run_round().stdout.splitlines()[-1], "Round 2: shards 1 of 1 as job 103, merged by job 104."
        )
        self.assertEqual([job["id"] for job in self.queue()], ["103", "104"])

    def test_a_task_requeues_itself_only_so_often(self):
        for restarts, requeued in (("99", 1), ("100", 0)):
            self.campaign = self.dir / restarts
            self.slurm(queue=[], requeued=0)
            self.kit("--shards", "1", "--", "--to", "max")
            self.env.update(
                SLURM_RESTART_COUNT=restarts, SLURM_ARRAY_JOB_ID="101", SLURM_ARRAY_TASK_ID="1", SLURMD_NODENAME="a"
            )
            task = self.start(*self.queue()[0]["words"][-4:])
            wait_for(lambda: self.saved(self.campaign / "shards" / "1.ledger"))
            task.send_signal(signal.SIGUSR1)
            task.communicate()
            self.assertEqual(json.loads(self.state.read_text())["requeued"], requeued)

    def test_a_program_that_dies_everywhere_stops_the_campaign(self):
        self.env.update(SEAM="cluster", DYING_HOSTS="node1,node2")
        self.kit("--everyn", SEAMS, "--shards", "2")
        self.assertIn("shards 2 of 2 died on node2", self.run_round().stdout)
        self.assertEqual(self.queue()[0]["options"]["--exclude"], "node1,node2")
        self.assertIn("tasks die on other nodes too", self.run_round().stdout)
        self.assertEqual(self.queue(), [])

    def test_a_recheck_keeps_off_each_shards_node_and_holds_the_verdict_open(self):
        self.submit("--recheck", "50%", "--exclude=broken", "--max-rounds", "1")
        self.assertEqual(self.run_round().returncode, 3)
        self.assertRegex((self.campaign / "report.txt").read_text(), r"(?s)incomplete.*that was round 1 of 1")
        self.kit()
        self.assertEqual(
            [(indices_of(job), job["options"]["--exclude"]) for job in self.queue()[:-1]],
            [([1], "broken,node1"), ([2], "broken,node2")],
        )
        self.assertEqual(self.run_round(skipping=[2]).returncode, 3)
        self.assertIn("re-check tasks 2 of 2", self.kit().stdout)
        self.assertEqual(self.run_round().returncode, 0)

    def test_a_larger_range_is_unfinished_before_any_of_it_runs(self):
        self.submit()
        self.run_round()
        self.assertRegex(
            self.kit("--", "--to", "3000").stdout, r"whole campaign +3,000 values.*\n +still to run +2,000 values"
        )
        self.kit("--cancel")
        self.assert_fields(
            self.json("report", self.campaign / "shards", code=3), to="3000", checked="1000", gaps=[["1001", "3000"]]
        )
        self.kit("--status", code=3)

    def test_a_library_programs_mismatch_is_the_merge_jobs_exit_1(self):
        self.env["SEAM"] = "odd-one-out"
        self.kit("--everyn", SEAMS, "--shards", "2")
        self.assertEqual(self.run_round().returncode, 1)
        self.assertIn("77,777", (self.campaign / "report.txt").read_text())

    def test_a_rebuilt_program_never_inherits_a_campaigns_result(self):
        self.env["SEAM"] = "odd-one-out"
        program = self.write("mine", SEAMS.read_bytes())
        program.chmod(0o755)
        first = ["--everyn", program, "--shards", "2", "--", "--to"]
        self.kit(*first, "999")
        self.assertEqual(self.run_round().returncode, 0)
        self.assertIn("holds", self.kit(*first, "999").stdout)
        program.write_bytes(SEAMS.read_bytes() + b"\0")
        for last in "999", "1999":
            self.assertRegex(self.kit(*first, last, code=2).stderr, "/mine is not the program .*/bin/everyn")
        self.assertEqual(self.queue(), [])

    def test_an_edited_solution_never_inherits_a_campaigns_result(self):
        solution = self.write(
            "mine.c", 'char* counterGame(long n) { return __builtin_parityl(n - 1) ? "Louise" : "Richard"; }'
        )
        self.kit("--shards", "2", "--", "--code", "mine.c", "--to", "999")
        self.assertEqual(self.run_round().returncode, 0)
        solution.write_text(solution.read_text().replace("n - 1", "n"))
        self.assertIn("another version of mine.c", self.kit(code=2).stderr)

    def test_a_campaign_of_a_command_needs_a_revision(self):
        done = self.kit("--shards", "2", "--", "--program", f"{EVERYN} solve", code=2)
        self.assertIn("a campaign of --program needs --revision", done.stderr)
        self.assertEqual((done.stdout, self.queue()), ("", []))

    def test_an_older_folder_opens_and_goes_on(self):
        for folder in ("bin", "shards", "logs"):
            (self.campaign / folder).mkdir(parents=True)
        (self.campaign / "bin" / "everyn").symlink_to(EVERYN)
        for name, text in (
            ("settings", f"2 10 0 60\n{self.dir}\n"),
            ("sweep-options", "--to\0" "1000\0"),
            ("sbatch-options", "--clusters=far\0"),
            ("jobs", "7\n8\n"),
        ):
            (self.campaign / name).write_text(text)
        self.everyn("sweep", "--to", "1000", "--shard", "1/2", "--ledger", self.campaign / "shards" / "1.ledger")
        self.slurm(queue=[{"id": "8", "cluster": "far"}])
        self.assertIn("still has jobs", self.kit(code=2).stderr)
        self.kit("--cancel")
        self.assertIn("shards 2 of 2", self.kit().stdout)
        self.assertEqual(self.run_round().returncode, 0)
        self.assert_fields(self.json("report", self.campaign), checked="1000")
