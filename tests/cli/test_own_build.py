"""Generated sources whose results depend on how they are built. `equal`, `check` and the library must find exactly
the mismatches that a plain run of the user's own executable shows. Set FIRST_SEED for other sources."""

import json
import os
import random
import shutil
import unittest

from harness import BUILD, ROOT, Case, failing

COMPILERS = [("gcc", "g++"), ("clang-14", "clang++-14")]
FLAGS = ["", "-O0 -funsigned-char -DLEVEL=3", "-O3 -ffast-math -DNDEBUG", "-Os -fshort-enums -fno-pie -no-pie"]

# Each is a declaration and an expression that is 0 or 1, by the compiler, the flags, the link or the headers in front.
TRAITS = [
    ("#if ULONG_MAX > 0xffffffff\n#define WIDE 1\n#else\n#define WIDE 0\n#endif", "WIDE"),
    ("#ifdef __OPTIMIZE__\n#define OPTIMISED 1\n#else\n#define OPTIMISED 0\n#endif", "OPTIMISED"),
    ("#ifdef __clang__\n#define CLANG 1\n#else\n#define CLANG 0\n#endif", "CLANG"),
    ("#ifndef LEVEL\n#define LEVEL 0\n#endif", "LEVEL == 3"),
    ("#ifdef EOF\n#define HAS_STDIO 1\n#else\n#define HAS_STDIO 0\n#endif", "HAS_STDIO"),
    ("static volatile char minus = -1;", "minus < 0"),
    ("enum colour { red };", "sizeof(enum colour) == 1"),
    ("static volatile float tiny = 1e-40f;", "tiny + tiny == 0"),
    ("static volatile float angle = 1;", "__builtin_tanhf(angle) == 42"),
    (
        "static int is_first(int a, int b) { return a < b; }\nstatic int next(int* k) { return ++*k; }\n"
        "static int order(void) { int k = 0; return is_first(next(&k), next(&k)); }",
        "order()",
    ),
    ("static int is_ready;\n__attribute__((constructor)) static void prepare(void) { is_ready = 1; }", "is_ready"),
]

# The main() of the first prints where the two differ, and that of the second is a solution.
PAIR_MAIN = """
int main(void) {
  for (unsigned n = 0; n < 65536; ++n)
    if (ref(n) != cand(n)) __builtin_printf("%u\\n", n);
}"""
SOLUTION_MAIN = """
int main(void) {
  unsigned long n;
  for (scanf("%lu", &n); scanf("%lu", &n) == 1;) puts(counterGame(n));
}"""

LIBRARY_MAIN = """
#include <everyn/everyn.hpp>
extern "C" unsigned ref(unsigned short), cand(unsigned short);
int main(int argc, char** argv) {
  return everyn::main(argc, argv, everyn::Check("pair", everyn::all<unsigned short>(), ref, cand));
}"""

# `check` tries these first, and goes no further if one fails.
EDGES = sorted({2**k + d for k in range(3, 16) for d in range(-3, 4)})


def generated(rng):
    """Functions that go wrong at one edge for each trait that holds, and always at one more."""
    traits = rng.sample(TRAITS, len(TRAITS))
    always, *edges = rng.sample(EDGES, len(traits) + 1)
    flips = " || ".join(f"(n == {edge} && ({test}) == {rng.randrange(2)})" for edge, (_, test) in zip(edges, traits))
    return "\n".join(
        [
            *(declaration for declaration, _ in traits),
            '#ifdef __cplusplus\nextern "C" {\n#endif',
            "int scanf(const char*, ...), puts(const char*);",
            f"static unsigned flips(unsigned long n) {{ return n == {always} || {flips}; }}",
            "unsigned ref(unsigned short n) { return n; }",
            "unsigned cand(unsigned short n) { return n + flips(n); }",
            "const char* counterGame(unsigned long n)"
            ' { return __builtin_parityl(n - 1) ^ flips(n) ? "Louise" : "Richard"; }',
            "#ifdef __cplusplus\n}\n#endif",
        ]
    )


@unittest.skipUnless(shutil.which("clang-14"), "needs clang-14")
@unittest.skipIf((BUILD / "environment").exists(), "clang-14 cannot link a build from conda-forge")
class OwnBuild(Case):
    def test_every_way_in_agrees_with_a_plain_run(self):
        self.write("wrong.c", "float tanhf(float x) { return 42; }")
        self.execute("sh", "-c", "gcc -c -fPIC wrong.c && ar rcs libwrong.a wrong.o")
        self.execute("g++", "-std=c++20", "-fPIC", "-c", f"-I{ROOT}/include", self.write("main.cpp", LIBRARY_MAIN))
        builds = [(compilers, flags) for compilers in COMPILERS for flags in FLAGS]
        for seed, (compilers, flags) in enumerate(builds, int(os.environ.get("FIRST_SEED", 0))):
            rng = random.Random(seed)
            is_cpp, libraries = rng.randrange(2), rng.choice(["", "libwrong.a"])
            with self.subTest(seed=seed, compiler=compilers[is_cpp], flags=flags, libraries=libraries):
                self.env.update(CC=compilers[0], CXX=compilers[1], CFLAGS=flags, CXXFLAGS=flags, LDLIBS=libraries)
                self.compare(generated(rng), "cpp" if is_cpp else "c", compilers[is_cpp], f"-O2 -w {flags}", libraries)

    def compare(self, source, ending, compiler, flags, libraries):
        def shell(command):
            return self.execute("sh", "-c", command).stdout.split()

        self.write(f"pair.{ending}", source + PAIR_MAIN)
        expected = list(map(int, shell(f"{compiler} {flags} pair.{ending} {libraries} -lm -o own && ./own")))
        self.assertTrue(expected)
        for method in "sweep", "auto":
            self.assertEqual(
                failing(self.json("equal", f"pair.{ending}", "ref", "cand", "--method", method, code=1)), expected
            )

        self.write(f"program.{ending}", source + SOLUTION_MAIN)
        names = shell(
            f"{compiler} {flags} program.{ending} {libraries} -lm -o own && echo 0 {' '.join(map(str, EDGES))} | ./own"
        )
        wrong = [n for n, name in zip(EDGES, names, strict=True) if (name == "Louise") != bin(n - 1).count("1") % 2]
        self.write(f"function.{ending}", source)
        for name in "program", "function":
            self.assertEqual(failing(self.json("check", f"{name}.{ending}", "--time-limit", "2m", code=1))[0], wrong[0])
            self.assertEqual(failing(self.json("sweep", "--code", f"{name}.{ending}", "--to", "65535", code=1)), wrong)

        shell(
            f"{compiler} {flags} -c function.{ending} && {self.env['CXX']} {flags} main.o function.o {libraries} "
            f"{BUILD}/src/libeveryn.a -lfmt -ltbb -o own"
        )
        self.assertEqual(failing(json.loads(self.execute("./own", "--json", code=1).stdout)), expected)
