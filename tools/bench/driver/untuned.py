"""Tunes ranges of sizes, and times their exports beside the peers at shapes that were not tuned."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from . import markdown
from .programs import BenchmarkError, Json, Programs, Timing, note, others_load
from .ratios import fastest_peer
from .results import case_folder, saved

LEAST_RATIO = 0.85

Shape = Mapping[str, int]


@dataclass(frozen=True)
class Series:
    """One `strop tune`, and shapes between those that it tunes."""

    name: str
    subject: Sequence[str]
    shapes: Sequence[Shape]


def _along(size: str, *values: int) -> list[Shape]:
    return [{size: value} for value in values]


def _products(*shapes: tuple[int, int, int]) -> list[Shape]:
    return [{"M": rows, "N": columns, "K": depth} for rows, columns, depth in shapes]


_ROWS = _along("M", 2, 7, 11, 25, 45, 100, 197, 300, 449)

SERIES = (
    Series("matmul", ["matmul", "--size=M=1..512,N=768,K=768"], _ROWS),
    Series("packed linear", ["linear", "--constant=W", "--size=M=1..512,N=3072,K=768"], _ROWS),
    Series(
        "matmul of any shape",
        ["matmul", *(f"--size=M={side},N={side},K={side}" for side in (64, 256, 1024))],
        _products((100, 90, 110), (200, 300, 150), (384, 384, 384), (509, 251, 1021)),
    ),
    Series("layernorm", ["layernorm", "--size=R=1..4096,C=768"], _along("R", 3, 45, 197, 3000)),
    Series("softmax", ["softmax", "--size=R=512,C=64..4096"], _along("C", 77, 197, 1000, 3001)),
)


@dataclass(frozen=True)
class Result:
    series: str
    shape: Shape
    timing: Timing

    @property
    def peer(self) -> str:
        peer = fastest_peer(self.timing)
        if peer is None:
            raise BenchmarkError(f"no peer ran {self.series} at {_text(self.shape)}")
        return peer

    @property
    def ratio(self) -> float:
        return self.timing.ratios[self.peer]


@dataclass(frozen=True)
class Benchmark:
    programs: Programs
    out: Path
    budget: float

    def folder(self, series: Series) -> Path:
        return case_folder(self.out, self.programs, series.name, self.budget)

    def forget_timings(self, series: Series) -> None:
        for path in self.folder(series).glob("peers-*.json"):
            path.unlink()

    def report(self, all_series: Sequence[Series]) -> Iterator[str]:
        results = [result for series in all_series for result in self._measure(series)]
        yield markdown.heading(self.programs.threads, results[0].timing.processor)
        yield markdown.bullets(
            [
                f"Each series was tuned for up to {markdown.duration(self.budget)}",
                others_load([result.timing for result in results]),
            ]
        )
        yield shape_table(results)
        yield series_table(results)

    def _measure(self, series: Series) -> Iterator[Result]:
        folder = self.folder(series)
        tuned = saved(folder / "tuning.json", partial(self._tune, series))
        library = self.programs.export(folder / "strop.db", folder / "export")
        for shape in series.shapes:
            require_untuned(shape, tuned)
            measure = partial(self._time, series, tuned[0], shape, library)
            report = saved(folder / f"peers-{_text(shape)}.json", measure)
            yield Result(series.name, shape, Timing(report))

    def _tune(self, series: Series) -> Json:
        note(f"Tuning {series.name}, --threads {self.programs.threads}")
        database = self.folder(series) / "strop.db"
        return self.programs.tune_all(series.subject, database, f"--time={self.budget}s")

    def _time(self, series: Series, workload: Json, shape: Shape, library: Sequence[str]) -> Json:
        note(f"Timing {series.name} at {_text(shape)}, --threads {self.programs.threads}")
        sizes = [word for name, value in shape.items() for word in ("--size", f"{name}={value}")]
        database = self.folder(series) / "strop.db"
        return self.programs.compare_workload(
            database, workload, *sizes, *library, "--peers"
        ).report


def _text(shape: Shape) -> str:
    return ",".join(f"{name}={value}" for name, value in shape.items())


def require_untuned(shape: Shape, workloads: Sequence[Json]) -> None:
    if any(shape.items() <= workload["sizes"].items() for workload in workloads):
        raise BenchmarkError(f"{_text(shape)} was tuned, so it says nothing of untuned shapes")


def shape_table(results: Sequence[Result]) -> str:
    def cells(result: Result) -> list[str]:
        return [
            f"{result.series} {_text(result.shape)}",
            markdown.call_time(result.timing.seconds),
            f"{result.peer} {result.timing.routes[result.peer]}".rstrip(),
            markdown.ratio(result.ratio),
        ]

    return markdown.table(["Untuned shape", "Strop", "Fastest peer", "Ratio"], map(cells, results))


def series_table(results: Sequence[Result]) -> str:
    def cells(series: str) -> list[str]:
        ratios = [result.ratio for result in results if result.series == series]
        return [
            series,
            *map(markdown.ratio, (geometric_mean(ratios), min(ratios), LEAST_RATIO)),
            markdown.verdict(min(ratios) >= LEAST_RATIO),
        ]

    names = dict.fromkeys(result.series for result in results)
    titles = ["Series", "Geometric mean", "Worst shape", "Target", "Met"]
    return markdown.table(titles, map(cells, names))
