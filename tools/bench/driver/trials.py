"""Follows a search through its database, which docs/database.md describes."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The closing rematch can take `incumbent` from a trial, or give it to one that never led. A trial
# that led is known by the others that were timed against it.
_TRIALS = """
SELECT number, status = 'ok', id IN (SELECT against FROM trials), incumbent,
       created_at, ratio, schedule
FROM trials ORDER BY id
"""


@dataclass(frozen=True)
class Trial:
    number: int  # From 1.
    ok: bool
    led: bool
    incumbent: bool
    finished_at: float
    ratio: float | None  # Its time over that of the best before it.
    schedule: str


def _query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()


def read_finishes(database: Path) -> list[tuple[int, float]]:
    """Each trial's workload, and the moment at which it was recorded, oldest first."""
    return _query(database, "SELECT workload, created_at FROM trials ORDER BY id")


def read_trials(database: Path) -> list[Trial]:
    """Of a database with one workload, oldest first."""
    return [
        Trial(number, bool(ok), bool(led), bool(best), *rest)
        for number, ok, led, best, *rest in _query(database, _TRIALS)
    ]


def winners_after(database: Path, number: int) -> list[Trial]:
    trials = read_trials(database)
    return [trial for trial in trials if trial.number > number and (trial.led or trial.incumbent)]
