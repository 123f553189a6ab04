"""Control flow that happens when the kernel runs."""

import functools
import sys
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

from strop import _jumps
from strop._assignments import Bindings
from strop._bodies import is_plain_name, result_handles
from strop._expr import Expr, Operand, is_number, operand
from strop._native import language as native
from strop._place import described, error, optional_name
from strop._recording import current
from strop._tensor import Local

_Given = TypeVar("_Given")


class Block(Generic[_Given]):
    """The body of a branch or a loop, for one `with`. If that raises, the body is dropped."""

    def __init__(self, keyword: str, open_scope: Callable[[native.Scope], _Given]) -> None:
        self._recording = current()
        self._keyword = keyword
        self._open_scope = open_scope
        self._scope = native.Scope(self._recording.builder)
        self._place = native.caller()
        self._recording.stray_blocks[self] = self._needs_a_with()

    def _needs_a_with(self) -> Exception:
        cause = (
            f"`{self._keyword}` does nothing but in a `with`: `with strop.{self._keyword}(...):`"
        )
        return error(cause, self._place)

    def __bool__(self) -> NoReturn:
        raise self._recording.stray_blocks.pop(self, self._needs_a_with())

    __iter__ = __bool__

    def __enter__(self) -> _Given:
        self._recording.require_current(f"this `{self._keyword}`")
        if self._recording.stray_blocks.pop(self, None) is None:
            raise error(f"this `{self._keyword}` was entered before: each `with` needs a new one")
        frame = sys._getframe(1)
        self._has_source = _jumps.check_source(frame)
        self._bindings = Bindings(frame, self._recording)
        given = self._open_scope(self._scope)
        self._recording.open_blocks.append(self)
        return given

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        try:
            if raised is None:
                frame = sys._getframe(1)
                if not self._has_source:
                    _jumps.check_bytecode(frame, self._place)
                self._bindings.refuse_lost_stores(frame, self, self._place)
                self._scope.close()
        finally:
            self._scope.abandon()
            self._recording.open_blocks.remove(self)


def if_(condition: Operand) -> Block[None]:
    """`with strop.if_(condition):` runs its body if the condition holds."""
    holds = operand(condition)
    return Block("if_", lambda scope: scope.open_if(holds))


def elif_(condition: Operand) -> Block[None]:
    """It comes right after the block of an `if_` or an `elif_`."""
    holds = operand(condition)
    return Block("elif_", lambda scope: scope.open_elif(holds))


def else_() -> Block[None]:
    """It comes right after the block of an `if_` or an `elif_`."""
    return Block("else_", native.Scope.open_else)


def for_(begin: Operand, end: Operand | None = None, /, *, name: str | None = None) -> Block[Expr]:
    """`with strop.for_(begin, end) as i:` counts as `range` does. Bounds may depend on data."""
    first, last = (operand(0), operand(begin)) if end is None else (operand(begin), operand(end))
    label = optional_name(name)
    return Block("for_", lambda scope: Expr(scope.open_for(first, last, label)))


def while_(condition: Callable[[], Operand] | bool) -> Block[None]:
    """`with strop.while_(lambda: condition):` repeats its body for as long as that holds."""
    if not callable(condition) and not isinstance(condition, bool):
        raise error(
            "the condition must be read anew before each round, so give a function of it: "
            "`strop.while_(lambda: ...)`"
        )

    def holds() -> native.Expr:
        return operand(condition() if callable(condition) else condition)

    return Block("while_", lambda scope: scope.open_while(holds))


def break_() -> None:
    """Leaves the innermost `for_` or `while_`."""
    current().builder.break_()


def return_(value: Operand | None = None) -> None:
    """Leaves the innermost `def_`, or body of a `compute`, an `update` or a `mutate`."""
    if value is None:
        current().builder.return_()
    else:
        current().builder.return_(operand(value))


def _by_value(argument: object) -> object:
    if isinstance(argument, Local):
        return argument.value
    return Expr(operand(argument)) if is_number(argument) else argument


def def_(function: Callable[..., Operand | None]) -> Callable[..., Expr]:
    """Decorates a function, so that `return_` in it leaves it alone.

    It takes tensors by reference and numbers by value. Each call writes its body out in place, in
    whichever kernel is being built. It may call others, and not itself.
    """
    if not callable(function):
        raise error(f"`def_` decorates a function, and this is {described(function)}")
    name = getattr(function, "__name__", "")
    if not is_plain_name(name):
        name = "function"

    @functools.wraps(function)
    def write_out(*arguments: object, **keywords: object) -> Expr:
        values = [_by_value(each) for each in arguments]
        named = {key: _by_value(each) for key, each in keywords.items()}

        def body(_: object) -> list[native.Expr]:
            return result_handles(function(*values, **named), f"`{name}`")

        return Expr(current().builder.call(name, function, body))

    return write_out
