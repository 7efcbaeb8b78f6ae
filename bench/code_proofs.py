"""CPU time of proofs of compiled code."""

import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from running import Command, Table

SOURCES = Path(__file__).parent / "proofs"
HARD = ("divide32", "divide64", "root32")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def own_seconds(command: Command, folder: Path) -> tuple[float, str]:
    """The CPU time without the compilers', and what decided."""
    log = folder / "compilers.log"
    log.write_text("")
    before = children_seconds()
    done = subprocess.run(
        [*command, "--json", "--time-limit", "10m"],
        capture_output=True,
        check=True,
        env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"},
    )
    total = children_seconds() - before
    compilers = sum(float(seconds) for seconds in log.read_text().split())
    return total - compilers, json.loads(done.stdout)["prover"]


def row(title: str, results: list[tuple[float, str]]) -> list[str]:
    times = sorted(seconds for seconds, _ in results)
    spread = f" ({times[0]:.2f} to {times[-1]:.2f})" if len(times) > 1 else ""
    return [
        title,
        ", ".join(sorted({prover for _, prover in results})),
        f"{median(times):.2f} s{spread}",
        f"{sum(times):.1f} s",
    ]


def measure_code_proofs(build: Path) -> list[Table]:
    everyn = build / "everyn"
    tricks = SOURCES / "tricks.c"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # These stand in front of the compilers, and note the time that each takes.
        for compiler in "cc", "c++":
            shim = folder / compiler
            shim.write_text(
                f'#!/bin/sh\nexec time -q -a -o "{folder}/compilers.log" -f "%U %S" "{shutil.which(compiler)}" "$@"\n'
            )
            shim.chmod(0o755)
        solutions = [
            own_seconds([everyn, "prove", "--code", file], folder) for file in sorted((SOURCES / "counter").iterdir())
        ]
        proved = {
            trick: own_seconds([everyn, "equal", tricks, f"{trick}_plain", trick, "--method", "proof"], folder)
            for trick in re.findall(r"^\w+ (\w+)_plain\(", tricks.read_text(), re.MULTILINE)
        }
        easy = [result for trick, result in proved.items() if trick not in HARD]
        return [
            [
                ["Proof", "Decided by", "Median CPU time", "In all"],
                row(f"{len(solutions)} Counter solutions", solutions),
                row(f"{len(easy)} tricks on 64 bits", easy),
                *(row(f"`{trick}`", [proved[trick]]) for trick in HARD),
            ]
        ]
