"""Finds Python's own `return`, `break` and `continue` in the body of a `with`.

Such a jump happens once, as the kernel is built, whatever condition the `with` has at run time.
A context manager is told nothing of it, so the code has to be read.
"""

import ast
import dis
import functools
import inspect
import linecache
from collections.abc import Iterable, Iterator
from types import FrameType

from strop._place import error

_ADVICE = {
    "return": "use `strop.return_`",
    "break": "use `strop.break_`",
    "continue": "put the rest of the loop under `strop.else_`",
}
_OWN_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.expr)
_UNWINDING = ("NOP", "POP_ITER", "POP_TOP", "SWAP")
_CONSTANTS = ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST")


def _cause(keyword: str) -> str:
    return (
        f"Python's `{keyword}` would leave this block as the kernel is built, and not as it runs: "
        f"{_ADVICE[keyword]}"
    )


def _escapes(nodes: Iterable[ast.AST], in_loop: bool = False) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.Return | ast.Break | ast.Continue):
            if isinstance(node, ast.Return) or not in_loop:
                yield node
        elif isinstance(node, ast.For | ast.AsyncFor | ast.While):
            yield from _escapes(node.body, in_loop=True)
            yield from _escapes(node.orelse, in_loop)
        elif not isinstance(node, _OWN_SCOPES):
            yield from _escapes(ast.iter_child_nodes(node), in_loop)


@functools.lru_cache(maxsize=16)
def _jumps_by_line(source: str) -> dict[int, ast.stmt | None]:
    """For the first line of each `with` and of its items, the first jump out of its body."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    return {
        line: next(_escapes(node.body), None)
        for node in ast.walk(tree)
        if isinstance(node, ast.With)
        for line in (node.lineno, *(item.context_expr.lineno for item in node.items))
    }


def _user_of_helper(frame: FrameType) -> FrameType | None:
    """If the frame is a helper's that another `with` is entering, the frame of that `with`."""
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    entering = frame.f_back if is_generator else frame
    return entering.f_back if entering and entering.f_code.co_name == "__enter__" else None


def check_source(frame: FrameType) -> bool:
    """Refuses a jump out of the `with` that the frame is entering. Tells if it found the source."""
    file = frame.f_code.co_filename
    linecache.checkcache(file)  # The module may have been edited and reloaded.
    jumps = _jumps_by_line("".join(linecache.getlines(file, frame.f_globals)))
    if jump := jumps.get(frame.f_lineno):
        place = f"{file}:{jump.lineno}:{jump.col_offset + 1}"
        raise error(_cause(type(jump).__name__.lower()), place)
    if user := _user_of_helper(frame):
        check_source(user)
    return frame.f_lineno in jumps


def check_bytecode(frame: FrameType, place: str) -> None:
    """Refuses to leave a `with` by returning a value, which is the one jump that bytecode shows."""
    rest = (step for step in dis.get_instructions(frame.f_code) if step.offset > frame.f_lasti)
    if next(rest).opname != "POP_TOP":
        return  # A `with` drops what `__exit__` gives, so this is a call by hand.
    step = next(each for each in rest if each.opname not in _UNWINDING)
    # A constant is loaded after the block is left, and so has the line of the `with`.
    is_ours = step.positions is not None and step.positions.lineno == frame.f_lineno
    is_constant = step.opname in _CONSTANTS and step.argval is not None
    if step.opname == "RETURN_VALUE" or (is_ours and is_constant):
        raise error(_cause("return"), place)
