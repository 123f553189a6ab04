"""The tables of Strop's speed beside the libraries'."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from . import markdown
from .cases import Case, Group
from .markdown import ratio, verdict
from .programs import Timing, others_load

PEERS = ("OpenBLAS", "MKL", "oneDNN", "libxsmm", "SLEEF")

# A held-out case, or a narrower instruction set, keeps this much of the suite's ratio.
LEAST_CARRY_OVER = 0.9


def fastest_peer(timing: Timing) -> str | None:
    ratios = timing.ratios
    return min((peer for peer in PEERS if peer in ratios), key=ratios.__getitem__, default=None)


@dataclass(frozen=True)
class Row:
    case: Case
    timing: Timing

    @property
    def ratio(self) -> float | None:
        peer = fastest_peer(self.timing)
        return self.timing.ratios[peer] if peer else None


def ratios_by_group(rows: Sequence[Row]) -> dict[Group, list[float]]:
    groups: dict[Group, list[float]] = {}
    for row in rows:
        if row.ratio is not None:
            groups.setdefault(row.case.group, []).append(row.ratio)
    return groups


def conditions(rows: Sequence[Row]) -> str:
    peak = max(row.timing["peak_operations"] for row in rows)
    descriptions = rows[0].timing.descriptions
    return markdown.bullets(
        [
            f"Measured peak: {1e-9 * peak:.1f} GFLOP/s",
            others_load([row.timing for row in rows]),
            *(f"{peer}: {descriptions[peer]}" for peer in PEERS),
            "A ratio is the other's time over Strop's: above 1, Strop is faster",
        ]
    )


def _rate(timing: Timing) -> str:
    """In the unit of the limit that bounds the case."""
    if timing["operations"] / timing["peak_operations"] > 0.999 * timing["least_seconds"]:
        return f"{1e-9 * timing['operations'] / timing.seconds:.1f} GFLOP/s"
    return f"{1e-9 * timing['bytes'] / timing.seconds:.1f} GB/s"


def case_table(rows: Sequence[Row], rivals: Sequence[str] = ()) -> str:
    """`rivals` get a column each, without counting as peers."""
    peers = [peer for peer in PEERS if any(peer in row.timing.ratios for row in rows)]

    def cell(timing: Timing, name: str) -> str:
        return f"{ratio(timing.ratios.get(name))} {timing.routes.get(name, '')}".rstrip()

    def cells(row: Row) -> list[str]:
        timing = row.timing
        return [
            row.case.name,
            markdown.call_time(timing.seconds),
            _rate(timing),
            f"{timing['least_seconds'] / timing.seconds:.0%}",
            *(cell(timing, name) for name in [*rivals, *peers]),
            f"**{ratio(row.ratio)}**",
        ]

    titles = ["Case", "Strop", "Rate", "Of limit", *rivals, *peers, "Fastest peer"]
    return markdown.table(titles, map(cells, rows))


def group_table(rows: Sequence[Row], suite: Sequence[Case]) -> str:
    def cells(group: Group, ratios: list[float]) -> list[str]:
        whole = sum(case.group == group for case in suite)
        average, worst = geometric_mean(ratios), min(ratios)
        return [
            group.name,
            f"{len(ratios)} of {whole}",
            *map(ratio, (average, group.least_mean, worst, group.least_case)),
            verdict(average >= group.least_mean and worst >= group.least_case),
        ]

    titles = ["Group", "Cases", "Geometric mean", "Target", "Worst case", "Target", "Met"]
    return markdown.table(titles, (cells(*item) for item in ratios_by_group(rows).items()))


def carry_over_table(
    title: str, ratios: Mapping[str, tuple[Group, float]], suite_rows: Sequence[Row]
) -> str:
    """Sets each named ratio beside its group's geometric mean in `suite_rows`."""
    groups = ratios_by_group(suite_rows)

    def cells(name: str, group: Group, value: float) -> list[str]:
        if group not in groups:
            return [name, ratio(value), f"{group.name}: not measured", "-", "-"]
        average = geometric_mean(groups[group])
        return [
            name,
            ratio(value),
            f"{group.name}, {len(groups[group])} measured: {ratio(average)}",
            ratio(value / average),
            verdict(value / average >= LEAST_CARRY_OVER),
        ]

    titles = [title, "Fastest peer", "The suite's group", "Share", f"At least {LEAST_CARRY_OVER}"]
    return markdown.table(titles, (cells(name, *pair) for name, pair in ratios.items()))
