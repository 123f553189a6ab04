"""Follows a search through its database, which docs/database.md describes."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

# The trials of the workload that was added last.
_TRIALS = """
SELECT incumbent, status, created_at, ratio, schedule FROM trials
WHERE workload = (SELECT max(id) FROM workloads) ORDER BY id
"""


@dataclass(frozen=True)
class Trial:
    number: int  # From 1.
    won: bool
    ok: bool
    finished_at: float
    ratio: float | None  # Its time over the incumbent's.
    schedule: str


def read_trials(database: Path) -> list[Trial]:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        rows = connection.execute(_TRIALS).fetchall()
    return [
        Trial(number, bool(won), status == "ok", finished_at, ratio, schedule)
        for number, (won, status, finished_at, ratio, schedule) in enumerate(rows, start=1)
    ]


def read_winners(database: Path) -> list[Trial]:
    """Each trial that became the best, oldest first."""
    return [trial for trial in read_trials(database) if trial.won]
