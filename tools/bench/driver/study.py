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
from .programs import ROOT, BenchmarkError, Json, Programs, note
from .results import saved
from .trials import Trial, read_trials, read_winners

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
    """A moment at which the long search found a better schedule."""

    trial: int
    elapsed: float
    speed: float


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    default_speed: float
    best_seconds: float
    elapsed: float
    trials: int
    processor: str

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
            return {**summary, "started_at": started_at}

        return saved(self.folder / "long.json", search)

    def curve(self) -> Curve:
        summary = self.long_search()
        winners = read_winners(self.folder / "long/strop.db")

        def compare() -> Json:
            arguments = [*self._entries(winners[:-1]), "--schedule", "default=default"]
            timing = self.programs.longer(len(winners) / CONTENDERS_PER_COMPARISON).compare(
                self.case, *self._best(), *arguments
            )
            speeds = {name: 1 / ratio for name, ratio in timing.ratios.items()}
            return {"speeds": speeds, "seconds": timing.seconds, "processor": timing.processor}

        result = saved(self.folder / "curve.json", compare)
        speeds = {**result["speeds"], str(winners[-1].number): 1.0}
        return Curve(
            points=[
                Point(
                    each.number, each.finished_at - summary["started_at"], speeds[str(each.number)]
                )
                for each in winners
            ],
            default_speed=speeds["default"],
            best_seconds=result["seconds"],
            elapsed=summary["elapsed_seconds"],
            trials=summary["trials"],
            processor=result["processor"],
        )

    def race(self) -> tuple[Count, Count] | None:
        """The trials that the default strategy and random search need to reach the goal.

        None if the default schedule, which both try first, is there already.
        """
        if self.curve().default_speed >= GOAL:
            return None
        seeds = self.budgets.seeds
        guided = median_count(seeds, self.curve().trials, partial(self._saved_race, None))
        limit = self.budgets.random_factor * guided.trials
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
            self.programs.tune(self.case, database, f"--trials={TRANSFER_TRIALS}", "--seed=1")
            return self._speeds(read_winners(database)[-1:])[0]

        return float(saved(self.folder / f"transfer-{self.budgets.early:g}s.json", search))

    def _best(self) -> list[str]:
        return self._entry("best", self.long_search()["schedule"])

    def _entry(self, name: str, schedule: str) -> list[str]:
        path = self.folder / f"{name}.schedule"
        path.write_text(schedule)
        return ["--schedule", f"{name}={path}"]

    def _entries(self, trials: Sequence[Trial]) -> list[str]:
        return [word for trial in trials for word in self._entry(str(trial.number), trial.schedule)]

    def _speeds(self, trials: Sequence[Trial]) -> list[float]:
        programs = self.programs.longer(len(trials) / CONTENDERS_PER_COMPARISON)
        ratios = programs.compare(self.case, *self._best(), *self._entries(trials)).ratios
        return [1 / ratios[str(trial.number)] for trial in trials]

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
        command = self.programs.tune_command(self.case, database, *options)
        # The first winner is the default schedule, whose speed is known.
        timed, speed = 1, self.curve().default_speed
        while True:
            finished = _tune_until_near_goal(command, database, timed, speed)
            winners = read_winners(database)[timed:]
            speeds = self._speeds(winners) if winners else []
            for winner, speed in zip(winners, speeds, strict=True):
                if speed >= GOAL:
                    return Count(winner.number, reached=True)
            if finished:
                return Count(len(read_trials(database)), reached=False)
            timed += len(winners)


def _tune_until_near_goal(
    command: Sequence[str | Path], database: Path, timed: int, speed: float
) -> bool:
    """Returns whether the search ended by itself. If not, the same command goes on with it.

    `speed` is that of the last of the first `timed` winners.
    """
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as tuner:
        while tuner.poll() is None:
            time.sleep(0.25)
            with suppress(sqlite3.OperationalError):  # The tuner has not made its tables yet.
                ratios = [winner.ratio or 1 for winner in read_winners(database)[timed:]]
                if ratios and speed / prod(ratios) >= NEAR_GOAL:
                    tuner.terminate()
                    break
    if tuner.returncode not in (0, 128 + signal.SIGTERM, -signal.SIGTERM):
        raise BenchmarkError(f"`{' '.join(map(str, command))}` ended with {tuner.returncode}")
    return tuner.returncode == 0
