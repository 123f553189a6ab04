"""Runs several searches at once, each on cores of its own."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

from .cases import Case
from .programs import Programs


def physical_cores() -> list[int]:
    """One hardware thread of each core that this process may use."""
    first_of: dict[str, int] = {}
    for core in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
        first_of.setdefault(siblings.read_text() if siblings.exists() else str(core), core)
    return list(first_of.values())


def make_lanes(programs: Programs, most: int) -> list[Programs]:
    """Shares the cores out among as many searches as fit, up to `most`."""
    cores = physical_cores()
    count = min(most, len(cores) // programs.threads)
    if count <= 1:
        return [programs]
    return [replace(programs, cores=cores[lane::count]) for lane in range(count)]


def run_in_lanes(
    lanes: Sequence[Programs], cases: Sequence[Case], work: Callable[[Programs, Case], object]
) -> None:
    free: SimpleQueue[Programs] = SimpleQueue()
    for lane in lanes:
        free.put(lane)

    def in_a_free_lane(case: Case) -> None:
        lane = free.get()
        try:
            work(lane, case)
        finally:
            free.put(lane)

    # After a failure or Ctrl-C, `map` cancels the cases that have not started.
    with ThreadPoolExecutor(len(lanes)) as pool:
        list(pool.map(in_a_free_lane, cases))
