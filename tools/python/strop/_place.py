"""Errors at a place in the user's code, in the form that the builder gives its own."""

import operator
from collections.abc import Callable
from typing import ParamSpec, SupportsIndex, TypeVar

from strop._native import Error
from strop._native import language as native

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def error(cause: str, place: str | None = None) -> Error:
    """By default it blames the code that called into the package."""
    return Error(f"{place or native.caller()}: error: {cause}")


def placed(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """Calls a function whose errors have no place, and gives them one."""
    try:
        return function(*args, **kwargs)
    except Error as bare:
        raise error(str(bare)) from None


def described(value: object) -> str:
    if value is None:
        return "None"
    name = type(value).__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} `{name}`"


def as_name(name: object) -> str:
    if not isinstance(name, str):
        raise error(f"a name must be a string, and this is {described(name)}")
    return name


def optional_name(name: object) -> str:
    """The builder takes an empty one for its default."""
    return "" if name is None else as_name(name)


def as_integer(value: SupportsIndex, subject: str, bits: int = 32) -> int:
    """One that a signed integer of so many bits holds."""
    try:
        number = operator.index(value)
    except TypeError:
        raise error(f"{subject} must be an integer, and this is {described(value)}") from None
    if not -(2 ** (bits - 1)) <= number < 2 ** (bits - 1):
        raise error(f"{subject} cannot be {number}")
    return number
