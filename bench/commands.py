"""Time and memory of whole commands."""

import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from running import Command, Table, json_of


def row(title: str, command: Command, code: int = 0, runs: int = 3) -> list[str]:
    # GNU time, because a child forked from Python would start with Python's peak memory.
    timed = subprocess.run(
        ["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    seconds = []
    for _ in range(runs):
        began = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        seconds.append(time.perf_counter() - began)
        if done.returncode != code:
            raise RuntimeError(f"{command} ended with {done.returncode}")
    return [title, f"{median(seconds):.2g} s", f"{int(timed.stderr.split()[-1]) / 1024:.0f} MiB"]


def write_puzzle(path: Path, count: int) -> None:
    rng = random.Random(1)
    with path.open("w") as file:
        print(count, file=file)
        file.writelines(f"{rng.getrandbits(64) | 1}\n" for _ in range(count))


def write_floats(path: Path, count: int) -> None:
    rng = random.Random(1)
    with path.open("w") as file:
        file.writelines(f"0x1.{rng.getrandbits(23) * 2:06x}p{rng.getrandbits(5) - 26}\n" for _ in range(count))


def measure_commands(build: Path) -> list[Table]:
    everyn = build / "everyn"
    hanging = Path(__file__).parent / "solutions" / "hangs_on_half.c"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_puzzle(folder / "puzzle", 10_000_000)
        write_floats(folder / "floats", 10_000_000)
        slow_start = json_of([everyn, "check", "--program", f"sleep 1; '{everyn}' solve", "--json"])
        return [
            [
                ["Command", "Median time", "Peak memory"],
                row("`sweep --count 1`", [everyn, "sweep", "--count", "1"], runs=101),
                row("`sweep`, 2^32 values", [everyn, "sweep"]),
                row(
                    "`sweep --formula 64 --count 1e9`, all mismatches",
                    [everyn, "sweep", "--formula", "64", "--count", "1e9"],
                    1,
                ),
                row("`solve`, ten million values", [everyn, "solve", folder / "puzzle"]),
                row(
                    "`--inputs-from`, ten million hex floats, with `expf`",
                    [build / "example-expf", "--inputs-from", folder / "floats"],
                    runs=1,
                ),
                row("`prove`", [everyn, "prove"], runs=11),
                row("`prove --formula 'n*n'`, giving up", [everyn, "prove", "--formula", "n*n"], 3, runs=1),
                row("`check` of a program that hangs above 2^63, compiler included", [everyn, "check", hanging], 1),
            ],
            [
                ["Figure", "Value"],
                [
                    "Values that `check` tries of a program that takes a second to start",
                    f"{int(slow_start['checked']):,}",
                ],
            ],
        ]
