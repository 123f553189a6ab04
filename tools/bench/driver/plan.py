"""Tunes a whole plan, and weighs its exported library against the fastest peer of each workload."""

import json
import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from . import markdown
from .programs import ROOT, BenchmarkError, Json, Programs, Timing, note, others_load
from .ratios import fastest_peer
from .results import case_folder, saved
from .study import empty_database
from .trials import read_finishes

PERIODS = 6
# A median of fewer gaps between a workload's trials says little.
FEWEST_GAPS = 10


@dataclass(frozen=True)
class PlanBenchmark:
    programs: Programs
    plan: Path
    out: Path
    budget: float

    @property
    def folder(self) -> Path:
        return case_folder(self.out, self.programs, self.plan.stem, self.budget)

    @property
    def database(self) -> Path:
        return self.folder / "strop.db"

    def report(self) -> Iterator[str]:
        run = saved(self.folder / "tuning.json", self._tune)
        workloads = run["summary"]["workloads"]
        library = self.programs.export(self.database, self.folder / "export")
        timings = [
            Timing(saved(self.folder / f"peers-{index}.json", partial(self._time, each, library)))
            for index, each in enumerate(workloads)
        ]
        yield markdown.heading(self.programs.threads, timings[0].processor)
        yield markdown.bullets([others_load(timings), _weighted_result(workloads, timings)])
        titles = ["Workload", "Weight", "Trials", "Strop", "Fastest peer", "Ratio"]
        yield markdown.table(titles, map(_workload_cells, workloads, timings))
        yield _course_table(run["memory"], read_finishes(self.database))

    def _tune(self) -> Json:
        """One that is interrupted starts again, as its samples of memory would be lost."""
        note(f"Tuning {self.plan.name} for up to {markdown.duration(self.budget)}")
        command = self.programs.tune_command(
            [str(self.plan)], empty_database(self.folder), f"--time={self.budget}s"
        )
        summary, log = self.folder / "summary.json", self.folder / "tune.log"
        memory = []
        with (
            summary.open("w") as output,
            log.open("w") as errors,
            subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=errors) as tuner,
        ):
            while tuner.poll() is None:
                memory.append([time.time(), _resident_bytes(tuner.pid)])
                time.sleep(0.5)
        if tuner.returncode != 0:
            raise BenchmarkError(f"the tuner ended with the status {tuner.returncode}: see {log}")
        return {"summary": json.loads(summary.read_text()), "memory": memory}

    def _time(self, workload: Json, library: Sequence[str]) -> Json:
        note(f"Timing {_name(workload)}")
        return self.programs.compare_workload(self.database, workload, *library, "--peers").report


def _resident_bytes(process: int) -> int:
    found = re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return 1024 * int(found[1]) if found else 0


def _name(workload: Json) -> str:
    sizes = ",".join(f"{symbol}={value}" for symbol, value in workload["sizes"].items())
    return f"{workload['kernel']} {sizes}"


def _peer_of(workload: Json, timing: Timing) -> str:
    peer = fastest_peer(timing)
    if peer is None:
        raise BenchmarkError(f"no peer ran {_name(workload)}")
    return peer


def _workload_cells(workload: Json, timing: Timing) -> list[str]:
    peer = _peer_of(workload, timing)
    return [
        _name(workload),
        f"{workload['weight']:g}",
        str(workload["trials"]),
        markdown.call_time(timing.seconds),
        f"{peer} {timing.routes[peer]}".rstrip(),
        markdown.ratio(timing.ratios[peer]),
    ]


def _weighted_result(workloads: Sequence[Json], timings: Sequence[Timing]) -> str:
    ours = theirs = 0.0
    for workload, timing in zip(workloads, timings, strict=True):
        seconds = workload["weight"] * timing.seconds
        ours += seconds
        theirs += seconds * timing.ratios[_peer_of(workload, timing)]
    return (
        f"Weighted total: {markdown.call_time(ours)}, against {markdown.call_time(theirs)} for "
        f"each workload's fastest peer, a ratio of **{markdown.ratio(theirs / ours)}**"
    )


def _relative_gaps(finishes: Sequence[tuple[int, float]]) -> list[tuple[float, float]]:
    """Each trial's end, and the time that it took over the median of its workload."""
    moments = defaultdict(list)
    for workload, moment in finishes:
        moments[workload].append(moment)
    gaps = []
    for each in moments.values():
        own = [(end, end - start) for start, end in pairwise(each)]
        if len(own) >= FEWEST_GAPS:
            usual = median(gap for _, gap in own)
            gaps += [(end, gap / usual) for end, gap in own]
    return gaps


def _course_table(memory: Sequence[Sequence[float]], finishes: Sequence[tuple[int, float]]) -> str:
    start, end = memory[0][0], memory[-1][0]
    length = (end - start) / PERIODS
    gaps = _relative_gaps(finishes)

    def cells(period: int) -> list[str]:
        def within(moment: float) -> bool:
            return 0 <= moment - start - period * length <= length

        paces = [gap for moment, gap in gaps if within(moment)]
        most = max((size for moment, size in memory if within(moment)), default=0)
        return [
            markdown.duration((period + 1) * length),
            str(sum(within(moment) for _, moment in finishes)),
            f"{most / 1e6:.0f} MB",
            markdown.ratio(median(paces) if paces else None),
        ]

    titles = ["Up to", "Trials", "Tuner's memory", "Time a trial, over its workload's median"]
    return markdown.table(titles, map(cells, range(PERIODS)))
