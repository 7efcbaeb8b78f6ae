import shutil
import signal
import unittest

from harness import EVERYN, FIXTURES, MAX, Case, failing, table, wait_for
from proofs import BENCH, COMPILERS, HAS_PROVER, NO_PROVER, causes

TRAPS = FIXTURES / "proofs"
SOLUTIONS = FIXTURES / "solutions"
RIGHT = 'return __builtin_parityl(n - 1) ? "Louise" : "Richard";'
NEEDLE = 0x9E3779B97F4A7C15


class ProveCode(Case):
    @classmethod
    def setUpClass(cls):
        if not HAS_PROVER:
            raise unittest.SkipTest(NO_PROVER)

    def prove(self, file, *options, code):
        return self.json("prove", "--code", file, "--time-limit", "4m", *options, code=code)

    def function(self, body, before="", name="s.c"):
        """A solution that is right but for `body`, which stands on line 3."""
        return self.write(name, f"{before}\nconst char* counterGame(unsigned long n) {{\n{body}\n{RIGHT} }}")

    def program(self, body, format="%lu"):
        return self.write(
            "p.c",
            "#include <stdio.h>\nint main(void) { unsigned long n; int t, moves = 0; "
            f'scanf("%d", &t); while (t--) {{ scanf("{format}", &n);\n{body} }} }}',
        )

    @unittest.skipUnless(shutil.which("z3"), "needs z3")
    def test_a_solver_confirms_the_written_question(self):
        for body, code, answer in (("", 0, "unsat\n"), ('if (n == 777) return "Richard";', 1, "sat\n")):
            self.prove(self.function(body), "--to", "4000", "--smt2", "q.smt2", code=code)
            self.assertEqual(self.execute("z3", "q.smt2").stdout, answer)
        report = self.prove(self.function("for (unsigned long m = n; m; m &= m - 1) {}"), "--smt2", "q.smt2", code=0)
        self.assertIn("No SMT-LIB was written", " ".join(report["notes"]))
        self.assertNotIn("check-sat", (self.dir / "q.smt2").read_text())

    def assert_undecided(self, file, *words):
        report = self.prove(file, code=3)
        self.assert_fields(report, verdict="incomplete", checked="0", gaps=[["1", str(MAX)]])
        for word in (*words, "everyn check"):
            self.assertIn(word, report["notes"][-1])

    def test_solutions_of_many_styles_hold(self):
        whole = [
            SOLUTIONS / "correct" / "function.c",
            *(BENCH / "counter" / name for name in ("clz_loop.c", "table.c", "cin.cpp")),
        ]
        for file in whole + sorted(
            {SOLUTIONS / "correct" / "function.cpp", *(BENCH / "counter").iterdir()} - set(whole)
        ):
            with self.subTest(file.name):
                last = MAX if file in whole else 2**24
                report = self.prove(file, "--to", last, code=0)
                self.assert_fields(
                    report,
                    method="proof",
                    scope="exhaustive",
                    checked=str(last),
                    prover="diagrams",
                    mismatches_by_kind={},
                )
                self.assertGreater(int(report["replayed"]), 100)

    def test_the_traps(self):
        self.assertEqual(
            causes(self.prove(TRAPS / "uninitialised.c", code=1)), [("undefined", 5, 2**64 - 2**40, 2**40)]
        )
        report = self.prove(TRAPS / "hidden_overflow.c", code=1)
        self.assertEqual(causes(report), [("undefined", 3, 1, 2**63 - 1), ("undefined", 4, 1, 2**63)])
        self.assert_fields(report, mismatches_by_kind={"undefined": "2"}, notes=[])
        self.assertEqual(report["causes"][0]["what"], "signed overflow")
        self.assertEqual(causes(self.prove(TRAPS / "counts_for_ever.c", code=1)), [("hang", 4, 2**23 - 1, 2**41)])
        self.assertEqual(causes(self.prove(TRAPS / "short_smear.c", code=1))[0][::3], ("wrong", 2**32))
        self.env.update(CC="gcc", CXX="g++")
        for name in "aliasing.c", "argument_order.cpp":
            self.assertEqual([cause[0] for cause in causes(self.prove(TRAPS / name, code=1))], ["wrong"])

    def test_proof_and_sweep_agree_on_a_range(self):
        job = ["--code", SOLUTIONS / "faulty" / "popcount_32.c", "--from", "2^32-1000", "--count", "3000"]
        swept = self.json("sweep", *job, code=1)
        self.assert_fields(
            self.json("prove", *job, code=1), **{k: swept[k] for k in ("checked", "mismatches", "first_mismatches")}
        )

    def test_each_kind_of_fault_has_its_count_and_line(self):
        faults = [
            ("wrong", "n ^= 2;"),
            ("crash", "abort();"),
            ("crash", "assert(n == 0);"),
            ("crash", "return *(char**)(n - n);"),
            ("output", 'return "Nobody";'),
            ("output", "exit(0);"),
            ("hang", "for (int i = 0; i < 9; i = (i + 1) % 7) {}"),
            ("undefined", "{ int a[2] = {0}, *p = a; p[2] = 1; }"),
            ("undefined", "{ char* p = malloc(1); free(p); *p = 0; }"),
            ("undefined", "{ char* p = malloc(1); free(p); free(p); }"),
            ("undefined", '{ char* p = malloc(7); strcpy(p, "Richard"); }'),
            ("undefined", "{ int* p; { int x = 1; p = &x; } n += *p; }"),
            ("undefined", "for (int i = 0; i < 2; i++) { int x; if (i == 0) x = 0; n += x; }"),
            ("undefined", "for (int i = 0; i < 2; i++) { int x, *p = &x; if (i == 0) *p = 0; n += *p; }"),
            ("undefined", "{ struct { unsigned a : 3, b : 3; } s; s.a = 0; n += s.a; n += s.b; }"),
            ("undefined", '{ char* p = "x"; *p = 0; }'),
            ("undefined", "n /= n - n;"),
            ("undefined", "n += 1 << n % 4 + 32;"),
            ("undefined", "n += __builtin_clzl(n >> 63 ^ 1);"),
            ("undefined", "__builtin_unreachable();"),
        ]
        body = "\n".join(f"if (n == {NEEDLE + 4 * i}UL) {text}" for i, (_, text) in enumerate(faults))
        lines = [None if kind == "wrong" or "Nobody" in text else i + 3 for i, (kind, text) in enumerate(faults)]
        for compiler in COMPILERS:
            with self.subTest(compiler):
                self.env["CC"] = compiler
                report = self.prove(self.function(body), code=1)
                self.assertEqual(
                    causes(report), [(kind, lines[i], 1, NEEDLE + 4 * i) for i, (kind, _) in enumerate(faults)]
                )
                self.assertEqual(failing(report), [NEEDLE + 4 * i for i in range(20)])

    def test_a_signed_parameter_is_named_as_the_only_fault(self):
        for file in SOLUTIONS / "faulty" / "signed.cpp", self.program(
            'puts(__builtin_parityl(n - 1) ? "Louise" : "Richard");', "%ld"
        ):
            self.assertIn("right for every N below 2^63", self.prove(file, code=1)["notes"][0])
            self.prove(file, "--to", "2^63-1", code=0)
        self.assertEqual(self.prove(self.function("n %= 1UL << 63;"), code=1)["notes"], [])

    def test_what_is_not_modelled_is_named_with_its_line(self):
        for body, construct in [
            ("{ volatile double d = 1; n += (int)d - 1; }", "the instruction `cvttsd2si"),
            ('__asm__ volatile("cpuid" : : : "rax", "rbx", "rcx", "rdx");', "the instruction `cpuid`"),
            ("{ int getpid(void); n += !getpid(); }", "the system call 39"),
            (
                "{ volatile unsigned long a = (unsigned long)&n; n += a % 1000 == 1001; n += a >> 20 == 5; }",
                "depends on an address",
            ),
            ("{ volatile unsigned long i; for (i = 1; i < 3000000; i++) {} }", "a loop of more than 1,048,576 rounds"),
        ]:
            with self.subTest(construct):
                self.assert_undecided(self.function(f"if (n == {NEEDLE}UL) {body}"), construct, "s.c:3")

    def test_a_result_may_not_depend_on_earlier_calls(self):
        self.assert_undecided(
            self.function(f"if (last == {NEEDLE}UL) n++; last = n;", "unsigned long last;"), "earlier call"
        )
        self.assert_undecided(self.function("if (++calls == 4000000000u) n++;", "unsigned calls;"), "earlier call")
        self.prove(self.function("scratch = n; n = scratch;", "unsigned long scratch;"), code=0)

    def test_a_program_is_given_every_count_of_games(self):
        report = self.prove(
            self.program('moves += __builtin_popcountl(n - 1); puts(moves % 2 ? "Louise" : "Richard");'), code=1
        )
        self.assert_fields(report, mismatches="1", mismatches_exact=False)
        self.assertIn("only in a batch, of the games 2 and 1", report["first_mismatches"][0]["detail"])
        self.assertEqual(
            causes(self.prove(SOLUTIONS / "faulty" / "case_counter_not_lowered.c", code=1)), [("hang", 7, 1, 1)]
        )

    def test_a_fault_that_needs_many_games_is_found(self):
        answer = 'puts(__builtin_parityl(n - 1) ^ (%s) ? "Louise" : "Richard");'
        tenth = self.prove(self.program(answer % f"++moves == 10 && n == {NEEDLE}UL"), code=1)
        self.assertEqual(failing(tenth), [NEEDLE])
        self.assertIn(f"of the games {'1, ' * 8}1 and {NEEDLE}", tenth["first_mismatches"][0]["detail"])
        self.prove(self.program(answer % "++moves == 11"), "--to", "2^20", code=0)
        purges = "if (n == 77777) { void __fpurge(FILE*); __fpurge(stdin); }"
        dropped = self.everyn("prove", "--code", self.program(purges + answer % "0"), "--to", "99999", code=None)
        self.assertIn(dropped.returncode, (1, 3), dropped.stdout)
        remembers = "static unsigned a, b; int same = a == (unsigned)n && a % 1000 == 777 && n >> 32; a = b; b = n;"
        third = self.prove(self.program(remembers + answer % "same"), code=1)
        self.assertIn(f"of the games 777, 1 and {2**32 + 777}", third["first_mismatches"][0]["detail"])

    def test_n_may_be_read_as_text_and_answered_in_a_file(self):
        for name, convert, code in ("text.c", "strtoul", 0), ("text.cpp", "stoul", 0), ("text.c", "strtol", 1):
            with self.subTest(name, convert=convert):
                self.env.update(CPPFLAGS=f"-DCONVERT={convert}")
                report = self.prove(TRAPS / name, code=code)
                self.assertEqual(failing(report)[:1], [2**63][:code])
        self.env.update(CPPFLAGS="-DCONVERT=strtoul -DPEEK")
        self.assert_undecided(TRAPS / "text.c", "digits")

    def test_the_real_standard_library_is_proved(self):
        self.prove(TRAPS / "library.cpp", "--to", "2^16", code=0)

    def test_wrong_code_that_is_not_modelled_fails_by_a_sample(self):
        report = self.prove(SOLUTIONS / "faulty" / "log_ratio.c", code=1)
        self.assert_fields(report, method="sample", scope="sample")
        self.assertIn("is not modelled", report["notes"][0])

    def test_the_text_report(self):
        text = self.everyn("prove", "--code", TRAPS / "hidden_overflow.c", code=1).stdout
        place = f"signed overflow at {TRAPS / 'hidden_overflow.c'}"
        self.assertEqual(
            table(text, "Failures:"),
            [
                ["kind", "count", "smallest"],
                ["undefined behaviour", "1", str(2**63 - 1), f"{place}:3"],
                ["undefined behaviour", "1", str(2**63), f"{place}:4"],
            ],
        )
        text = self.everyn("check", self.function("").name, "--time-limit", "2").stdout
        self.assertIn("`everyn prove --code s.c` can settle all 2^64 of them.", text.splitlines())

    def test_a_time_limit_or_a_signal_leaves_no_decision(self):
        slow = self.function("if (n * n == 2) n++;")
        self.assertIn("No decision", self.json("prove", "--code", slow, "--time-limit", "0.3", code=3)["notes"][-1])
        self.env["TMPDIR"] = str(self.dir / "scratch")
        (self.dir / "scratch").mkdir()
        running = self.start(EVERYN, "prove", "--code", self.function("for (;;) n = n * 3 + 1;"), "--json")
        wait_for(lambda: list((self.dir / "scratch").glob("*/question")))
        running.send_signal(signal.SIGTERM)
        self.assertIn("SIGTERM", self.finish(running, 3)["notes"][-1])
        self.assertEqual(list((self.dir / "scratch").iterdir()), [])

    def test_refusals(self):
        self.refused("prove", "--code", self.function("return nothing;"), naming="s.c:3")
        self.refused("prove", "--code", SOLUTIONS / "correct" / "program.py", naming="only C and C++")
        self.refused("prove", "nim", "--code", "s.c", naming="counter-winner")
        self.refused("prove", "--code", "missing.c", naming="missing.c")
