import json
import shutil
import unittest
import xml.etree.ElementTree as xml

from harness import EVERYN, Case
from proofs import BENCH, HAS_PROVER, NO_PROVER, causes

TRICKS = BENCH / "tricks.c"
FUNCTIONS = """
typedef unsigned long long u64;
u64 mean(u64 a, u64 b) { return ((unsigned __int128)a + b) / 2; }
u64 careless_mean(u64 a, u64 b) { return (a + b) / 2; }
int half(short x) { return x / 2; }
int shifted(int x) { return x >> 1; }
int sum(signed char a, unsigned char b) { return a + b; }
int narrow_sum(signed char a, unsigned char b) { return (signed char)(a + b); }
long same(int x) { return x; }
unsigned long unsigned_same(int x) { return x; }
int twice(int x) { return 2 * x; }
u64 tenth(u64 x) { return x / 10; }
u64 near_tenth(u64 x) { return x == 12345678901234567890u ? 0 : (unsigned __int128)x * 0xCCCCCCCCCCCCCCCD >> 67; }
u64 root(u64 x) { return sqrtl(x); }
u64 double_root(u64 x) { return sqrt(x); }
double third(double x) { return x / 3; }
float times_third(float x) { return x * (1.0f / 3); }
double double_times_third(double x) { return x * (1.0 / 3); }
long double long_third(long double x) { return x / 3; }
u64 fragile_root(u64 x) { if (x == 1 << 20) abort(); return root(x); }
int text(const char* s) { return *s; }
int positive(unsigned x) { return 1; }
"""
needs_prover = unittest.skipUnless(HAS_PROVER, NO_PROVER)


