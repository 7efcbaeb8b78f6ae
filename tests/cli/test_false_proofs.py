"""Functions that differ from 0 in the user's build, or have undefined behaviour, at one input that no sample meets."""

import unittest

from harness import Case
from proofs import HAS_PROVER, NO_PROVER

# Each case stands on line 2.
START = "typedef unsigned long U; static const U K = 0x5a17c3e9b2d4f681; U r(U x) { return 0; }\n"
UNDECIDED = [
    ("conditional at f.c:3", "U f(U x) {\n#ifndef __clang__\nif (x == K) return 1;\n#endif\nreturn 0; }"),
    ("conditional at f.c:2", "#if __GNUC__ >= 5\n#define V K\n#else\n#define V x + 1\n#endif\nU f(U x) { return x == V; }"),
    ("conditional at ", '#include "differs.h"\nU f(U x) { return x == K && V; }'),
    ("__clang__ within parentheses", "#define SAME(a) a\nU f(U x) { return SAME(0\n#ifndef __clang__\n+ (x == K)\n#endif\n); }"),
    ("__GNUC__ at f.c:2", "U f(U x) { return x == K && __GNUC__ >= 5; }"),
    ("__SSE3__ beside a pragma", '#pragma GCC target("sse3")\nU f(U x) {\n#ifdef __SSE3__\nreturn x == K;\n#endif\nreturn 0; }'),
    ("__builtin_constant_p at f.c:2", "static int g(int a) { return __builtin_constant_p(a); } U f(U x) { return x == K && g(3); }"),
    ("no_sanitize at f.c:2", '__attribute__((no_sanitize("undefined"))) U f(U x) { int a = x == K ? INT_MAX : 0; return (a + 1) & 0; }'),
    ("section at f.c:2", 'U k; void i(void) { k = 1; } __attribute__((used, section(".init_array"))) void (*p)(void) = i; U f(U x) { return k && x == K; }'),
    ("assembly outside", 'U k; void i(void) { k = 1; } __asm__(".pushsection .init_array; .quad i; .popsection"); U f(U x) { return k && x == K; }'),
    ("scalar_storage_order at f.c:2", 'U f(U x) { struct __attribute__((scalar_storage_order("big-endian"))) { int v; } s = {x == K}; char c[4]; memcpy(c, &s, 4); return c[3]; }'),
    ('short-enums") at f.c:2', '#pragma GCC optimize("short-enums")\nenum E { A }; U f(U x) { return x == K && sizeof(enum E) != 4; }'),
    ("function abs at f.c:2", "int abs(int a) { return 0; } U f(U x) { return x == K ? abs(-3) : 0; }"),
    ("40-bit field a in C at f.c:2", "U f(U x) { struct { U a : 40; } s = {0xffffffffff}; return x == K && s.a + 1 == 0; }"),
    ("share memory at f.c:2", 'U f(U x) { const char *a = "abc", *b = "bc"; return x == K && a + 1 == b; }'),
    ("start of another at f.c:2", "U f(U x) { int a[1], b[1], *p = b; return x == K && a + 1 == p; }"),
    ("stack of more than 4 MiB", "int g(int d) { volatile char b[1 << 20]; b[0] = 0; return d ? g(d - 1) + b[0] : 0; } U f(U x) { return x == K ? g(20) : 0; }"),
    ("compound literal at f.c:2", "U f(U x) { int z = 0, *p = &z; if (x == K) { p = (int[]){0, 0}; } return *p; }"),
    ("address of a variable", "U f(U x) { int z = 0, *p = &z; switch (x & 1) { case 1:; int a = 0; if (x == K) p = &a; case 0:; } return *p; }"),
    ("loop that reads a variable", "U f(U x) { U s = 0; for (int i = 0; i < 2; i++) { if (i && x == K) goto l; int a = 0; l: s += a; } return s; }"),
    ("differ between compilers: f.c:2", "static const U B = 1 << 40; U f(U x) { return x == K && !B; }"),
    ("differ between compilers: f.c:2", "enum { B = 1 << 35 }; U f(U x) { return x == K && !B; }"),
    ("differ between compilers: f.c:2", "U f(U x) { if (1 << 40) return 0; return x == K; }"),
    ("differ between compilers: f.c:2", "U f(U x) { static const int t[] = {1 << 33}; return x == K && !t[0]; }"),
    ("differ between compilers: f.c:2", "static const int B = INT_MAX + 1; U f(U x) { return x == K && B > 0; }"),
    ("-- after the bit field m at f.c:2", "U f(U x) { struct { unsigned m : 8; } s = {1}; int l = -1; return x == K && (s.m)-- > l; }"),
    ("++ or -- after the bit field m", "U f(U x) { struct { unsigned m : 8; } s = {1}; int l = -1; return x == K && l < (s).m++; }"),
    ("ends in the bit field m", "U f(U x) { struct { unsigned m : 8; } s = {1}; int l = -1; return x == K && ({ s.m; }) > l; }"),
    ("_Generic beside the bit field m", "U f(U x) { struct { unsigned m : 8; } s = {1}; return x == K && _Generic(s.m, unsigned: 0, default: 1); }"),
    ("sign of strcmp's result at f.c:2", 'U f(U x) { char a[] = {x == K ? 99 : 97, 0}; return strcmp(a, "a") == 1; }'),
    ("sign of memcmp's result at f.c:2", 'int g(char* a) { return memcmp(a, "a", 1); } int h(int r) { return r & 1; } U f(U x) { char a = x == K ? 99 : 97; return h(g(&a)); }'),
    ("pointer to strncmp", '__typeof__(strncmp)* p = strncmp; U f(U x) { return x == K && p("c", "a", 1) == 1; }'),
    ("differ between compilers: f.c:2", "U f(U x) { return x == K && -9223372036854775808 < 0; }"),
    ("__PRETTY_FUNCTION__ at f.c:2", "U f(U x) { return x == K && sizeof __PRETTY_FUNCTION__ == 2; }"),
    ("another type", "struct A { int v; }; struct B { int v; }; U f(U x) { struct A a, *p = &a; p->v = 1; if (x == K) ((struct B*)p)->v = 0; return p->v & 0; }"),
    ("another type", "U f(U x) { int v, *p = &v; if (x == K) *(long**)&p = 0; return !p & 0; }"),
    ("parts of an initialiser: f.c:2", "struct P { int a, b; }; U f(U x) { struct P d = {1, 2}; struct { struct P p; } q = {.p = d, .p.a = 5}; return x == K && q.p.b != 2; }"),
    ("atomic type at f.c:2", "struct S { char a[3]; }; U f(U x) { return x == K && sizeof(_Atomic struct S) != 4; }"),
    ("complex integer at f.c:2", "U f(U x) { _Complex int z = x == K ? INT_MAX : 0; z = z + 1; return 0; }"),
]
ROWS = "static int T[2][4]; static int& at(int j) { return T[0][j]; } U f(U x) { int j = 3 + (x == K), z = 0; "
UNDEFINED = [
    ("index out of bounds", "f.cpp", ROWS + "return std::max(T[0][j], z); }"),
    ("index out of bounds", "f.cpp", ROWS + "int& r = T[0][j]; return r; }"),
    ("index out of bounds", "f.cpp", ROWS + "return at(j); }"),
    ("index out of bounds", "f.c", "U f(U x) { struct { struct { int a, b; } t[2]; int n[2]; } s = {0}; (&s.t[1 + (x == K)])->b = 0; return 0; }"),
    ("signed overflow", "f.cpp", "U f(U x) { return std::abs((long)(x ^ K ^ 1UL << 63)) & 0; }"),
    ("signed overflow", "f.c", "U f(U x) { return __builtin_abs(x == K ? INT_MIN : -5) & 0; }"),
    ("overlapping", "f.c", 'U f(U x) { char b[4] = "abc"; if (x == K) strncpy(b, b + 1, 3); return 0; }'),
    ("null pointer", "f.c", "U f(U x) { char a[1]; memset(x == K ? 0 : a, 0, x != K); return 0; }"),
    ("null pointer", "f.c", "U f(U x) { char a[1], b[1] = {0}; memcpy(a, x == K ? 0 : b, x != K); return 0; }"),
    ("shift out of range", "f.c", "U f(U x) { return 0U >> (x == K ? 1UL << 32 : 1); }"),
    ("shift out of range", "f.c", "U f(U x) { int a = 0; a >>= x == K ? -(1L << 32) : 1; return a; }"),
    ("that is null", "f.cpp", "struct S { bool g() { return this; } }; U f(U x) { S s, *p = x == K ? nullptr : &s; return p->g() & 0; }"),
    ("that is null", "f.cpp", "bool g(int& a) { return &a; } U f(U x) { int a, *p = x == K ? nullptr : &a; return g(*p) & 0; }"),
    ("that is null", "f.cpp", "int& g(int* p) { return *p; } U f(U x) { int a; return &g(x == K ? nullptr : &a) == nullptr; }"),
    ("out of bounds", "f.c", 'U f(U x) { char a[] = "b"; return !memcmp(a, "aaaa", x == K ? 4 : 1); }'),
    ("another type", "f.cpp", "struct A { int a; }; struct B : A { int b; }; U f(U x) { A* p = x == K ? new B : new A; delete p; return 0; }"),
    ("does not fit the allocation", "f.cpp", "U f(U x) { int* p = new int[1]; if (x == K) delete p; else delete[] p; return 0; }"),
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
  sum += strcmp(name, "A") <= 0 || strnlen(name, 3) != 3 || strrchr(name, 'i') != strchr(name, 'i') || strchr(name, 'z');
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
        return self.json("equal", name, "r", "f", "--method", "proof", code=code)

    def test_what_may_be_another_program_gets_no_decision(self):
        self.write("differs.h", "#ifdef __clang__\n#define V 0\n#else\n#define V 1\n#endif\n")
        for words, text in UNDECIDED:
            with self.subTest(words):
                self.assertIn(words, self.prove(text, 3)["notes"][0])
        report = self.prove("struct S { unsigned m : 8; bool g() { return m++ > -1; } }; U f(U x) { return x == K && S{1}.g(); }", 3, "f.cpp")
        self.assertIn("after the bit field m", report["notes"][0])
        report = self.prove("U n; void* operator new(U s) { return ++n, malloc(s); } U f(U x) { n = 0; delete new int; return x == K && !n; }", 3, "f.cpp")
        self.assertIn("function operator new at f.cpp:2", report["notes"][0])
        self.env["CFLAGS"] = "-O0"
        report = self.prove("U f(U x) {\n#ifndef __OPTIMIZE__\nreturn x == K;\n#endif\nreturn 0; }", 3)
        self.assertIn("conditional at f.c:3", report["notes"][0])

    def test_a_wide_bit_field_in_a_system_header_gets_no_decision(self):
        (self.dir / "system").mkdir()
        self.write("system/wide.h", "static inline int wraps(void) { struct { unsigned long wide : 40; } s = {0xffffffffff}; return s.wide + 1 == 0; }\n")
        self.env["CFLAGS"] = f"-isystem {self.dir}/system"
        self.assertIn("40-bit field wide in C", self.prove("#include <wide.h>\nU f(U x) { return x == K && wraps(); }", 3)["notes"][0])

    def test_a_flag_reaches_the_proof_or_there_is_no_decision(self):
        self.env["CC"] = "gcc -funsigned-char"
        self.assertEqual(self.prove("U f(U x) { char c = -1; return x == K && c > 0; }", 1)["mismatches"], "1")
        self.write("flags", "-funsigned-bitfields")
        for compiler, flags in [("gcc -funsigned-bitfields", ""), ("gcc", "-funsigned-bitfields"), ("gcc", f"@{self.dir}/flags")]:
            self.env.update(CC=compiler, CFLAGS=flags)
            report = self.prove("U f(U x) { struct { int a : 2; } s = {-1}; return x == K && s.a > 0; }", 3)
            self.assertIn("is not known to mean the same", report["notes"][0])
        self.env.update(CC="gcc -fwrapv", CFLAGS="-fno-strict-aliasing -fPIC -Wall -Werror -DZERO=0")
        self.prove("U f(U x) { int unused; return ZERO; }", 0)

    def test_misuse_of_the_library_is_undefined(self):
        for words, name, text in UNDEFINED:
            with self.subTest(text):
                (cause,) = self.prove(text, 1, name)["causes"]
                self.assert_fields(cause, kind="undefined", line=2, mismatches="1")
                self.assertIn(words, cause["what"])

    def test_nothing_is_proved_of_what_follows_a_fault(self):
        self.write("f.c", START + "U f(U x) { return 0 / (x != K); }")
        self.assertNotRegex(self.everyn("equal", "f.c", "r", "f", code=1).stdout, r"proved +(every run|the two)")
        self.write("f.c", START + "U f(U x) { return x == K; }")
        self.assertRegex(self.everyn("equal", "f.c", "r", "f", code=1).stdout, r"proved +every run")

    def test_ordinary_uses_of_the_same_constructs_are_proved(self):
        self.write("guarded.h", "#ifndef GUARDED\n#define GUARDED\n#include <stdint.h>\nenum { NONE };\n#endif\n")
        self.prove(ORDINARY, 0)
        self.prove("""struct A { virtual ~A() {} }; struct B : A { std::vector<U> v{1, 2}; };
                      U f(U x) { A* p = x & 1 ? new B : new A; delete p; delete[] new (std::nothrow) B[2];
                                 std::string s = x & 2 ? "Louise" : "Richard"; return s < "A" || s.compare("Z") >= 0 || s == "B"; }""", 0, "f.cpp")
