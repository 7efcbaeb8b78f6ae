"""A verdict is about the code that was named, built as the user's own build would be."""

import shutil
import unittest

from harness import Case, failing
from proofs import HAS_PROVER, NO_PROVER

WINNER = '__builtin_parityll(n - 1) ? "Louise" : "Richard"'
MIX = (
    "#include <stdint.h>\nstatic uint16_t salt(void) { return %d; }\n"
    "uint16_t mix(uint16_t x) { return x * 31u ^ salt(); }\n"
)
WRONG_SINE = "float sinf(float x) { return 42; }\n"
SINE = ["--ulps", "1", "--from", "1", "--count", "100"]


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"needs {program}")


def origins(report):
    return [judged["from"] for judged in report["judged"]]


class CodeCase(Case):
    def setUp(self):
        super().setUp()
        self.env.update(CC="gcc", CXX="g++")

    def binaries(self, name, source, ending="c"):
        """Makes NAME.o, libNAME.a and libNAME.so."""
        self.write(f"{name}.{ending}", source)
        self.execute("gcc", "-O2", "-fPIC", "-c", f"{name}.{ending}")
        self.execute("ar", "rcs", f"lib{name}.a", f"{name}.o")
        self.execute("g++", "-shared", "-Wl,-soname,libsame.so.1", f"{name}.o", "-o", f"lib{name}.so")
        return [f"{name}.o", f"lib{name}.a", f"lib{name}.so"]


class BuiltAsItIs(CodeCase):
    def first_failure(self, name, source):
        self.write(name, source)
        return failing(self.json("equal", name, "ref", "cand", "--from", 2**32 - 9, "--count", 20, code=1))[0]

    def test_no_header_is_put_before_a_file_that_builds_alone(self):
        self.assertEqual(
            2**32,
            self.first_failure(
                "limits.c",
                """
            unsigned long ref(unsigned long x) { return x; }
            #if ULONG_MAX > 0xffffffff
            unsigned long cand(unsigned long x) { return x; }
            #else
            unsigned long cand(unsigned long x) { return (unsigned)x; }
            #endif""",
            ),
        )
        self.assertEqual(
            2**32,
            self.first_failure(
                "newer.cpp",
                """
            #include <bit>
            static int bit_width(unsigned x) { return x ? 32 - __builtin_clz(x) : 0; }
            int ref(unsigned long x) { return std::bit_width(x); }
            int cand(unsigned long x) { return bit_width(x); }""",
            ),
        )

    def test_a_function_of_the_c_library_brings_no_header_into_the_file(self):
        self.write("own.c", "#ifdef M_PI\n#error\n#endif\nfloat own(float x) { return __builtin_fabsf(x); }")
        report = self.json("equal", "own.c", "fabsf", "own", "--from", "1", "--count", "9")
        self.assert_fields(report, verdict="holds", checked="9")
        self.assertRegex(origins(report)[0], r"/libm\.so")
        self.assertEqual(origins(report)[1], "own.c")
        self.assertNotIn("headers", " ".join(report["notes"]))

    def test_old_and_odd_c_is_taken(self):
        self.env["CFLAGS"] = "-std=gnu17"
        self.assertEqual(
            2**32,
            self.first_failure(
                "old.c",
                """
            long ref(x) unsigned long x; { return x; }
            long cand(x) unsigned long x; { return (unsigned)x; }""",
            ),
        )
        self.write(
            "odd.c",
            """
            int declared();
            int declared(int x) { return x & 1; }
            inline int inlined(int x) { return x % 2 != 0; }
            static inline int hidden(int x) { return x & 1; }
            enum side { even, odd };
            enum side named(int x) { return x & 1 ? odd : even; }""",
        )
        for name in "inlined", "hidden", "named":
            self.json("equal", "odd.c", "declared", name, "--method", "sweep", "--from", "-9", "--to", "9")

    def test_the_report_says_what_was_added_left_out_or_narrowed(self):
        self.write(
            "part.c", "uint8_t wide(uint16_t x) { return x; }\nuint8_t narrow(uint8_t x) { return x; }\nint main() {}"
        )
        text = self.everyn("equal", "part.c", "wide", "narrow", "--ledger", "run.ledger").stdout
        for report in text, self.everyn("report", "run.ledger").stdout:
            self.assertTrue(report.splitlines()[0].endswith("[uint8_t wide(uint16_t); uint8_t narrow(uint8_t)]"))
            self.assertRegex(
                report, r"(?s)standard headers were added.*main\(\) of 'part.c' was left out.*narrower type"
            )

    def test_the_sides_share_no_state(self):
        self.write(
            "table.c",
            """
            static float table[256];
            float fills(unsigned char x) { return table[x] = x; }
            float reads(unsigned char x) { return table[x]; }""",
        )
        self.assertEqual(self.json("equal", "table.c", "fills", "reads", code=1)["mismatches"], "255")

    def test_a_function_need_not_be_safe_for_threads(self):
        self.write(
            "scratch.c",
            """
            unsigned same(unsigned x) { return x; }
            unsigned kept(unsigned x) { static volatile unsigned scratch; scratch = x; return scratch; }""",
        )
        self.json("equal", "scratch.c", "same", "kept", "--method", "sweep", "--to", "1e8", "--threads", "4")


