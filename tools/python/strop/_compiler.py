"""Chooses the schedule for each shape, and compiles each choice once."""

import os
import sys
import warnings
from pathlib import Path

from strop import _native
from strop._native import Error, Function, Target, Winners
from strop._options import Settings
from strop._schedule import Schedule
from strop._targets import family_of

Sizes = dict[str, int]
Names = tuple[str, ...]

# Code for just one shape is the fastest, but a caller with many must not wait for each.
_MOST_UNTUNED_SHAPES = 8

_SOURCE_FORMS = {"cpu": "llvm", "cuda": "cuda", "opencl": "opencl"}


def format_sizes(sizes: Sizes) -> str:
    return ",".join(f"{name}={value}" for name, value in sizes.items())


def describe(function: Function, sizes: Sizes, target: Target) -> str:
    """As in `matmul M=8,K=8,N=8 on cpu:avx2`."""
    ordered = format_sizes({name: sizes[name] for name in function.sizes if name in sizes})
    return " ".join(filter(None, [function.name, ordered, "on", target.name]))


class Compiler:
    """The code of one function under one set of options. Kernels that are bound from one share it.

    `constants` names the tensors that are bound. Threads that race may compile a shape twice.
    """

    def __init__(self, function: Function, settings: Settings) -> None:
        self.function = function
        self.settings = settings
        chosen = settings.schedule
        self._given = self._adopt(chosen._handle) if isinstance(chosen, Schedule) else None
        self._winners: dict[tuple[Target, Names], Winners] = {}
        self._untuned: set[tuple[Target, Names, str]] = set()
        self._code: dict[tuple[Target, Names, str, str], _native.Kernel] = {}

    def _adopt(self, schedule: _native.Schedule) -> _native.Schedule:
        name = schedule.function.name
        if str(schedule.function.renamed(self.function.name)) != str(self.function):
            raise Error(f"the schedule was made for another kernel, `{name}`")
        if name == self.function.name:
            return schedule
        return _native.Schedule.parse(self.function, str(schedule), schedule.sizes)

    def changed(self, function: Function, settings: Settings) -> "Compiler":
        return Compiler(function, settings)

    def require_source(self, action: str) -> None:
        """Raises if the code was compiled elsewhere."""

    @property
    def fixed_sizes(self) -> Sizes:
        return {} if self._given is None else self._given.sizes

    def forget_winners(self) -> None:
        self._winners = {}

    def winners(self, target: Target, constants: Names) -> Winners:
        """Empty unless the schedule is "best"."""
        if (winners := self._winners.get((target, constants))) is None:
            database = self.settings.database_path if self.settings.schedule == "best" else ""
            winners = Winners(self.function, target, database, constants)
            self._winners[target, constants] = winners
            for note in winners.notes:
                warnings.warn(f"{database}: {note}", stacklevel=2)
        return winners

    def chosen_by_hand(
        self, target: Target, sizes: Sizes, constants: Names
    ) -> _native.Schedule | None:
        """None if the schedule is "best" or "default"."""
        choice = self.settings.schedule
        if self._given is not None:
            schedule = self._given
        elif isinstance(choice, os.PathLike):
            schedule = _native.Schedule.parse(self.function, _read_schedule(Path(choice)), sizes)
        elif choice == "naive":
            schedule = _native.Schedule.naive(self.function, {})
        elif str(choice).startswith("random:"):
            seed = int(str(choice).removeprefix("random:"))
            schedule = _native.Schedule.random(self.function, seed, target, sizes)
        else:
            return None
        return schedule.with_constants(constants)

    def _choose(
        self, target: Target, sizes: Sizes, constants: Names
    ) -> tuple[_native.Schedule, str]:
        """The schedule, and why."""
        if (schedule := self.chosen_by_hand(target, sizes, constants)) is not None:
            choice = "that was given" if self._given is not None else f"`{self.settings.schedule}`"
            return schedule, f"using the schedule {choice}"
        winners = self.winners(target, constants)
        database = self.settings.database_path
        if (trial := winners.trial(sizes)) is not None:
            return winners.schedule(sizes), f"using trial {trial} of {database}"

        reason = "using the default schedule"
        if self.settings.schedule == "best":
            reason = f"{database} has no trial of it: using the nearest schedule, or the default"
        shape = (target, constants, format_sizes(sizes))
        if len(sizes) < len(self.function.sizes):
            return winners.schedule(sizes), "using the default schedule"
        if shape in self._untuned or len(self._untuned) < _MOST_UNTUNED_SHAPES:
            self._untuned.add(shape)
            return winners.schedule(sizes), reason
        return winners.open_schedule(sizes), f"{reason}, with symbolic sizes"

    def schedule(self, target: Target, sizes: Sizes, constants: Names) -> _native.Schedule:
        schedule, reason = self._choose(target, sizes, constants)
        if "mapper" in self.settings.debug:
            heading = f"strop: {describe(self.function, sizes, target)}: {reason}"
            print(f"{heading}\n{schedule}".rstrip(), file=sys.stderr)
        return schedule

    def compile(self, target: Target, sizes: Sizes, constants: Names) -> _native.Kernel:
        schedule = self.schedule(target, sizes, constants)
        key = (target, constants, format_sizes(schedule.sizes), str(schedule))
        if key not in self._code:
            self._code[key] = _native.Kernel(schedule, target)
            if "source" in self.settings.debug:
                source = self._code[key].source(_SOURCE_FORMS[family_of(target.name)])
                heading = f"strop: the source of {describe(self.function, schedule.sizes, target)}"
                print(heading, source, sep="\n", file=sys.stderr)
        return self._code[key]


def _read_schedule(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError as error:
        raise Error(f"cannot read the schedule {path}: {error.strerror}") from None
