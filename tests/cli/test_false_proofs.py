"""Functions that differ from 0 in the user's build, or have undefined behaviour, at one input that no sample meets."""

import shutil
import unittest

from harness import Case, failing, table
from proofs import HAS_PROVER, NO_PROVER

K = 0x5A17C3E9B2D4F681

# Each case stands on line 2.
START = f"typedef unsigned long U; static const U K = {K}; U r(U x) {{ return 0; }}\n"
APART = "__attribute__((noinline)) "

# What these do at K is up to the compiler, and GCC makes it 1.
WRONG_IN_GCC = [
    ("f.c", "U f(U x) {\n#ifndef __clang__\nif (x == K) return 1;\n#endif\nreturn 0; }"),
    ("f.c", "U f(U x) {\n#ifdef __OPTIMIZE__\nif (x == K) return 1;\n#endif\nreturn 0; }"),
    ("f.c", "U f(U x) { return x == K && sizeof(__INT_FAST32_TYPE__) == 8; }"),
    ("f.c", "U k; __attribute__((constructor)) void start(void) { k = 1; } U f(U x) { return k && x == K; }"),
    ("f.c", "U f(U x) { struct { U a : 40; } s = {0xffffffffff}; return x == K && s.a + 1 == 0; }"),
    ("f.c", "enum { B = 1 << 40 }; U f(U x) { return x == K && !B; }"),
    (
        "f.c",
        "struct P { int a, b; }; U f(U x) { struct P d = {1, 2}; struct { struct P p; } q = {.p = d, .p.a = 5};"
        " return x == K && q.p.b != 2; }",
    ),
    (
        "f.c",
        APART + "int g(int* i, short* s) { *i = 1; *s = 0; return *i; }"
        " U f(U x) { int i; return x == K && g(&i, (short*)&i); }",
    ),
    (
        "f.c",
        APART + "int g(int* restrict a, int* restrict b) { *a = 1; *b = 0; return *a; }"
        " U f(U x) { int i; return x == K && g(&i, &i); }",
    ),
    (
        "f.c",
        "__attribute__((const, noinline)) int g(const volatile int* p) { return *p; }"
        " U f(U x) { static volatile int v; if (x != K) return 0; v = 1; int a = g(&v); v = 0; return g(&v) & a; }",
    ),
    (
        "f.cpp",
        "static int next(int& i) { return i++; } static int first(int a, int) { return a; }"
        " U f(U x) { int i = 0; return x == K && first(next(i), next(i)); }",
    ),
    (
        "f.cpp",
        "struct S { U a; int b; S(int i) : b(i) {} }; static U g() { alignas(S) char pool[sizeof(S)];"
        " memset(pool, 1, sizeof pool); S* s = new (pool) S(1); return s->a == 0x0101010101010101 ? 0 : 1; }"
        " U f(U x) { return x == K ? g() : 0; }",
    ),
    ("f.c", 'U f(U x) { U bits; __asm__("popcnt %1, %0" : "=r"(bits) : "r"(x ^ K)); return !bits; }'),
]

# Their results are dead, and their crashes are not.
CRASHES = [
    "int cell; U f(U x) { *(volatile int*)(x == K ? 0 : &cell); return 0; }",
    'U f(U x) { unsigned a = 1, d = 0; __asm__ volatile("divl %2" : "+a"(a), "+d"(d) : "r"((unsigned)(x != K)));'
    " return 0; }",
    '_Alignas(16) char b[32]; U f(U x) { __asm__ volatile("paddb (%0), %%xmm0" : : "r"(b + (x == K)) : "xmm0");'
    " return 0; }",
    "U f(U x) { if (x == K) __builtin_trap(); return 0; }",
]