class Equal(Case):
    def setUp(self):
        super().setUp()
        self.write("f.c", FUNCTIONS)

    def equal(self, *arguments, code):
        return self.json("equal", "f.c", *arguments, code=code)

    @needs_prover
    def test_tricks_are_proved(self):
        for name in "popcount", "de_bruijn", "morton", "minimum", "digits":
            with self.subTest(name):
                report = self.json("equal", TRICKS, f"{name}_plain", name)
                self.assert_fields(
                    report, method="proof", scope="exhaustive", checked=str(2 ** (128 if name == "minimum" else 64))
                )

    @needs_prover
    def test_the_c_librarys_functions_on_integers_are_modelled(self):
        source = """#include <arpa/inet.h>
            #include <inttypes.h>
            #include <stdlib.h>
            #include <strings.h>
            int lowest(long x) { for (int i = 0; i < 64; ++i) if (x >> i & 1) return i + 1; return 0; }
            unsigned swapped(unsigned x) { return x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24; }
            unsigned short swapped16(unsigned short x) { return x << 8 | x >> 8; }
            long size(int x) { return x < 0 ? -(long)x : x; }
            long by_imaxabs(int x) { return imaxabs(x); }
            int parts(signed char x, signed char y) { return y ? x / y * 1000 + x % y : 0; }
            int by_div(signed char x, signed char y) { div_t d = div(x, y); return d.quot * 1000 + d.rem; }
            int by_ldiv(signed char x, signed char y) { if (!y) return 0; \
ldiv_t d = ldiv(x, y); return d.quot * 1000 + d.rem; }
            long negated(long x) { return -(unsigned long)x; }
            long by_lldiv(long x) { return lldiv(x, -1).quot; }"""
        for name in ("c.c", "c.cpp"):
            self.write(name, source)
            for pair in (
                "lowest ffs",
                "lowest ffsll",
                "swapped ntohl",
                "swapped16 ntohs",
                "size by_imaxabs",
                "parts by_ldiv",
            ):
                with self.subTest(name, pair=pair):
                    self.json("equal", name, *pair.split(), "--method", "proof")
        self.assertEqual(
            causes(self.json("equal", "c.c", "parts", "by_div", code=1)), [("undefined", 11, 256, (-128, 0))]
        )
        self.assertEqual(
            causes(self.json("equal", "c.c", "negated", "by_lldiv", code=1)), [("undefined", 14, 1, -(2**63))]
        )

    @needs_prover
    def test_counts_pass_2_to_the_64(self):
        report = self.equal("mean", "careless_mean", code=1)
        count = 2**63 * (2**64 - 1)
        self.assert_fields(
            report, checked=str(2**128), mismatches=str(count), mismatches_by_kind={"wrong": str(count)}
        )
        self.assertEqual(
            [m["arguments"] for m in report["first_mismatches"][:3]],
            [["1", str(2**64 - 1)], ["2", str(2**64 - 2)], ["2", str(2**64 - 1)]],
        )
        self.assertIn(
            f"{count:,} mismatches in {2**128:,} values",
            self.everyn("equal", "f.c", "mean", "careless_mean", code=1).stdout,
        )

    @needs_prover
    def test_proof_and_sweep_agree(self):
        for job in ["half", "shifted", "--from", "-1001", "--to", "77"], ["sum", "narrow_sum"]:
            swept = self.equal(*job, "--method", "sweep", code=1)
            self.assertEqual(swept["method"], "sweep")
            self.assert_fields(
                self.equal(*job, code=1),
                method="proof",
                **{k: swept[k] for k in ("checked", "mismatches", "first_mismatches")},
            )

    @needs_prover
    def test_results_are_compared_by_value_and_faults_name_their_function(self):
        self.assertEqual(causes(self.equal("same", "unsigned_same", code=1)), [("wrong", None, 2**31, -(2**31))])
        report = self.equal("twice", "twice", code=1)
        self.assertEqual(causes(report), [("undefined", 11, 2**31, -(2**31))])
        self.assertEqual(report["causes"][0]["what"], "signed overflow in twice")

    @needs_prover
    def test_cpp_names(self):
        self.write(
            "f.cpp",
            "#include <algorithm>\nnamespace a { int least(const int& x, int y) noexcept { return std::min(x, y); } }\n"
            "template <int k> long pick(int x, int y) { return x < y + 0L + k ? x : y; }\nint two(int); int two(long);",
        )
        self.json("equal", "f.cpp", "a::least", "pick<1>")
        self.refused("equal", "f.cpp", "two", "a::least", naming="overloaded")

    @needs_prover
    @unittest.skipUnless(shutil.which("cvc5"), "needs cvc5")
    def test_a_solver_settles_a_multiplication(self):
        self.write(
            "m.c",
            "unsigned long f(unsigned long a, unsigned long b) { return (a + 1) * b; }\n"
            "unsigned long g(unsigned long a, unsigned long b) { return a * b + b; }\n"
            "unsigned long h(unsigned long a, unsigned long b)"
            " { return a * b + b + (a == 123456789012 && b == 99887766); }",
        )
        report = self.json("equal", "m.c", "f", "g", "--smt2", "q.smt2", "--method", "proof", "--time-limit", "4m")
        self.assertRegex(report["prover"], r"^(cvc5|z3) \d")
        self.assertEqual(self.execute("cvc5", "--solve-bv-as-int=sum", "q.smt2").stdout, "unsat\n")
        report = self.json("equal", "m.c", "f", "h", "--method", "proof", "--time-limit", "4m", code=1)
        self.assert_fields(report, mismatches="1", mismatches_exact=False)
        self.assertEqual(report["first_mismatches"][0]["arguments"], ["123456789012", "99887766"])

    @needs_prover
    def test_a_division_by_a_constant_is_counted_exactly(self):
        self.assert_fields(self.json("equal", TRICKS, "divide64_plain", "divide64"), prover="diagrams")
        self.assertEqual(causes(self.equal("tenth", "near_tenth", code=1)), [("wrong", None, 1, 12345678901234567890)])
        self.write("d.c", "int seven(int x) { return x % 7 < 0; }\nint none(int x) { return 0; }")
        self.assertEqual(self.json("equal", "d.c", "none", "seven", code=1)["mismatches"], str(2**31 - 2**31 // 7))

    def test_floats_are_swept_with_the_options_of_a_sweep(self):
        job = ["third", "times_third", "--from", "1", "--to", "1.5", "--ulps", "1", "--ledger", "third.ledger"]
        report = self.equal(*job, code=0)
        self.assert_fields(report, method="sweep", checked=str(2**22 + 1))
        self.assertTrue(0.5 < report["max_error"]["value"] < 1)
        self.assertEqual(self.equal(*job, code=0)["checked_now"], "0")

    def test_a_sample_can_refute_but_never_holds(self):
        report = self.equal("root", "double_root", code=1)
        self.assert_fields(report, method="sample", scope="sample")
        x, expected, actual = (int(report["first_mismatches"][0][key]) for key in ("input", "expected", "actual"))
        self.assertTrue(expected**2 <= x < actual**2)
        report = self.equal("long_third", "double_times_third", "--ulps", "2", code=3)
        self.assert_fields(report, method="sample", verdict="incomplete", mismatches="0")
        self.assertGreater(int(report["checked"]), 1000)

    def test_a_sample_pins_a_crash_to_its_input(self):
        first = self.equal("root", "fragile_root", code=1)["first_mismatches"]
        self.assertEqual(
            [(m["input"], m["kind"], m["detail"]) for m in first],
            [(str(2**20), "crash", "the candidate crashed: Aborted")],
        )

    def test_without_the_prover_a_small_domain_is_swept(self):
        alone = shutil.copy(EVERYN, self.dir)
        done = self.execute(alone, "equal", "f.c", "half", "half", "--json")
        self.assertIn("a proof of code needs", done.stderr)
        self.assert_fields(
            json.loads(done.stdout), verdict="holds", method="sweep", scope="exhaustive", checked="65536"
        )
        self.ends_without_result(
            alone, "equal", "f.c", "half", "half", "--method", "proof", code=2, naming="a proof of code needs"
        )

    def test_refusals(self):
        for arguments, naming in [
            (["half", "nothing"], "no function 'nothing'"),
            (["half", "x;y"], "not the name"),
            (["half", "sum"], "as many"),
            (["text", "text"], "parameter 1 of 'text'"),
            (["twice", "positive"], "hold all"),
            (["times_third", "third"], "wider"),
            (["half", "half", "--ulps", "1"], "return floats"),
            (["third", "third", "--ulps", "-1"], "from 0 up"),
            (["mean", "mean", "--method", "sweep"], "at most 2^64"),
            (["half", "half", "--method", "proof", "--shard", "1/2"], "for a sweep"),
            (["half", "half", "--to", "40000"], "--to"),
        ]:
            with self.subTest(arguments):
                self.refused("equal", "f.c", *arguments, naming=naming)
        self.refused("equal", self.write("bad.c", "int f(int x) { return y; }"), "f", "f", naming="bad.c:1")

    def test_a_function_with_a_builtins_name_is_the_one_that_runs(self):
        self.write(
            "libm.c",
            "float fabsf(float x) { return 42; }\nint abs(int x) { return 42; }\n"
            "int magnitude(int x) { return x < 0 ? -x : x; }\ndouble same(double x) { return x < 0 ? -x : x + 0.0; }\n"
            "double fabs(double x) { return 42; }",
        )
        self.assertEqual(
            self.json("equal", "libm.c", "magnitude", "abs", "--from", "0", "--to", "99", code=1)["mismatches"], "99"
        )
        self.assertEqual(
            self.json("equal", "libm.c", "same", "fabsf", "--from", "1", "--count", "9", code=1)["mismatches"], "9"
        )
        sample = self.json("equal", "libm.c", "same", "fabs", "--from", "1", "--to", "2", code=1)
        self.assertEqual(sample["method"], "sample")

    def test_a_function_that_ends_the_process_is_no_pass(self):
        self.write(
            "ends.c", "int same(short x) { return x; }\nint ends(short x) { if (x == 12345) _Exit(0); return x; }"
        )
        (mismatch,) = self.json("equal", "ends.c", "same", "ends", "--method", "sweep", code=1)["first_mismatches"]
        self.assert_fields(mismatch, input="12345", kind="crash")

    @needs_prover
    def test_junit_does_not_change_the_method(self):
        self.write(
            "square.c",
            "unsigned wide(unsigned short x) { return 1U * x * x; }\n"
            "unsigned square(unsigned short x) { return x * x; }",
        )
        report = self.json("equal", "square.c", "wide", "square", "--junit", "out.xml", "--hang-limit", "5", code=1)
        self.assert_fields(report, method="proof", mismatches="19195")
        self.assertEqual(xml.parse(self.dir / "out.xml").find("testsuite")[0][0].tag, "failure")
        self.everyn("equal", "square.c", "wide", "absent", "--junit", "out.xml", code=2)
        self.assertEqual(xml.parse(self.dir / "out.xml").find("testsuite")[0][0].tag, "error")

    @needs_prover
    def test_each_result_is_shown_in_its_own_type(self):
        first = self.json("equal", "f.c", "same", "unsigned_same", code=1)["first_mismatches"][0]
        self.assert_fields(first, expected=str(-(2**31)), actual=str(2**64 - 2**31))
