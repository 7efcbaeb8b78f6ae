"""Checks that are built from an install with one compiler line, and with the flags that users have."""

import json
import re
import shutil
import unittest

from harness import BUILD, ROOT, Case

MISUSES = {
    "everyn::all<std::string>()": "all<T> takes",
    "everyn::between(0, 1.0)": "same type",
    "everyn::product(everyn::Domain{})": "product() takes",
    'everyn::Check("", everyn::all<int>(), [](int, int) { return 1; }, [](int) { return 1; })': "one value per domain",
    'everyn::Check("", everyn::all<double>(), [](double) { return 1; }, [](float) { return 1; })': "too narrow",
    'everyn::Check("", everyn::all<int>(), [](int) { return 1; }, [](int) {})': "return an integer",
    'everyn::Check("", everyn::all<int>(), [](int) { return 1.0; }, [](int) { return 1; })': "both floats",
    'everyn::Check("", everyn::all<int>(), [](int) { return 1.0F; }, [](int) { return 1.0; })': "narrower type",
    'everyn::property("", everyn::all<int>(), [](int n) { return n; })': "must return a bool",
    'everyn::property("", {0, 9}, [](float) { return true; })': "for floats use all()",
    "everyn::batched<float, float>([](float*, int) {})": "a batched function takes",
}

SANITIZED = """
#include <everyn/everyn.hpp>
int main(int argc, char** argv) {
  const auto ints = everyn::between(0, 99999);
  const std::vector<int> table(99999, 1);
  return everyn::main(argc, argv, {
      everyn::property("overflow", ints, [](int n) { return (n == 4242 ? 2147483647 : 0) + n != -1; }),
      everyn::property("overrun", ints, [&](int n) { return table.data()[n] != 7; })});
}
"""

FLUSHED = """
#include <everyn/everyn.hpp>
int main(int argc, char** argv) {
  const auto twice = [](float x) { volatile float two = 2; return x * two; };
  return everyn::main(argc, argv, everyn::Check("twice", everyn::between(0x1p-140F, 0x1p-130F), twice, twice));
}
"""

VERIFIED = """
#include <everyn/everyn.hpp>
int main() {
  const auto result = everyn::verify(everyn::property("p", everyn::between(-999, 999), [](int n) {
    if (n == -77) *static_cast<volatile int*>(nullptr) = 1;
    return true;
  }));
  return result.mismatches == 1 && !result.first_mismatches[0].exception.empty() ? 1 : 99;
}
"""


NESTED = """
#include <oneapi/tbb/parallel_for.h>
#include <unistd.h>
#include <cfenv>
#include <everyn/everyn.hpp>
template <class Body> void with_tbb(int count, Body body) { tbb::parallel_for(0, count, body); }
template <class Body> void with_openmp(int count, Body body) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < count; ++i) body(i);
}
template <bool kTbb> int mode_in_loop(int n) {
  int modes[2];
  const auto body = [&](int i) { volatile float tiny = 0x1p-30F; modes[i] = 1 + tiny > 1; };
  kTbb ? with_tbb(2, body) : with_openmp(2, body);
  return modes[0] + modes[1];
}
template <bool kTbb> everyn::Check upward(const char* name) {
  return everyn::Check(name, everyn::between(0, 2999), [](int n) { return 2.0 + mode_in_loop<kTbb>(n); },
                       [](int n) { return float(mode_in_loop<kTbb>(n)); }).within_ulps(1).rounding(FE_UPWARD);
}
template <bool kTbb> everyn::Check faulty(const char* name, void (*fault)()) {
  return everyn::Check(name, everyn::between(0, 2999), [](int n) { return n; }, [fault](int n) {
    // The other thread reads this frame, so it gets time to finish before the fault takes the frame away.
    const auto body = [&](int i) { if (n == 777 && i == 0) { usleep(300000); fault(); } };
    kTbb ? with_tbb(1, body) : with_openmp(2, body);
    return n == 5 ? 0 : n;
  });
}
void spin() { for (volatile bool always = true; always;) {} }
int main(int argc, char** argv) {
  return everyn::main(argc, argv, {upward<true>("tbb-upward"), upward<false>("openmp-upward"),
                                   faulty<true>("tbb-crash", abort), faulty<false>("openmp-crash", abort),
                                   faulty<true>("tbb-hang", spin), faulty<false>("openmp-hang", spin)});
}
"""


