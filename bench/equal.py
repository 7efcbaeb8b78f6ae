"""`everyn equal` against the library program that does the same."""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

from code_proofs import children_seconds
from races import race
from running import Command, Table

ROUNDS = 5
ROOT = Path(__file__).parents[1]
FUNCTIONS = "int half(short x) { return x / 2; }\nint other(short x) { return x / 2; }\n"
PROGRAM = f"""#include <everyn/everyn.hpp>
{FUNCTIONS}
int main(int argc, char** argv) {{
  return everyn::main(argc, argv, everyn::Check("half", everyn::all<short>(), half, other));
}}"""


def cpu_time(*commands: Command) -> float:
    before = children_seconds()
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return children_seconds() - before


def measure_equal(build: Path) -> list[Table]:
    everyn = build / "everyn"
    with tempfile.TemporaryDirectory() as name:
        functions, source, program = (Path(name, file) for file in ("half.c", "half.cpp", "half"))
        functions.write_text(FUNCTIONS)
        source.write_text(PROGRAM)
        compiler: Command = [
            "c++",
            "-std=c++20",
            "-O2",
            f"-I{ROOT}/include",
            source,
            build / "src/libeveryn.a",
            "-lfmt",
            "-ltbb",
            "-o",
            program,
        ]
        times = [
            (
                cpu_time([everyn, "equal", functions, "half", "other", "--method", "sweep"]),
                cpu_time(compiler, [program]),
            )
            for _ in range(ROUNDS)
        ]
    expf: Command = [everyn, "equal", "libm.so.6:exp", "libm.so.6:expf", "--ulps", "1", "--method", "sweep", "--quiet"]
    return [
        [
            ["Figure", "Value"],
            ["CPU time of a sweep of 65,536 inputs, compilers included", f"{median(own for own, _ in times):.2f} s"],
            [
                "The same, as a share of building and running a library program",
                f"{median(a / b for a, b in times):.2f}",
            ],
            [
                "Speed on all floats of `expf`, against the library",
                f"{race(expf, [build / 'example-expf', '--quiet']):.2f}",
            ],
        ]
    ]
