"""Registers a kernel as an operator of `torch.library`."""

from __future__ import annotations

import hashlib
import itertools
import keyword
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._library.custom_ops import CustomOpDef

from strop import _arrays, _extents
from strop._kernel import Kernel
from strop._native import Error
from strop._signature import Parameter

_NAMESPACE = "strop"
_GRADIENT = "grad_"
_SCALAR_TYPES = {"bool": "bool", "int": "SymInt", "uint": "SymInt"}


def _new_result(like: Tensor, result: Parameter, sizes: Mapping[str, Any]) -> Tensor:
    dtype = getattr(torch, _arrays.result_dtype(result.dtype, like))
    return like.new_empty([_extent(each, sizes) for each in result.shape], dtype=dtype)


def _argument_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def _describe(parameter: Parameter) -> str:
    return f"{parameter.dtype}({','.join(map(str, parameter.shape))})"


def _extent(extent: int | str, sizes: Mapping[str, Any]) -> Any:
    return _extents.evaluate(extent, sizes, {"min": torch.sym_min, "max": torch.sym_max})


def _as_tuple(results: Any) -> tuple[Any, ...]:
    if results is None:
        return ()
    return results if isinstance(results, tuple) else (results,)


class _Operator:
    """A kernel, called as PyTorch's dispatcher does."""

    def __init__(self, kernel: Kernel, role: str) -> None:
        if not isinstance(kernel, Kernel):
            raise Error(f"`{role}` must be a strop.Kernel, not {type(kernel).__name__}")
        if all(parameter.kind == "scalar" for parameter in kernel.inputs):
            raise Error(f"`{kernel.name}` takes no tensor, so PyTorch cannot tell its device")
        self.kernel = kernel
        self.inputs = kernel.inputs
        self.results = [parameter for parameter in kernel.outputs if parameter.kind == "output"]
        self.mutated = [parameter for parameter in kernel.inputs if parameter.kind == "inout"]
        known = {extent for parameter in self.inputs for extent in parameter.shape}
        known |= kernel._bound_sizes.keys()
        self.free_sizes = [size for size in kernel.sizes if size not in known]

    def schema(self) -> str:
        arguments = []
        for position, parameter in enumerate(self.inputs):
            kind = f"Tensor(a{position}!)" if parameter.kind == "inout" else "Tensor"
            if parameter.kind == "scalar":
                is_real = parameter.dtype.fraction or parameter.dtype.kind not in _SCALAR_TYPES
                kind = "float" if is_real else _SCALAR_TYPES[parameter.dtype.kind]
            arguments.append(f"{kind} {_argument_name(parameter.name)}")
        arguments += [f"SymInt {_argument_name(size)}" for size in self.free_sizes]
        results = ", ".join("Tensor" for _ in self.results)
        return (
            f"({', '.join(arguments)}) -> {results if len(self.results) == 1 else f'({results})'}"
        )

    def signature(self) -> str:
        """All that a traced graph assumes of the operator."""
        parameters = [(each.name, each.kind, _describe(each)) for each in self.kernel.parameters]
        return repr((parameters, self.free_sizes, sorted(self.kernel._bound_sizes.items())))

    def _given_sizes(self, arguments: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(self.free_sizes, arguments[len(self.inputs) :], strict=True))

    def sizes(self, arguments: Sequence[Any]) -> dict[str, Any]:
        sizes = {**self.kernel._bound_sizes, **self._given_sizes(arguments)}
        for parameter, argument in zip(self.inputs, arguments, strict=False):
            if parameter.kind == "scalar":
                continue
            if argument.dim() != len(parameter.shape):
                raise Error(self._expected(parameter, f"its rank is {argument.dim()}"))
            for extent, value in zip(parameter.shape, argument.shape, strict=True):
                if isinstance(extent, str) and extent in self.kernel.sizes:
                    sizes.setdefault(extent, value)
        return sizes

    def _expected(self, parameter: Parameter, fact: str) -> str:
        return f"`{parameter.name}` of `{self.kernel.name}` is {_describe(parameter)}, but {fact}"

    def _returned(self, results: Sequence[Tensor]) -> Any:
        return results[0] if len(results) == 1 else tuple(results) or None

    def run(self, *arguments: Any) -> Any:
        if not (self.free_sizes or self.mutated):
            return self.kernel(*arguments)
        outputs = self.kernel(*arguments[: len(self.inputs)], sizes=self._given_sizes(arguments))
        pairs = zip(self.kernel.outputs, _as_tuple(outputs), strict=True)
        return self._returned([output for each, output in pairs if each.kind == "output"])

    def fake(self, *arguments: Any) -> Any:
        """Gives results with no data. The sizes may be symbols."""
        sizes = self.sizes(arguments)
        tensors = [
            (parameter, argument)
            for parameter, argument in zip(self.inputs, arguments, strict=False)
            if parameter.kind != "scalar"
        ]
        for parameter, tensor in tensors:
            _arrays.check_type(
                tensor, parameter.dtype, f"`{parameter.name}` of `{self.kernel.name}`"
            )
            for axis, (extent, value) in enumerate(zip(parameter.shape, tensor.shape, strict=True)):
                self._require_extent(parameter, axis, value, _extent(extent, sizes))
        return self._returned([_new_result(tensors[0][1], each, sizes) for each in self.results])

    def _require_extent(self, parameter: Parameter, axis: int, value: Any, wanted: Any) -> None:
        def message() -> str:
            return self._expected(parameter, f"its axis {axis} has {value} elements, not {wanted}")

        torch._check_with(Error, value == wanted, message)

    def register(self, name: str) -> CustomOpDef:
        mutated = [_argument_name(parameter.name) for parameter in self.mutated]
        operator = torch.library.custom_op(
            name, self.run, mutates_args=mutated, schema=self.schema()
        )
        operator.register_fake(self.fake)
        return operator


