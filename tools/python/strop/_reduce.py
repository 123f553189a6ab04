"""Reductions. One may stand anywhere in an expression, and over no values gives its identity."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from strop._bodies import Body, Results
from strop._dtype import TypeLike, optional_type
from strop._expr import Expr, Operand, expressions, operand, operands
from strop._native import language as native
from strop._place import described, error, optional_name
from strop._recording import Recording, current


class Axis(Expr):
    """An index that a reduction runs over. `reduce_axis` makes one, for any number of uses."""

    __slots__ = ("_axis", "_recording")

    def __init__(self, recording: Recording, axis: native.Axis) -> None:
        super().__init__(axis)
        self._recording = recording
        self._axis = axis


Axes: TypeAlias = Axis | Sequence[Axis]


def _axis(axis: object) -> native.Axis:
    if not isinstance(axis, Axis):
        subject = f"`{axis}`" if isinstance(axis, Expr | int) else described(axis)
        raise error(f"{subject} is not an axis that `reduce_axis` made")
    axis._recording.require_current("this axis")
    return axis._axis


def _axes(axes: Axes) -> list[native.Axis]:
    return [_axis(each) for each in (axes if isinstance(axes, tuple | list) else [axes])]


def reduce_axis(bounds: Operand | tuple[Operand, Operand], name: str | None = None) -> Axis:
    """Over an extent, or from `begin` up to `end` for a pair. Bounds may depend on data."""
    ends = operands(bounds) if isinstance(bounds, tuple | list) else operands((0, bounds))
    if len(ends) != 2:
        raise error("an axis takes an extent, or a pair `(begin, end)`")
    recording = current()
    return Axis(recording, recording.builder.reduce_axis(ends[0], ends[1], optional_name(name)))


def sum(value: Operand, axis: Axes, dtype: TypeLike | None = None) -> Expr:
    """It accumulates in `dtype`: by default that of the value, or int32 for a bool."""
    return Expr(native.sum(operand(value), _axes(axis), optional_type(dtype)))


def prod(value: Operand, axis: Axes, dtype: TypeLike | None = None) -> Expr:
    """It accumulates in `dtype`: by default that of the value, or int32 for a bool."""
    return Expr(native.prod(operand(value), _axes(axis), optional_type(dtype)))


def reduce_min(value: Operand, axis: Axes) -> Expr:
    """The least value, or NaN if there is one."""
    return Expr(native.reduce_min(operand(value), _axes(axis)))


def reduce_max(value: Operand, axis: Axes) -> Expr:
    """The greatest value, or NaN if there is one."""
    return Expr(native.reduce_max(operand(value), _axes(axis)))


def argmin(value: Operand, axis: Axis) -> Expr:
    """The int32 index of the first least value, or of the first NaN."""
    return Expr(native.argmin(operand(value), _axis(axis)))


def argmax(value: Operand, axis: Axis) -> Expr:
    """The int32 index of the first greatest value, or of the first NaN."""
    return Expr(native.argmax(operand(value), _axis(axis)))


class Reducer:
    """A reduction of your own, with an accumulator for each identity, and of that identity's type.

    `step` takes the accumulators and then the inputs, and `merge` two sets of accumulators. Both
    return the next accumulators, and use nothing but their arguments and constants.

    Without a merge, the inputs are taken in row-major order. A merge promises that their order and
    grouping do not matter, and that merging with the identities changes nothing.
    """

    def __init__(
        self,
        identity: Operand | Sequence[Operand],
        step: Callable[..., Results],
        merge: Callable[..., Results] | None = None,
    ) -> None:
        self._identities = operands(identity)
        self._gives_a_tuple = isinstance(identity, tuple | list)
        self._step = step
        self._merge = merge

    @staticmethod
    def commutative(identity: Operand | Sequence[Operand], step: Callable[..., Results]) -> Reducer:
        """One whose step is also its merge."""
        return Reducer(identity, step, step)

    def __call__(self, value: Operand | Sequence[Operand], axis: Axes) -> Any:
        """The final accumulator, or a tuple of them if the identity was a tuple."""
        inputs = operands(value)
        count = len(self._identities)
        step = Body(self._step, count + len(inputs), "the reducer's step")
        merge = None if self._merge is None else Body(self._merge, 2 * count, "the reducer's merge")
        results = expressions(native.reduce(self._identities, step, merge, inputs, _axes(axis)))
        return results if self._gives_a_tuple else results[0]
