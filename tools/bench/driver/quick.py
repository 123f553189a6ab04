"""Compares given schedules with the peers, with no tuning and nothing saved."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from . import markdown, ratios
from .cases import Case
from .programs import Programs


def _contenders(schedules: Sequence[str]) -> list[str]:
    arguments = []
    for name, schedule in zip(_names(schedules), schedules, strict=True):
        source = schedule if schedule == "default" else Path(schedule).resolve()
        arguments += ["--schedule", f"{name}={source}"]
    return [*arguments, "--peers"]


def _names(schedules: Sequence[str]) -> list[str]:
    return ["Strop", *(f"Schedule {number}" for number in range(2, len(schedules) + 1))]


def report(programs: Programs, cases: Sequence[Case], schedules: Sequence[str]) -> Iterator[str]:
    rows = [ratios.Row(case, programs.compare(case, *_contenders(schedules))) for case in cases]
    yield markdown.heading(programs.threads, rows[0].timing.processor)
    yield ratios.conditions(rows)
    yield ratios.case_table(rows, _names(schedules)[1:])


def check(programs: Programs, cases: Sequence[Case], schedules: Sequence[str]) -> Iterator[str]:
    for case in cases:
        routes = ", ".join(route.strip() for route in programs.check(case, *_contenders(schedules)))
        yield f"{case.name}, --threads {programs.threads}: these agree: {routes}"
