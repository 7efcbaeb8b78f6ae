import json

from harness import BUILD, SEAMS, Case, failing


class Library(Case):
    def test_the_examples(self):
        self.assertIn("divide-by-10: holds", self.execute(BUILD / "example-divide", "--from", "2^32-1e7").stdout)
        report = json.loads(
            self.execute(BUILD / "example-round", "sweep", "--from", "0.498", "--count", "1e6", "--json", code=1).stdout
        )
        self.assert_fields(
            report,
            first_mismatches=[
                {"n": "3204448255", "input": "0x1.fffffep-2", "expected": "0", "actual": "1", "kind": "wrong"}
            ],
        )

    def test_with_no_bounds_the_job_is_the_declared_domain(self):
        report = json.loads(self.execute(SEAMS, "stuck", "--time-limit", "0.1", "--json", code=3).stdout)
        self.assert_fields(report, from_="0", to=str(2**64 - 1))

    def test_everyn_reads_its_ledgers(self):
        for shard, code in ((1, 0), (2, 1)):
            self.execute(SEAMS, "plain", "--shard", f"{shard}/2", "--ledger", f"{shard}.ledger", code=code)
        report = self.json("merge", "1.ledger", "2.ledger", "-o", "all.ledger", code=1)
        self.assertEqual(
            (report["claim"], report["totals"], failing(report)),
            ("odd-one-out", {"sum": str(sum(range(100000)))}, [77777]),
        )
        self.refused("sweep", "--ledger", "all.ledger", naming="another program")

    def test_a_ledger_is_bound_to_the_executable_unless_there_is_a_revision(self):
        rebuilt = self.write("rebuilt", SEAMS.read_bytes() + b"\0")
        rebuilt.chmod(0o755)
        for seam, code in (("plain", 2), ("revised", 0)):
            self.execute(SEAMS, seam, "--to", "99", "--ledger", seam)
            self.execute(rebuilt, seam, "--ledger", seam, code=code)
