import os
import shutil
import unittest

from harness import MAX, Case, failing


class Prove(Case):
    @classmethod
    def setUpClass(cls):
        if os.environ.get("EVERYN_HAS_BUDDY") == "OFF":
            raise unittest.SkipTest("built without BuDDy")

    def test_a_proof_lists_what_it_shows_and_has_no_sweep_fields(self):
        report = self.json("prove")
        self.assert_fields(report, method="proof", scope="exhaustive", verdict="holds", checked=str(MAX), gaps=[])
        self.assertEqual([s["verdict"] for s in report["statements"]], ["holds"] * 3)
        self.assertFalse({"totals", "digest", "per_second", "threads", "kernel"} & set(report))

    def test_a_needle_is_found_by_proof_and_by_sweep(self):
        needle = ["--formula", "popcount(n-1) + (n == 0x9E3779B97F4A7C15)"]
        swept = self.json("sweep", *needle, "--from", "0x9E3779B97F4A7C15-1e5", "--count", "2e5", code=1)
        self.assertEqual(failing(swept), [0x9E3779B97F4A7C15])
        self.assert_fields(
            self.json("prove", *needle, code=1), mismatches="1", first_mismatches=swept["first_mismatches"]
        )

    def test_a_restricted_proof_agrees_with_the_sweep(self):
        job = ["--formula", "n % 7 + n / 9000", "--from", "1000", "--to", "60000"]
        swept = self.json("sweep", *job, code=1)
        self.assert_fields(
            self.json("prove", *job, code=1), **{k: swept[k] for k in ("checked", "mismatches", "first_mismatches")}
        )

    def test_a_formula_that_is_too_hard_never_holds(self):
        report = self.json("prove", "--formula", "n*n", "--time-limit", "1", code=3)
        self.assert_fields(report, verdict="incomplete", checked="0", gaps=[["1", str(MAX)]])
        self.assertIn("everyn sweep", report["notes"][0])

    def test_refusals(self):
        self.refused("prove", "--formula", "n + + )", naming="  n + + )\n        ^")
        self.refused("prove", "nim", naming="no proof is offered")
        self.refused("prove", "--from", "5", "--smt2", "x.smt2", naming="starts at 1")

    @unittest.skipUnless(shutil.which("z3"), "needs z3")
    def test_z3_confirms_true_formulas_and_refutes_false_ones(self):
        for job, code in [
            ([], 0),
            (["counter-winner"], 0),
            (["--formula", "popcount(n) + ctz(n) - 1"], 0),
            (["--formula", "popcount(n-1) + (n/0 | n%0 ^ n | n<<64 | clz(n) + bit_width(n) - 64) * min(n, 3)"], 0),
            (["--formula", "popcount(n)"], 1),
            (["--formula", "popcount(n-1) + 1"], 1),
            (["--formula", "popcount(n-1) + (n == 4000)"], 1),
            (["--formula", "popcount(n-1) + (n == 4001)"], 0),
            (["counter-winner", "--formula", "parity(n)"], 1),
        ]:
            with self.subTest(job):
                self.everyn("prove", *job, "--to", "4000", "--smt2", "induction.smt2", code=code)
                self.assertEqual(self.execute("z3", "induction.smt2").stdout, "sat\n" if code else "unsat\n")
