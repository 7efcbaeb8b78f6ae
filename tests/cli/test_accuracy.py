"""`everyn equal` as the maintainer of a maths library uses it."""

import ctypes
import decimal
import math
import random
import unittest
from fractions import Fraction

from harness import FIXTURES, HAS_MPFR, Case
from proofs import HAS_PROVER, NO_PROVER

LIBM = ctypes.CDLL("libm.so.6", use_errno=True)
needs_mpfr = unittest.skipUnless(HAS_MPFR, "needs MPFR")
FUNCTIONS = """
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
float short_tanh(float x) { return 0x1.fffffcp-1f; }
float handing_back(float x) { uint32_t b; memcpy(&b, &x, 4); return b << 1 > 0xFF000000 ? x : expf(x); }
float silent_log(float x) { int kept = errno; float y = logf(x); errno = kept; return y; }
double exact_sum(_Float16 a, _Float16 b) { return (double)a + b; }
_Float16 high_sum(_Float16 a, _Float16 b) { return ((float)a + b) * (1 + 0x1p-12f); }
double rough_hypot(double x, double y) { return sqrt(x * x + y * y); }
int is_moderate(double x, double y) { return fabs(x) > 1e-9 && fabs(x) < 1e9 && fabs(y) < 1e9; }
float late_frexp(float x, int* e) { float f = frexpf(x, e); *e += x == 3; return f; }
void pair(float x, float* out) { out[0] = out[1] = x; }
float leaky_sqrt(float x) { volatile float y = sqrtf(x); fesetround(FE_UPWARD); return y; }
double stuck_sqrt(double x) { while (x == 1) __asm__ volatile(""); return sqrt(x); }
void unwritten(float x, float* out) {}
uint64_t mean(uint64_t a, uint64_t b) { return (a & b) + ((a ^ b) >> 1); }
uint64_t careless(uint64_t a, uint64_t b) { return (a + b) / 2; }
int fits(uint64_t a, uint64_t b) { return a + b >= a; }
int nearly_fits(uint64_t a, uint64_t b) { return a + b >= a || (a == -1UL && b == 77); }
int never(uint64_t a, uint64_t b) { return a < b && b < a; }
"""


def ulps(actual, exact):
    """For doubles away from a power of two."""
    return float(abs(Fraction(actual) - Fraction(exact)) / Fraction(math.ulp(float(exact))))