# Each is 0 in nearly every run, and so would pass a proof of one layout.
BY_ADDRESS = [
    "U f(U x) { int i; volatile U p = (U)&i; return x == K && (p & 0xffff0) == 0x12340; }",
    "U f(U x) { volatile U p = (U)&K; return x == K && p >> 12 == 0x555555554; }",
    "U f(U x) { int i; volatile U p = (U)&i; return x == K && p == 0x7ffc12345670; }",
    "U f(U x) { int i; volatile U p = (U)&i, q = (U)&K; return x == K && p - q == 0x2aaa12345670; }",
    "U f(U x) { int i; volatile U p = (U)&i, q = (U)&K; return x == K && p < q; }",
    "U f(U x) { char *a = malloc(8), *b = malloc(8); volatile U p = (U)a, q = (U)b; x = x == K && p + 4096 == q;"
    " free(a); free(b); return x; }",
    "U f(U x) { char* a = malloc(64); volatile U p = (U)a; a = realloc(a, 8); x = x == K && p != (U)a;"
    " free(a); return x; }",
    'U f(U x) { char s[32]; if (x != K) return 0; snprintf(s, 32, "%p", (void*)s);'
    ' return !strcmp(s, "0x7ffc12345670"); }',
    "U f(U x) { int i, *p = &i; unsigned char b[8]; memcpy(b, &p, 8); return x == K && b[2] == 7 && b[3] == 9; }",
    'U f(U x) { U guard; __asm__("mov %%fs:0x28, %0" : "=r"(guard)); return x == K && guard >> 8 == 77; }',
    "U getauxval(U); U f(U x) { return x == K && *(char*)getauxval(25) == 77; }",
]
UNDEFINED = [
    (
        "index out of bounds",
        "f.c",
        "U f(U x) { struct { struct { int a, b; } t[2]; int n[2]; } s = {0}; (&s.t[1 + (x == K)])->b = 0; return 0; }",
    ),
    ("signed overflow", "f.cpp", "U f(U x) { return std::abs((long)(x ^ K ^ 1UL << 63)) & 0; }"),
    ("overlapping", "f.c", 'U f(U x) { char b[4] = "abc"; if (x == K) strncpy(b, b + 1, 3); return 0; }'),
    ("null pointer", "f.c", "U f(U x) { char a[1]; memset(x == K ? 0 : a, 0, x != K); return 0; }"),
    ("null pointer", "f.c", "U f(U x) { char a[1], b[1] = {0}; memcpy(a, x == K ? 0 : b, x != K); return 0; }"),
    ("shift out of range", "f.c", "U f(U x) { return 0U >> (x == K ? 1UL << 32 : 1); }"),
    ("shift out of range", "f.c", "U f(U x) { int a = 0; a >>= x == K ? -(1L << 32) : 1; return a; }"),
    (
        "that is null",
        "f.cpp",
        "struct S { bool g() { return this; } }; U f(U x) { S s, *p = x == K ? nullptr : &s; return p->g() & 0; }",
    ),
    (
        "that is null",
        "f.cpp",
        "bool g(int& a) { return &a; } U f(U x) { int a, *p = x == K ? nullptr : &a; return g(*p) & 0; }",
    ),
    (
        "that is null",
        "f.cpp",
        "int& g(int* p) { return *p; } U f(U x) { int a; return &g(x == K ? nullptr : &a) == nullptr; }",
    ),
    ("out of bounds", "f.c", 'U f(U x) { char a[] = "b"; return !memcmp(a, "aaaa", x == K ? 4 : 1); }'),
    (
        "another type",
        "f.cpp",
        "struct A { int a; }; struct B : A { int b; }; U f(U x) { A* p = x == K ? new B : new A; delete p; return 0; }",
    ),
    (
        "does not fit the allocation",
        "f.cpp",
        "U f(U x) { int* p = new int[1]; if (x == K) delete p; else delete[] p; return 0; }",
    ),
]
ORDINARY = """#pragma GCC optimize("O3,unroll-loops")
#include "guarded.h"
#include "guarded.h"
#if INT_MAX > 32767 && !defined(LOCAL)  // Not __GNUC__ == 4.
#define ZERO(a, b) \\
  ((a) - (b))
#else
#error too narrow
#endif
struct Pair { U a, b; unsigned small : 3; };
static inline __attribute__((always_inline)) U first(const struct Pair* p) { return p->a; }
struct Two { U a, b; };
static U second(struct Two t) { const struct Two* p = &t; return p->b; }
U f(U x) {
  assert(x ==
         x);
  U sum = __builtin_labs(-(long)(x >> 1)) - (x >> 1);
  const U neg = -x;
  sum += neg + x;
  for (int i = 0; i < 2; i++) {
    switch (x & 1) {
      case 0:; U even = x & 1; sum += even; break;
      case 1:; struct Pair p = {x, x, 1}; sum += ZERO(p.a,
                                                      p.b);
    }
  }
  struct Pair pair = {NONE, 0, 0}, *const to_pair = &pair;
  if (x & 1) to_pair->small++;
  U rows[2][2] = {{0}};
  const U* const next = &rows[0][1 + (x & 1)];
  sum += next[-1] + (x & 1 ? 0 : *next);
  const char* name = x & 1 ? "Louise" : "Richard";
  sum += strcmp(name, "A") <= 0 || strnlen(name, 3) != 3 || strrchr(name, 'i') != strchr(name, 'i') \
|| strchr(name, 'z');
  sum += 1U >> ((x & 15) + 1);
  static const char none[9] = {[0 ... 8] = 1, [2] = 0};
  struct { int n; struct Two two; } outer = {0};
  struct Two* const inner = &outer.two;
  inner->b = none[2];
  sum += outer.two.b + *&inner->b;
  return sum + first(&pair) + second((struct Two){1, 0}) + (name == "Nobody") + (U[]){0, 0}[x & 1];
}
"""


