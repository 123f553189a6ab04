"""The built-in functions. Those that keep their operands' type say so, and the rest give float32,
or float64 if an argument is one."""

from collections.abc import Callable
from typing import TypeVar

from strop._dtype import TypeLike, as_type
from strop._expr import Expr, Operand, call, operand
from strop._native import language as native

_Function = TypeVar("_Function", bound=Callable[..., Expr])


def select(condition: Operand, if_true: Operand, if_false: Operand) -> Expr:
    """Only the operand that is chosen reads memory, so the condition can guard a read."""
    return Expr(native.select(operand(condition), operand(if_true), operand(if_false)))


def cast(dtype: TypeLike, value: Operand) -> Expr:
    """From a float to an integer it truncates and saturates. Between integers it wraps."""
    return Expr(native.cast(as_type(dtype), operand(value)))


def min_value(dtype: TypeLike) -> Expr:
    """The lowest finite value."""
    return Expr(native.min_value(as_type(dtype)))


def max_value(dtype: TypeLike) -> Expr:
    """The highest finite value."""
    return Expr(native.max_value(as_type(dtype)))


def fma(x: Operand, y: Operand, z: Operand, /) -> Expr:
    """As in C."""
    return call("fma", x, y, z)


def _named(function: _Function, name: str, doc: str) -> _Function:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


def _unary(name: str, doc: str = "As in C.") -> Callable[[Operand], Expr]:
    return _named(lambda x, /: call(name, x), name, doc)


def _binary(name: str, doc: str = "As in C.") -> Callable[[Operand, Operand], Expr]:
    return _named(lambda x, y, /: call(name, x, y), name, doc)


abs = _unary("abs", "It keeps the type.")
sign = _unary("sign", "-1, 0 or 1. It keeps the type, and NaN.")
min = _binary("min", "It keeps the type, and gives NaN if either is NaN.")
max = _binary("max", "It keeps the type, and gives NaN if either is NaN.")
truncdiv = _binary("truncdiv", "The quotient of integers toward zero, as C's `/`.")
truncmod = _binary("truncmod", "The remainder that goes with `truncdiv`, as C's `%`.")

round = _unary("round", "Halves go to even, as in NumPy.")
round_away = _unary("round_away", "Halves go away from zero, as in C.")
rsqrt = _unary("rsqrt", "1 / sqrt(x).")
sigmoid = _unary("sigmoid", "1 / (1 + exp(-x)).")
tf32 = _unary("tf32", "Keeps 10 bits of fraction, so that tensor cores can multiply it.")

acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
cbrt = _unary("cbrt")
ceil = _unary("ceil")
cos = _unary("cos")
cosh = _unary("cosh")
erf = _unary("erf")
erfc = _unary("erfc")
exp = _unary("exp")
exp10 = _unary("exp10")
exp2 = _unary("exp2")
expm1 = _unary("expm1")
fabs = _unary("fabs")
floor = _unary("floor")
lgamma = _unary("lgamma")
log = _unary("log")
log10 = _unary("log10")
log1p = _unary("log1p")
log2 = _unary("log2")
rint = _unary("rint")
sin = _unary("sin")
sinh = _unary("sinh")
sqrt = _unary("sqrt")
tan = _unary("tan")
tanh = _unary("tanh")
tgamma = _unary("tgamma")
trunc = _unary("trunc")

atan2 = _binary("atan2")
copysign = _binary("copysign")
fdim = _binary("fdim")
fmax = _binary("fmax")
fmin = _binary("fmin")
fmod = _binary("fmod")
hypot = _binary("hypot")
nextafter = _binary("nextafter")
pow = _binary("pow")
remainder = _binary("remainder")
