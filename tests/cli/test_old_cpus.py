import json
import platform
import shutil
import unittest

from harness import EVERYN, Case, result_of


class OldCpus(Case):
    @classmethod
    def setUpClass(cls):
        if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
            raise unittest.SkipTest("needs qemu-x86_64 on x86-64")

    def test_one_binary_gives_the_same_results(self):
        for cpu, kernel in [("qemu64", "portable"), ("Nehalem", "portable"), ("Westmere", "sse4")]:
            emulated = ["qemu-x86_64", "-cpu", cpu, EVERYN, "sweep", "--from", "2^63-1e5", "--count", "200003"]
            for claim in (
                ["counter"],
                ["counter-winner", "--formula", "parity(n-1)"],
                ["subtraction-pass"],
                ["collatz"],
            ):
                with self.subTest(cpu=cpu, claim=claim):
                    code = 3 if claim == ["subtraction-pass"] else 0  # Its moves leave the range.
                    old = json.loads(self.execute(*emulated, *claim, "--json", code=code).stdout)
                    self.assertEqual(result_of(old), result_of(self.json(*emulated[4:], *claim, code=code)))
                    self.assertIn(old["kernel"], (kernel, "scalar"))
            self.assertIn("cannot run it", self.execute(*emulated, "--kernel", "avx2", code=2).stderr)

    def test_each_copy_of_a_formulas_loops_gives_the_same_results(self):
        job = ["sweep", "--from", "2^63-1e5", "--count", "200003", "--json", "--formula"]
        for formula, code in [
            ("popcount(n) + ctz(n) - 1 + clz(n) - clz(n | 1)", 0),
            ("popcount(n - 1) + (n == 2**63 + 5000)", 1),
            ("popcount(n / 7 * 7 + n % 7 - 1)", 0),
        ]:
            native = json.loads(self.execute(EVERYN, *job, formula, code=code).stdout)
            for cpu in ("qemu64", "Haswell"):
                with self.subTest(cpu=cpu, formula=formula):
                    old = json.loads(self.execute("qemu-x86_64", "-cpu", cpu, EVERYN, *job, formula, code=code).stdout)
                    self.assertEqual(result_of(old), result_of(native))
