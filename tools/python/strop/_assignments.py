"""Finds assignments to Python's names in the body of a `with` that were meant as stores.

Such an assignment happens once, as the kernel is built, whatever condition the `with` has.
"""

import dis
import re
from types import FrameType

from strop._expr import Expr
from strop._place import error
from strop._recording import Recording
from strop._tensor import Local

# One instruction may be two of these, and then has two names.
_ACCESS = re.compile(r"(LOAD|STORE|DELETE)_(?:FAST|NAME|GLOBAL|DEREF|CLOSURE)(_AND_CLEAR)?")
_PLAIN = (bool, int, float)


def _is_read_next(frame: FrameType, name: str) -> bool:
    """Whether the code that follows reads the name before it assigns to it or returns."""
    start = frame.f_lasti
    for step in dis.get_instructions(frame.f_code):
        if step.offset < start:
            continue
        if step.opname in ("RETURN_VALUE", "RETURN_CONST", "RERAISE"):
            break
        if step.opname == "JUMP_FORWARD":
            start = step.argval
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        for (action, clears), each in zip(_ACCESS.findall(step.opname), names, strict=False):
            if each == name:
                return action == "LOAD" and not clears
    return False


class Bindings:
    """What a frame's names meant as a block began."""

    def __init__(self, frame: FrameType, recording: Recording) -> None:
        # `isinstance` would wake a lazy object among a script's globals.
        named = [(name, each, type(each)) for name, each in list(frame.f_locals.items())]
        self._variables = {n: v for n, v, t in named if t is Local and v._is_alive_in(recording)}
        self._values = {n: v for n, v, t in named if t in _PLAIN or issubclass(t, Expr)}

    def refuse_lost_stores(self, frame: FrameType, block: object, place: str) -> None:
        now = frame.f_locals
        for name, variable in self._variables.items():
            after = now.get(name, variable)
            if after is not variable and not (type(after) is Local and after._was_made_in(block)):
                raise error(
                    f"in this block, `{name} = ...` gives Python's name another meaning, and "
                    f"stores nothing in the variable: use `{name}.value = ...`",
                    place,
                )
        for name, value in self._values.items():
            after = now.get(name, value)
            is_the_hosts = type(value) in _PLAIN and not issubclass(type(after), Expr)
            if after is not value and not is_the_hosts and _is_read_next(frame, name):
                raise error(
                    f"`{name}` is assigned in this block and read after it, but Python assigns "
                    f"once, as the kernel is built: write `{name} = strop.local(...)` before the "
                    f"block, and `{name}.value = ...` in it",
                    place,
                )
