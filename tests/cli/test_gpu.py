"""The real GPU kernel, on PoCL and under Oclgrind. Neither needs a GPU."""

import json
import random
import re
import shutil
import signal
import tempfile
import unittest
from pathlib import Path

from harness import EVERYN, FIXTURES, Case, failing, result_of, wait_for
from test_slurm_mock import StandInCase

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
DEVICE = ["--device", "opencl:0"]
SPARSE = ["--formula", "popcount(n-1) + (n % 99991 == 7)"]
SELF_CHECK_LAUNCHES = 28


def use_pocl(case):
    if not POCL.exists():
        raise unittest.SkipTest("needs PoCL")
    # PoCL replaces a thread's signal stack, which ASan would then try to unmap.
    asan = "exitcode=99:verify_asan_link_order=0:use_sigaltstack=0"
    case.env.update(OCL_ICD_VENDORS=str(POCL), POCL_CACHE_DIR=CACHE.name, ASAN_OPTIONS=asan)


def setUpModule():
    global CACHE
    CACHE = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(CACHE.cleanup)


def random_formula(chance, depth):
    if depth == 0:
        return chance.choice(["n", "n", "(n-1)", "0", "3", "63", "64", f"{chance.getrandbits(64)}u"])
    a, b, c = (random_formula(chance, chance.randrange(depth)) for _ in range(3))
    binary = [f"({a} {operator} {b})" for operator in "+ - * / % << >> & | ^ < == >= ||".split()]
    return chance.choice([*binary, f"({a} ? {b} : {c})", *(f"{name}({a})" for name in ("popcount", "ctz", "clz", "~"))])


def ignores(process, number):
    mask = Path(f"/proc/{process.pid}/status").read_text().split("SigIgn:")[1].split()[0]
    return int(mask, 16) >> (number - 1) & 1


class DeviceCase(Case):
    def setUp(self):
        super().setUp()
        use_pocl(self)

    def assert_same_as_the_cpu(self, *job, device=DEVICE, before=()):
        done = self.execute(*before, EVERYN, "sweep", *job, *device, "--json", code=None)
        on_device, on_cpu = json.loads(done.stdout), self.json("sweep", *job, code=done.returncode)
        self.assertEqual(result_of(on_device), result_of(on_cpu), job)
        self.assertEqual(on_device["regions"], on_cpu["regions"], job)
        self.assertIn("opencl:0", on_device["kernel"])
        return done


class Results(DeviceCase):
    def test_ragged_ranges_and_both_ends_of_the_domain(self):
        chance = random.Random(1)
        ranges = [
            (1, 1),
            (1, 1000),
            (2**64 - 1, 1),
            (2**64 - 3 * 10**8, 3 * 10**8),
            (2**63 - 10**6, 2 * 10**6),
        ]
        ranges += [(chance.getrandbits(chance.randrange(1, 64)) + 1, chance.getrandbits(27) + 1) for _ in range(3)]
        for first, count in ranges:
            for job in (["counter"], ["counter-winner", "--inputs", "spread"]):
                self.assert_same_as_the_cpu(*job, "--from", first, "--count", count)

    def test_mismatches_are_counted_and_listed_as_on_the_cpu(self):
        for inputs in ("range", "spread"):
            for listed in (0, 20, 500):
                self.assert_same_as_the_cpu(
                    *SPARSE, "--from", "2^40-5", "--count", "3e7", "--inputs", inputs, "--max-listed", listed
                )
        self.assertEqual(failing(self.json("sweep", *SPARSE, *DEVICE, "--to", "max", "--fail-fast", code=1))[0], 7)

    def test_random_formulas(self):
        chance = random.Random(2)
        for claim in ("counter", "counter", "counter-winner"):
            formula = " ^ ".join(random_formula(chance, 3) for _ in range(12))
            self.assert_same_as_the_cpu(
                claim, "--formula", f"({formula}) % 61", "--from", chance.getrandbits(64), "--count", "3e5"
            )

    def test_two_devices_and_the_cpu_share_a_job(self):
        self.env["POCL_DEVICES"] = "pthread basic"
        done = self.assert_same_as_the_cpu(
            "--to", "1e9", device=["--device", "opencl:0,opencl:1,cpu", "--threads", "1"]
        )
        self.assert_fields(json.loads(done.stdout), threads=3)

    def test_selftest_bench_and_estimate(self):
        self.assertIn("selftest passed", self.everyn("selftest", *DEVICE).stdout)
        estimate = self.json("sweep", *DEVICE, "--to", "max", "--estimate")
        self.assertAlmostEqual(estimate["estimated_gpu_hours"] * 3600 / estimate["estimated_seconds"], 1)
        self.assert_fields(self.json("bench", *DEVICE, "--time-limit", "1")["context"], signature="26cd75905d2f7cf1")

    def test_oclgrind_finds_no_race_and_no_bad_access(self):
        if not shutil.which("oclgrind"):
            self.skipTest("needs Oclgrind")
        for job in (["--from", "2^64-9000", "--to", "max"], ["--formula", "popcount(n)", "--to", "300"]):
            done = self.assert_same_as_the_cpu(
                *job, device=["--device", "gpu"], before=["oclgrind", "--data-races", "--check-api"]
            )
            self.assertEqual(
                [line for line in done.stderr.splitlines() if line and not line.startswith("everyn: ")], []
            )


