"""The search against the largest errors that are known, and sweeps of floats against loops written by hand."""

import os
from pathlib import Path

from races import race
from running import Command, Table, json_of

CPU_SECONDS = 30

# The worst inputs that are known for glibc 2.36. Their errors are measured here, as the search's are.
KNOWN_WORST = {
    "cosh": "-0x1.633c654fee2bap+9",
    "acosh": "0x1.0001ff6afc4bap+0",
    "erf": "0x1.c332bde7ca515p-5",
    "erfc": "0x1.3ff2d63705b29p+0",
    "lgamma": "-0x1.f613ab0969f81p+1",
    "log": "0x1.1211bef8f68e9p+0",
    "j0": "0x1.33d152e971b4p+1",
    "y1": "0x1.193bed4dff243p+1",
}


def search_row(everyn: Path, name: str) -> list[str]:
    pair: Command = [everyn, "equal", f"libm.so.6:{name}l", f"libm.so.6:{name}", "--ulps", "1e20", "--json", "--quiet"]
    seconds = CPU_SECONDS / len(os.sched_getaffinity(0))
    known = json_of([*pair, "--from", KNOWN_WORST[name], "--count", "1"])["max_error"]["value"]
    found = json_of([*pair, "--inputs", "search", "--time-limit", f"{seconds}s"])["max_error"]["value"]
    return [f"`{name}`", f"{known:.4g}", f"{found:.4g}", f"{found / known:.1%}"]


def measure_search(build: Path) -> list[Table]:
    rows = [search_row(build / "everyn", name) for name in KNOWN_WORST]
    return [[["Function", "Known worst error, in ULPs", "Found", "Share"], *rows]]


def measure_floats(build: Path) -> list[Table]:
    exact: Command = [
        build / "everyn",
        "equal",
        "mpfr:exp",
        "libm.so.6:expf",
        "--range",
        "1..4",
        "--method",
        "sweep",
        "--quiet",
    ]
    all_floats = race([build / "example-expf", "--quiet"], [build / "everyn-openmp-expf"])
    return [
        [
            ["Speed against a plain OpenMP loop", "Ratio"],
            ["`expf` on all floats, against a `double` reference", f"{all_floats:.2f}"],
            ["`expf` from 1 to 4, against `mpfr:exp`", f"{race(exact, [build / 'everyn-openmp-mpfr']):.2f}"],
        ]
    ]
