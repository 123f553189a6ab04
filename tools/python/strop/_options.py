"""The options of a kernel."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict

from strop._native import Error
from strop._schedule import Schedule
from strop._signature import quoted, whole_number
from strop._targets import target_named

_DEBUG_FLAGS = ("source", "mapper", "tuner")


class Options(TypedDict, total=False):
    """The keywords of `define`, `op` and `with_options`."""

    target: str | None
    """As on the command line. By default, the device of each call's tensors."""
    threads: int | None
    """On a CPU. By default, one for each core that the process may use."""
    schedule: str | os.PathLike[str] | Schedule
    """"best", which is the default, "default", "naive", "random:SEED", a file or a `Schedule`."""
    database: str | os.PathLike[str] | None
    """By default `STROP_DB`, or else strop.db."""
    debug: bool | str | Iterable[str]
    """What to print on standard error, of "source", "mapper" and "tuner". True is all."""


@dataclass(frozen=True)
class Settings:
    """Options that have been checked, with their defaults."""

    target: str | None = None
    threads: int | None = None
    schedule: str | os.PathLike[str] | Schedule = "best"
    database: str | os.PathLike[str] | None = None
    debug: frozenset[str] = frozenset()

    def changed(self, options: Options) -> "Settings":
        names = [field.name for field in fields(self)]
        changes: dict[str, Any] = dict(options)
        for name in changes:
            if name not in names:
                raise Error(f"there is no option `{name}`: the options are {quoted(names)}")
        if "debug" in changes:
            changes["debug"] = _debug_flags(changes["debug"])
        if changes.get("threads") is not None:
            changes["threads"] = whole_number(changes["threads"], "`threads`", least=1, bits=31)
        settings = replace(self, **changes)
        _check_schedule(settings.schedule)
        if not isinstance(settings.database, str | os.PathLike | None):
            raise Error(f"`database` must be a path, not {settings.database!r}")
        target_named("cpu" if settings.target is None else settings.target, settings.threads)
        return settings

    @property
    def database_path(self) -> str:
        return os.path.abspath(self.database or os.environ.get("STROP_DB") or "strop.db")


def _debug_flags(debug: object) -> frozenset[str]:
    if isinstance(debug, bool):
        return frozenset(_DEBUG_FLAGS if debug else ())
    flags = list(debug) if isinstance(debug, Iterable) and not isinstance(debug, str) else [debug]
    for flag in flags:
        if flag not in _DEBUG_FLAGS:
            raise Error(f"there is no debug flag `{flag}`: they are {quoted(_DEBUG_FLAGS)}")
    return frozenset(map(str, flags))


def _check_schedule(schedule: object) -> None:
    if isinstance(schedule, Schedule | os.PathLike):
        return
    if not isinstance(schedule, str) or not re.fullmatch(
        r"best|default|naive|random:[0-9]{1,19}", schedule
    ):
        raise Error(
            '`schedule` takes "best", "default", "naive", "random:SEED", the `Path` of a file, '
            f"or a `Schedule`, such as a tuning result's, not {schedule!r}"
        )
