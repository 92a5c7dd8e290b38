"""Prints results as Markdown, and draws the chart."""

import statistics
from collections.abc import Iterable, Sequence
from html import escape

from bench.workloads import Sample


def median_rate(samples: Sequence[Sample]) -> float:
    return statistics.median(sample.rate for sample in samples)


def summary(samples: Sequence[Sample]) -> list[str]:
    """The median rate, half the range as a share of it, and the median p99."""
    rates = [sample.rate for sample in samples]
    rate = median_rate(samples)
    latencies = [sample.p99_ms for sample in samples if sample.p99_ms is not None]
    return [
        f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}",
        f"±{(max(rates) - min(rates)) / 2 / rate:.0%}",
        f"{statistics.median(latencies):,.1f}" if latencies else "",
    ]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_share(title: str, turns: Sequence[Sequence[Sample]]) -> None:
    """Each turn has a sample with some feature, and one without it."""
    share = statistics.median(on.rate / off.rate for on, off in turns)
    rates = (f"{median_rate(samples):,.0f}/s" for samples in zip(*turns, strict=True))
    print_row(title, *rates, f"{share:.0%}")


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row(*("---" for _ in columns))


def chart(rates: dict[str, dict[str, float]]) -> str:
    """An SVG with a group of bars for each workload, each group scaled to its fastest server."""
    parts = []
    y = 10
    for workload, by_server in rates.items():
        y += 22
        parts.append(f'<text x="16" y="{y}" font-weight="600">{escape(workload)}</text>')
        for server, rate in by_server.items():
            y += 17
            parts.extend(bar(server, rate, rate / max(by_server.values()), y))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{y + 16}" '
        'font-family="sans-serif" font-size="12" fill="#1f2933">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def bar(server: str, rate: float, share: float, y: int) -> Iterable[str]:
    width = max(1, round(500 * share))
    colour = "#0b7285" if server == "freshet" else "#adb5bd"
    yield f'<text x="100" y="{y}" text-anchor="end">{escape(server)}</text>'
    yield f'<rect x="108" y="{y - 11}" width="{width}" height="13" fill="{colour}"/>'
    yield f'<text x="{114 + width}" y="{y}">{rate:,.0f}/s</text>'
