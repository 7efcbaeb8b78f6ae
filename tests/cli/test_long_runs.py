"""A quick compiled function answers many pages at once. Its faults must still be found at their own N."""

from harness import Case, failing, result_of

RANGE = ("--to", "2^25+77", "--threads", "1")
RIGHT = '__builtin_parityll(n - 1) ? "Louise" : "Richard"'


class LongRuns(Case):
    def sweep(self, before, code, *options):
        self.write("quick.c", f"const char* counterGame(unsigned long long n) {{ {before}; return {RIGHT}; }}")
        return self.json("sweep", "--code", "quick.c", *RANGE, *options, code=code)

    def test_the_results_are_the_built_in_ones(self):
        for inputs in ("range", "spread"):
            self.assertEqual(
                result_of(self.sweep("", 0, "--inputs", inputs)),
                result_of(self.json("sweep", "counter-winner", *RANGE)),
            )

    def test_each_fault_is_found_and_every_other_value_is_counted(self):
        # A wrong answer shares a run with a later crash, and the others lie at the edges of pages.
        wrong, crash, unreadable, last = 2**24 + 70_000, 2**24 + 2**17, 2**24 + 2**23 - 1, 2**25 - 1
        report = self.sweep(
            f"""if (n == {wrong} || n == {last}) n ^= 1ULL << 40;
                                if (n == {crash}) abort();
                                if (n == {unreadable}) return "Nobody" """,
            1,
        )
        self.assertEqual(failing(report), [wrong, crash, unreadable, last])
        self.assertEqual([one["kind"] for one in report["first_mismatches"]], ["wrong", "crash", "output", "wrong"])
        self.assert_fields(
            report, checked=str(2**25 + 77), digest=self.json("sweep", "counter-winner", *RANGE)["digest"]
        )

    def test_a_wrong_answer_that_needs_many_calls_says_how_many(self):
        report = self.sweep("static long calls; if (++calls == 20000001) n ^= 1ULL << 40", 1)
        self.assertEqual(failing(report), [20000001])
        self.assertEqual(
            report["first_mismatches"][0]["detail"],
            "only after other calls: wrong after 20,000,000 calls in one process, and right alone",
        )
