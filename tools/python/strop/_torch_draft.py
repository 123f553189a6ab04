"""Writes the def that computes one PyTorch call."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import torch

from strop._plan import Definition

Axes = Mapping[str, int]
"""The extent of each index, outermost first. An index's size symbol is its name in upper case."""

_FLOATS = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


class UnsupportedError(Exception):
    """No workload computes this call. The message completes "Skipped, as ..."."""


def type_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def literal(number: float) -> str:
    if not math.isfinite(number):
        raise UnsupportedError("a factor is not finite")
    return repr(float(number))


def element(tensor: str, *indices: str) -> str:
    return f"{tensor}({','.join(indices)})"


def batch_axes(*shapes: Sequence[int]) -> tuple[Axes, list[Axes]]:
    """The axes of the shapes' broadcast, and those that each has.

    Extents of 1 go, and neighbours that the same shapes have become one axis.
    """
    rank = max(len(shape) for shape in shapes)
    runs: list[tuple[list[bool], int]] = []
    for extents in zip(*([1] * (rank - len(shape)) + list(shape) for shape in shapes), strict=True):
        owners = [extent != 1 for extent in extents]
        if any(owners):
            outer = runs.pop()[1] if runs and runs[-1][0] == owners else 1
            runs.append((owners, outer * max(extents)))
    named = {"g" if len(runs) == 1 else f"g{number}": run for number, run in enumerate(runs)}
    whole = {name: extent for name, (_, extent) in named.items()}
    return whole, [
        {name: extent for name, (owners, extent) in named.items() if owners[position]}
        for position in range(len(shapes))
    ]


def trailing_axes(tensor: torch.Tensor, axes: Axes) -> Axes:
    """Those of the last `axes` along which a tensor is not broadcast."""
    pairs = zip(reversed(list(axes)), reversed(tensor.shape), strict=False)
    present = {name for name, extent in pairs if extent == axes[name]}
    return {name: extent for name, extent in axes.items() if name in present}


class Draft:
    """A def as it is written, with the tensors that would be its arguments.

    Like PyTorch, it computes 16-bit floats in float32 and rounds once.
    """

    def __init__(self, name: str, dtype: torch.dtype) -> None:
        if dtype not in _FLOATS:
            raise UnsupportedError(f"a plan holds only floats, not {type_name(dtype)}")
        self.name = name
        self.dtype = dtype
        self.wide = torch.promote_types(dtype, torch.float32)
        self.arguments: dict[str, torch.Tensor] = {}
        self.sizes: dict[str, int] = {}
        self.weights: dict[str, torch.Tensor] = {}
        """The inputs that are worth packing if they are constant, before any copy of them."""
        self._parameters: list[str] = []
        self._statements: list[str] = []
        self._op_defines: tuple[tuple[str, str], ...] | None = None

    def declare(self, name: str, tensor: torch.Tensor, axes: Axes, *, weight: bool = False) -> None:
        sizes = {index.upper(): extent for index, extent in axes.items()}
        self._parameters.append(f"{element(type_name(tensor.dtype), *sizes)} {name}")
        self.sizes |= sizes
        self.arguments[name] = tensor.reshape(tuple(axes.values()))
        if weight:
            self.weights[name] = tensor

    def read(self, name: str, tensor: torch.Tensor, axes: Axes, *, weight: bool = False) -> str:
        """Declares an input, and gives its element in the type of the arithmetic."""
        self.declare(name, tensor, axes, weight=weight)
        value = element(name, *axes)
        return value if tensor.dtype == torch.bool else self.widened(value, tensor.dtype)

    def widened(self, value: str, dtype: torch.dtype) -> str:
        return value if dtype == self.wide else f"{type_name(self.wide)}({value})"

    def add(self, *statements: str) -> None:
        self._statements += statements

    def store(self, target: str, value: str) -> None:
        """Writes the output, which is the last statement's."""
        rounded = value if self.dtype == self.wide else f"{type_name(self.dtype)}({value})"
        self.add(f"{target} = {rounded}")

    def store_sum(self, output: str, indices: Sequence[str], term: str, finish: str = "{}") -> None:
        """Writes the output as a sum of `term`, put in the braces of `finish`."""
        if finish == "{}" and self.dtype == self.wide:
            self.add(f"{element(output, *indices)} +=! {term}")
        else:
            self.add(f"{element('sum', *indices)} +=! {term}")
            self.store(element(output, *indices), finish.format(element("sum", *indices)))

    def is_library_op(self, **defines: object) -> None:
        """Says that the op of this name computes the same, if every input has the result's type."""
        if any(tensor.dtype != self.dtype for tensor in self.arguments.values()):
            return
        if self.dtype != torch.float32:
            defines["type"] = type_name(self.dtype)
        self._op_defines = tuple((name, str(value)) for name, value in defines.items())

    def definition(self) -> Definition:
        output = self._statements[-1].partition("(")[0]
        body = "".join(f"  {statement}\n" for statement in self._statements)
        text = f"({', '.join(self._parameters)}) -> ({output}) {{\n{body}}}"
        return Definition(self.name, text, self._op_defines)