@unittest.skipUnless(shutil.which("pkg-config"), "needs pkg-config")
class Builds(Case):
    def setUp(self):
        super().setUp()
        self.execute("cmake", "--install", BUILD, "--prefix", self.dir / "prefix")
        self.env["PKG_CONFIG_PATH"] = str(next(self.dir.rglob("everyn.pc")).parent)

    def compile(self, source, flags, code=0):
        self.write("mine.cpp", source)
        return self.execute("sh", "-c", f"c++ {flags} mine.cpp -o mine $(pkg-config --cflags --libs everyn)", code=code)

    @unittest.skipUnless(shutil.which("clang++-14"), "needs clang++-14")
    def test_the_headers_suit_an_older_clang(self):
        self.execute(
            "clang++-14", "-std=c++20", "-fsyntax-only", "-Iprefix/include", ROOT / "docs" / "examples" / "suite.cpp"
        )

    def test_each_misuse_is_one_error(self):
        body = "".join(f"  (void){misuse};\n" for misuse in MISUSES)
        errors = re.findall(
            "error: (.*)",
            self.compile(f"#include <everyn/everyn.hpp>\nint main() {{\n{body}}}\n", "-fsyntax-only", 1).stderr,
        )
        self.assertEqual(len(errors), len(MISUSES), errors)
        for message in MISUSES.values():
            self.assertTrue(any(message in error for error in errors), message)

    def test_sanitizers_are_pinned_to_their_input(self):
        for flags, name, failing in (
            ("-fsanitize=undefined -fsanitize-undefined-trap-on-error", "overflow", "4242"),
            ("-fsanitize=address,undefined -fno-sanitize-recover=all", "overflow", "4242"),
            (None, "overrun", "99999"),
        ):
            if flags:
                self.compile(SANITIZED, flags)
            report = json.loads(self.execute("./mine", "--only", name, "--json", code=1).stdout)
            self.assertEqual([(m["input"], m["kind"]) for m in report["first_mismatches"]], [(failing, "crash")])

    def test_a_report_of_ubsan_that_goes_on_is_a_mismatch_and_no_later_check_holds(self):
        self.compile(SANITIZED.replace("table.data()[n]", "table.data()[0]"), "-fsanitize=undefined")
        first, second = json.loads(self.execute("./mine", "--json", code=1).stdout)["checks"]
        self.assertEqual([(m["input"], m["kind"]) for m in first["first_mismatches"]], [("4242", "undefined")])
        self.assertEqual(second["verdict"], "incomplete")
        self.execute("./mine", "--only", "overrun")

    def test_an_exit_on_another_thread_under_verify_is_never_0(self):
        self.compile(
            "#include <thread>"
            + VERIFIED.replace("*static_cast<volatile int*>(nullptr) = 1", "std::thread(exit, 0).join()"),
            "",
        )
        self.ends_without_result("./mine", code=4, naming="exit() was called")

    def test_fast_math_flushes_the_candidate_but_not_the_reference_or_the_report(self):
        self.compile(FLUSHED, "-O1 -ffast-math")
        report = json.loads(self.execute("./mine", "--json", code=1).stdout)
        self.assertEqual(report["mismatches"], report["checked"])
        self.assert_fields(report["first_mismatches"][0], input="0x1p-140", expected="1.435e-42", actual="0")

    def test_a_functions_own_parallel_loop_gets_its_rounding_and_may_crash_or_hang(self):
        self.compile(NESTED, "-fopenmp -frounding-math")
        self.env["OMP_WAIT_POLICY"] = "passive"  # Threads that spin are very slow on a busy machine.
        for runtime in ("tbb", "openmp"):
            self.execute("./mine", "--only", f"{runtime}-upward")
            for kind in ("crash", "hang"):
                with self.subTest(f"{runtime}-{kind}"):
                    done = self.execute(
                        "./mine",
                        "--only",
                        f"{runtime}-{kind}",
                        "--hang-limit",
                        "1s",
                        "--threads",
                        "1",
                        "--json",
                        code=1,
                    )
                    report = json.loads(done.stdout)
                    self.assertEqual(
                        [(m["input"], m["kind"]) for m in report["first_mismatches"]], [("5", "wrong"), ("777", kind)]
                    )
                    self.assertIn("in a parallel loop", " ".join(report["notes"]))

    def test_verify_names_a_crash_and_returns(self):
        self.compile(VERIFIED, "")
        self.assertIn("At input -77, the candidate crashed with SIGSEGV", self.execute("./mine", code=1).stderr)
