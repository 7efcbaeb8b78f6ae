"""The GPU kernel without a GPU: its machine code for an H100, its speed under PoCL, and the host's side."""

import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from running import START, Table, output_of

ROUNDS = 5


def main_loop(listing: str) -> Counter[str]:
    """The instructions of the longest loop of the kernel `scan`, from nvdisasm's listing."""
    lines = next(part for part in listing.split("\n.text.") if part.startswith("scan")).splitlines()
    loops = []
    for end, line in enumerate(lines):
        if (jump := re.search(r"BRA.*`\((\S+)\)", line)) and f"{jump[1]}:" in lines[:end]:
            body = "\n".join(lines[lines.index(f"{jump[1]}:") : end + 1])
            loops.append(Counter(re.findall(r"/\*[0-9a-f]{4}\*/\s+(?:@\S+ )?(\w+)", body)))
    return max(loops, key=Counter.total)


def compiled_rows(build: Path) -> Table:
    if not (shutil.which("nvcc") and shutil.which("nvdisasm")):
        raise SystemExit("the figures of the GPU kernel need nvcc and nvdisasm")
    text = output_of([build / "everyn-gpu", "text", "nvidia"])
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "kernel.cu"), Path(folder, "kernel.cubin")
        source.write_text(Path(__file__).with_name("as_cuda.h").read_text() + text)
        log = subprocess.run(
            ["nvcc", "-arch=sm_90", "-cubin", "-Xptxas", "-v", source, "-o", binary],
            capture_output=True,
            text=True,
            check=True,
        ).stderr
        loop = main_loop(output_of(["nvdisasm", "-c", binary]))
    spilled = sum(map(int, re.findall(r"(\d+) bytes spill", log)))
    return [
        [
            "Gates in the text for NVIDIA, before the comparison",
            str(text.count("const Word w") - text.count("const Word wrong")),
        ],
        ["Instructions in the loop for 32 games, for sm_90", f"{loop.total()}, of which {loop['LOP3']} are gates"],
        ["Bytes spilled", str(spilled)],
    ]


def measure_gpu(build: Path) -> list[Table]:
    def rate(*command: str | Path) -> float:
        return float(json.loads(output_of([*command, "--json", "--quiet"], (0, 3)))["per_second"])

    sweep: list[str | Path] = [build / "everyn", "sweep", "--from", START, "--count", "2^33"]
    ratios = [rate(*sweep, "--device", "opencl:0") / rate(*sweep) for _ in range(ROUNDS)]
    feed = rate("taskset", "-c", "0", build / "everyn-gpu", "feed", "--inputs", "spread", "--time-limit", "10")
    return [
        [
            ["Figure", "Value"],
            *compiled_rows(build),
            [
                "Under PoCL, against the native kernel on the same cores",
                f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            ],
            ["One core feeding a stand-in device, audits included", f"{feed:.1e} N/s".replace("e+", "e")],
        ]
    ]
