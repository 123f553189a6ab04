"""What a kernel takes and gives."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from strop._native import Error, Function, Type


@dataclass(frozen=True)
class Parameter:
    """One argument of a kernel. An `inout` is an output whose earlier contents are read."""

    name: str
    kind: Literal["input", "scalar", "output", "inout"]
    dtype: Type
    shape: tuple[int | str, ...]
    """Each extent as a number, or as a formula of the sizes: `N`, `H - 2`."""

    @property
    def _is_read(self) -> bool:
        return self.kind != "output"

    @property
    def _is_written(self) -> bool:
        return self.kind in ("output", "inout")

    def __str__(self) -> str:
        shape = "" if self.kind == "scalar" else f"({', '.join(map(str, self.shape))})"
        return f"{self.dtype}{shape} {self.name}"


@dataclass(frozen=True)
class Shapes:
    """What the shapes of a call's inputs settle."""

    sizes: dict[str, int]
    outputs: tuple[tuple[int, ...], ...]


def parameters_of(function: Function) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(name, kind, held, tuple(int(e) if e.isdigit() else e for e in extents))
        for name, kind, held, extents in function.parameters
    )


def quoted(names: Iterable[str]) -> str:
    """As in "`a`, `b` and `c`", for the choices in an error."""
    *first, last = [f"`{name}`" for name in names] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def match_inputs(
    inputs: Sequence[Parameter],
    by_position: Sequence[Any],
    by_name: Mapping[str, Any],
    *,
    all_needed: bool = True,
) -> dict[str, Any]:
    """The arguments by name, in the order of `inputs`."""
    names = [parameter.name for parameter in inputs]
    if len(by_position) > len(names):
        raise Error(f"its inputs are {quoted(names)}, but it was given {len(by_position)}")
    given = dict(zip(names, by_position, strict=False))
    for name, value in by_name.items():
        if name not in names:
            raise Error(f"there is no input `{name}`: it has {quoted(names)}")
        if name in given:
            raise Error(f"`{name}` is given twice")
        given[name] = value
    if all_needed and (missing := [name for name in names if name not in given]):
        raise Error(f"its inputs are {quoted(names)}, but it was not given {quoted(missing)}")
    return {name: given[name] for name in names if name in given}


def match_outputs(outputs: Sequence[Parameter], out: object) -> dict[str, Any]:
    """The tensors of `out=` by name. An `inout` is an input, and so is none of them."""
    if out is None:
        return {}
    names = [parameter.name for parameter in outputs if not parameter._is_read]
    tensors = out if isinstance(out, tuple | list) else [out]
    if tensors and not names:
        raise Error("it takes no `out`: a tensor that it changes in place is one of its inputs")
    if len(tensors) != len(names):
        raise Error(f"`out` is for {quoted(names)}, but it was given {len(tensors)}")
    return dict(zip(names, tensors, strict=True))


def whole_number(value: Any, what: str, least: int = 0, bits: int = 63) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise Error(f"{what} must be a whole number, not {value!r}") from None
    if not least <= number < 2**bits:
        raise Error(f"{what} must be from {least} to 2^{bits} - 1, not {number}")
    return number


def checked_sizes(sizes: object) -> dict[str, int]:
    if sizes is None:
        return {}
    if not isinstance(sizes, Mapping):
        raise Error(f'`sizes` must be like {{"N": 8}}, not {sizes!r}')
    return {str(name): whole_number(value, f"the size `{name}`") for name, value in sizes.items()}


def shape_of(name: str, value: Any) -> tuple[int, ...]:
    """That of a tensor or a number. A tuple is a shape already."""
    if isinstance(value, int | float):
        return ()
    shape = value if isinstance(value, tuple) else getattr(value, "shape", None)
    if shape is None:
        try:
            return np.shape(
                np.from_dlpack(value) if hasattr(value, "__dlpack__") else memoryview(value)
            )
        except (BufferError, RuntimeError, TypeError):
            raise Error(
                f"`{name}` must be a tensor or a shape, not of type {type(value).__name__}"
            ) from None
    return tuple(whole_number(extent, f"an extent of `{name}`") for extent in shape)
