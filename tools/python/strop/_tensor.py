"""Tensors and variables: what a kernel reads and writes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeAlias

from strop._dtype import TypeLike
from strop._expr import Expr, Operand, Value, expressions, operand, operands
from strop._native import Type
from strop._native import language as native
from strop._place import described, error
from strop._recording import Recording

Subscripts: TypeAlias = Operand | Sequence[Operand]


def _subscripts(key: object) -> list[native.Expr]:
    parts = key if isinstance(key, tuple | list) else [key]
    if any(isinstance(part, slice) or part is Ellipsis for part in parts):
        raise error("a tensor has no slices: `strop.compute` makes one of the elements you choose")
    return operands(parts)


class _Elements(Value):
    """The elements of a tensor whose first subscripts are given, as `A[x]` is in `A[x][y]`."""

    __slots__ = ("_given", "_handle", "_recording")

    def __init__(
        self, recording: Recording, handle: native.Tensor, given: Sequence[native.Expr] = ()
    ) -> None:
        self._recording = recording
        self._handle = handle
        self._given = given

    def _usable(self) -> native.Tensor:
        # Otherwise a store would go to the other kernel, and escape this one's `if_`.
        self._recording.require_current(f"`{self._handle.name()}`")
        return self._handle

    def _read(self) -> native.Expr:
        return self._usable().read(self._given)

    # It is an Expr once there is a subscript for each dimension, which no static type can tell.
    def __getitem__(self, key: Subscripts) -> Any:
        at = [*self._given, *_subscripts(key)]
        if len(at) < self._handle.rank():
            return _Elements(self._recording, self._handle, at)
        return Expr(self._usable().read(at))

    def __setitem__(self, key: Subscripts, value: Operand) -> None:
        self._usable().write([*self._given, *_subscripts(key)], operand(value))

    def __iter__(self) -> NoReturn:
        raise error(
            f"Python cannot iterate over `{self._handle.name()}`, whose elements are known only "
            "when the kernel runs: use `strop.for_`, `strop.compute` or a reduction"
        )


class Tensor(_Elements):
    """A tensor of the kernel being built. `A[x, y]` and `A[x][y]` read or store an element."""

    __slots__ = ()

    def _read(self) -> NoReturn:
        example = "[()]" if self.ndim == 0 else "[...]"
        raise error(
            f"`{self.name}` is a whole tensor, and not a number: take an element, as in "
            f"`{self.name}{example}`. `strop.compute` works on each of them"
        )

    @property
    def name(self) -> str:
        """Unique in its builder. Schedules know the stage that last writes the tensor by it."""
        return self._handle.name()

    @property
    def dtype(self) -> Type:
        return self._handle.type()

    @property
    def shape(self) -> tuple[Expr, ...]:
        return expressions(self._handle.shape())

    @property
    def ndim(self) -> int:
        return self._handle.rank()

    @property
    def body(self) -> Expr:
        """The expression that `compute` gave its elements, only to be looked at."""
        return Expr(self._handle.body())

    def __repr__(self) -> str:
        return f"<strop.Tensor {self.dtype}({', '.join(map(str, self.shape))}) {self.name}>"


class Scalar(Expr):
    """A parameter that is passed by value. It goes in the list of arguments like a tensor."""

    __slots__ = ("_tensor",)

    def __init__(self, tensor: native.Tensor) -> None:
        super().__init__(tensor.read([]))
        self._tensor = tensor


def _storing(operation: Callable[[Value, Operand], Expr]) -> Callable[[Local, Operand], Local]:
    def method(self: Local, other: Operand) -> Local:
        self.value = operation(self, other)
        return self

    return method


class Local(Value):
    """A variable of the kernel. `v += x` and `v.value = x` store, with a cast to its type."""

    __slots__ = ("_blocks", "_tensor")

    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor
        self._blocks = tuple(tensor._recording.open_blocks)

    def _read(self) -> native.Expr:
        return self._tensor._usable().read([])

    def _is_alive_in(self, recording: Recording) -> bool:
        is_open = all(block in recording.open_blocks for block in self._blocks)
        return is_open and self._tensor._recording is recording

    def _was_made_in(self, block: object) -> bool:
        return block in self._blocks

    @property
    def dtype(self) -> Type:
        return self._tensor.dtype

    @property
    def value(self) -> Expr:
        """What it holds now."""
        return Expr(self._read())

    @value.setter
    def value(self, value: Operand) -> None:
        self._tensor[()] = value

    def astype(self, dtype: TypeLike) -> Expr:
        """The same as `strop.cast(dtype, self)`."""
        return self.value.astype(dtype)

    __iadd__ = _storing(operator.add)
    __isub__ = _storing(operator.sub)
    __imul__ = _storing(operator.mul)
    __itruediv__ = _storing(operator.truediv)
    __ifloordiv__ = _storing(operator.floordiv)
    __imod__ = _storing(operator.mod)
    __ipow__ = _storing(operator.pow)
    __iand__ = _storing(operator.and_)
    __ior__ = _storing(operator.or_)

    def __repr__(self) -> str:
        return f"<strop.Local {self.dtype} {self._tensor.name}>"


def tensor_handle(tensor: object, subject: str) -> native.Tensor:
    if not isinstance(tensor, Tensor):
        raise error(f"{subject} must be a tensor of the kernel, and this is {described(tensor)}")
    return tensor._handle
