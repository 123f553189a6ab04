"""How the language calls the user's functions."""

import inspect
from collections.abc import Callable, Sequence
from typing import TypeAlias

from strop._expr import Operand, expressions, operands
from strop._native import language as native
from strop._place import described, error

Results: TypeAlias = Operand | Sequence[Operand] | None

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def is_plain_name(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def result_handles(results: Results, subject: str) -> list[native.Expr]:
    if isinstance(results, tuple | list) and not results:
        raise error(f"{subject} returns an empty {type(results).__name__}")
    return [] if results is None else operands(results)


class Body:
    """A function of `count` expressions, in the form that the builder calls."""

    def __init__(self, function: Callable[..., Results], count: int, subject: str) -> None:
        if not callable(function):
            raise error(f"{subject} must be a function, and this is {described(function)}")
        self._function = function
        self._subject = subject
        self.gave_a_sequence = False
        self.parameter_names = self._names(count)

    def _names(self, count: int) -> list[str]:
        """One for each argument, or else none. Those with defaults are left to them."""
        try:
            parameters = inspect.signature(self._function).parameters.values()
        except ValueError:  # One of Python's built-ins may not tell.
            return []
        names = [p.name for p in parameters if p.kind in _POSITIONAL and p.default is p.empty]
        takes_more = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        if len(names) > count or (len(names) < count and not takes_more):
            raise error(
                f"{self._subject} takes {len(names)} argument{'' if len(names) == 1 else 's'}, "
                f"and must take {count}, or all of them as `*arguments`"
            )
        return names if len(names) == count and all(map(is_plain_name, names)) else []

    def __call__(self, arguments: list[native.Expr]) -> list[native.Expr]:
        results = self._function(*expressions(arguments))
        self.gave_a_sequence = isinstance(results, tuple | list)
        return result_handles(results, self._subject)
