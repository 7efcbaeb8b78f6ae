"""What the tests of the real programs share."""

import ctypes.util
import itertools
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
BUILD = Path(os.environ.get("EVERYN_BUILD", ROOT / "build"))
EVERYN = BUILD / "everyn"
SEAMS = BUILD / "everyn-seams"
HAS_MPFR = ctypes.util.find_library("mpfr") is not None
MAX = 2**64 - 1
PATIENCE = 240
ONE_TEST_IN = int(os.environ.get("ONE_TEST_IN", 1))

# The variables of whoever runs the tests that would change what everyn does.
SETTINGS = ("SLURM_", "SBATCH_", "EVERYN_HOST", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LDLIBS")

# A job in a shell's background ignores these, and everyn would inherit that. It does not inherit a handler.
for ignored in (signal.SIGINT, signal.SIGHUP):
    signal.signal(ignored, signal.default_int_handler)


def result_of(report):
    """The fields that no kernel, thread count, order, interruption or sharding may change."""
    result = {key: report[key] for key in ("checked", "mismatches", "totals", "digest")}
    return {**result, "first_mismatches": without_hosts(report["first_mismatches"])}


def without_hosts(value):
    if isinstance(value, list):
        return [without_hosts(item) for item in value]
    return (
        {key: without_hosts(item) for key, item in value.items() if key != "hosts"}
        if isinstance(value, dict)
        else value
    )


def failing(report):
    return [int(mismatch["n"]) for mismatch in report["first_mismatches"]]


def table(text, title):
    """The cells of the indented rows that follow the line `title`."""
    lines = text.splitlines()
    rows = itertools.takewhile(lambda line: line.startswith("  "), lines[lines.index(title) + 1 :])
    return [re.split(" {2,}", row.strip()) for row in rows]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.02)
    return value


class Case(unittest.TestCase):
    """Each test runs in a folder of its own."""

    def setUp(self):
        if zlib.crc32(self.id().encode()) % ONE_TEST_IN != ONE_TEST_IN - 1:
            self.skipTest("not in this sample")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(SETTINGS)}
        # An OpenCL driver takes over the signals of whatever loads it, as `everyn list` and mpirun do.
        self.env["OCL_ICD_VENDORS"] = str(self.dir / "no-drivers")

    def execute(self, *command, code=0, input=b"", **options):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.dir,
            env=self.env,
            input=input,
            capture_output=True,
            timeout=PATIENCE * 2,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        if code is not None:
            self.assert_status(done, code, f"{command}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done

    def assert_status(self, process, code, story):
        self.assertEqual(process.returncode, code, story)

    def has_asan(self):
        return "AddressSanitizer" in self.execute("env", "ASAN_OPTIONS=help=1", EVERYN, "--version").stderr

    def everyn(self, *arguments, **options):
        return self.execute(EVERYN, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.everyn(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, naming, **options):
        return self.ends_without_result(EVERYN, *arguments, code=2, naming=naming, **options)

    def ends_without_result(self, *command, code, naming, **options):
        done = self.execute(*command, code=code, **options)
        self.assertEqual(done.stdout, "")
        self.assertIn(naming, done.stderr)
        return done.stderr

    def start(self, *command, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options}
        process = subprocess.Popen([str(word) for word in command], cwd=self.dir, env=self.env, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, code):
        output = process.communicate(timeout=PATIENCE)[0]
        self.assert_status(process, code, output)
        return json.loads(output)

    def write(self, name, content):
        path = self.dir / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def saved(self, ledger):
        """How many values the ledger holds as checked."""
        done = self.everyn("report", ledger, "--json", code=None)
        return int(json.loads(done.stdout)["checked"]) if done.stdout else 0

    def assert_fields(self, report, **expected):
        """Leaves out who saw each mismatch, which a proof does not say."""
        found = {key: report.get(key.rstrip("_")) for key in expected}
        for fields in (found, expected):
            fields.update({key: without_hosts(fields[key]) for key in ("first_mismatches", "regions") if key in fields})
        self.assertEqual(found, expected)
