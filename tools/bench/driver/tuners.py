"""Compares Strop's exported library with the code that other tuners find."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from . import markdown
from .cases import Case
from .lanes import make_lanes, run_in_lanes
from .programs import ROOT, BenchmarkError, Json, Programs, Timing, note, others_load, run
from .results import load, saved
from .rivals.job import LIBRARY, SUMMARY, Job
from .suite import Suite

PYTHON = ROOT / "build/tuners/bin/python"


@dataclass(frozen=True)
class Rival:
    project: str
    method: str

    @property
    def name(self) -> str:
        return f"{self.project} {self.method}"


RIVALS = (
    Rival("TVM", "MetaSchedule"),
    Rival("Halide", "Adams2019"),
    Rival("Halide", "Li2018"),
    Rival("Halide", "Mullapudi2016"),
)


@dataclass(frozen=True)
class Contest:
    suite: Suite
    budget: float  # Each rival's, for each case.

    def folder(self, case: Case) -> Path:
        return self.suite.folder(case) / f"rivals-{self.budget:g}s"

    def tune(self, cases: Sequence[Case], jobs: int) -> None:
        self.suite.tune(cases, jobs)
        lanes = make_lanes(self.suite.programs, min(jobs, len(cases)))
        waiting = sum(not self._outcome(case, RIVALS[0]).get("ran") for case in cases)
        expected = -(-waiting // len(lanes)) * (self.budget + 90)
        note(f"The other tuners take about {markdown.duration(expected)}")
        run_in_lanes(lanes, cases, self._tune_rivals)

    def _outcome(self, case: Case, rival: Rival) -> Json:
        return load(self.folder(case) / f"{rival.method}.json") or {}

    def _tune_rivals(self, lane: Programs, case: Case) -> None:
        for rival in RIVALS:
            path = self.folder(case) / f"{rival.method}.json"
            # What kept one from running may have been mended.
            if not self._outcome(case, rival).get("ran"):
                path.unlink(missing_ok=True)
            saved(path, partial(self._tune_rival, lane, case, rival))

    def _tune_rival(self, lane: Programs, case: Case, rival: Rival) -> Json:
        note(f"Tuning {case.name} with {rival.name}, --threads {lane.threads}")
        folder = self.folder(case) / rival.method
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        conditions = (lane.target, lane.threads, self.budget, rival.method, str(folder))
        job = Job(case.operation, dict(case.sizes), *conditions)
        script = f"driver.rivals.tune_{rival.project.lower()}"
        try:
            run(lane.on_cores(PYTHON, "-m", script, json.dumps(asdict(job))))
            lane.check(case, "--schedule", "Strop=default", *self._entry(case, rival))
        except BenchmarkError as error:
            return {"ran": False, "summary": f"did not run: {str(error).splitlines()[-1]}"}
        (self.folder(case) / "timing.json").unlink(missing_ok=True)
        return {"ran": True, "summary": (folder / SUMMARY).read_text()}

    def _entry(self, case: Case, rival: Rival) -> list[str]:
        return ["--foreign", f"{rival.name}={self.folder(case) / rival.method / LIBRARY}"]

    def _time(self, case: Case) -> Timing:
        ran = [rival for rival in RIVALS if self._outcome(case, rival)["ran"]]
        entries = [argument for rival in ran for argument in self._entry(case, rival)]

        def compare() -> Json:
            return self.suite.programs.compare(case, *self.suite.export(case), *entries).report

        return Timing(saved(self.folder(case) / "timing.json", compare))

    def report(self, cases: Sequence[Case]) -> Iterator[str]:
        timings = [self._time(case) for case in cases]
        yield markdown.heading(self.suite.programs.threads, timings[0].processor)
        ours, theirs = map(markdown.duration, (self.suite.budget, self.budget))
        yield markdown.bullets(
            [
                f"Strop had {ours} a case, and each of the others {theirs}",
                others_load(timings),
                "A ratio is the other's time over Strop's: above 1, Strop is faster",
            ]
        )
        titles = ["Case", "Strop", *(rival.name for rival in RIVALS), "At least as fast"]
        yield markdown.table(titles, map(_cells, cases, timings))
        yield markdown.bullets(
            f"{case.name}, {rival.name}: {self._outcome(case, rival)['summary']}"
            for case in cases
            for rival in RIVALS
        )


def _cells(case: Case, timing: Timing) -> list[str]:
    ratios = [timing.ratios.get(rival.name) for rival in RIVALS]
    least = min(filter(None, ratios), default=None)
    verdict = "-" if least is None else markdown.verdict(least >= 1)
    return [case.name, markdown.call_time(timing.seconds), *map(markdown.ratio, ratios), verdict]
