"""Runs a PyTorch model, and notes each call that a plan can hold and each that it cannot."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from types import MethodType
from typing import Any

import torch
from torch import Tensor, nn
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from strop import _torch_layers as layers
from strop import _torch_products as products
from strop._native import Error
from strop._plan import Call, Skipped
from strop._torch_draft import Draft, UnsupportedError

# Other operators, such as `einsum` and `conv2d`, are taken apart until they reach these.
_RULES: dict[str, Callable[..., Draft]] = {
    "aten::linear": products.linear,
    "aten::matmul": products.matmul,
    "aten::mm": products.matmul,
    "aten::bmm": products.matmul,
    "aten::mv": products.matmul,
    "aten::dot": products.matmul,
    "aten::addmm": products.addmm,
    "aten::baddbmm": products.addmm,
    "aten::addmv": products.addmv,
    "aten::scaled_dot_product_attention": products.attention,
    "aten::convolution": layers.convolution,
    "aten::_convolution": layers.convolution,
    "aten::native_layer_norm": layers.layer_norm,
    "aten::rms_norm": layers.rms_norm,
    "aten::_softmax": layers.softmax,
}

# Operators with no rule that are, or hold, calls of the same kinds: `_int_mm`, `mkldnn_rnn_layer`.
_OTHER_FORMS = re.compile(
    r"(?:::|_)(?:(?:add)?b?mm|matmul|(?:tri)?linear|conv(?:olution|[123]d)?|attention|rnn|lstm|"
    r"encoder_layer|(?:layer|rms)_norm|softmax)(?:_|$)"
)

# A model on the meta device has no memory, so a large one can be planned on a small machine.
_TARGETS = {"cpu": "cpu", "meta": "cpu", "cuda": "cuda"}

Watcher = Callable[[Call, Mapping[str, Tensor], Any], None]
"""Is given each call, with its kernel's arguments and PyTorch's result."""


def _tensors(values: object) -> list[Tensor]:
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


def _is_plain(tensor: Tensor) -> bool:
    return (
        type(tensor) in (Tensor, nn.Parameter)
        and tensor.layout == torch.strided
        and not (tensor.is_nested or tensor.is_quantized)
    )


class _Constants:
    """The memory of parameters and buffers, and of what is computed from them alone."""

    def __init__(self, buffers: Iterable[Tensor]) -> None:
        # A weak reference keeps another storage from taking the identity of a dead one.
        self._storages: set[StorageWeakRef] = self._storages_of(buffers)
        self._overwritten: set[StorageWeakRef] = set()

    @staticmethod
    def _storages_of(tensors: Iterable[Tensor]) -> set[StorageWeakRef]:
        storages = (tensor.untyped_storage() for tensor in tensors if _is_plain(tensor))
        return set(map(StorageWeakRef, storages))

    def __contains__(self, tensor: Tensor) -> bool:
        storages = self._storages_of([tensor])
        return bool(storages & self._storages) and not storages & self._overwritten

    def note_parameters(self, inputs: Sequence[Tensor]) -> None:
        self._storages |= self._storages_of(x for x in inputs if isinstance(x, nn.Parameter))

    def note_results(self, operator: Any, inputs: Sequence[Tensor], result: object) -> None:
        is_random = torch.Tag.nondeterministic_seeded in operator.tags
        if inputs and not is_random and all(tensor in self for tensor in inputs):
            self._storages |= self._storages_of(_tensors(result))
        elif operator._schema.is_mutable:
            self._overwritten |= self._storages_of(_tensors(result))


def _rule_for(operator: Any) -> Callable[..., Draft] | None:
    """The forms that write in place or to `out` compute the same."""
    return _RULES.get(operator._schema.name.removesuffix("_"))


def _draft(operator: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Draft:
    rule = _rule_for(operator)
    if rule is None:
        if _OTHER_FORMS.search(operator._schema.name):
            raise UnsupportedError("a plan does not hold this form of the call")
        raise UnsupportedError("a plan holds only products, convolutions, layer norms and softmax")
    if operator._overloadname not in ("default", "out"):
        raise UnsupportedError(f"a plan does not hold the overload `{operator._overloadname}`")
    for tensor in _tensors(args):
        if not _is_plain(tensor):
            raise UnsupportedError("a tensor is sparse, nested, quantized or of a subclass")
        if tensor.device.type not in _TARGETS:
            raise UnsupportedError(f"Strop has no target for the device `{tensor.device.type}`")
        if tensor.numel() == 0:
            raise UnsupportedError("a tensor is empty")
    return rule(*args, **{name: value for name, value in kwargs.items() if name != "out"})


def _moves_no_data(operator: Any, result: object) -> bool:
    name = operator._schema.name
    is_view = operator.is_view or torch.Tag.inplace_view in operator.tags
    allocates = "empty" in name
    return is_view or allocates or name == "aten::_unsafe_view" or not _tensors(result)


class _Tracer(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self, root: nn.Module, watch: Watcher | None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.calls: list[Call] = []
        self.skipped: Counter[tuple[str, str]] = Counter()
        self._watch = watch
        self._constants = _Constants(root.buffers())
        self._names = {id(module): name for name, module in root.named_modules()}
        self._callers = [""]

    def enter_module(self, module: nn.Module, *_: object) -> None:
        self._callers.append(self._names.get(id(module), type(module).__name__))

    def leave_module(self, *_: object) -> None:
        self._callers.pop()

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if isinstance(func, torch._ops.HigherOrderOperator):
            self.skipped[func.__name__, "the calls inside are hidden"] += 1
            return func(*args, **kwargs)
        inputs = _tensors((args, kwargs))
        self._constants.note_parameters(inputs)
        if _rule_for(func) is None:
            with self:
                parts = func.decompose(*args, **kwargs)
            if parts is not NotImplemented:
                return parts

        # PyTorch goes first, so that it is the one to refuse bad arguments.
        result = func(*args, **kwargs)
        if not _moves_no_data(func, result):
            self._note(func, args, kwargs, result)
        self._constants.note_results(func, inputs, result)
        return result

    def _note(self, operator: Any, args: Any, kwargs: Mapping[str, Any], result: object) -> None:
        try:
            draft = _draft(operator, args, kwargs)
        except UnsupportedError as reason:
            self.skipped[operator._schema.name.removeprefix("aten::"), str(reason)] += 1
            return
        call = Call(
            draft.definition(),
            tuple(draft.sizes.items()),
            tuple(name for name, weight in draft.weights.items() if weight in self._constants),
            _TARGETS[args[0].device.type],
            self._callers[-1],
        )
        self.calls.append(call)
        if self._watch:
            self._watch(call, draft.arguments, result)


@contextmanager
def _for_inference(root: nn.Module) -> Iterator[None]:
    """Shows a tracer whole operators such as `linear`, but no whole transformer layers."""
    training = [module for module in root.modules() if module.training]
    fused_layers = torch.backends.mha.get_fastpath_enabled()
    try:
        for module in training:
            module.training = False
        torch.backends.mha.set_fastpath_enabled(False)
        # `inference_mode` would do for the last two, but what the model caches could not be
        # trained with afterwards.
        with (
            torch.compiler.set_stance("force_eager"),
            torch.no_grad(),
            torch._C._AutoDispatchBelowAutograd(),
        ):
            yield
    finally:
        torch.backends.mha.set_fastpath_enabled(fused_layers)
        for module in training:
            module.training = True


def trace(
    model: Callable[..., Any],
    inputs: Sequence[Any],
    keyword_inputs: Mapping[str, Any],
    watch: Watcher | None = None,
) -> tuple[list[Call], list[Skipped]]:
    if not callable(model):
        raise Error(f"`model` must be a PyTorch module or a function, not {type(model).__name__}")
    owner = model.__self__ if isinstance(model, MethodType) else model
    root = owner if isinstance(owner, nn.Module) else nn.Module()
    tracer = _Tracer(root, watch)
    hooks = nn.modules.module
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", ".* when there are global hooks on modules")
        stack.enter_context(hooks.register_module_forward_pre_hook(tracer.enter_module))
        stack.enter_context(
            hooks.register_module_forward_hook(tracer.leave_module, always_call=True)
        )
        with _for_inference(root), tracer:
            model(*inputs, **keyword_inputs)
    skipped = [Skipped(name, count, why) for (name, why), count in tracer.skipped.most_common()]
    return tracer.calls, skipped