class EveryFlagCounts(CodeCase):
    def test_a_library_in_any_variable_is_the_one_that_is_measured(self):
        self.write("empty.c", "")
        self.write("bad.c", WRONG_SINE)
        self.execute("sh", "-c", "gcc -fPIC -c bad.c && ar rcs libbad.a bad.o && gcc -shared bad.o -o libbad.so")
        for variable, name in (
            ("CFLAGS", "libbad.so"),
            ("CFLAGS", "libbad.a"),
            ("LDFLAGS", "bad.o"),
            ("LDLIBS", "libbad.a"),
        ):
            with self.subTest(variable=variable, name=name):
                self.env[variable] = str(self.dir / name)
                report = self.json("equal", "empty.c", "sin", "sinf", *SINE, code=1)
                del self.env[variable]
                self.assertEqual((report["mismatches"], origins(report)[1]), ("100", str((self.dir / name).resolve())))

    @needs("musl-gcc")
    def test_another_c_library_is_the_one_that_is_measured(self):
        self.env["CC"] = "musl-gcc"
        self.write("empty.c", "")
        report = self.json("equal", "empty.c", "sin", "sinf", *SINE)
        self.assert_fields(report, verdict="holds", checked="100")
        reference, candidate = origins(report)
        self.assertIn("musl", candidate)
        self.assertEqual(reference, candidate)

    def test_fast_math_flushes_to_zero_as_in_the_users_executable(self):
        self.write(
            "tiny.c",
            """
            int ref(unsigned char x) { return x != 0; }
            int cand(unsigned char x) { volatile float tiny = 0x1p-140f; return tiny * x != 0; }""",
        )
        self.json("equal", "tiny.c", "ref", "cand")
        self.env["CFLAGS"] = "-ffast-math"
        self.assertEqual(failing(self.json("equal", "tiny.c", "ref", "cand", code=1))[0], 1)

    @unittest.skipUnless(HAS_PROVER, NO_PROVER)
    def test_a_proof_follows_a_function_that_a_library_replaces(self):
        self.binaries("own", "int ffs(int x) { return x == 12345678 ? 0 : __builtin_ffs(x); }")
        self.write("f.c", "#include <strings.h>\nint ref(int x) { return __builtin_ffs(x); }")
        self.env["LDLIBS"] = "libown.a"
        report = self.json("equal", "f.c", "ref", "ffs", "--method", "proof", code=1)
        self.assertEqual([mismatch["input"] for mismatch in report["first_mismatches"]], ["12345678"])

    @unittest.skipUnless(HAS_PROVER, NO_PROVER)
    def test_no_proof_passes_over_anything_that_is_linked(self):
        self.write(
            "f.c",
            "int odd = -1;\nint ref(short x) { return x; }\nint cand(short x) { return x == odd + 1000000 ? 0 : x; }",
        )
        self.write(
            "more.c", "extern int odd;\n__attribute__((constructor)) static void set(void) { odd = 7 - 1000000; }"
        )
        self.execute("sh", "-c", "gcc -S more.c && gcc -c more.c -o unnamed")
        for more in "more.c", "more.s", "unnamed", "-Wl,-z,now,unnamed", "-Xlinker unnamed":
            with self.subTest(more):
                self.env["LDLIBS"] = more
                self.assertEqual(failing(self.json("equal", "f.c", "ref", "cand", code=1)), [2**15 + 7])
        self.env.update(LDLIBS="-Wl,-z,now -Wl,-rpath,lib -lm", CPPFLAGS="-I include -D UNUSED")
        self.everyn("equal", "f.c", "ref", "cand", "--method", "proof")

    def test_a_weak_function_that_is_replaced_is_not_passed_off_as_the_files_own(self):
        self.write("f.c", "int ref(short x) { return x; }\n__attribute__((weak)) int hook(short x) { return x; }")
        self.everyn("equal", "f.c", "ref", "hook")
        self.env["LDLIBS"] = str(self.write("strong.c", "int hook(short x) { return 0; }"))
        self.refused("equal", "f.c", "ref", "hook", naming="'hook' is weak")

    def test_the_dwarf_of_a_binary_gives_its_types(self):
        self.write("ref.c", "unsigned ref(unsigned short x) { return x; }")
        self.write("wide.c", "unsigned long mix(unsigned short x) { return x | 1UL << 40; }")
        self.execute("sh", "-c", "gcc -g -c wide.c && ar rcs libwide.a wide.o && gcc -g -shared wide.c -o libwide.so")
        for binary in "wide.o", "libwide.a", "libwide.so":
            with self.subTest(binary):
                self.assertEqual(self.json("equal", "ref.c:ref", f"{binary}:mix", code=1)["mismatches"], "65536")
                self.refused(
                    "equal",
                    "ref.c:ref",
                    f"{binary}:unsigned mix(unsigned short)",
                    naming="was compiled as unsigned long mix",
                )

    def test_a_report_of_ubsan_is_a_mismatch_at_its_input(self):
        self.env["CFLAGS"] = "-fsanitize=undefined"
        overflow = "volatile int most = 2147483647; most += n == 513;"
        self.write(
            "f.c", f"int ref(unsigned short n) {{ return 0; }}\nint cand(unsigned short n) {{ {overflow} return 0; }}"
        )
        self.write("function.c", f"const char* counterGame(unsigned long n) {{ {overflow} return {WINNER}; }}")
        self.write(
            "program.c",
            f"""#include <stdio.h>
            int main(void) {{
              unsigned long n;
              for (scanf("%lu", &n); scanf("%lu", &n) == 1; puts({WINNER})) {{ {overflow} }}
            }}""",
        )
        for job in (
            ["equal", "f.c", "ref", "cand", "--method", "sweep"],
            ["check", "function.c"],
            ["check", "program.c"],
        ):
            with self.subTest(job):
                (mismatch,) = self.json(*job, code=1)["first_mismatches"]
                self.assert_fields(mismatch, n="513", kind="undefined")
                self.assertIn("signed integer overflow", mismatch["detail"])

    def test_a_library_that_does_not_load_is_bad_input(self):
        self.binaries("bad", WRONG_SINE)
        self.env["LDLIBS"] = "-L. -lbad"
        self.write("empty.c", "")
        self.refused("equal", "empty.c", "sin", "sinf", *SINE, naming="libsame.so.1: cannot open shared object file")


