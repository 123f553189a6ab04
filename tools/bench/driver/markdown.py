"""Tables, and the numbers in them."""

from collections.abc import Iterable, Sequence


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rules = ["---"] + ["---:"] * (len(titles) - 1)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [titles, rules, *rows])


def bullets(items: Iterable[str]) -> str:
    return "".join(f"- {item}\n" for item in items)


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def call_time(seconds: float) -> str:
    return f"{1e6 * seconds:.4g} µs" if seconds < 1e-3 else f"{1e3 * seconds:.4g} ms"


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def heading(threads: int, processor: str) -> str:
    return f"### {threads} thread{'s' if threads > 1 else ''} of {processor}\n"