class Faults(DeviceCase):
    def plant(self, fault, after):
        if not (self.dir / "faulty.so").exists():
            self.execute("cc", "-shared", "-fPIC", FIXTURES / "faulty_opencl.c", "-o", "faulty.so")
        return [
            "env",
            f"LD_PRELOAD={self.dir}/faulty.so",
            f"DEVICE_FAULT={fault}",
            f"FAULT_AFTER={after}",
            EVERYN,
            "sweep",
            *DEVICE,
            "--json",
        ]

    def test_the_self_check_stops_a_bad_device_before_any_work(self):
        for fault in ("blind", "digest"):
            report = json.loads(self.execute(*self.plant(fault, 0), code=4).stdout)
            self.assertEqual(report["checked"], "0")
            self.assertIn("self-check failed", report["error"])

    def test_a_later_fault_names_the_device_and_loses_no_work(self):
        clean = result_of(self.json("sweep", "--to", "1e9"))
        self.everyn("sweep", *DEVICE, "--to", "1e7")
        self.env["EVERYN_DEVICE_PATIENCE"] = "3s"
        for fault, naming in (
            ("memory", "out of memory"),
            ("gone", "not available"),
            ("hang", "has not answered"),
            ("stale", "not a result"),
            ("invent", "the CPU"),
        ):
            with self.subTest(fault):
                report = json.loads(
                    self.execute(
                        *self.plant(fault, SELF_CHECK_LAUNCHES + 20), "--to", "1e9", "--ledger", fault, code=4
                    ).stdout
                )
                self.assertRegex(report["faults"][0]["device"], r"^opencl:0 \(.+\)$")
                self.assertIn(naming, report["faults"][0]["message"])
                self.assertGreater(int(report["checked"]), 0)
                self.assertEqual(result_of(self.json("sweep", "--ledger", fault)), clean)

    def test_no_wrong_sum_is_kept(self):
        self.execute(*self.plant("digest", SELF_CHECK_LAUNCHES + 3), "--to", "1e10", "--ledger", "run", code=4)
        checked = self.saved("run")
        self.assertEqual(self.json("report", "run", code=3)["digest"], self.json("sweep", "--to", checked)["digest"])

    def test_signals_stop_it_whatever_the_driver_has_installed(self):
        for stop in (signal.SIGINT, signal.SIGUSR1):
            process = self.start(*self.plant("signals", SELF_CHECK_LAUNCHES + 3), "--to", "max", "--ledger", stop.name)
            wait_for(lambda: process.poll() is not None or ignores(process, signal.SIGUSR1))
            process.send_signal(stop)
            self.assertEqual(self.finish(process, 3)["legs"][0]["stopped_by"], stop.name)
        self.execute(*self.plant("hang", SELF_CHECK_LAUNCHES + 3), "--to", "max", "--time-limit", "3s", code=3)

    def test_a_killed_run_is_resumed_and_rechecked_by_the_other_kind(self):
        process = self.start(EVERYN, "sweep", *DEVICE, "--to", "max", "--inputs", "spread", "--ledger", "run")
        wait_for(lambda: self.saved("run"))
        process.kill()
        process.wait()
        self.env["EVERYN_HOST"] = "other"
        self.everyn("sweep", "--ledger", "run", "--time-limit", "0.3", code=3)
        for host, device in (("third", "cpu"), ("fourth", "opencl:0")):
            self.env["EVERYN_HOST"] = host
            report = self.json("sweep", "--ledger", "run", "--recheck", "3%", "--device", device, code=3)
        self.assert_fields(report, disputes=[], unchecked_hosts=[])


