"""Measures how quickly the search finds a fast schedule for one case.

Every speed is relative to the winner of one long search, and comes from fresh paired rounds.
"""

import shutil
import signal
import sqlite3
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from math import prod
from pathlib import Path

from .cases import Case
from .median import Count, median_count
from .programs import ROOT, BenchmarkError, Json, Programs, Timing, note
from .results import saved
from .trials import read_trials, winners_after

GOAL = 0.95
TRANSFER_TRIALS = 10
NEIGHBOURS = (0.75, 1.25)

# A search is paused for a fresh timing once its own ratios put it this near the goal.
NEAR_GOAL = GOAL - 0.02
# A comparison of more contenders than this is made longer in proportion.
CONTENDERS_PER_COMPARISON = 3


@dataclass(frozen=True)
class Budgets:
    long: float
    early: float
    race: float  # The most for one seed's search for the goal.
    seeds: int
    random_factor: int  # Random search gets this many times the trials that the default one took.


@dataclass(frozen=True)
class Point:
    """A moment at which the long search found a better schedule, or ended."""

    trial: int
    speed: float
    elapsed: float = 0


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    timing: Timing  # Of the winner and the leaders.

    @property
    def default_speed(self) -> float:
        """A search starts with the default schedule."""
        return self.points[0].speed

    @property
    def end(self) -> Point:
        return self.points[-1]

    def speed_after(self, seconds: float) -> float:
        """Before its first trial is over, a search has the default schedule."""
        found = [point.speed for point in self.points if point.elapsed <= seconds]
        return found[-1] if found else self.default_speed

    def speed_within(self, trials: int) -> float:
        found = [point.speed for point in self.points if point.trial <= trials]
        return found[-1] if found else self.default_speed


def empty_database(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder / "strop.db"


@dataclass(frozen=True)
class Study:
    programs: Programs
    case: Case
    folder: Path
    budgets: Budgets

    def long_search(self) -> Json:
        """One that is interrupted starts again, as its trials' times would have a gap."""

        def search() -> Json:
            note(f"Tuning {self.case.name} at length")
            database = empty_database(self.folder / "long")
            started_at = time.time()
            summary = self.programs.tune(self.case, database, f"--time={self.budgets.long}s")
            return {**summary, "started_at": started_at, "ended_at": time.time()}

        return saved(self.folder / "long.json", search)

    def curve(self) -> Curve:
        summary = self.long_search()
        leaders = [trial for trial in read_trials(self.folder / "long/strop.db") if trial.led]

        def compare() -> Json:
            return self._compare([trial.schedule for trial in leaders]).report

        timing = Timing(saved(self.folder / "curve.json", compare))
        points = [
            Point(trial.number, speed, trial.finished_at - summary["started_at"])
            for trial, speed in zip(leaders, _speeds(timing), strict=True)
        ]
        end = Point(summary["trials"], 1, summary["ended_at"] - summary["started_at"])
        return Curve([*points, end], timing)

    def race(self) -> tuple[Count, Count] | None:
        """The trials that the default strategy and random search need to reach the goal.

        None if the default schedule, which both try first, is there already.
        """
        if self.curve().default_speed >= GOAL:
            return None
        seeds = self.budgets.seeds
        guided = median_count(seeds, self.curve().end.trial, partial(self._saved_race, None))
        limit = guided.trials * (self.budgets.random_factor if guided.reached else 1)
        return guided, median_count(seeds, limit, partial(self._saved_race, "random"))

    def transfer(self) -> float:
        """The speed after a few trials, in a database that has the neighbouring shapes."""

        def search() -> float:
            note(f"Tuning {self.case.name} next to its neighbours")
            database = empty_database(self.folder / "transfer")
            for factor in NEIGHBOURS:
                self.programs.tune(
                    self.case.scaled(factor), database, f"--time={self.budgets.early}s"
                )
            summary = self.programs.tune(
                self.case, database, f"--trials={TRANSFER_TRIALS}", "--seed=1"
            )
            return _speeds(self._compare([summary["schedule"]]))[0]

        return float(saved(self.folder / f"transfer-{self.budgets.early:g}s.json", search))

    def _compare(self, schedules: Sequence[str]) -> Timing:
        """Times the long search's winner, then each text of a schedule."""
        arguments = []
        for position, text in enumerate([self.long_search()["schedule"], *schedules]):
            path = self.folder / f"{position}.schedule"
            path.write_text(text)
            arguments += ["--schedule", f"{position}={path}"]
        programs = self.programs.longer(len(schedules) / CONTENDERS_PER_COMPARISON)
        return programs.compare(self.case, *arguments)

    def _saved_race(self, strategy: str | None, index: int, limit: int) -> Count:
        # The long search has seed 0, and could not fail to reach a goal that it set itself.
        name = f"{strategy or 'default'}-{index + 1}-{limit}-{self.budgets.race:g}s"
        options = [f"--seed={index + 1}", f"--trials={limit}", f"--time={self.budgets.race}s"]
        options += [f"--strategy={strategy}"] if strategy else []
        result = saved(self.folder / f"{name}.json", lambda: asdict(self._race(options)))
        return Count(**result)

    def _race(self, options: Sequence[str]) -> Count:
        note(f"Tuning {self.case.name} until it reaches the goal, with {' '.join(options)}")
        database = empty_database(self.folder / "race")
        command = self.programs.tune_command(self.case.strop_arguments(), database, *options)
        timed = self.curve().points[0]
        while True:
            finished = _tune_until_near_goal(command, database, timed)
            winners = winners_after(database, timed.trial)
            speeds = _speeds(self._compare([each.schedule for each in winners])) if winners else []
            for winner, speed in zip(winners, speeds, strict=True):
                if speed >= GOAL:
                    return Count(winner.number, reached=True)
                timed = Point(winner.number, speed)
            if finished:
                return Count(len(read_trials(database)), reached=False)


def _speeds(timing: Timing) -> list[float]:
    """Of the schedules that `Study._compare` was given."""
    return [1 / timing.ratios[str(position)] for position in range(1, len(timing.ratios))]


def _tune_until_near_goal(command: Sequence[str | Path], database: Path, timed: Point) -> bool:
    """Returns whether the search ended by itself. If not, the same command goes on with it.

    `timed` is the latest winner whose speed was measured.
    """
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as tuner:
        while tuner.poll() is None:
            time.sleep(0.25)
            with suppress(sqlite3.OperationalError):  # The tuner has not made its tables yet.
                ratios = [winner.ratio or 1 for winner in winners_after(database, timed.trial)]
                if ratios and timed.speed / prod(ratios) >= NEAR_GOAL:
                    tuner.terminate()
                    break
    if tuner.returncode not in (0, 128 + signal.SIGTERM, -signal.SIGTERM):
        raise BenchmarkError(f"`{' '.join(map(str, command))}` ended with {tuner.returncode}")
    return tuner.returncode == 0
