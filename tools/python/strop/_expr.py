"""Expressions, and Python's operators on them. The C++ builder gives each its type."""

from __future__ import annotations

import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeAlias

import numpy as np

from strop._dtype import TypeLike, as_type
from strop._native import Error, Type
from strop._native import language as native
from strop._place import described, error

_Binary: TypeAlias = Callable[[native.Expr, native.Expr], native.Expr]


def _operator(operation: _Binary) -> Callable[[Value, Operand], Expr]:
    def method(self: Value, other: Operand) -> Expr:
        return Expr(operation(self._read(), operand(other)))

    return method


def _reflected(operation: _Binary) -> Callable[[Value, Operand], Expr]:
    def method(self: Value, other: Operand) -> Expr:
        return Expr(operation(operand(other), self._read()))

    return method


def _power(base: native.Expr, exponent: native.Expr) -> native.Expr:
    return native.call("pow", [base, exponent])


def _floor_divide(a: native.Expr, b: native.Expr) -> native.Expr:
    quotient = native.divide(a, b)
    result = quotient.type()
    if result.kind in ("float", "bfloat") or result.fraction > 0:
        raise error(f"`//` is for integers, and `{quotient}` is {result}: use `strop.floor(a / b)`")
    return quotient


class Value(ABC):
    """What Python's operators make expressions of."""

    __slots__ = ()
    __array_ufunc__ = None  # So that a NumPy scalar on the left leaves the operator to this class.

    @abstractmethod
    def _read(self) -> native.Expr:
        """What it holds at this point of the kernel."""

    __add__ = _operator(native.add)
    __sub__ = _operator(native.subtract)
    __mul__ = _operator(native.multiply)
    __truediv__ = _operator(native.divide)
    __floordiv__ = _operator(_floor_divide)
    __mod__ = _operator(native.modulo)
    __pow__ = _operator(_power)
    __and__ = _operator(native.logical_and)
    __or__ = _operator(native.logical_or)
    __lt__ = _operator(native.less)
    __le__ = _operator(native.less_equal)
    __gt__ = _operator(native.greater)
    __ge__ = _operator(native.greater_equal)

    __radd__ = _reflected(native.add)
    __rsub__ = _reflected(native.subtract)
    __rmul__ = _reflected(native.multiply)
    __rtruediv__ = _reflected(native.divide)
    __rfloordiv__ = _reflected(_floor_divide)
    __rmod__ = _reflected(native.modulo)
    __rpow__ = _reflected(_power)
    __rand__ = _reflected(native.logical_and)
    __ror__ = _reflected(native.logical_or)

    def __eq__(self, other: Operand) -> Expr:  # type: ignore[override]
        return Expr(native.equal(self._read(), operand(other)))

    def __ne__(self, other: Operand) -> Expr:  # type: ignore[override]
        return Expr(native.not_equal(self._read(), operand(other)))

    __hash__ = object.__hash__

    def __pos__(self) -> Expr:
        return Expr(self._read())

    def __neg__(self) -> Expr:
        return Expr(native.negate(self._read()))

    def __invert__(self) -> Expr:
        return Expr(native.logical_not(self._read()))

    def __abs__(self) -> Expr:
        return call("abs", self)

    def __round__(self) -> Expr:
        return call("round", self)

    def __floor__(self) -> Expr:
        return call("floor", self)

    def __ceil__(self) -> Expr:
        return call("ceil", self)

    def __trunc__(self) -> Expr:
        return call("trunc", self)

    def __bool__(self) -> bool:
        value = self._read()
        try:
            return value.to_integer() != 0
        except Error:
            raise error(
                f"Python cannot branch on {_quoted(value)}, which is known only when the kernel "
                "runs: for `if` use `strop.if_` or `strop.select`; for `while`, `strop.while_`; "
                "for `and`, `or` and `not`, `(a) & (b)`, `|` and `~`; for `a < b < c`, "
                "`(a < b) & (b < c)`; and for `min` and `max`, `strop.min` and `strop.max`"
            ) from None

    def __index__(self) -> int:
        value = self._read()
        try:
            return value.to_integer()
        except Error:
            raise error(
                f"{_quoted(value)} is not a constant integer, so Python cannot use it: for `range` "
                "use `strop.for_`; for a list's item, `strop.const_tensor`; and for `int`, "
                "`strop.cast`"
            ) from None

    def __float__(self) -> float:
        value = self._read()
        try:
            return float(value.to_integer())
        except Error:
            raise error(
                f"{_quoted(value)} cannot become a Python float: for `math.exp` and the like use "
                "`strop.exp`, and for `float`, `strop.cast`"
            ) from None

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise error(
            "NumPy cannot use what is known only when the kernel runs: use Strop's functions, and "
            "for an array's element, `strop.const_tensor`"
        )


class Expr(Value):
    """A value that the kernel computes when it runs.

    It never changes: one that was read from a tensor stays as it was read. It may be used until
    the end of the body in which it was made.
    """

    __slots__ = ("_handle",)

    def __init__(self, value: Operand | native.Expr) -> None:
        """A number as a literal, or what a variable holds now."""
        self._handle = value if isinstance(value, native.Expr) else operand(value)

    def _read(self) -> native.Expr:
        return self._handle

    @property
    def dtype(self) -> Type:
        return self._handle.type()

    @property
    def kind(self) -> str:
        """One of `constant`, `variable`, `read`, `call` and `reduction`."""
        return self._handle.kind()

    @property
    def name(self) -> str:
        """A constant's digits, or the name of a variable, tensor, function, operator or reducer."""
        return self._handle.name()

    @property
    def operands(self) -> tuple[Expr, ...]:
        """A read's subscripts, a call's arguments or a reduction's inputs, only to be looked at."""
        return expressions(self._handle.operands())

    def astype(self, dtype: TypeLike) -> Expr:
        """The same as `strop.cast(dtype, self)`."""
        return Expr(native.cast(as_type(dtype), self._read()))

    def same_as(self, other: Operand) -> bool:
        """Whether both are one expression, or equal sums of the same sizes and indices."""
        return self._handle.same_as(operand(other))

    def __repr__(self) -> str:
        return str(self._handle)


Number: TypeAlias = float | np.number[Any] | np.bool_
Operand: TypeAlias = Value | Number


def _quoted(value: native.Expr) -> str:
    text = str(value)
    return f"`{text}`" if len(text) <= 60 else f"`{text[:60]}...`"


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | np.bool_)


def plain_number(value: object) -> bool | int | float:
    """One of Python's own types, which 64 bits hold."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        if not -(2**63) <= int(value) < 2**64:
            raise error("this integer does not fit in 64 bits")
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    hint = ": `strop.const_tensor` makes a tensor of it" if hasattr(value, "__dlpack__") else ""
    raise error(f"expected a number or an expression, and got {described(value)}{hint}")


def operand(value: object) -> native.Expr:
    return value._read() if isinstance(value, Value) else native.Expr(plain_number(value))


def operands(values: object) -> list[native.Expr]:
    """Of a tuple or a list, or of one value alone."""
    return [operand(each) for each in (values if isinstance(values, tuple | list) else [values])]


def expressions(handles: Iterable[native.Expr]) -> tuple[Expr, ...]:
    return tuple(Expr(handle) for handle in handles)


def call(name: str, *arguments: Operand) -> Expr:
    return Expr(native.call(name, operands(arguments)))
