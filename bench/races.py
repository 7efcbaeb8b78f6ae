"""Ratios near 1, which noise would drown if the two sides ran one after the other.

Both sides run at once on the same cores, so they meet the same noise, and their CPU times are compared.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from running import MPIRUN, START, Command, Table, json_of, output_of, scientific

ROUNDS = 5
COUNT = "2^35"


def cpu_seconds(subject: Command, baseline: Command) -> list[float]:
    core = {min(os.sched_getaffinity(0))}
    runs = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, core))
        for command in (subject, baseline)
    ]
    seconds: list[float] = []
    for run in runs:
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
        if run.returncode not in (0, 1):  # a sweep that finds mismatches has still done its work
            raise RuntimeError(f"{run.args!r} failed")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return seconds


def race(subject: Command, baseline: Command) -> float:
    seconds = cpu_seconds(subject, baseline)
    return seconds[1] / seconds[0]


def row(title: str, ratios: list[float]) -> list[str]:
    return [title, f"{median(ratios):.3f}"]


def cluster_table(build: Path, rate: float) -> Table:
    served = median(float(output_of([*MPIRUN, "-n", "17", build / "everyn-mpi-requests"])) for _ in range(3))
    table = [
        ["Cluster figure", "Value"],
        ["Requests for work that rank 0 serves in a second", f"{round(served, -2):,.0f}"],
        ["Estimate: ranks that it carries at half load, at one request a second each", f"{round(served / 2, -2):,.0f}"],
    ]
    for bits in (48, 56, 64):
        hours = float(f"{2**bits / rate / 3600:.2g}")
        table.append([f"Estimate: core-hours for 2^{bits} at {scientific(rate)} N/s a core", f"{hours:,.0f}"])
    return table


def measure_races(build: Path) -> list[Table]:
    job: Command = ["sweep", "--from", START, "--quiet", "--json", "--count"]
    sweep: Command = [build / "everyn", *job, COUNT, "--threads", "1"]
    fixed = build / "everyn-fixed-work"
    with tempfile.TemporaryDirectory(dir=build) as folder:
        saving = [race([*sweep, "--ledger", f"{folder}/{i}"], [fixed, "unaudited", COUNT]) for i in range(ROUNDS)]
    table = [
        ["Ratio of speeds", "Median"],
        row(
            "The whole process against its bare kernel", [race(sweep, [fixed, "counter", COUNT]) for _ in range(ROUNDS)]
        ),
        row(
            "`--inputs spread` against the range", [race([*sweep, "--inputs", "spread"], sweep) for _ in range(ROUNDS)]
        ),
        row("Ledger, tiles and audit against the bare checker", saving),
    ]
    if not (build / "everyn-mpi").exists():
        return [table]

    # Waiting would not show in CPU time, so these take turns and the clock is compared.
    pairs = [
        (
            json_of([*MPIRUN, "-n", "2", build / "everyn-mpi", *job, COUNT, "--threads", "1"])["per_second"],
            json_of([build / "everyn", *job, COUNT, "--threads", "2"])["per_second"],
        )
        for _ in range(5 * ROUNDS)
    ]
    table.append(row("Two single-thread ranks against two threads", [ranks / threads for ranks, threads in pairs]))
    return [table, cluster_table(build, median(threads for _, threads in pairs) / 2)]
