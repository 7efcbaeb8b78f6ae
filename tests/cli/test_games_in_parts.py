"""Each claim gives one result, whether it is swept whole, in a ledger, in shards or under MPI."""

from harness import Case, result_of
from test_mpi import EVERYN_MPI, MpiCase

JOBS = [
    job.split()
    for job in [
        "p-nim -p welter=1 -p size=20",
        "necklace-nim -p size=4",
        "hypergraph-nim -p size=8",
        "cookie-monster -p size=12",
        "black-white-nim -p size=40",
        "beatty-wythoff -p size=40",
        "parity-vector --to 5000",
        "midy --to 900",
        "seeded-period -p size=10",
        "vertex-nim -p size=6",
        "graph-nimors -p vertices=5",
        "cut-and-paste -p length=6",
        "penney",
        "misere-classes -p size=6",
    ]
]


class InParts(Case):
    def test_shards_and_a_resumed_ledger_equal_the_whole(self):
        for job in JOBS:
            with self.subTest(job[0]):
                whole = self.json("sweep", *job)
                self.assert_fields(whole, verdict="holds", scope="exhaustive")
                ledgers = [f"{job[0]}.{shard}" for shard in (1, 2, 3)]
                for shard in (1, 3):
                    self.everyn("sweep", *job, "--shard", f"{shard}/3", "--ledger", ledgers[shard - 1])
                self.everyn("merge", ledgers[0], ledgers[2], "-o", ledgers[1], code=3)
                resumed = self.json("sweep", "--ledger", ledgers[1])
                self.assertEqual((result_of(resumed), resumed["scope"]), (result_of(whole), "exhaustive"))

    def test_a_ledger_keeps_what_a_mismatch_stands_for(self):
        for job in JOBS:
            with self.subTest(job[0]):
                swept = self.json("sweep", *job, "--formula", "n % 7 == 1", "--ledger", job[0], code=1)
                self.assertEqual(result_of(self.json("report", job[0], code=1)), result_of(swept))


class UnderMpi(MpiCase):
    def test_ranks_equal_one_process(self):
        for job in JOBS:
            with self.subTest(job[0]):
                report = self.run_on(["a", "b"], EVERYN_MPI, "sweep", *job, "--threads", "1", "--json")
                self.assertEqual(result_of(report), result_of(self.json("sweep", *job)))