class TwoPlaces(CodeCase):
    def test_any_two_forms_of_one_name_are_told_apart(self):
        old = ["old.c", *self.binaries("old", MIX % 0)]
        new = ["new.c", *self.binaries("new", MIX % 1)]
        for a, b in [*zip(old, new), *zip(old, new[1:])]:
            with self.subTest(reference=a, candidate=b):
                report = self.json("equal", f"{a}:uint16_t mix(uint16_t)", f"{b}:mix", code=1)
                self.assertEqual((report["mismatches"], origins(report)), ("65536", [a, b]))
        report = self.json("equal", "libold.so:mix", "old.c:mix")
        self.assertEqual(report["judged"][0]["signature"], "uint16_t mix(uint16_t)")
        self.assertIn("assumed", report["notes"][-1])

    @unittest.skipUnless(HAS_PROVER, NO_PROVER)
    def test_two_sources_are_proved(self):
        self.write(
            "a.c", "static long step(long x) { return x & -(unsigned long)x; }\nlong low(long x) { return step(x); }"
        )
        self.write(
            "b.cpp", "static long step(long x) { return x & (x - 1UL); }\nlong low(long x) { return x ^ step(x); }"
        )
        self.assert_fields(self.json("equal", "a.c:low", "b.cpp:low"), method="proof", checked=str(2**64))
        self.write(
            "c.c",
            "static long step(long x) { return x == 123456789012 ? 0 : x & -(unsigned long)x; }\n"
            "long low(long x) { return step(x); }",
        )
        self.assertEqual(
            self.json("equal", "a.c:low", "c.c:low", code=1)["first_mismatches"][0]["input"], "123456789012"
        )

    def test_a_name_of_the_c_library_has_its_own_types(self):
        report = self.json("equal", "libm.so.6:sin", "libm.so.6:sinf", *SINE)
        self.assertEqual(
            [judged["signature"] for judged in report["judged"]], ["double sin(double)", "float sinf(float)"]
        )

    def test_a_function_never_comes_from_elsewhere(self):
        self.write("declares.c", "#include <math.h>\n")
        for where in "declares.c", "libc.so.6", *self.binaries("other", MIX % 0):
            with self.subTest(where):
                self.refused("equal", "libm.so.6:sin", f"{where}:sinf", *SINE, naming="sinf")

    def test_a_librarys_calls_reach_its_own_functions(self):
        self.write("own.c", "int rand(void) { return 7; }\nint seven(short x) { return rand(); }")
        self.execute("gcc", "-shared", "-fPIC", "own.c", "-o", "libown.so")
        self.json("equal", "own.c:seven", "libown.so:seven")

    def test_cpp_is_named_as_in_its_source_and_its_exceptions_are_mismatches(self):
        source = """#include <stdexcept>
            namespace a { int half(const short& x) { return x == 77 ? throw std::range_error("odd one") : x / 2; } }"""
        self.write("ref.cpp", "int half(short x) { return x / 2; }\nint half(long x) { return 0; }")
        for where in self.binaries("cand", source, "cpp"):
            with self.subTest(where):
                (mismatch,) = self.json("equal", "ref.cpp:int half(short)", f"{where}:a::half", code=1)[
                    "first_mismatches"
                ]
                self.assert_fields(mismatch, input="77", kind="exception", detail="the candidate threw: odd one")
        self.refused("equal", "ref.cpp:int half(long)", "cand.o:a::half", naming="takes (short const&)")

    @needs("gfortran")
    def test_fortran_by_value_and_by_address(self):
        self.write("ref.c", "int next(short x) { return x + 1; }")
        self.write(
            "next.f90",
            """
            integer(4) function next(x)
              integer(2) :: x
              next = int(x, 4) + 1
            end function
            integer(4) function bound(x) bind(c)
              integer(2), value :: x
              bound = int(x, 4) + 1
            end function""",
        )
        self.execute("gfortran", "-c", "next.f90")
        self.json("equal", "ref.c:next", "next.o:bound")
        self.json("equal", "ref.c:next", "next.o:int next_(const short*)")

    def test_crashes_and_hangs_are_pinned_and_the_sweep_goes_on(self):
        self.write(
            "f.c",
            """#include <assert.h>
            int ref(unsigned char a, unsigned char b) { return a + b; }
            int cand(unsigned char a, unsigned char b) {
              for (volatile int stuck = a == 9 && b == 9; stuck;) {}
              assert(a != 200 || b != 1);
              return a + b + (a == 255 && b == 0);
            }""",
        )
        report = self.json("equal", "f.c:ref", "f.c:cand", "--method", "sweep", "--hang-limit", "1s", code=1)
        self.assertEqual(
            [(m["input"], m["kind"]) for m in report["first_mismatches"]],
            [("9, 9", "hang"), ("200, 1", "crash"), ("255, 0", "wrong")],
        )
        self.assertEqual(report["checked"], "65536")

    def test_refusals(self):
        self.binaries("old", MIX % 0)
        self.write("notes.txt", "mix")
        for sides, naming in [
            (["old.c", "mix"], "WHERE:FUNCTION"),
            (["old.o:mix", "libold.so:mix"], "give them, as in"),
            (["old.c:mix", "old.o:absent"], "undefined reference to `absent'"),
            (["old.c:mix", "libold.so:absent"], "undefined symbol: absent"),
            (["old.c:mix", "libabsent.so:mix"], "cannot open shared object file"),
            (["old.c:mix", "absent.o:mix"], "No such file"),
            (["old.c:mix", "notes.txt:mix"], "compile it first"),
            (["old.c:mix", "old.c:float mix(float)"], "it has other types"),
            (["old.c:mix", "old.o:word mix(word)"], "does not compile"),
            (["old.c:mix", "old.o:uint16_t mix(uint16_t*)"], "a pointer that is not to const"),
            (["old.c:mix", "old.o:float mix(float)"], "must hold all of its values"),
        ]:
            with self.subTest(sides):
                self.refused("equal", *sides, naming=naming)


