"""Tunes each case from an empty database, and times its exported library beside the peers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from . import markdown, ratios
from .cases import Case
from .lanes import make_lanes, run_in_lanes
from .programs import BenchmarkError, Programs, Timing, note
from .ratios import Row
from .results import case_folder, load, saved

IN_TUNER = "In the tuner"
MOST_EXPORT_LOSS = 0.05


@dataclass(frozen=True)
class Suite:
    programs: Programs
    out: Path
    budget: float

    def folder(self, case: Case) -> Path:
        return case_folder(self.out, self.programs, case.name, self.budget)

    def tune(self, cases: Sequence[Case], jobs: int) -> None:
        waiting = [case for case in cases if not (self.folder(case) / "tuning.json").exists()]
        if not waiting:
            return
        lanes = make_lanes(self.programs, min(jobs, len(waiting)))
        longest = markdown.duration(math.ceil(len(waiting) / len(lanes)) * self.budget)
        note(f"Tuning {len(waiting)} of the cases, {len(lanes)} at a time, takes up to {longest}")
        run_in_lanes(lanes, waiting, self._tune_case)

    def _tune_case(self, lane: Programs, case: Case) -> None:
        note(f"Tuning {case.name}, --threads {lane.threads}")
        folder = self.folder(case)
        saved(
            folder / "tuning.json",
            lambda: lane.tune(case, folder / "strop.db", f"--time={self.budget}s"),
        )

    def export(self, case: Case) -> list[str]:
        folder = self.folder(case)
        return self.programs.export(folder / "strop.db", folder / "export")

    def time(self, case: Case) -> Row:
        folder = self.folder(case)

        def compare() -> Timing:
            winner = folder / "winner.schedule"
            winner.write_text(load(folder / "tuning.json")["schedule"])
            in_tuner = ["--schedule", f"{IN_TUNER}={winner}"]
            return self.programs.compare(case, *self.export(case), *in_tuner, "--peers")

        return Row(case, Timing(saved(folder / "peers.json", lambda: compare().report)))

    def saved_rows(self, cases: Sequence[Case]) -> list[Row]:
        reports = ((case, load(self.folder(case) / "peers.json")) for case in cases)
        return [Row(case, Timing(report)) for case, report in reports if report]

    def report(self, cases: Sequence[Case]) -> Iterator[str]:
        """Times what has not been timed. A case that fails is reported after the others."""
        rows, failures = [], []
        for case in cases:
            try:
                rows.append(self.time(case))
            except BenchmarkError as error:
                failures.append(f"{case.name}: {error}")
        if rows:
            yield from self._tables(rows)
        if failures:
            raise BenchmarkError("\n".join(failures))

    def _tables(self, rows: Sequence[Row]) -> Iterator[str]:
        yield markdown.heading(self.programs.threads, rows[0].timing.processor)
        yield f"Each case was tuned for up to {markdown.duration(self.budget)}.\n"
        yield ratios.conditions(rows)
        yield ratios.case_table(rows, [IN_TUNER])
        yield from self._targets(rows)
        yield _export_summary(rows)
        if self.programs.threads > 1:
            seconds = replace(self.programs, seconds=1).fork_and_join().seconds
            yield f"The thread pool forks and joins in {markdown.call_time(seconds)}.\n"

    def _targets(self, rows: Sequence[Row]) -> Iterator[str]:
        suite = [case for case in self.programs.cases() if case.tier != "held-out"]
        if rows[0].case.tier == "held-out":
            held_out = {row.case.name: (row.case.group, row.ratio) for row in rows if row.ratio}
            yield ratios.carry_over_table("Held out", held_out, self.saved_rows(suite))
            return
        yield ratios.group_table(rows, suite)
        if self.programs.target != "cpu":
            widest = replace(self, programs=replace(self.programs, target="cpu"))
            groups = ratios.ratios_by_group(rows).items()
            means = {group.name: (group, geometric_mean(each)) for group, each in groups}
            same_cases = widest.saved_rows([row.case for row in rows])
            yield ratios.carry_over_table(f"Held to {self.programs.target}", means, same_cases)


def _export_summary(rows: Sequence[Row]) -> str:
    speeds = {row.case.name: row.timing.ratios[IN_TUNER] for row in rows}
    worst = min(speeds, key=speeds.__getitem__)
    return (
        f"The exported library runs at {geometric_mean(speeds.values()):.3f} of the speed of the "
        f"code in the tuner, and at {speeds[worst]:.3f} at worst ({worst}). Within "
        f"{MOST_EXPORT_LOSS:.0%}: {markdown.verdict(speeds[worst] >= 1 - MOST_EXPORT_LOSS)}.\n"
    )