class _Gradients:
    """Joins a backward kernel to its forward one by the names of their parameters."""

    def __init__(self, forward: _Operator, backward: _Operator) -> None:
        self.forward, self.backward = forward, backward
        for operator in (forward, backward):
            if operator.mutated:
                raise Error(
                    f"`{operator.kernel.name}` changes `{operator.mutated[0].name}` in place, so "
                    "autograd cannot use it; start the fold afresh, as with `+=!`"
                )
        tensors = [parameter for parameter in forward.inputs if parameter.kind != "scalar"]
        offered = {parameter.name: parameter for parameter in (*forward.inputs, *forward.results)}
        self._match(backward.inputs, offered | self._gradients_of(forward.results), "input")
        self._match(backward.results, self._gradients_of(tensors), "output")
        for size in backward.free_sizes:
            if size not in forward.kernel.sizes:
                raise Error(
                    f"neither the inputs of `{backward.kernel.name}` nor the sizes of "
                    f"`{forward.kernel.name}` give the size `{size}`"
                )
        self._taken = {parameter.name for parameter in backward.inputs}
        if self._taken.isdisjoint(gradients := self._gradients_of(forward.results)):
            raise Error(f"`{backward.kernel.name}` takes no gradient, such as `{min(gradients)}`")

    @staticmethod
    def _gradients_of(parameters: Sequence[Parameter]) -> dict[str, Parameter]:
        return {_GRADIENT + parameter.name: parameter for parameter in parameters}

    def _match(
        self, parameters: Sequence[Parameter], offered: Mapping[str, Parameter], role: str
    ) -> None:
        for parameter in parameters:
            subject = f"the {role} `{parameter.name}` of `{self.backward.kernel.name}`"
            counterpart = offered.get(parameter.name)
            if counterpart is None:
                names = ", ".join(f"`{name}`" for name in offered)
                raise Error(
                    f"{subject} stands for nothing in `{self.forward.kernel.name}`; "
                    f"its name must be one of {names}"
                )
            forms = {
                (each.dtype, len(each.shape), each.kind == "scalar")
                for each in (parameter, counterpart)
            }
            if len(forms) > 1:
                raise Error(
                    f"{subject} is {_describe(parameter)}, but `{counterpart.name}` of "
                    f"`{self.forward.kernel.name}` is {_describe(counterpart)}"
                )

    def _save(self, ctx: Any, inputs: Sequence[Any], output: Any) -> None:
        results = dict(zip(self._names(self.forward.results), _as_tuple(output), strict=True))
        values = dict(zip(self._names(self.forward.inputs), inputs, strict=False)) | results
        needed = {name: value for name, value in values.items() if name in self._taken}
        tensors = {name: value for name, value in needed.items() if isinstance(value, Tensor)}
        ctx.save_for_backward(*tensors.values())
        ctx.tensor_names = list(tensors)
        ctx.scalars = {name: value for name, value in needed.items() if name not in tensors}
        sizes = self.forward.sizes(inputs)
        ctx.sizes = [sizes[size] for size in self.backward.free_sizes]
        ctx.mark_non_differentiable(
            *(value for name, value in results.items() if _GRADIENT + name not in self._taken)
        )

    @staticmethod
    def _names(parameters: Sequence[Parameter]) -> list[str]:
        return [parameter.name for parameter in parameters]

    def _require_gradients(self, needs_gradient: Sequence[bool]) -> None:
        """Autograd would take a missing one for zero."""
        for name, needed in zip(self._names(self.forward.inputs), needs_gradient, strict=False):
            if needed and _GRADIENT + name not in self._names(self.backward.results):
                raise Error(
                    f"`{name}` requires a gradient, but `{self.backward.kernel.name}` has no "
                    f"output `{_GRADIENT}{name}`; add one, or detach `{name}`"
                )

    def register(self, forward: CustomOpDef, backward: CustomOpDef) -> None:
        def differentiate(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
            self._require_gradients(ctx.needs_input_grad)
            values = ctx.scalars | dict(zip(ctx.tensor_names, ctx.saved_tensors, strict=True))
            values |= zip(self._gradients_of(self.forward.results), gradients, strict=True)
            results = backward(*(values[each.name] for each in self.backward.inputs), *ctx.sizes)
            found = dict(zip(self._names(self.backward.results), _as_tuple(results), strict=True))
            of_inputs = [found.get(name) for name in self._gradients_of(self.forward.inputs)]
            return (*of_inputs, *(None for _ in self.forward.free_sizes))

        forward.register_autograd(differentiate, setup_context=self._save)


def _find(name: str) -> Any:
    namespace, stem = name.split("::")
    return getattr(getattr(torch.ops, namespace), stem, None)


def _check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*::[A-Za-z_]\w*", name, re.ASCII):
        raise Error(f'`name` has a namespace and a name, as in "mine::linear", not {name!r}')
    # PyTorch would replace the operator, even in the models that hold it.
    if _find(name) is not None:
        raise Error(f"`{name}` is an operator already; give another `name`, or none")


def _unused_name(operators: Sequence[_Operator]) -> str:
    """`torch.compile` keeps graphs on disk by their operators' names, so the name has a digest."""
    signatures = "".join(operator.signature() for operator in operators)
    stem = f"{operators[0].kernel.name}_{hashlib.sha256(signatures.encode()).hexdigest()[:8]}"
    names = (f"{_NAMESPACE}::{stem}_{number}" for number in itertools.count())
    return next(name for name in names if _find(name) is None)


def register(kernel: Kernel, name: str | None, backward: Kernel | None) -> Callable[..., Any]:
    if name is not None:
        _check_name(name)
    forward = _Operator(kernel, "kernel")
    if backward is None:
        name = name or _unused_name([forward])
        forward.register(name)
    else:
        gradients = _Gradients(forward, _Operator(backward, "backward"))
        name = name or _unused_name([forward, gradients.backward])
        _check_name(backward_name := f"{name}_backward")
        gradients.register(forward.register(name), gradients.backward.register(backward_name))
    # A model that held the `CustomOpDef` could not be deep-copied.
    overload: Callable[..., Any] = _find(name).default
    return overload
