"""Strop in PyTorch: kernels as custom operators, and tuning plans from models.

PyTorch is imported by the first call of one of these functions, and not before.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strop._plan import Plan, write_plan

if TYPE_CHECKING:
    from strop._kernel import Kernel


def custom_op(
    kernel: Kernel, name: str | None = None, *, backward: Kernel | None = None
) -> Callable[..., Any]:
    """Registers a kernel with `torch.library`, so that `torch.compile` and autograd can use it.

    The operator takes the kernel's inputs, and then each size that their shapes do not give. It
    returns the outputs, except those that the kernel folds into, which it changes in place.

    Args:
        kernel: One that was defined here, or a function of a loaded library.
        name: As in "mine::linear". By default, an unused name in the namespace "strop".
        backward: The gradients. Its inputs are named after the kernel's inputs and outputs, and
            `grad_Y` for an output `Y`. Its outputs are named `grad_X` for an input `X`.
    """
    from strop._torch_op import register

    return register(kernel, name, backward)


def plan(
    model: Callable[..., Any],
    /,
    *inputs: Any,
    path: str | os.PathLike[str] | None = None,
    **keyword_inputs: Any,
) -> Plan:
    """Runs a PyTorch model once, for inference, and writes a plan of its calls for `strop tune`.

    What is in the plan, and what was skipped and why, is printed on stderr and returned.

    Args:
        model: A module, a method of one, or a function that calls some.
        inputs: Example arguments of the model. So is every keyword but `path`.
        path: The plan's file. By default it is named after the model: "BertModel.plan.json".
            Kernels that the op library lacks go beside it, in a ".tc" file of the same name.
    """
    from strop._torch_trace import trace

    if path is None:
        path = f"{getattr(model, '__name__', type(model).__name__).strip('<>')}.plan.json"
    calls, skipped = trace(model, inputs, keyword_inputs)
    result = write_plan(Path(path), calls, skipped)
    print(result, file=sys.stderr)
    return result
