"""The gate on trial: how often it cries wolf, and how often it catches a kernel made 5% slower."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from running import START, Table, json_of, output_of

RUNS = 20

# One page in twenty is played twice, which is 5% more time in the kernel on any CPU.
ANCHOR = "    if (!result.all_agree) return false;\n"
INJECTION = ANCHOR + "    if ((values.first >> kPageBits) % 20 == 0) scan_(values, fault_, last_group_);\n"


def build_slower(folder: Path) -> Path:
    root = Path(__file__).resolve().parents[1]
    for name in ("include", "src", "scripts"):
        shutil.copytree(root / name, folder / name)
    shutil.copy(root / "CMakeLists.txt", folder)
    source = folder / "src" / "counter" / "claim.cpp"
    before, after = source.read_text().split(ANCHOR)
    source.write_text(before + INJECTION + after)
    output_of(["cmake", "-S", folder, "-B", folder / "build", "-DEVERYN_BUILD_TESTS=OFF", "-DEVERYN_BUILD_BENCH=OFF"])
    output_of(["cmake", "--build", folder / "build", "--target", "everyn", "--parallel", "2"])
    return folder / "build" / "everyn"


def trial(title: str, everyn: Path, other: Path) -> list[str]:
    commands = [f"'{program}' sweep --from {START} --count 2^26 --threads 1 --json" for program in (everyn, other)]
    reports = []
    for _ in range(RUNS):
        reports.append(json_of([everyn, "compare", "--run", *commands, "--json"], (0, 1, 3)))
        print(f"  {title}: {reports[-1]['verdict']} in {reports[-1]['seconds']:.0f} s", flush=True)
    verdicts = Counter(report["verdict"] for report in reports)
    change = median(report["benchmarks"][0]["change_percent"] for report in reports)
    seconds = [report["seconds"] for report in reports]
    return [
        title,
        *(str(verdicts[name]) for name in ("holds", "fails", "incomplete")),
        f"{change:+.1f}%",
        f"{median(seconds):.0f} s",
        f"{max(seconds):.0f} s",
    ]


def measure_gate(build: Path) -> list[Table]:
    everyn = build / "everyn"
    with tempfile.TemporaryDirectory() as folder:
        slower = build_slower(Path(folder))
        return [
            [
                [f"{RUNS} runs each", "Passed", "Regression", "No decision", "Median change", "Median time", "Longest"],
                trial("Identical builds", everyn, everyn),
                trial("Kernel 5% slower", everyn, slower),
            ]
        ]
