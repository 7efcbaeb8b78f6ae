"""`everyn trend` against asv's step detector on the same series, and on large folders. It needs asv."""

import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from running import Table, json_of

FOLDERS, BENCHMARKS, NIGHTS = 100, 20, 60
SHAPES = "normal", "skewed", "lasting"

# The benchmark, the kind and the first run.
Change = tuple[int, str, int]


def series(dice: random.Random, shape: str, truth: Callable[[int], float]) -> list[list[float]]:
    """Only the first benchmark follows `truth`. The noise is that of the tests."""
    delays = [dice.uniform(1.05, 1.3) if dice.random() < 0.02 else 1 for _ in range(NIGHTS)]
    suite = []
    for benchmark in range(BENCHMARKS):
        noise, times = dice.gauss(0, 1), []
        for night, delay in enumerate(delays):
            fresh = dice.expovariate(1) - 1 if shape == "skewed" else dice.gauss(0, 1)
            noise = noise / 2 + math.sqrt(0.75) * fresh if shape == "lasting" else fresh
            times.append((truth(night) if benchmark == 0 else 1) * (1 + 0.005 * noise) * delay)
        suite.append(times)
    return suite


def found_by_everyn(everyn: Path, suite: list[list[float]]) -> list[Change]:
    with tempfile.TemporaryDirectory() as folder:
        for night, times in enumerate(zip(*suite)):
            rows = [{"name": str(index), "real_time": value} for index, value in enumerate(times)]
            Path(folder, str(night)).write_text(json.dumps({"benchmarks": rows}))
        changes = json_of([everyn, "trend", folder, "--json"], (0, 1, 3))["changes"]
    return [(int(change["benchmark"]), change["kind"], int(change["file"])) for change in changes]


def found_by_asv(suite: list[list[float]]) -> list[Change]:
    """Like everyn at its defaults, it lists the steps of 1% and more."""
    from asv.step_detect import detect_steps  # type: ignore[import]

    return [
        (index, "step", after[0])
        for index, steps in enumerate(map(detect_steps, suite))
        for before, after in zip(steps, steps[1:])
        if abs(after[2] / before[2] - 1) >= 0.01
    ]


def against_asv(everyn: Path) -> Table:
    def own(changes: list[Change]) -> list[Change]:
        return [change for change in changes if change[0] == 0]

    cases: list[tuple[str, Callable[[int], float], Callable[[list[Change]], bool]]] = [
        ("Flat: any change is reported", lambda night: 1, bool),
        (
            "A step of 3%: it alone, within one night",
            lambda night: 1.03 if night >= 40 else 1,
            lambda changes: [(kind, abs(run - 40) <= 1) for _, kind, run in own(changes)] == [("step", True)],
        ),
        (
            "Drift in the last 30 nights: anything is reported",
            lambda night: 1.002 ** max(0, night - 30),
            lambda changes: bool(own(changes)),
        ),
        (
            "The same: it is reported as one drift",
            lambda night: 1.002 ** max(0, night - 30),
            lambda changes: [kind for _, kind, _ in own(changes)] == ["drift"],
        ),
    ]
    table = [["Normal, skewed and lasting noise", "everyn", "asv"]]
    for title, truth, counts in cases:
        dice = random.Random(1)
        folders = [[series(dice, shape, truth) for _ in range(FOLDERS)] for shape in SHAPES]
        finders: list[Callable[[list[list[float]]], list[Change]]] = [
            lambda suite: found_by_everyn(everyn, suite),
            found_by_asv,
        ]
        table.append(
            [
                title,
                *(
                    ", ".join(f"{sum(counts(find(suite)) for suite in suites) / FOLDERS:.0%}" for suites in folders)
                    for find in finders
                ),
            ]
        )
    return table


def cost(everyn: Path, files: int, repetitions: int) -> list[str]:
    dice = random.Random(2)
    with tempfile.TemporaryDirectory() as folder:
        for night in range(files):
            rows = [
                {
                    "name": f"BM_{index}",
                    "family_index": index,
                    "per_family_instance_index": 0,
                    "run_name": f"BM_{index}",
                    "run_type": "iteration",
                    "repetitions": repetitions,
                    "repetition_index": repetition,
                    "threads": 1,
                    "iterations": 1000,
                    "real_time": (value := dice.gauss(100, 0.5)),
                    "cpu_time": value,
                    "time_unit": "ns",
                }
                for index in range(200)
                for repetition in range(repetitions)
            ]
            Path(folder, f"{night}.json").write_text(json.dumps({"benchmarks": rows}, indent=2))
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        os.sync()
        start = time.monotonic()
        with subprocess.Popen(
            [everyn, "trend", folder, "--html", f"{folder}/.page"], stdout=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise RuntimeError(f"everyn trend ended with {status}")
    return [
        f"{files:,}",
        str(repetitions),
        f"{size / 1e6:,.0f} MB",
        f"{seconds:.1f} s",
        f"{usage.ru_maxrss / 1024:.0f} MiB",
    ]


def measure_trends(build: Path) -> list[Table]:
    everyn = build / "everyn"
    costs = [cost(everyn, *size) for size in ((1000, 1), (1000, 10), (4000, 1))]
    return [against_asv(everyn), [["Files of 200 benchmarks", "Repetitions", "Size", "Time", "Memory"], *costs]]
