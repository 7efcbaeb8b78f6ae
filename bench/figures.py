"""figures.py BUILD DOCS [PART...]: measures the figures and rewrites their tables in performance.md."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from accuracy import measure_floats, measure_search
from code_proofs import measure_code_proofs
from commands import measure_commands
from equal import measure_equal
from gate_trial import measure_gate
from gpu import measure_gpu
from ledgers import measure_ledgers
from races import measure_races
from running import Table
from speed import measure_speed
from trends import measure_trends


def markdown(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main(build: Path, docs: Path, wanted: list[str]) -> None:
    parts: dict[str, Callable[[], list[Table]]] = {
        "speed": lambda: measure_speed(build, docs / "performance.svg"),
        "races": lambda: measure_races(build),
        "commands": lambda: measure_commands(build),
        "equal": lambda: measure_equal(build),
        "search": lambda: measure_search(build),
        "floats": lambda: measure_floats(build),
        "proofs": lambda: measure_code_proofs(build),
        "gpu": lambda: measure_gpu(build),
        "ledgers": lambda: measure_ledgers(build),
        "gate": lambda: measure_gate(build),
        "trends": lambda: measure_trends(build),
    }
    if unknown := set(wanted) - set(parts):
        sys.exit(f"no such part: {', '.join(unknown)}; choose among {', '.join(parts)}")
    page = docs / "performance.md"
    for name in wanted or parts:
        print(f"Measuring {name}", flush=True)
        tables = "\n".join(map(markdown, parts[name]()))
        print(tables, flush=True)
        before, _, after = re.split(f"<!-- /?{name} -->", page.read_text())
        page.write_text(f"{before}<!-- {name} -->\n{tables}<!-- /{name} -->{after}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), sys.argv[3:])
