import shutil
import unittest

from harness import EVERYN, Case


class Instructions(Case):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("valgrind"):
            raise unittest.SkipTest("needs Valgrind")

    def test_more_work_is_a_regression_and_the_same_work_is_not(self):
        loop = "i=0; while [ $i -lt %d ]; do i=$((i+1)); done"
        for count, code, verdict in ((2000, 0, "same"), (2200, 1, "slower")):
            report = self.json("compare", "--run", "--instructions", loop % 2000, loop % count, code=code)
            self.assertEqual(report["benchmarks"][0]["verdict"], verdict)

    def test_sweeps_must_still_agree(self):
        self.everyn("compare", "--run", "--instructions", *(f"'{EVERYN}' sweep --to {to} --json" for to in (999, 9)), code=1)
