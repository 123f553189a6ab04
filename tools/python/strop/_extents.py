"""Evaluates the extents of `Parameter.shape`, on integers or on stand-ins for them."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: 0 if b == 0 else a // b,
    ast.Mod: lambda a, b: 0 if b == 0 else a % b,
}


def evaluate(
    extent: int | str, sizes: Mapping[str, Any], functions: Mapping[str, Callable[[Any, Any], Any]]
) -> Any:
    """`functions` has `min` and `max`."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(number):
                return number
            case ast.Name(name):
                return sizes[name[1:]]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, operation, right):
                return _OPERATORS[type(operation)](value(left), value(right))
            case ast.Call(ast.Name(name), [left, right]):
                return functions[name[1:]](value(left), value(right))
        raise ValueError(f"`{extent}` is not an extent")

    # The prefix lets a size be called `lambda`.
    text = re.sub(r"[A-Za-z_]\w*", r"_\g<0>", str(extent))
    return value(ast.parse(text, mode="eval").body)
