"""CPU time of proofs of compiled code. As a script: python3 bench/code_proofs.py BUILD_FOLDER."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from running import Command, Table

SOURCES = Path(__file__).parent / "proofs"
HARD = {"divide32": "20 s, aim 5 s", "root32": "20 s, aim 5 s", "divide64": ""}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(title: str, command: Command, target: str, folder: Path) -> list[str]:
    log = folder / "compilers.log"
    log.write_text("")
    before = children_seconds()
    done = subprocess.run([*command, "--json", "--time-limit", "10m"], capture_output=True, check=True,
                          env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"})
    total = children_seconds() - before
    compilers = sum(float(seconds) for seconds in log.read_text().split())
    return [title, json.loads(done.stdout)["prover"], f"{total - compilers:.2f} s", f"{compilers:.2f} s", target]


def measure_code_proofs(build: Path) -> list[Table]:
    everyn = build / "everyn"
    tricks = SOURCES / "tricks.c"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # These stand in front of the compilers, and note the time that each takes.
        for compiler in "cc", "c++", "clang-14":
            shim = folder / compiler
            shim.write_text(f'#!/bin/sh\nexec time -q -a -o "{folder}/compilers.log" -f "%U %S" "{shutil.which(compiler)}" "$@"\n')
            shim.chmod(0o755)
        table = [["Proof", "By", "CPU time without compilers", "Compilers", "Target"]]
        for file in sorted((SOURCES / "counter").iterdir()):
            table.append(row(f"`{file.name}`", [everyn, "prove", "--code", file], "5 s, aim 1 s", folder))
        for trick in re.findall(r"^\w+ (\w+)_plain\(", tricks.read_text(), re.MULTILINE):
            command: Command = [everyn, "equal", tricks, f"{trick}_plain", trick, "--method", "proof"]
            table.append(row(f"`{trick}`", command, HARD.get(trick, "1 s, aim 0.2 s"), folder))
        return [table]


if __name__ == "__main__":
    for cells in measure_code_proofs(Path(sys.argv[1]))[0]:
        print("|", " | ".join(cells), "|")
