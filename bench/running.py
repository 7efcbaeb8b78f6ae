"""Running programs for their figures, and writing the figures down."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Table = list[list[str]]
Command = list[str | Path]

START = "0x9E3779B900000000"
MPIRUN: Command = ["mpirun", "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
if os.geteuid() == 0:
    MPIRUN.append("--allow-run-as-root")


def output_of(command: Command, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in codes:
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def json_of(command: Command, codes: tuple[int, ...] = (0,)) -> Any:
    return json.loads(output_of(command, codes))


def scientific(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def ratio_text(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
