"""The types of elements."""

import re
from typing import Any, TypeAlias

import numpy as np

from strop._native import Type
from strop._place import as_integer, error, placed

# A Type, its name, or a dtype of NumPy or PyTorch.
TypeLike: TypeAlias = Type | str | Any

Bool = Type("bool", 1)
float16 = Type("float", 16)
bfloat16 = Type("bfloat", 16)
float32 = Type("float", 32)
float64 = Type("float", 64)

_NAMED = {str(each): each for each in (Bool, float16, bfloat16, float32, float64)}


def _exact(kind: str, bits: int, fraction: int) -> Type:
    return placed(Type, kind, as_integer(bits, "a width"), as_integer(fraction, "a fraction"))


def Fixed(bits: int, fraction: int) -> Type:  # noqa: N802
    """Signed fixed point of 1 to 64 bits in all, of which `fraction` lie after the point."""
    return _exact("int", bits, fraction)


def UFixed(bits: int, fraction: int) -> Type:  # noqa: N802
    """Unsigned fixed point of 1 to 64 bits in all, of which `fraction` lie after the point."""
    return _exact("uint", bits, fraction)


def Int(bits: int) -> Type:  # noqa: N802
    """A signed integer of 1 to 64 bits."""
    return Fixed(bits, 0)


def UInt(bits: int) -> Type:  # noqa: N802
    """An unsigned integer of 1 to 64 bits."""
    return UFixed(bits, 0)


def _name_of(dtype: TypeLike) -> str:
    if isinstance(dtype, type) and issubclass(dtype, np.generic | int | float):
        return np.dtype(dtype).name
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")


def as_type(dtype: TypeLike) -> Type:
    if isinstance(dtype, Type):
        return dtype
    name = _name_of(dtype)
    if name in _NAMED:
        return _NAMED[name]
    if match := re.fullmatch(r"(u?)(?:int(\d+)|fixed(\d+)_(\d+))", name):
        return _exact(f"{match[1]}int", int(match[2] or match[3]), int(match[4] or 0))
    raise error(
        f"`{name}` is not a type: give one such as `strop.float32`, `strop.Int(8)` or "
        '"fixed24_10". A name is given as `name=`'
    )


def optional_type(dtype: TypeLike | None) -> Type | None:
    return None if dtype is None else as_type(dtype)
