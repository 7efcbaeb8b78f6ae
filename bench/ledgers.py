"""What ledgers cost: their size, the time to merge many, and a re-check against the run that it checks."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from commands import row
from races import cpu_seconds
from running import START, Command, Table, output_of

ROUNDS = 5


def run_shards(sweep: Command, folder: Path, count: int, first_host: int, per_core: int) -> None:
    """Gives each shard a ledger in the folder, and one of a thousand hosts."""

    def run(shard: int) -> None:
        host = f"EVERYN_HOST=node{(first_host + shard) % 1000}"
        ledger = folder / f"{shard}.ledger"
        output_of(["env", host, *sweep, "--shard", f"{shard}/{count}", "--threads", "1", "--ledger", ledger])

    folder.mkdir()
    with ThreadPoolExecutor(per_core * len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, range(1, count + 1)))


def write_shards(everyn: Path, folder: Path, count: int) -> None:
    """Their ends are ragged."""
    run_shards([everyn, "sweep", "--to", "100000000003"], folder, count, first_host=0, per_core=2)


def write_rechecks(everyn: Path, base: Path, folder: Path, count: int) -> None:
    run_shards([everyn, "sweep", "--gaps-of", base, "--recheck", "5%"], folder, count, first_host=500, per_core=1)


def size_row(title: str, ledger: Path) -> list[str]:
    return [title, f"{ledger.stat().st_size / 1024:,.0f} KiB"]


def recheck_share(everyn: Path, folder: Path, number: int) -> float:
    """A 5% re-check runs beside 5% of a sweep's values, on one core, so that both meet the same noise."""
    sweep: Command = [everyn, "sweep", "--threads", "1", "--quiet"]
    ledger = folder / f"recheck{number}.ledger"
    output_of([everyn, "sweep", "--from", START, "--count", "2^35", "--ledger", ledger])
    recheck, plain = cpu_seconds(
        [*sweep, "--ledger", ledger, "--recheck", "5%"], [*sweep, "--from", START, "--count", str(2**35 // 20)]
    )
    return 5 * recheck / plain


def measure_ledgers(build: Path) -> list[Table]:
    everyn = build / "everyn"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        merges = [["Command", "Median time", "Peak memory"]]
        for count in (1000, 10_000):
            write_shards(everyn, folder / str(count), count)
            merged = folder / f"{count}.ledger"
            merges.append(
                row(f"`merge` of {count:,} shards' ledgers", [everyn, "merge", folder / str(count), "-o", merged])
            )
        write_rechecks(everyn, folder / "1000.ledger", folder / "again", 1000)
        merges.append(
            row(
                "`merge` of 1,000 shards of a 5% re-check",
                [everyn, "merge", folder / "again", "-o", folder / "again.ledger"],
            )
        )
        output_of([everyn, "sweep", "--ledger", folder / "clean.ledger"])
        output_of(
            [everyn, "sweep", "--formula", "popcount(n-1) + (n % 9973 == 0)", "--ledger", folder / "failing.ledger"],
            (1,),
        )
        shares = [recheck_share(everyn, folder, number) for number in range(ROUNDS)]
        return [
            merges,
            [
                ["Figure", "Value"],
                size_row("A finished ledger of 2^32 values", folder / "clean.ledger"),
                size_row("The same with mismatches in every tile", folder / "failing.ledger"),
                size_row("10,000 shards from 1,000 hosts, merged", folder / "10000.ledger"),
                [
                    "`--recheck 5%`, as a share of the sweep's CPU time",
                    f"{median(shares):.2f}% ({min(shares):.2f} to {max(shares):.2f})",
                ],
            ],
        ]
