"""Kernels that are written as mathematics, tuned for your machine, and called on your tensors.

matmul = strop.define("def matmul(float(M,K) A, float(K,N) B) -> (C) { ... }")
c = matmul(a, b)
matmul.tune(a, b, time="30s")
"""

from strop import _language
from strop._device import DeviceBuffer
from strop._kernel import Kernel, define, op
from strop._language import *  # noqa: F403
from strop._library import Library, export, load
from strop._native import Error, Type
from strop._plan import Plan
from strop._pytorch import custom_op, plan
from strop._signature import Parameter, Shapes
from strop._tuning import TuneResult

__all__ = [
    "DeviceBuffer",
    "Error",
    "Kernel",
    "Library",
    "Parameter",
    "Plan",
    "Shapes",
    "TuneResult",
    "Type",
    "custom_op",
    "define",
    "export",
    "load",
    "op",
    "plan",
]
__all__ += _language.__all__
