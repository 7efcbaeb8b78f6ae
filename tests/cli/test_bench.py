import json
import os

from harness import EVERYN, Case

START = 0x9E3779B900000000
QUICK = ("bench", "--time-limit", "0.2s")


def digest_by_formula(first, count):
    """docs/reference/output.md's digest of popcount(N-1), for a range that starts on a page."""

    def mix(index):
        x = (index + 1) * 0x9E3779B97F4A7C15 % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    def ones_below(n):
        return sum(n // (2 << k) * (1 << k) + max(0, n % (2 << k) - (1 << k)) for k in range(64))

    total = 0
    for page in range(first, first + count, 2**16):
        end = min(page + 2**16, first + count)
        total += mix(page >> 16) * (ones_below(end - 1) - ones_below(page - 1) + end - page)
    return f"{total % (2**64 - 1):016x}"


class Bench(Case):
    def test_the_signature_is_the_digest_of_a_sweep(self):
        signature = digest_by_formula(START, 10**7)
        self.assertEqual(self.json("sweep", "--from", START, "--count", "1e7")["digest"], signature)
        text = self.everyn(*QUICK, "--kernel", "portable", "--threads", "2,1,2").stdout
        self.assertIn(f"Signature {signature}", text)
        self.assertRegex(text, r"kernel portable(.|\n)*\n  1 .* 1\n  2 .*% of linear\n\n")

    def test_its_json_goes_into_compare(self):
        report = self.json(*QUICK, "--threads", "1,2")
        self.assertEqual(report["context"]["signature"], digest_by_formula(START, 10**7))
        for name in ("counter/workers:1", "counter/workers:2"):
            rows = [row for row in report["benchmarks"] if row["name"] == name]
            self.assertGreaterEqual(len(rows), 6)
            self.assertEqual([row["repetition_index"] for row in rows], list(range(rows[0]["repetitions"])))
            self.assertAlmostEqual(rows[0]["real_time"] * rows[0]["items_per_second"] / 1e9, 1)
        self.write("node.json", json.dumps(report))
        for row in report["benchmarks"]:
            row["real_time"] *= 1e6
        self.write("slow.json", json.dumps(report))
        self.assertIn("counter/workers:2", self.everyn("compare", "node.json", "slow.json", code=1).stdout)

    def test_each_core_is_measured_and_its_json_is_a_result_like_any_other(self):
        report = self.json(
            *QUICK, "--each-core", "--threshold", "1000", code=0 if len(os.sched_getaffinity(0)) > 1 else 3
        )
        self.assertEqual([core["core"] for core in report["cores"]], sorted(os.sched_getaffinity(0)))
        self.assertRegex(report["context"]["date"], r"^\d{4}-\d\d-\d\dT")
        self.assertIn(report["context"]["commit"], self.everyn("--version").stdout)
        path = self.write("cores.json", json.dumps(report))
        self.assertEqual(len(self.json("compare", path, path, code=None)["benchmarks"]), len(report["cores"]))
        last = max(os.sched_getaffinity(0))
        self.assertIn(
            f"No decision on the speed of core {last}",
            self.execute("taskset", "-c", last, EVERYN, *QUICK, "--each-core", code=3).stdout,
        )
        self.refused("bench", "--each-core", "--threads", "2", naming="--each-core")
        self.refused("bench", "--threshold", "2", naming="--each-core")

    def test_selftest_takes_one_kernel(self):
        lines = self.everyn("selftest", "--kernel", "portable").stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["portable", "portable", "selftest"])
        self.refused("selftest", "--kernel", "mmx", naming="no such kernel")

    def test_bad_lists_are_refused(self):
        for threads in ("0", "1,,2", "1,", "4-1", "two", "1e9", ",".join(map(str, range(1, 40)))):
            self.refused("bench", "--threads", threads, naming="--threads")
        self.refused("bench", "--kernel", "mmx", naming="no such kernel")