class Solutions(CodeCase):
    def judged(self, name, source, code=0):
        self.write(name, source)
        report = self.json("sweep", "--code", name, "--from", 2**32 - 9, "--count", 20, code=code)
        return report["judged"][0]["signature"], " ".join(report["notes"])

    def test_a_program_is_built_as_it_is(self):
        self.assertEqual(
            ("int main()", ""),
            self.judged(
                "gnu.c",
                f"""#define _GNU_SOURCE
            #include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            int main(void) {{
              char line[32];
              for (fgets(line, 32, stdin); fgets(line, 32, stdin);) {{
                *strchrnul(line, '\\n') = 0;
                unsigned long long n = strtoull(line, 0, 10);
                puts({WINNER});
              }}
            }}""",
            ),
        )

    def test_main_is_found_by_its_symbol(self):
        function = f"const char* counterGame(unsigned long long n) {{ return {WINNER}; }}\n"
        self.assertEqual(
            self.judged("text.cpp", f'const char* use = "from main()";\n{function}'),
            ("const char* counterGame(unsigned long long)", ""),
        )
        narrow = 'void Main() { int t, n; for (scanf("%d", &t); t--; puts(counterGame(n))) scanf("%d", &n); }'
        signature, _ = self.judged("helper.cpp", f"#include <cstdio>\n{function}{narrow}\nint main() {{ Main(); }}", 1)
        self.assertEqual(signature, "int main()")

    def test_the_exact_name_wins_and_two_near_names_are_refused(self):
        right = f"const char* counter_game(unsigned long n) {{ return {WINNER}; }}\n"
        wrong = 'static inline const char* counterGame(unsigned long n) { return "Louise"; }'
        self.assertIn("counterGame", self.judged("both.c", right + wrong, 1)[0])
        self.refused(
            "check", self.write("near.c", right + right.replace("counter_game", "CounterGame")), naming="has both"
        )
        rule = "(n): return 'Louise' if bin(n - 1).count('1') % 2 else 'Richard'\n"
        self.assertEqual(
            self.judged("both.py", f"def counter_game{rule}def counterGame(x): return 'Louise'", 1)[0], "counterGame(x)"
        )
        self.refused("check", self.write("near.py", f"def counter_game{rule}def CounterGame{rule}"), naming="has both")

    def test_the_report_says_if_main_was_left_out_or_headers_were_added(self):
        function = f"string counterGame(unsigned long long n) {{ return {WINNER}; }}\n"
        left_out = (
            "The main program of '{}' reads no input, so it was left out with all that it sets up,"
            " and only the function was judged."
        )
        added = (
            "'idle.cpp' does not build alone, so standard headers and `using namespace std` were added in front of it."
        )
        _, notes = self.judged("idle.cpp", function + "int t;\nint main() { while (t--) cout << counterGame(t); }")
        self.assertEqual(notes, f"{added} {left_out.format('idle.cpp')}")
        demo = (
            "def counterGame(n): return ['Richard', 'Louise'][bin(n - 1).count('1') % 2]\n"
            "if __name__ == '__main__': print(1)"
        )
        self.assertEqual(self.judged("demo.py", demo), ("counterGame(n)", left_out.format("demo.py")))