class Accuracy(Case):
    def setUp(self):
        super().setUp()
        self.write("f.c", FUNCTIONS)

    def equal(self, *arguments, code=0):
        return self.json("equal", *arguments, code=code)

    def test_below_a_power_of_two_and_past_the_largest_float(self):
        report = self.equal("f.c", "tanh", "short_tanh", "--ulps", "1", "--range", "21..21.001", code=1)
        self.assertEqual(report["max_error"]["value"], 2)
        report = self.equal("f.c", "exact_sum", "high_sum", "--ulps", "1", "--range", "65504..65504", "--range", "8..8")
        self.assertEqual((report["misrounded"], report["max_error"]["value"]), ("1", (65536 - 65512) / 32))

    def test_an_older_ledger_says_which_rule_measured_it(self):
        report = self.json("report", FIXTURES / "ledgers-v2/tolerance.ledger", code=None)
        self.assertEqual((report["error_rule"], report["worst"]), (1, [report["max_error"]]))
        self.assertNotIn("candidate_digest", report)

    def test_signalling_nans_reach_the_reference_and_can_be_compared(self):
        self.write("nans", "x,y\n1,+snan\n-snan,0\n1,nan\n")
        self.assertEqual(self.equal("f.c", "pow", "powf", "--ulps", "1", "--inputs-from", "nans")["checked"], "3")
        self.write("nans", "snan\nnan\n1\n")
        pair = ["f.c", "expf", "handing_back", "--inputs-from", "nans"]
        self.equal(*pair)
        [mismatch] = self.equal(*pair, "--also", "nans,flags,errno", code=1)["first_mismatches"]
        self.assertEqual(mismatch["detail"], "a signalling NaN, not a quiet one; flags: none, not invalid")

    @needs_mpfr
    def test_errno_is_what_the_c_library_sets(self):
        inputs = [-math.inf, -1.0, 0.0, 1.0, 2.0, math.inf]
        self.write("list", "\n".join(map(str, inputs)))
        setting = []
        for x in inputs:
            ctypes.set_errno(0)
            LIBM.logf(ctypes.c_float(x))
            setting += [x] * (ctypes.get_errno() != 0)
        options = ["--inputs-from", "list", "--also", "flags,errno"]
        self.equal("mpfr:log", "libm.so.6:logf", *options)
        report = self.equal("mpfr:log", "f.c:silent_log", *options, code=1)
        self.assertEqual([float.fromhex(mismatch["input"]) for mismatch in report["first_mismatches"]], setting)

    @needs_mpfr
    def test_the_errors_are_those_of_decimal_arithmetic(self):
        inputs = [random.Random(seed).uniform(-700, 700) for seed in range(300)]
        self.write("list", "\n".join(map(float.hex, inputs)))
        with decimal.localcontext(prec=60):
            errors = sorted(
                ((ulps(math.cosh(x), (decimal.Decimal(x).exp() + (-decimal.Decimal(x)).exp()) / 2), x) for x in inputs),
                reverse=True,
            )
        report = self.equal("mpfr:cosh", "libm.so.6:cosh", "--ulps", "2", "--inputs-from", "list")
        self.assertEqual(int(report["misrounded"]), sum(error > 0.5 for error, _ in errors))
        self.assertEqual([float.fromhex(worst["input"]) for worst in report["worst"]], [x for _, x in errors[:10]])
        for worst, (error, _) in zip(report["worst"], errors):
            self.assertAlmostEqual(worst["value"], error, delta=1e-7)

    def test_the_worst_inputs_of_a_search_read_back(self):
        pair = ["f.c", "hypotl", "rough_hypot", "--ulps", "0.6", "--where", "is_moderate"]
        found = self.equal(*pair, "--inputs", "search", "--samples", "4e5", "--html", "page.html", code=1)
        self.assert_fields(found, scope="sample", inputs="search", checked="400000", error_digits=4)
        self.assertTrue(1 < found["max_error"]["value"] < 1.3, found["max_error"])
        self.assertIn("<rect", (self.dir / "page.html").read_text())
        self.write("worst", "\n".join(worst["input"] for worst in found["worst"]))
        self.assertEqual(self.equal(*pair, "--inputs-from", "worst", code=1)["worst"], found["worst"])
        resumed = self.equal(*pair, "--inputs", "search", "--inputs-from", "worst", "--samples", "100", code=1)
        self.assertEqual(resumed["max_error"], found["max_error"])

    def test_a_search_holds_only_if_it_was_asked_for_and_ran_to_its_end(self):
        pair = ["f.c", "sqrtl", "sqrt", "--ulps", "1"]
        self.equal(*pair, "--inputs", "search", "--samples", "1000")
        self.equal(*pair, "--inputs", "search", "--samples", "1e15", "--time-limit", "8s", code=3)
        self.assert_fields(self.equal(*pair, "--time-limit", "8s", code=3), inputs="search", scope="sample")
        self.equal(
            "f.c",
            "sqrtl",
            "stuck_sqrt",
            *pair[3:],
            "--inputs",
            "search",
            "--time-limit",
            "8s",
            "--hang-limit",
            "1h",
            code=3
        )
        self.refused("equal", *pair, "--inputs", "search", "--ledger", "x", naming="--ledger")
        self.refused("equal", *pair[:3], "--inputs", "search", naming="tolerance")
        self.refused("sweep", "--inputs", "search", naming="everyn equal")

    @needs_mpfr
    def test_a_tolerance_finer_than_mpfr_measures_is_refused(self):
        tiny = ["mpfr:sin", "libm.so.6:sinf", "--range", "1e-20..1.001e-20"]
        self.assert_fields(self.equal(*tiny, "--ulps", "1e-7"), mismatches="0")
        self.refused("equal", *tiny, "--ulps", "1e-12", naming="less than 1e-7 ULP")
        self.refused("equal", *tiny, "--relative", "1e-20", naming="less than 1e-7 ULP")

    @needs_mpfr
    def test_every_rounding_mode_has_its_own_check_and_ledger(self):
        command = ["mpfr:sqrt", "libm.so.6:sqrtf", "--range", "2..2.001", "--rounding", "all", "--ledger", "r.ledger"]
        checks = self.equal(*command)["checks"]
        self.assertEqual(
            [check.get("parameters", {}).get("rounding") for check in checks],
            [None, "upward", "downward", "toward-zero"],
        )
        self.assertEqual(len({check["digest"] for check in checks}), 3)
        self.assertEqual(self.json("report", "r.upward.ledger")["digest"], checks[1]["digest"])
        self.assertEqual(self.equal(*command[:5], "nearest", "--ledger", "r.nearest.ledger")["checked_now"], "0")
        leaky = self.equal("mpfr:sqrt", "f.c:leaky_sqrt", *command[2:6])["checks"]
        self.assertEqual(
            [any("modes" in note for note in check["notes"]) for check in leaky], [True, False, True, True]
        )

    def test_the_candidates_digest_tells_candidates_apart(self):
        a, b = (
            self.equal("f.c", "tanh", name, "--absolute", "1e-6", "--range", "21..21.001")
            for name in ("tanhf", "short_tanh")
        )
        self.assertEqual((a["digest"], b["max_error"]["value"]), (b["digest"], 2**-23))
        self.assertNotEqual(a["candidate_digest"], b["candidate_digest"])

    def test_each_result_through_a_pointer_is_a_check(self):
        checks = self.equal("f.c", "frexp", "late_frexp", "--ulps", "0", "--inputs", "edges", code=1)["checks"]
        self.assertEqual([check["mismatches"] for check in checks], ["0", "1"])
        for name in ("pair", "unwritten"):
            self.assertEqual(self.equal("f.c", name, name, "--range", "1..1", code=1)["mismatches"], "1")

    @unittest.skipUnless(HAS_PROVER, NO_PROVER)
    def test_proofs_keep_to_a_box_and_a_condition(self):
        pair = ["f.c", "mean", "careless", "--method", "proof"]
        self.assert_fields(
            self.equal(*pair, "--range", "0..2^63", "--range", "1..2^63-1"), checked=str((2**63 + 1) * (2**63 - 1))
        )
        self.assert_fields(self.equal(*pair, "--range", "0..2^63", "--range", "1..2^63", code=1), mismatches="1")
        self.assert_fields(self.equal(*pair, "--where", "fits"), excluded=str(2**63 * (2**64 - 1)))
        self.assert_fields(self.equal(*pair, "--where", "nearly_fits", code=1), mismatches="1")
        statements = self.equal(*pair, "--where", "never", code=3)["statements"]
        self.assertEqual({statement["verdict"] for statement in statements}, {"incomplete"})
        small = ["--range", "0..99", "--range", "0..99"]
        self.assert_fields(self.equal(*pair[:3], *small, "--where", "never", code=3), method="proof", excluded="10000")

    def test_sweeps_and_samples_keep_to_them_too(self):
        pair = ["f.c", "mean", "careless"]
        box = ["--range", "2^64-100..max", "--range", "0..99"]
        report = self.equal(*pair, *box, "--where", "nearly_fits", "--ledger", "run", code=1)
        self.assert_fields(report, checked="10000", excluded=str(99 * 100 // 2 - 1), mismatches="1")
        self.assertEqual(self.json("report", "run", code=1)["excluded"], report["excluded"])
        self.equal(*pair, "--where", "fits", "--inputs", "random", "--samples", "1e4")
        self.equal(*pair, "--where", "never", "--inputs", "edges", code=3)
        self.assert_fields(
            self.equal(*pair, *box, "--where", "never", "--method", "sweep", code=3),
            excluded="10000",
            verified_prefix=None,
        )
        self.equal(*pair, *box, "--where", "never", "--shard", "1/1", code=3)
        self.equal(*pair, *box, "--where", "never", "--shard", "1/2")
        self.refused("equal", *pair, "--range", "0..1", naming="once for each")
