import json
import shutil
import unittest

from harness import EVERYN, FIXTURES, Case


class Instructions(Case):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("valgrind"):
            raise unittest.SkipTest("needs Valgrind")

    def setUp(self):
        super().setUp()
        self.execute("cc", "-O1", "-pthread", FIXTURES / "compare" / "work.c", "-o", "work")

    def row(self, before, after, code):
        return self.json("compare", "--run", "--instructions", before, after, code=code)["benchmarks"][0]

    def cannot_count(self, before, after, naming):
        self.refused("compare", "--run", "--instructions", before, after, naming=naming)

    def test_a_tenth_more_work_is_a_regression(self):
        self.assert_fields(
            self.row("./work 1000000", "./work 1100000 clock", 1), verdict="slower", basis="instructions"
        )

    def test_a_fork_does_not_count_its_parents_work_again(self):
        row = self.row("./work 4000000 thread", "./work 4000000 fork; ./work 4000000 system", 0)
        self.assertAlmostEqual(row["change_percent"], 1.5, delta=1.5)

    def test_work_before_an_exec_counts(self):
        self.assertGreater(self.row("./work 100000 exec", "./work 2000000 exec", 1)["change_percent"], 500)

    def test_processes_that_cannot_be_followed_are_refused(self):
        for kind in ("raw-fork", "raw-exec"):
            self.cannot_count(f"./work 9 {kind}", "true", naming="forks or execs without")

    def test_work_that_depends_on_the_clock_is_refused(self):
        # A busy neighbour can slow the plain run as much as the other is slowed on purpose.
        runs = (
            self.everyn("compare", "--run", "--instructions", "./work 1000 timed", "true", code=None) for _ in range(3)
        )
        self.assertTrue(any(run.returncode == 2 and "depends on the clock" in run.stderr for run in runs))

    def test_a_failure_of_valgrind_is_no_regression(self):
        self.cannot_count("true", "case $LD_PRELOAD in *vgpreload*) exit 7; esac", naming="works, but under Valgrind")
        self.assertEqual(self.row("true", "exit 7", 1)["verdict"], "failed")

    def test_sweeps_must_still_agree(self):
        sweep = self.everyn("sweep", "--to", "999", "--json").stdout
        self.write("wrong.json", sweep.replace('"digest": "', '"digest": "0'))
        digest = json.loads(sweep)["digest"]
        self.assert_fields(
            self.row(f"'{EVERYN}' sweep --to 999 --json", "cat wrong.json", 1),
            verdict="failed",
            note=f"the results differ: digest {digest} over 999 values, then digest 0{digest} over 999 values",
        )

    def test_a_count_needs_no_cpu_time(self):
        older = f"cat '{FIXTURES}/compare/sweep.json'"
        self.everyn("compare", "--run", "--instructions", "--cpu-time", older, older)
