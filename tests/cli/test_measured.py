"""Typed domains, errors and lists of inputs, through real programs."""

import json
import platform
import unittest
from pathlib import Path

from harness import BUILD, HAS_MPFR, Case, failing, result_of

CHECKS = BUILD / "everyn-checks"
EXPF = BUILD / "example-expf"
MPFR = BUILD / "example-expf_mpfr"
# Other versions of the C library, and CPUs without a fused multiply-add, may round otherwise.
KNOWN_EXPF = platform.libc_ver() == ("glibc", "2.36") and " fma " in Path("/proc/cpuinfo").read_text()


def errors_of(report):
    return {
        **result_of(report),
        **{key: report[key] for key in ("max_error", "worst", "candidate_digest", "misrounded", "error_histogram")},
    }


class Measured(Case):
    def report(self, *command, code=0):
        return json.loads(self.execute(*command, "--json", code=code).stdout)

    def test_the_inverse_square_root_has_lomonts_error(self):
        report = self.report(BUILD / "example-rsqrt")
        self.assert_fields(report, checked=str(2**24), from_input="0x1p+0", to_input="0x1.fffffep+1")
        self.assert_fields(report["max_error"], unit="relative", input="0x1.dd678p+1")
        self.assertAlmostEqual(report["max_error"]["value"], 1.7523387e-3, delta=5e-11)

    @unittest.skipUnless(KNOWN_EXPF, "needs glibc 2.36 and FMA")
    def test_expf_has_arms_error(self):
        report = self.report(EXPF, "--from", "-0x1p-7", "--to", "-0x1p-8")
        self.assert_fields(report["max_error"], unit="ulp", input="-0x1.ce651ep-8")
        self.assertAlmostEqual(report["max_error"]["value"], 0.501637, delta=5e-7)
        self.assertEqual(report["error_histogram"]["1"], report["misrounded"])

    @unittest.skipUnless(HAS_MPFR, "needs MPFR")
    def test_mpfr_finds_the_results_that_a_double_calls_misrounded(self):
        bounds = ["--from", "-0x1.cfp-8", "--to", "-0x1.cep-8"]
        exact = self.report(MPFR, *bounds, code=None)
        self.assertEqual(exact["mismatches"], self.report(EXPF, *bounds)["misrounded"])
        if KNOWN_EXPF:
            self.assertIn("-0x1.ce651ep-8", self.execute(MPFR, *bounds, "--max-listed", "1e4", code=1).stdout)

    def test_errors_are_the_same_for_any_threads_order_shards_or_resume(self):
        job = [CHECKS, "--only", "sin", "--from", "0.5"]
        whole = errors_of(self.report(*job, "--to", "0.55", "--threads", "1"))
        self.assertEqual(sum(map(int, whole["error_histogram"].values())), int(whole["checked"]))
        self.assertGreater(whole["max_error"]["value"], 1)
        self.assertEqual(errors_of(self.report(*job, "--to", "0.55", "--threads", "3", "--inputs", "spread")), whole)
        for shard in (1, 2, 3):
            self.execute(*job, "--to", "0.55", "--shard", f"{shard}/3", "--ledger", f"{shard}.ledger")
        self.assertEqual(
            errors_of(self.json("report", "1.ledger", "2.ledger", "3.ledger", "--html", "page.html")), whole
        )
        self.assertIn("The largest error across the domain", (self.dir / "page.html").read_text())
        self.execute(*job, "--to", "0.5123", "--ledger", "grown")
        self.assertEqual(errors_of(self.report(*job, "--to", "0.55", "--ledger", "grown")), whole)

    def test_bounds_are_values(self):
        text = self.execute(EXPF, "--from", "-1.5", "--to", "-0x1.7fp0").stdout
        self.assertIn("-1.5 (-0x1.8p+0) .. -1.4960938 (-0x1.7fp+0)", text)
        self.assertEqual(self.report(EXPF, "--from", "-inf", "--count", "1")["from_input"], "-inf")
        self.assertEqual(self.report(CHECKS, "--only", "fine", "--from", "-100", "--to", "100")["checked"], "201")
        for bounds, cause in (
            (["--to", "2"], "outside the domain"),
            (["--from", "0x3F000000"], "not as bits"),
            (["--from", "1", "--to", "-1"], "--from 1 is above --to -1"),
        ):
            self.assertIn(cause, self.execute(CHECKS, "--only", "sin", *bounds, code=2).stderr)

    def test_several_arguments_are_shown_as_such(self):
        report = self.report(CHECKS, "--only", "pair", code=1)
        self.assert_fields(report["first_mismatches"][0], arguments=["3", "0x1p+0"], expected="3", actual="1")
        self.assertEqual(report["max_error"]["arguments"][0], "3")
        self.assertEqual(self.report(CHECKS, "--only", "pair", "--from", "4")["verdict"], "holds")
        self.write("pairs", "3, 1.0\n(4 0x1p0)\n5;1\n")
        self.assert_fields(
            self.report(CHECKS, "--only", "pair", "--inputs-from", "pairs", code=1), checked="3", mismatches="1"
        )

    def test_edges_and_draws_of_floats_are_samples(self):
        for inputs in (["edges"], ["random", "--samples", "1e4"]):
            self.execute(EXPF, "--inputs", *inputs, "--ledger", inputs[0])
            self.assert_fields(self.json("report", inputs[0], "--html", "page.html"), scope="sample", verdict="holds")

    def test_a_list_is_read_as_people_save_it(self):
        text = "# hard cases\r\n\r\n-0x1.ce651ep-8  # the worst\r\n1.5f,\r\n  +1.5\r\ninf\r\nnan // last\r\n1e-45"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.write("cases", text.encode(encoding))
            report = self.report(EXPF, "--inputs-from", "cases")
            self.assert_fields(report, checked="5", scope="sample", inputs="file", inputs_from="cases")
            self.assertEqual(report["max_error"]["input"], "-0x1.ce651ep-8")

    def test_a_bad_list_is_refused_with_the_line(self):
        for content, cause in (
            ("1\n\n# c\n1,5\n", "line 4"),
            ("# nothing\n", "no inputs"),
            ("1\n" + "9" * 70000, "line 2: it is longer"),
        ):
            self.write("cases", content)
            self.ends_without_result(EXPF, "--inputs-from", "cases", code=2, naming=cause)
        self.write("cases", "5\n0\n")
        self.refused("sweep", "--inputs-from", "cases", naming="line 2: input '0': outside the domain")

    def test_a_ledger_is_bound_to_the_values_of_its_list(self):
        job = ["sweep", "--formula", f"popcount(n-1) + (n == {2**40})", "--ledger", "run.ledger"]
        self.write("cases", "2^40\n7\n")
        self.assertEqual(failing(self.json(*job, "--inputs-from", "cases", code=1)), [2**40])
        self.write("moved", "7 # reordered\n0x10000000000\n")
        self.assertEqual(self.json(*job, "--inputs-from", "moved", code=1)["checked_now"], "0")
        self.refused("sweep", "--ledger", "run.ledger", naming="type --inputs-from again")
        self.write("cases", "2^40\n8\n")
        self.refused(*job, "--inputs-from", "cases", naming="other inputs")
        self.everyn("report", "run.ledger", "--html", "page.html", code=1)