@unittest.skipUnless(HAS_PROVER, NO_PROVER)
class FalseProofs(Case):
    def setUp(self):
        super().setUp()
        self.env.update(CC="gcc", CXX="g++")

    def prove(self, text, code, name="f.c"):
        self.write(name, START + text)
        return self.json("equal", name, "r", "f", "--method", "proof", "--time-limit", "4m", code=code)

    def test_the_build_that_runs_is_the_one_that_is_proved(self):
        for name, text in WRONG_IN_GCC:
            with self.subTest(text):
                self.assertEqual(failing(self.prove(text, 1, name)), [K])

    def test_a_failure_that_only_the_sample_sees_is_listed_too(self):
        report = self.prove("U f(U x) { if (x == 8) return __builtin_ia32_rdtsc() != 0; return x == K; }", 1)
        self.assertEqual(failing(report), [8, K])
        self.assert_fields(report, mismatches="2", mismatches_exact=False)

    def test_a_crash_counts_though_its_result_is_dead(self):
        for text in CRASHES:
            with self.subTest(text):
                self.assertEqual(failing(self.prove(text, 1)), [K])

    def test_a_result_that_depends_on_an_address_is_never_proved(self):
        for text in BY_ADDRESS:
            with self.subTest(text):
                self.assertIn("depends on an address", self.prove(text, 3)["notes"][0])
        over_aligned = (
            "struct V { _Alignas(64) U a; };"
            " U f(U x) { struct V* p = malloc(64); p->a = 0; x = p->a; free(p); return x; }"
        )
        self.assertIn("misaligned", self.prove(over_aligned, 1)["causes"][0]["what"])

    def test_the_state_of_the_system_is_neither_proved_nor_blamed(self):
        for words, text in [
            ("direction flag", 'U f(U x) { if (x == K) __asm__ volatile("std"); return 0; }'),
            ("clock", "long time(long*); U f(U x) { return time(0) == 1; }"),
        ]:
            self.assertIn(words, self.prove(text, 3)["notes"][0])
        self.assertEqual(
            failing(self.prove("U f(U x) { return x == K && __builtin_ia32_readeflags_u64() & 0x200; }", 1)), [K]
        )
        self.env["CFLAGS"] = "-fstack-protector-all"
        self.prove("U f(U x) { return 0; }", 0)

    def test_an_input_that_cannot_be_modelled_is_run(self):
        report = self.prove("U f(U x) { volatile double d = 1.5; return x == K && d * d > 2; }", 1)
        self.assert_fields(report, method="sample", mismatches="1")
        self.assertEqual(failing(report), [K])

    def test_each_branch_is_run_before_it_holds(self):
        # A proof sets this variable for its own copy of the process, so only a real run is wrong.
        report = self.prove('U f(U x) { return x == K && !getenv("LD_BIND_NOW"); }', 1)
        self.assertEqual(failing(report), [K])

    def test_a_caught_exception_is_no_crash(self):
        thrower = "static void g(U x) { if (x == K) throw 1; } "
        self.assertIn(
            "is caught",
            self.prove(thrower + "U f(U x) { try { g(x); } catch (int) {} return 0; }", 3, "f.cpp")["notes"][0],
        )
        self.assertEqual(
            self.prove(thrower + "U f(U x) { g(x); return 0; }", 1, "f.cpp")["causes"][0]["kind"], "exception"
        )

    def test_no_flag_or_attribute_turns_a_check_off(self):
        overflow = "U f(U x) { volatile int a = x == K ? INT_MAX : 0; a = a + 1; return 0; }"
        self.write("ignored", "fun:*\n")
        ways = [("gcc", "", '__attribute__((no_sanitize("undefined"))) '), ("gcc", "-fno-sanitize=all", "")]
        for compiler, flags, attribute in ways + [("clang", "-fsanitize-ignorelist=ignored", "")] * bool(
            shutil.which("clang")
        ):
            with self.subTest(flags + attribute):
                self.env.update(CC=compiler, CFLAGS=flags)
                self.assertEqual(self.prove(attribute + overflow, 1)["causes"][0]["what"], "signed overflow in f")
        self.env.update(CC="gcc", CFLAGS="-fwrapv")
        self.prove(overflow, 0)

    @unittest.skipUnless(shutil.which("cvc5"), "needs cvc5")
    def test_a_signed_comparison_of_products_is_not_left_to_a_faulty_rewrite(self):
        self.write(
            "p.c",
            """typedef unsigned __int128 W;
            int f(uint32_t x, uint32_t u, uint32_t p, uint32_t q, int32_t a) {
              uint32_t s = x + (u ^ 0x9E3779B9);
              return (__int128)(((W)s << 32 | p) * (W)a) < (__int128)(((W)x << 32 | q) * (W)a); }
            int g(uint32_t x, uint32_t u, uint32_t p, uint32_t q, int32_t a) {
              uint32_t s = x + (u ^ 0x9E3779B9);
              return (s != x) & (a != 0) & ((s < x) == (a > 0)); }""",
        )
        done = self.everyn(
            "equal", "p.c", "f", "g", "--method", "proof", "--time-limit", "20", "--smt2", "q.smt2", code=None
        )
        self.assertIn(done.returncode, (1, 3))
        self.assertNotIn("bvslt", (self.dir / "q.smt2").read_text())

    def test_vectors_and_binaries_are_proved(self):
        self.write(
            "plain.c",
            "int f(unsigned long x) { int n = 0; for (int i = 0; i < 64; i += 8) n += (x >> i & 255) == 7; return n; }",
        )
        self.write(
            "vector.c",
            "#include <emmintrin.h>\nint f(unsigned long x) { return __builtin_popcount("
            "_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_cvtsi64_si128(x), _mm_set1_epi8(7)))); }",
        )
        self.execute("gcc", "-O3", "-shared", "-fPIC", "-s", "vector.c", "-o", "libvector.so")
        self.execute("gcc", "-Os", "-c", "vector.c")
        for where, notes in ("vector.c", 0), ("./libvector.so", 1), ("vector.o", 1):
            with self.subTest(where):
                report = self.json("equal", "plain.c:f", f"{where}:f", "--method", "proof")
                self.assertEqual(sum("only its behaviour is proved" in note for note in report["notes"]), notes)
        self.write("upper.c", "int upper(unsigned char c) { return c - 32 * (c >= 'a' && c <= 'z'); }")
        self.assert_fields(self.json("equal", "upper.c:upper", "libc.so.6:toupper"), method="proof", checked="256")

    @unittest.skipUnless(shutil.which("gfortran"), "needs gfortran")
    def test_fortran_is_proved(self):
        self.write(
            "ones.f90",
            "integer function ones(x)\ninteger(8) x\nones = popcnt(x) + merge(1, 0, x == 77777777777_8)\nend\n",
        )
        self.write("ones.c", "int ones(long x) { return __builtin_popcountl(x); }")
        self.execute("gfortran", "-O2", "-c", "ones.f90", "-o", "fortran.o")
        report = self.json("equal", "ones.c:ones", "fortran.o:int ones_(const long*)", code=1)
        self.assert_fields(report, method="proof", mismatches="1")
        self.assertEqual(report["first_mismatches"][0]["input"], "77777777777")

    def test_misuse_of_the_library_is_undefined(self):
        for words, name, text in UNDEFINED:
            with self.subTest(text):
                (cause,) = self.prove(text, 1, name)["causes"]
                self.assert_fields(cause, kind="undefined", line=2, mismatches="1")
                self.assertIn(words, cause["what"])

    def test_nothing_is_proved_of_what_follows_a_fault(self):
        def outcomes():
            """In order: no undefined behaviour, no crash, equal results, and no dependence on earlier calls."""
            rows = table(self.everyn("equal", "f.c", "r", "f", code=1).stdout, "")
            return [row[0] for row in rows if row[0] in ("proved", "refuted", "not decided")]

        self.write("f.c", START + "U f(U x) { return 0 / (x != K); }")
        self.assertEqual(outcomes(), ["refuted", "not decided", "not decided", "not decided"])
        self.write("f.c", START + "U f(U x) { return x == K; }")
        self.assertEqual(outcomes(), ["proved", "proved", "refuted", "not decided"])

    def test_ordinary_uses_of_the_same_constructs_are_proved(self):
        self.write("guarded.h", "#ifndef GUARDED\n#define GUARDED\n#include <stdint.h>\nenum { NONE };\n#endif\n")
        self.prove(ORDINARY, 0)
        self.prove(
            """struct A { virtual ~A() {} }; struct B : A { std::vector<U> v{1, 2}; };
                      U f(U x) { A* p = x & 1 ? new B : new A; delete p; delete[] new (std::nothrow) B[2];
                                 std::string s = x & 2 ? "Louise" : "Richard";"""
            ' return s < "A" || s.compare("Z") >= 0 || s == "B"; }',
            0,
            "f.cpp",
        )