class Refusals(DeviceCase):
    def test_what_has_no_kernel_or_no_device(self):
        for options, naming in (
            (["nim", *DEVICE], "GPU kernel"),
            (["--inputs", "edges", *DEVICE], "GPU kernel"),
            (["--device", "gpu"], "is a GPU"),
            (["--device", "opencl:9"], "no such device"),
            (["--device", "tpu"], "write cpu, gpu"),
            (["--device", ""], "--device"),
        ):
            self.refused("sweep", *options, naming=naming)

    def test_list_shows_the_devices_or_what_is_missing(self):
        self.assertEqual(
            [(device["device"], device["gpu"]) for device in self.json("list")["devices"]], [("opencl:0", False)]
        )
        self.env["OCL_ICD_VENDORS"] = str(self.dir)
        self.assertRegex(self.everyn("list").stdout, "No devices: .*driver")
        self.assertNotIn("OpenCL", self.execute("ldd", EVERYN).stdout)

    def test_a_slurm_job_uses_no_gpu_that_it_was_not_given(self):
        if not shutil.which("oclgrind"):
            self.skipTest("needs Oclgrind")
        self.env["SLURM_JOB_ID"] = "7"
        command = ["oclgrind", EVERYN, "sweep", "--to", "9", "--device", "gpu"]
        self.ends_without_result(*command, code=2, naming="OpenCL shows 1 GPU, but Slurm has given this job 0")
        self.env["SLURM_GPUS_ON_NODE"] = "1"
        self.assert_fields(
            json.loads(self.execute(*command, "--json").stdout), checked="9", kernel="opencl:0 (Oclgrind Simulator)"
        )


class Campaigns(StandInCase):
    def test_one_is_submitted_without_a_device_and_runs_on_one(self):
        self.assertIn("GPU kernel", self.kit("--shards", "2", "--", "nim", *DEVICE, code=2).stderr)
        self.kit("--shards", "2", "--", "--to", "1e6", *DEVICE)
        use_pocl(self)
        self.assertEqual(len(re.findall("opencl:0", self.run_round().stdout)), 2)

    def test_slurms_gpu_options_are_enough(self):
        if not shutil.which("oclgrind"):
            self.skipTest("needs Oclgrind")
        use_pocl(self)
        self.kit("--shards", "1", "--gres=gpu:1", "--", "--to", "99")
        self.env["LD_PRELOAD"] = self.execute("oclgrind", "sh", "-c", 'echo "$LD_PRELOAD"').stdout.strip()
        self.assertEqual(self.run_round().returncode, 0)
        self.assert_fields(
            self.json("report", self.campaign / "shards"),
            verdict="holds",
            checked="99",
            kernel="opencl:0 (Oclgrind Simulator)",
        )
