"""What the tests of `prove --code` and `equal` share."""

import shutil

from harness import BUILD, ROOT

BENCH = ROOT / "bench" / "proofs"
HAS_PROVER = (BUILD / "everyn-prover").exists()
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
NO_PROVER = "needs everyn-prover, which needs libVEX and BuDDy"


def causes(report):
    """Each as its kind, its line, its count and its smallest input."""
    return [
        (
            cause["kind"],
            cause.get("line"),
            int(cause["mismatches"]),
            tuple(map(int, first["arguments"])) if "arguments" in first else int(first.get("input", first["n"])),
        )
        for cause in report.get("causes", [])
        for first in [cause["first"]]
    ]
