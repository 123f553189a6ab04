"""Runs a search beside the caller's thread, which shows its progress and takes Ctrl-C."""

import atexit
import datetime
import io
import sys
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass

from strop import _native
from strop._native import Error
from strop._schedule import Schedule

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0  # Between lines, where the bar cannot be redrawn.
_BAR_WIDTH = 20


@dataclass(frozen=True)
class TuneResult:
    """The end of a search. `trials` counts only its own, failures included."""

    schedule: Schedule
    """The fastest, for the tuned sizes."""
    seconds: float
    """Its time for one call."""
    default_seconds: float | None
    """The default schedule's, taken beside it."""
    trials: int
    failures: int


def seconds_in(budget: object) -> float | None:
    if budget is None:
        return None
    if isinstance(budget, str):
        return _native.parse_duration(budget)
    if isinstance(budget, datetime.timedelta):
        return budget.total_seconds()
    if isinstance(budget, int | float):
        return float(budget)
    raise Error(f'`time` must be seconds, a `timedelta` or a text like "90s", not {budget!r}')


def _format_seconds(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "us"))
    scale, unit = next((each for each in units if seconds >= each[0]), (1e-9, "ns"))
    return f"{seconds / scale:.4g} {unit}"


def _share_done(progress: _native.Progress, seconds_since: float) -> float:
    shares = [0.0]
    if progress.seconds_left is not None:
        budget = max(progress.elapsed_seconds + progress.seconds_left, 1e-9)
        shares.append((progress.elapsed_seconds + seconds_since) / budget)
    if progress.trials_left is not None:
        shares.append(progress.trials / max(progress.trials + progress.trials_left, 1))
    return min(max(shares), 1.0)


class _ProgressBar:
    """On standard error. A terminal or a notebook has one line, and a file a line now and then."""

    def __init__(self, title: str, shown: bool) -> None:
        self._shown = shown
        self._stream = sys.stderr or io.StringIO()  # A program with no console has none.
        self._in_place = self._stream.isatty() or "ipykernel" in sys.modules
        self._width = 0
        self._logged = time.monotonic()
        self._elapsed = -1.0
        self._reported = 0.0
        if shown:
            self.note(f"Tuning {title}")

    def note(self, line: str) -> None:
        self._draw(line, end="\n")

    def update(self, progress: _native.Progress | None, ending: str = "") -> None:
        """The last one has an `ending`."""
        if not self._shown or progress is None:
            return
        now = time.monotonic()
        if progress.elapsed_seconds != self._elapsed:
            self._elapsed, self._reported = progress.elapsed_seconds, now
        share = 1.0 if ending == "done" else _share_done(progress, now - self._reported)
        bar = "#" * round(share * _BAR_WIDTH)
        facts = [f"{progress.trials} trial{'' if progress.trials == 1 else 's'}"]
        if progress.best_seconds is not None:
            facts.append(f"best {_format_seconds(progress.best_seconds)}")
        line = f"[{bar:<{_BAR_WIDTH}}] {share:4.0%}  {', '.join(filter(None, [*facts, ending]))}"
        if ending or (not self._in_place and now - self._logged >= _LOG_SECONDS):
            self._logged = now
            self.note(line)
        elif self._in_place:
            self._draw(line, end="")

    def _draw(self, line: str, end: str) -> None:
        start = "\r" if self._width else ""
        print(start + line.ljust(self._width), end=end, file=self._stream, flush=True)
        self._width = 0 if end else len(line)


def _run_into(search: _native.Search, outcome: Future[_native.Outcome]) -> None:
    try:
        outcome.set_result(search.run())
    except Exception as error:
        outcome.set_exception(error)


def run_search(search: _native.Search, title: str, show_progress: bool) -> TuneResult:
    bar = _ProgressBar(title, show_progress)

    def report(ending: str = "") -> None:
        for line in search.take_lines():
            bar.note(f"strop: {line}")
        bar.update(search.progress(), ending)

    # Python handles signals only on its main thread, and only while that runs Python.
    running: Future[_native.Outcome] = Future()
    # An executor's thread would hold up the exit, even if the caller's is a daemon.
    thread = threading.Thread(target=_run_into, args=(search, running), name="strop-tune")
    stop = atexit.register(search.stop)
    try:
        thread.start()
        while not wait([running], _REDRAW_SECONDS).done:
            report()
    except BaseException:
        search.stop()
        if thread.is_alive():
            wait([running])
        report("interrupted; the trials are saved")
        raise
    finally:
        atexit.unregister(stop)
    report("failed" if running.exception() else "done")
    found = running.result()
    return TuneResult(
        Schedule._wrap(found.schedule),
        found.seconds,
        found.default_seconds,
        found.trials,
        found.failures,
    )
