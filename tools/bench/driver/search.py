"""The table of the search's targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from . import markdown
from .cases import Case
from .lanes import make_lanes, run_in_lanes
from .markdown import duration, ratio, verdict
from .median import Count
from .programs import Programs, note, others_load
from .results import case_folder, saved
from .study import GOAL, NEIGHBOURS, TRANSFER_TRIALS, Budgets, Curve, Study, empty_database
from .trials import read_trials

MEASURES = ("curve", "throughput", "transfer", "race")

LEAST_DEFAULT_SPEED = 0.7
LEAST_ADVANTAGE = 5
LEAST_CANDIDATES_A_SECOND = 5

Race = tuple[Count, Count]


@dataclass(frozen=True)
class SearchBenchmark:
    programs: Programs
    out: Path
    budgets: Budgets
    cases: Sequence[Case]
    measures: Sequence[str]

    def study(self, case: Case, lane: Programs | None = None) -> Study:
        folder = case_folder(self.out, self.programs, case.name, self.budgets.long)
        return Study(lane or self.programs, case, folder, self.budgets)

    def throughput_study(self) -> Study:
        matmul = next(case for case in self.programs.cases() if case.operation == "matmul")
        sizes = dict.fromkeys(matmul.sizes, 256)
        return self.study(replace(matmul, name="matmul 256x256x256", sizes=sizes))

    def report(self, jobs: int, chart: Path) -> Iterator[str]:
        lanes = make_lanes(self.programs, min(jobs, len(self.cases)))
        self._announce(len(lanes))
        summary: list[list[str]] = []
        if "throughput" in self.measures:
            summary.append(self._throughput())
        if set(self.measures) != {"throughput"}:
            run_in_lanes(lanes, self.cases, lambda lane, case: self.study(case, lane).long_search())
            curves = {case.name: self.study(case).curve() for case in self.cases}
            yield from self._curves(curves, summary)
            _draw(curves, self.budgets.early, chart)
            if "transfer" in self.measures:
                yield self._transfers(curves, summary)
            if "race" in self.measures:
                yield self._races(summary)
        yield markdown.table(["Measure", "Result", "Target", "Met"], summary)

    def _announce(self, lanes: int) -> None:
        budgets, seconds = self.budgets, self.programs.seconds

        def waiting(pattern: str) -> int:
            return sum(not any(self.study(case).folder.glob(pattern)) for case in self.cases)

        times = {
            "curve": -(-waiting("long.json") // lanes) * budgets.long
            + waiting("curve.json") * 4 * seconds,
            "throughput": budgets.early,
            "transfer": waiting("transfer-*.json")
            * (len(NEIGHBOURS) * budgets.early + 4 * seconds),
        }
        needed = {*self.measures, *(["curve"] if set(self.measures) != {"throughput"} else [])}
        total = sum(time for measure, time in times.items() if measure in needed)
        note(f"Expect {duration(total)}, or less where a search converges.")
        if "race" in self.measures:
            longest = 2 * budgets.seeds * (budgets.race + 2 * seconds)
            note(
                f"The races then take at most {duration(longest)} for each case whose default "
                f"schedule is under {GOAL}, and usually far less."
            )

    def _throughput(self) -> list[str]:
        study = self.throughput_study()

        def search() -> float:
            note(f"Tuning {study.case.name}")
            database = empty_database(study.folder)
            summary = self.programs.tune(study.case, database, f"--time={self.budgets.early}s")
            timed = sum(trial.ok for trial in read_trials(database))
            return timed / float(summary["elapsed_seconds"])

        rate = saved(study.folder / f"throughput-{self.budgets.early:g}s.json", search)
        measure = f"Checked and timed candidates a second, {study.case.name}"
        return _summary(measure, rate, LEAST_CANDIDATES_A_SECOND)

    def _curves(self, curves: dict[str, Curve], summary: list[list[str]]) -> Iterator[str]:
        early = f"After {duration(self.budgets.early)}"
        defaults = [curve.default_speed for curve in curves.values()]
        speeds = [curve.speed_after(self.budgets.early) for curve in curves.values()]
        summary += [
            _summary(
                "Default schedule, geometric mean", geometric_mean(defaults), LEAST_DEFAULT_SPEED
            ),
            _summary(f"{early}, geometric mean", geometric_mean(speeds), GOAL),
            _summary(f"{early}, worst case", min(speeds), GOAL),
        ]
        timings = [curve.timing for curve in curves.values()]
        yield markdown.heading(self.programs.threads, timings[0].processor)
        relative = f"Speeds are relative to the winner of up to {duration(self.budgets.long)}"
        yield markdown.bullets([relative, others_load(timings)])
        titles = ["Case", "Winner", "Search", "Trials", "Default", early]
        yield markdown.table(titles, (self._curve_cells(*item) for item in curves.items()))

    def _curve_cells(self, name: str, curve: Curve) -> list[str]:
        return [
            name,
            markdown.call_time(curve.timing.seconds),
            duration(curve.end.elapsed),
            str(curve.end.trial),
            ratio(curve.default_speed),
            ratio(curve.speed_after(self.budgets.early)),
        ]

    def _transfers(self, curves: dict[str, Curve], summary: list[list[str]]) -> str:
        speeds = {case.name: self.study(case).transfer() for case in self.cases}
        measure = f"{TRANSFER_TRIALS} trials next to tuned shapes"
        summary += [
            _summary(f"{measure}, geometric mean", geometric_mean(speeds.values()), GOAL),
            _summary(f"{measure}, worst case", min(speeds.values()), GOAL),
        ]
        return markdown.table(
            ["Case", measure, "From an empty database"],
            (
                [name, ratio(speed), ratio(curves[name].speed_within(TRANSFER_TRIALS))]
                for name, speed in speeds.items()
            ),
        )

    def _races(self, summary: list[list[str]]) -> str:
        races = {case.name: self.study(case).race() for case in self.cases}
        if run := [race for race in races.values() if race]:
            advantage = geometric_mean(random.trials / guided.trials for guided, random in run)
            met = advantage >= LEAST_ADVANTAGE and all(guided.reached for guided, _ in run)
            measure = (
                f"Random search's trials to {GOAL} over the default strategy's, geometric mean"
            )
            summary.append([measure, _advantage(run), str(LEAST_ADVANTAGE), verdict(met)])
        return markdown.table(
            [f"Trials to {GOAL}, median of {self.budgets.seeds}", "Default", "Random", "Ratio"],
            (
                [name, *map(str, race), _advantage([race])] if race else [name, "1", "1", "-"]
                for name, race in races.items()
            ),
        )


def _summary(measure: str, value: float, least: float) -> list[str]:
    return [measure, ratio(value), f"{least:g}", verdict(value >= least)]


def _advantage(races: Sequence[Race]) -> str:
    """A search that was stopped short of the goal leaves only a bound."""
    value = geometric_mean(random.trials / guided.trials for guided, random in races)
    guided_reached = all(guided.reached for guided, _ in races)
    random_reached = all(random.reached for _, random in races)
    if guided_reached:
        return f"{value:.1f}" if random_reached else f"over {value:.1f}"
    return f"under {value:.1f}" if random_reached else "unknown"


def _draw(curves: dict[str, Curve], early: float, path: Path) -> None:
    try:
        from .chart import draw_curves
    except ImportError as error:
        note(f"There is no chart: {error}")
        return
    draw_curves(curves, early, path)
    note(f"Wrote {path}")
