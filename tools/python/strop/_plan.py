"""Turns a model's calls into a plan file, and a file of the kernels that the op library lacks."""

from __future__ import annotations

import itertools
import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strop._native import Error

_KERNELS_HEADING = "# Written by strop.plan, which replaces this file each time."


@dataclass(frozen=True)
class Definition:
    """What a call computes, at any sizes."""

    name: str
    text: str
    """The def, from the bracket after its name."""
    op_defines: tuple[tuple[str, str], ...] | None = None
    """If the library op of this name is the same kernel, its parameters."""


@dataclass(frozen=True)
class Call:
    definition: Definition
    sizes: tuple[tuple[str, int], ...]
    constants: tuple[str, ...]
    target: str
    module: str


@dataclass(frozen=True)
class Workload:
    """The calls of one kernel at one shape."""

    name: str
    """The library op or the def, and so the function of an exported library."""
    sizes: Mapping[str, int]
    weight: int
    constants: tuple[str, ...]
    target: str
    modules: tuple[str, ...]
    """Those that made the calls, as `named_modules` has them."""


@dataclass(frozen=True)
class Skipped:
    """Calls of one operator that are not in the plan."""

    operator: str
    count: int
    reason: str


@dataclass(frozen=True)
class Plan:
    """A plan that has been written. `str` gives the report."""

    path: Path
    workloads: tuple[Workload, ...]
    skipped: tuple[Skipped, ...]

    def __str__(self) -> str:
        rows = [("weight", "workload", "called by")]
        for workload in self.workloads:
            sizes = ",".join(f"{name}={value}" for name, value in workload.sizes.items())
            first, *others = workload.modules
            callers = (first or "the model") + (f" and {len(others)} more" if others else "")
            rows.append((str(workload.weight), f"{workload.name} {sizes}", callers))
        width = max(len(shape) for _, shape, _ in rows)
        lines = [f"{weight:>6}  {shape:<{width}}  {callers}" for weight, shape, callers in rows]
        lines += _describe_skipped(self.skipped)
        lines.append(f"To tune it: strop tune {shlex.quote(str(self.path))}")
        return "\n".join(lines)


def _describe_skipped(skipped: Iterable[Skipped]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for entry in skipped:
        by_reason.setdefault(entry.reason, []).append(f"{entry.operator} ({entry.count})")
    return [f"Skipped, as {reason}: {', '.join(names)}" for reason, names in by_reason.items()]


def kernel_names(calls: Iterable[Call]) -> list[str]:
    """The kernel of each call.

    An exported library holds one kernel of each name, with one set of constant inputs. So a second
    form of `conv2d` is `conv2d_2`.
    """
    known: dict[tuple[Definition, tuple[str, ...]], str] = {}
    names = []
    for call in calls:
        form = (call.definition, call.constants)
        if form not in known:
            stem = call.definition.name
            numbered = (f"{stem}_{number}" for number in itertools.count(2))
            candidates = itertools.chain([stem], numbered)
            known[form] = next(name for name in candidates if name not in known.values())
        names.append(known[form])
    return names


def _workload(name: str, calls: Sequence[Call]) -> Workload:
    modules = tuple(dict.fromkeys(call.module for call in calls))
    first = calls[0]
    return Workload(name, dict(first.sizes), len(calls), first.constants, first.target, modules)


def _is_library_op(name: str, definition: Definition) -> bool:
    return definition.op_defines is not None and name == definition.name


def _entry(workload: Workload, definition: Definition, kernels_path: Path) -> dict[str, Any]:
    entry: dict[str, Any] = {"kernel": workload.name}
    if not _is_library_op(workload.name, definition):
        entry = {"kernel": kernels_path.name, "name": workload.name}
    elif definition.op_defines:
        entry["defines"] = dict(definition.op_defines)
    entry |= {"sizes": workload.sizes, "weight": workload.weight}
    if workload.constants:
        entry["constants"] = workload.constants
    if workload.target != "cpu":
        entry["target"] = workload.target
    return entry


def _write_kernels(path: Path, definitions: Mapping[str, Definition]) -> None:
    defs = [
        f"def {name}{definition.text}"
        for name, definition in definitions.items()
        if not _is_library_op(name, definition)
    ]
    if not defs:
        return
    if path.exists() and not path.read_bytes().startswith(_KERNELS_HEADING.encode()):
        raise Error(
            f"the plan's kernels belong in {path}, but strop.plan did not write the file that is "
            "there; move it, or give another `path`"
        )
    path.write_text("\n\n".join([_KERNELS_HEADING, *defs]) + "\n", encoding="utf-8")


def write_plan(path: Path, calls: Sequence[Call], skipped: Sequence[Skipped]) -> Plan:
    if path.suffix not in (".json", ".jsonc"):
        raise Error(f"`path` is {path}, but the name of a plan ends in .json or .jsonc")
    if not calls:
        cause = "the model made no call that a plan can hold"
        raise Error("\n".join([cause, *_describe_skipped(skipped)]))

    groups: dict[tuple[object, ...], list[Call]] = {}
    definitions: dict[str, Definition] = {}
    for name, call in zip(kernel_names(calls), calls, strict=True):
        definitions[name] = call.definition
        groups.setdefault((name, call.sizes, call.target), []).append(call)
    workloads = tuple(_workload(str(key[0]), group) for key, group in groups.items())

    kernels_path = path.with_suffix(".tc")
    entries = [_entry(each, definitions[each.name], kernels_path) for each in workloads]
    lines = ",\n".join(f"  {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write_kernels(kernels_path, definitions)
        path.write_text(f'{{"workloads": [\n{lines}\n]}}\n', encoding="utf-8")
    except OSError as error:
        raise Error(f"cannot write {error.filename or path}: {error.strerror}") from error
    return Plan(path, workloads, tuple(skipped))
