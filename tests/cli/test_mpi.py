"""Sweeps under MPI, with ranks that pose as several hosts. $EVERYN_MPIRUN and $EVERYN_MPI_BUILD choose another MPI."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BUILD, EVERYN, PATIENCE, Case, failing, result_of, wait_for

MPIRUN = os.environ.get("EVERYN_MPIRUN", "mpirun")
PROGRAMS = Path(os.environ.get("EVERYN_MPI_BUILD", BUILD))
EVERYN_MPI = PROGRAMS / "everyn-mpi"
SEAMS = PROGRAMS / "everyn-seams"
JOB = ["sweep", "--from", "2^50+3", "--formula", "popcount(n-1) + (n % 9999991 == 0)"]
LEDGER = ["--ledger", "run.ledger"]
CLUSTER = [SEAMS, "mpi-cluster", "--threads", "1", "--json", *LEDGER]
CLUSTER_SIZE = 2**22
TROUBLED = [PROGRAMS / "everyn-mpi-seams", "--threads", "1", "--json", *LEDGER]


def own_network():
    """mpirun listens on every address, so where the system allows it, it gets a network with only loopback."""
    words = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    works = shutil.which("unshare") and subprocess.run([*words, "true"], capture_output=True).returncode == 0
    return words if works else []


def local_launcher():
    """An mpirun command that keeps to this machine."""
    version = subprocess.run([MPIRUN, "--version"], capture_output=True, text=True).stdout
    if "HYDRA" in version:
        return [MPIRUN, "-launcher", "fork", "-iface", "lo"]
    if ") 4." in version:
        return [MPIRUN, "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
    return [MPIRUN, "--oversubscribe", "--mca", "btl", "self,sm"]


def checked_by_host(report):
    return {host["host"]: int(host["checked"]) for host in report["hosts"]}


class MpiCase(Case):
    @classmethod
    def setUpClass(cls):
        if not EVERYN_MPI.exists() or not shutil.which(MPIRUN):
            raise unittest.SkipTest("needs MPI")
        cls.launcher = own_network() + local_launcher()

    def setUp(self):
        super().setUp()
        # Open MPI does not free what it allocates.
        self.env.update(
            OMPI_ALLOW_RUN_AS_ROOT="1",
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
            UCX_TLS="self,sm",
            ASAN_OPTIONS="detect_leaks=0",
            TMPDIR=str(self.dir),
        )
        # Otherwise Open MPI waits two seconds after any exit code but 0.
        self.env["OMPI_MCA_odls_base_sigkill_timeout"] = "0"

    def assert_status(self, process, code, story):
        """Open MPI 4's mpirun now and then crashes as it ends a job. A rank's crash gives a positive status."""
        is_mpirun = process.args[: len(self.launcher)] == self.launcher
        if not (is_mpirun and process.returncode in (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS)):
            super().assert_status(process, code, story)

    def command(self, hosts, *program):
        """One rank for each host, which is a name and perhaps more variables: "b TROUBLE=stuck"."""
        words = [*self.launcher, "--bind-to", "none"]
        for rank, host in enumerate(hosts):
            words += ["-n", "1", "sh", "-c", f'echo $$ >pid{rank}; EVERYN_HOST={host} exec "$0" "$@"', *program, ":"]
        return words[:-1]

    def run_on(self, hosts, *program, code=0):
        done = self.execute(*self.command(hosts, *program), code=code)
        self.write("log", done.stderr)
        return json.loads(done.stdout)

    def start_on(self, hosts, *program):
        """Returns once the ranks are at work."""
        with open(self.dir / "log", "w") as log:
            mpirun = self.start(*self.command(hosts, *program), stderr=log)
        self.addCleanup(self.end, mpirun, len(hosts))
        wait_for(lambda: (self.dir / "run.ledger").exists() or mpirun.poll() is not None)
        self.assertIsNone(mpirun.poll(), self.log())
        return mpirun

    def end(self, mpirun, ranks):
        """A failed test must not leave stopped ranks behind."""
        if mpirun.poll() is None:
            for rank in range(ranks):
                with contextlib.suppress(OSError):
                    self.signal(rank, signal.SIGKILL)

    def signal(self, rank, number):
        os.kill(int((self.dir / f"pid{rank}").read_text()), number)

    def log(self):
        return (self.dir / "log").read_text()

    def assert_no_report(self, done):
        """Some launchers write their own complaints to stdout."""
        self.assertNotRegex(done.stdout, "holds|fails|incomplete")

    def clean_result(self):
        return result_of(json.loads(self.execute(SEAMS, "cluster", "--json").stdout))

    def tiles(self):
        """For each run of a tile in the ledger: its first index, its size and its hosts."""
        tiles, end = [], 0
        for line in (self.dir / "run.ledger").read_text().splitlines():
            if line.startswith("hosts "):
                names = json.loads(line.removeprefix("hosts "))
            elif line.startswith("tile "):
                first, level, hosts = line.split()[1:4]
                first = end if first == "+" else int(first)
                end = first + 2 ** int(level)
                tiles.append((first, end - first, names[int(hosts)] if hosts.isdigit() else "several"))
        return tiles


class Sharing(MpiCase):
    def test_any_number_of_ranks_gives_a_single_runs_result(self):
        job = [*JOB, "--count", "2e7"]
        expected = result_of(self.json(*job, code=1))
        for hosts in ("a", "aab"):
            report = self.run_on(hosts, EVERYN_MPI, *job, "--kernel", "scalar", "--json", code=1)
            self.assertEqual(result_of(report), expected)
            shares = [int(share) for share in report["checked_by_rank"]]
            self.assertEqual((len(shares), sum(shares), min(shares) > 0), (len(hosts), 20_000_000, True))

    def test_ranks_are_recorded_under_their_hosts_and_tiles_name_one(self):
        self.env["NANOSECONDS"] = "1000"
        report = self.run_on("abbc", *CLUSTER)
        a, b1, b2, c = (int(share) for share in report["checked_by_rank"])
        self.assertEqual(checked_by_host(report), {"a": a, "b": b1 + b2, "c": c})
        self.assertEqual(report["legs"][0]["threads"], 4)
        self.assertEqual({(size, host) for _, size, host in self.tiles()}, {(2048, "a"), (2048, "b"), (2048, "c")})

    def test_a_large_job_has_the_tiles_of_a_single_run_and_nearly_all_name_one_host(self):
        self.run_on(
            "abc",
            EVERYN_MPI,
            "sweep",
            "counter-winner",
            "--from",
            "2^40",
            "--count",
            "2^28",
            "--threads",
            "1",
            "--json",
            *LEDGER,
        )
        self.assertEqual({size for _, size, _ in self.tiles()}, {2**17})
        self.assertLessEqual([host for *_, host in self.tiles()].count("several"), 3)

    def test_fail_fast_stops_every_rank(self):
        report = self.run_on("ab", EVERYN_MPI, *JOB, "--to", "max", "--fail-fast", "--json", code=1)
        self.assertTrue(failing(report))

    def test_ranks_with_another_job_or_build_are_refused(self):
        other = self.write("other", EVERYN_MPI.read_bytes() + b"\0")
        other.chmod(0o755)
        for program, bound, naming in [
            (EVERYN_MPI, "200", "range 1 .. 200"),
            (other, "100", "another build"),
            (EVERYN_MPI, "x", "not a number"),
            (EVERYN_MPI, "--json", "bad options"),
        ]:
            first = self.command("a", EVERYN_MPI, "sweep", "--to", "100")
            second = ["-n", "1", "env", "EVERYN_HOST=b", program, "sweep", "--to", bound]
            done = self.execute(*first, ":", *second, code=2)
            self.assertRegex(done.stderr, f"rank 1 on 'b' .*{naming}")
            self.assert_no_report(done)

    def test_a_library_program_runs_under_mpi(self):
        report = self.run_on("ab", SEAMS, "mpi", "--json", code=1)
        self.assertEqual((failing(report), len(report["checked_by_rank"])), ([77777], 2))

    def test_binding_that_leaves_cores_idle_gets_a_warning(self):
        if self.json("sweep", "--to", "100")["threads"] < 2:
            self.skipTest("needs two cores")
        for binding, warned in [("hwthread", True), ("none", False)]:
            done = self.execute(*self.launcher, "--bind-to", binding, "-n", "1", EVERYN_MPI, "sweep", "--to", "100")
            self.assertEqual("--bind-to none" in done.stderr, warned, done.stderr)

    def test_processes_that_mpi_has_not_joined_are_refused(self):
        done = self.execute(*self.command(["a OMPI_COMM_WORLD_SIZE=3"], EVERYN_MPI, "sweep", "--to", "99"), code=2)
        self.assertIn("3 processes were started, but MPI has not joined them", done.stderr)
        self.assert_no_report(done)

    def test_a_launcher_that_recovers_from_errors_does_not_hide_a_mismatch(self):
        if "self,vader" not in self.launcher:
            self.skipTest("needs Open MPI 4")
        done = self.execute(*self.launcher, "--enable-recovery", "-n", "2", SEAMS, "mpi", "--json", code=None)
        # It exits 1 after rank 0's SIGTERM, or now and then crashes as it ends.
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(failing(json.loads(done.stdout)), [77777])

    def test_plain_everyn_does_not_link_mpi(self):
        self.assertNotIn("libmpi", self.execute("ldd", EVERYN).stdout)


class Trust(MpiCase):
    def faults(self):
        return sorted(
            fault["host"]
            for fault in json.loads(self.everyn("report", "run.ledger", "--json", code=None).stdout)["faults"]
        )

    def test_a_vanished_mismatch_is_put_down_to_its_host(self):
        self.env.update(FLAKY_HOSTS="b", NANOSECONDS="2000")
        report = self.run_on("ab", *CLUSTER, code=4)
        self.assertIn("rank 1 on 'b'", report["error"])
        self.assertEqual(self.faults(), ["b"])
        self.assertGreater(checked_by_host(report)["b"], 0)

    def test_every_failed_self_check_is_kept(self):
        report = self.run_on(["a", "b TROUBLE=self-check", "c TROUBLE=self-check"], *TROUBLED, code=4)
        self.assertRegex(report["error"], "rank (1 on 'b'|2 on 'c'): the self-check failed")
        self.assertEqual(self.faults(), ["b", "c"])

    def test_a_mismatch_before_a_fault_is_kept(self):
        report = self.run_on(["a", "b TROUBLE=mismatch-then-fault"], *TROUBLED, code=4)
        self.assertEqual((report["mismatches"], self.faults()), ("1", ["b"]))

    def test_a_recheck_gives_each_tile_to_another_host(self):
        self.env["NANOSECONDS"] = "200"
        self.run_on("abc", *CLUSTER)
        report = self.run_on("abc", *CLUSTER, "--recheck", "100%")
        self.assertEqual(int(report["cross_checked"]), CLUSTER_SIZE)

    def test_a_bad_host_is_found_outvoted_and_redone(self):
        self.env.update(BAD_HOSTS="bad", NANOSECONDS="200")
        clean = self.clean_result()
        self.assertNotEqual(result_of(self.run_on(["a", "bad", "c"], *CLUSTER)), clean)

        disputes = self.run_on(["a", "c"], *CLUSTER, "--recheck", "5%", code=4)["disputes"]
        self.assertTrue(disputes)
        self.assertTrue(all("bad" in dispute["hosts"] and not dispute["outvoted"] for dispute in disputes))

        # Rank 0's host is a party to every dispute, and each of the others to some.
        report = self.run_on(["bad", "a", "c"], *CLUSTER, code=3)
        self.assertEqual([dispute["outvoted"] for dispute in report["disputes"]], [["bad"]] * len(disputes))
        self.assertEqual(report["checked_by_rank"][0], "0")

        report = self.run_on(["bad", "a", "bad", "c"], *CLUSTER, "--redo-host", "bad")
        self.assertEqual(result_of(report), clean)
        self.assertEqual(report["checked_by_rank"][::2], ["0", "0"])
        self.assertIn("host 'bad' has been outvoted or dropped", self.log())

    def test_a_job_with_only_dropped_hosts_is_refused(self):
        self.env["NANOSECONDS"] = "200"
        self.run_on("ab", *CLUSTER)
        ledger = (self.dir / "run.ledger").read_bytes()
        done = self.execute(*self.command("ab", *CLUSTER, "--redo-host", "a", "--redo-host", "b"), code=2)
        self.assertIn("each of these 2 machines", done.stderr)
        self.assert_no_report(done)
        self.assertEqual((self.dir / "run.ledger").read_bytes(), ledger)


class KeepingGoing(MpiCase):
    def setUp(self):
        super().setUp()
        # Without that wait, Open MPI 4's mpirun now and then crashes after MPI_Abort.
        del self.env["OMPI_MCA_odls_base_sigkill_timeout"]

    def wait_for_a_save(self):
        before = (self.dir / "run.ledger").read_text()
        wait_for(lambda: (self.dir / "run.ledger").read_text() != before)

    def test_a_job_with_a_killed_rank_resumes_with_other_ranks_or_none(self):
        self.env["NANOSECONDS"] = "100000"
        mpirun = self.start_on("abc", *CLUSTER)
        wait_for(lambda: self.saved("run.ledger"))
        self.signal(2, signal.SIGKILL)
        mpirun.communicate(timeout=PATIENCE)
        self.assertLess(self.saved("run.ledger"), CLUSTER_SIZE)
        shutil.copy(self.dir / "run.ledger", self.dir / "copy.ledger")
        del self.env["NANOSECONDS"]
        self.assertEqual(result_of(self.run_on("ad", *CLUSTER)), self.clean_result())
        alone = self.execute(SEAMS, "cluster", "--ledger", "copy.ledger", "--json")
        self.assertEqual(result_of(json.loads(alone.stdout)), self.clean_result())

    def test_usr1_stops_every_rank_and_saves(self):
        mpirun = self.start_on("abc", EVERYN_MPI, "sweep", "--to", "max", "--threads", "1", "--json", *LEDGER)
        mpirun.send_signal(signal.SIGUSR1)
        # The output is no JSON if UCX warns of a message that was never received.
        self.assertEqual(int(self.finish(mpirun, 3)["checked"]), self.saved("run.ledger"))
        self.assertNotIn("has not answered", self.log())

    def test_a_signal_to_one_rank_stops_the_run(self):
        self.env["NANOSECONDS"] = "1000000"
        mpirun = self.start_on("ab", *CLUSTER)
        self.signal(1, signal.SIGUSR1)
        report = self.finish(mpirun, 3)
        self.assert_fields(report, verdict="incomplete", mismatches="0")
        self.assertEqual([leg["stopped_by"] for leg in report["legs"]], ["a signal to rank 1 on 'b'"])

    def test_a_silent_ranks_work_goes_to_the_others(self):
        clean = self.clean_result()
        self.env.update(EVERYN_MPI_PATIENCE="1s", NANOSECONDS="1500")
        mpirun = self.start_on("abc", *CLUSTER)
        time.sleep(0.2)  # so that the rank has a lease
        self.signal(1, signal.SIGSTOP)
        report = self.finish(mpirun, 0)
        self.assertEqual((report["verdict"], result_of(report)), ("holds", clean))
        self.assertIn("rank 1 on 'b' has been silent", self.log())

    def test_late_results_are_compared(self):
        self.env.update(EVERYN_MPI_PATIENCE="1s", NANOSECONDS="2500", BAD_HOSTS="b")
        mpirun = self.start_on("ab", *CLUSTER)
        self.wait_for_a_save()
        self.signal(1, signal.SIGSTOP)
        wait_for(lambda: "rank 1 on 'b' has been silent" in self.log())
        self.wait_for_a_save()
        self.signal(1, signal.SIGCONT)
        disputes = self.finish(mpirun, 4)["disputes"]
        self.assertEqual({tuple(dispute["hosts"]) for dispute in disputes}, {("a", "b")})

    def test_a_suspended_job_goes_on(self):
        self.env.update(EVERYN_MPI_PATIENCE="3s", NANOSECONDS="1000")
        mpirun = self.start_on("ab", *CLUSTER)
        for rank, number, pause in [
            (1, signal.SIGSTOP, 0.2),
            (0, signal.SIGSTOP, 3.5),
            (0, signal.SIGCONT, 0.2),
            (1, signal.SIGCONT, 0),
        ]:
            self.signal(rank, number)
            time.sleep(pause)
        self.assertEqual(self.finish(mpirun, 0)["verdict"], "holds")
        self.assertNotIn("silent", self.log())

    def test_rank_0_saves_and_ends_although_a_rank_is_stopped(self):
        self.env.update(EVERYN_MPI_PATIENCE="1s", NANOSECONDS="100000")
        for limit, reason in [("6s", "the time limit"), ("1h", "SIGUSR1")]:
            (self.dir / "run.ledger").unlink(missing_ok=True)
            mpirun = self.start_on("ab", *CLUSTER, "--time-limit", limit)
            self.signal(1, signal.SIGSTOP)
            if reason == "SIGUSR1":
                self.signal(0, signal.SIGUSR1)
            self.assertEqual(int(self.finish(mpirun, 3)["checked"]), self.saved("run.ledger"))
            self.assertIn(reason, (self.dir / "run.ledger").read_text())

    def test_a_rank_that_is_stuck_in_a_users_code_does_not_spoil_the_end(self):
        for hosts in (["a", "b TROUBLE=stuck"], ["a TROUBLE=stuck", "b"]):
            report = self.run_on(hosts, *TROUBLED, "--time-limit", "0.5s", code=3)
            self.assertEqual(int(report["checked"]), self.saved("run.ledger"))

    def test_the_time_limit_holds_while_mpi_starts(self):
        self.env["EVERYN_MPI_PATIENCE"] = "1s"
        done = self.execute(
            *self.command("a", *CLUSTER, "--time-limit", "0.5s"), ":", "-n", "1", "sleep", PATIENCE, code=None
        )
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("MPI has not started on every rank", done.stderr)

    def test_ranks_give_up_on_a_silent_rank_0(self):
        self.env.update(EVERYN_MPI_PATIENCE="0.8s", NANOSECONDS="1000000")
        mpirun = self.start_on("ab", *CLUSTER)
        self.signal(0, signal.SIGSTOP)
        mpirun.communicate(timeout=PATIENCE)
        self.assertNotEqual(mpirun.returncode, 0)
        self.assertIn("rank 1 on 'b' gives up, as rank 0 has been silent", self.log())
        self.assertEqual(self.json("report", "run.ledger", code=3)["verdict"], "incomplete")
