"""The kernels against the baselines and the ceiling, and thread scaling, as one SVG."""

from dataclasses import dataclass
from html import escape

from running import ratio_text, scientific

STYLES = {
    "baseline": 'fill="#8a94a3"',
    "kernel": 'fill="#2563c9"',
    "ceiling": 'fill="none" stroke="#5b6575" stroke-dasharray="4 3"',
}


@dataclass
class Bar:
    name: str
    rate: float
    style: str


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {STYLES[style]}/>'


def kernel_panel(bars: list[Bar]) -> list[str]:
    scale = 330 / max(bar.rate for bar in bars)
    parts = [text(20, 28, "counter on one thread: N per second, and against the smear loop", 'font-weight="600"')]
    for row, bar in enumerate(bars):
        y, width = 46 + 28 * row, max(1.0, bar.rate * scale)
        parts += [
            text(110, y + 14, bar.name, 'text-anchor="end"'),
            box(120, y, width, 19, bar.style),
            text(127 + width, y + 14, f"{scientific(bar.rate)} ({ratio_text(bar.rate / bars[0].rate)}x)"),
        ]
    return parts


def thread_panel(rates: list[float], floor: float) -> list[str]:
    step = 240 / len(rates)
    scale = (floor - 64) / max(rates[0] * len(rates), *rates)
    parts = [text(620, 28, "Threads (dashed: perfect scaling)", 'font-weight="600"')]
    for count, rate in enumerate(rates, 1):
        x, ideal = 620 + step * (count - 0.85), rates[0] * count * scale
        parts += [
            box(x, floor - rate * scale, step * 0.7, rate * scale, "kernel"),
            box(x, floor - ideal, step * 0.7, ideal, "ceiling"),
        ]
        if len(rates) <= 4 or count in (1, len(rates)):
            parts += [
                text(x + step * 0.35, floor + 16, str(count), 'text-anchor="middle"'),
                text(
                    x + step * 0.35,
                    floor - max(ideal, rate * scale) - 6,
                    f"{rate / rates[0]:.2f}x",
                    'text-anchor="middle"',
                ),
            ]
    return parts


def chart(bars: list[Bar], thread_rates: list[float], cpu: str) -> str:
    floor = 37 + 28 * len(bars)
    parts = [
        *kernel_panel(bars),
        *thread_panel(thread_rates, floor),
        text(20, floor + 28, f"{cpu}; best of each benchmark in one run", 'fill="#5b6575"'),
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 {floor + 42}"'
            ' font-family="sans-serif" font-size="13" fill="#1c2330">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
