"""The Google Benchmark suite, as rates and as ratios within one run."""

from collections import defaultdict
from pathlib import Path

from chart import Bar, chart
from running import Table, json_of, ratio_text, scientific

# The games in a vector, and the logic operations that counter/sliced-inl.hpp needs for them:
# subtracting 1, the moves, the two counts, turning a count of zeros into one of ones, and comparing.
NETWORKS = {"avx2": (256, 125 + 124 + 2 * 259 + 11 + 12), "avx512": (512, 94 + 62 + 2 * 114 + 11 + 6)}

# What is compared, and with what.
RATIOS = [
    ("A whole sweep of `counter` against the smear loop", "driver/threads:1", "loop/smear"),
    ("`counter` against the smear loop", "kernel/counter/{}", "loop/smear"),
    ("`counter` against the clz loop", "kernel/counter/{}", "loop/clz"),
    ("`counter-winner` against the smear loop", "kernel/counter-winner/{}", "loop/smear"),
    ("`counter` against its ceiling", "kernel/counter/{}", "ceiling/{}"),
    ("Two threads against one", "driver/threads:2", "driver/threads:1"),
    ("`popcount(n) + ctz(n) - 1` against the smear loop", "formula/three-operations", "loop/smear"),
    ("A formula with two divisions against the smear loop", "formula/with-division", "loop/smear"),
    ("`subtraction-pass` against the smear loop", "game/subtraction-pass", "loop/smear"),
    ("`collatz` against one step at a time", "game/collatz", "loop/collatz"),
    ("`--code` that plays the game against its bare loop", "code/playing/swept", "code/playing/bare"),
    ("`--code` that is one popcount against its bare loop", "code/counting/swept", "code/counting/bare"),
    ("Library against `parallel_reduce`, a division", "library/divide/verify", "library/divide/by-hand"),
    ("Library against `parallel_reduce`, vectorised", "library/vectorised/verify", "library/vectorised/by-hand"),
    ("That loop with crashes and hangs caught, against without", "library/guard/with", "library/guard/without"),
]


def measure_speed(build: Path, picture: Path) -> list[Table]:
    results = json_of(
        [
            build / "everyn-bench",
            "--benchmark_format=json",
            "--benchmark_min_time=0.03",
            "--benchmark_repetitions=40",
            "--benchmark_enable_random_interleaving",
        ]
    )
    rates: dict[str, list[float]] = defaultdict(list)
    for row in results["benchmarks"]:
        if row["run_type"] == "iteration":
            rates[row["run_name"].removesuffix("/real_time")].append(row["items_per_second"])
    for kernel, (games, operations) in NETWORKS.items():
        if f"peak/{kernel}" in rates:
            rates[f"ceiling/{kernel}"] = [peak * games / operations for peak in rates[f"peak/{kernel}"]]
    best = {name: max(values) for name, values in rates.items()}
    context = results["context"]

    ratios = [["Ratio", "Best against best", "Best N/s"]]
    for title, name, baseline in RATIOS:
        name, baseline = name.format(context["kernel"]), baseline.format(context["kernel"])
        if name in best and baseline in best:
            ratios.append([title, ratio_text(best[name] / best[baseline]), scientific(best[name])])

    bars = [Bar("smear loop", best["loop/smear"], "baseline"), Bar("clz loop", best["loop/clz"], "baseline")]
    kernels = sorted((name for name in best if name.startswith("kernel/counter/")), key=best.__getitem__)
    bars += [Bar(name.rsplit("/")[-1], best[name], "kernel") for name in kernels]
    bars += [
        Bar(f"{kernel} ceiling", best[f"ceiling/{kernel}"], "ceiling")
        for kernel in NETWORKS
        if f"ceiling/{kernel}" in best
    ]
    threads = [best[f"driver/threads:{count + 1}"] for count in range(sum(name.startswith("driver/") for name in best))]
    picture.write_text(chart(bars, threads, context["cpu"]))

    speeds = [
        [f"One thread of {context['cpu']}, {context['compiler']}", "`counter`, best N/s", "`counter-winner`, best N/s"]
    ]
    for bar in bars:
        winner = best.get(f"kernel/counter-winner/{bar.name}")
        speeds.append([bar.name, scientific(bar.rate), scientific(winner) if winner else ""])
    return [speeds, ratios]
