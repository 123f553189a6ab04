"""Matrix products and attention as defs. Each function takes its ATen operator's arguments."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor

from strop._torch_draft import (
    Axes,
    Draft,
    UnsupportedError,
    batch_axes,
    element,
    literal,
    trailing_axes,
)

_MINUS_INFINITY = "-1.0 / 0"


def _scaled(value: str, factor: float) -> str:
    return value if factor == 1 else f"{literal(factor)} * {value}"


def _is_transposed(matrix: Tensor) -> bool:
    """Whether its columns, and not its rows, lie together in memory."""
    return matrix.shape[-1] == 1 or (matrix.stride(-2) == 1 and matrix.stride(-1) != 1)


def _product(
    a: Tensor, b: Tensor, addend: Tensor | None = None, alpha: float = 1, beta: float = 1
) -> Draft:
    """alpha * a @ b + beta * addend, where `a` and `b` are matrices or batches of them."""
    if beta == 0:
        addend = None
    leading = addend.shape[:-2] if addend is not None else ()
    batch, (of_a, of_b, of_addend) = batch_axes(a.shape[:-2], b.shape[:-2], leading)
    m, k, n = a.shape[-2], a.shape[-1], b.shape[-1]
    transposed = _is_transposed(b)

    name = "batched_matmul" if batch else "matmul"
    name += ("_transposed" if transposed else "") + ("_add" if addend is not None else "")
    draft = Draft(name, a.dtype)
    left = draft.read("A", a, {**of_a, "m": m, "k": k}, weight=True)
    if transposed:
        right = draft.read("B", b.mT, {**of_b, "n": n, "k": k}, weight=True)
    else:
        right = draft.read("B", b, {**of_b, "k": k, "n": n}, weight=True)
    finish = _scaled("{}", alpha)
    if addend is not None:
        axes = {**of_addend, **trailing_axes(addend, {"m": m, "n": n})}
        finish += " + " + _scaled(draft.read("bias", addend, axes, weight=True), beta)
    draft.store_sum("C", [*batch, "m", "n"], f"{left} * {right}", finish)

    # The library's products return 16-bit floats unrounded, as float32.
    if finish == "{}" and of_a == of_b and draft.dtype == draft.wide:
        draft.is_library_op()
    return draft


def _as_rows(tensor: Tensor) -> Tensor:
    return tensor.reshape(-1, tensor.shape[-1])


def matmul(a: Tensor, b: Tensor) -> Draft:
    if b.dim() == 1:
        b = b.unsqueeze(-1)
    if b.dim() == 2 or a.dim() == 1:
        a = _as_rows(a)
    return _product(a, b)


def addmm(addend: Tensor, a: Tensor, b: Tensor, *, beta: float = 1, alpha: float = 1) -> Draft:
    if alpha == beta == 1 and b.dim() == 2 and addend.shape == b.shape[1:] and _is_transposed(b):
        return linear(a, b.mT, addend)
    return _product(a, b, addend, alpha, beta)


def addmv(addend: Tensor, a: Tensor, b: Tensor, *, beta: float = 1, alpha: float = 1) -> Draft:
    return _product(a, b.unsqueeze(-1), addend.reshape(-1, 1), alpha, beta)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Draft:
    rows, weight = _as_rows(x), _as_rows(weight)
    (m, k), n = rows.shape, weight.shape[0]
    if bias is None:
        return _product(rows, weight.mT)
    if bias.shape != (n,):
        return _product(x if x.dim() > 1 else rows, weight.mT, bias)
    draft = Draft("linear", x.dtype)
    left = draft.read("X", rows, {"m": m, "k": k})
    right = draft.read("W", weight, {"n": n, "k": k}, weight=True)
    shift = draft.read("bias", bias, {"n": n}, weight=True)
    draft.store_sum("Y", ["m", "n"], f"{left} * {right}", "{} + " + shift)
    draft.is_library_op()
    return draft


def _split_heads(tensor: Tensor, groups: int) -> Tensor:
    """Parts the heads into those of the keys, and those that share each."""
    if tensor.dim() < 3:
        return tensor
    return torch.unflatten(tensor, -3, (groups if tensor.shape[-3] > 1 else 1, -1))


def _masked(draft: Draft, score: str, mask: Tensor, axes: Axes) -> str:
    value = draft.read("mask", mask, axes)
    if mask.dtype == torch.bool:
        return f"{value} ? {score} : {_MINUS_INFINITY}"
    return f"{score} + {value}"


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Draft:
    if dropout_p:
        raise UnsupportedError("dropout is random")
    if enable_gqa:
        groups = key.shape[-3]
        if value.shape[-3] != groups:
            raise UnsupportedError("keys and values differ in their number of heads")
        query, key, value = (_split_heads(tensor, groups) for tensor in (query, key, value))
        attn_mask = None if attn_mask is None else _split_heads(attn_mask, groups)

    shapes = [key.shape[:-2], value.shape[:-2], () if attn_mask is None else attn_mask.shape[:-2]]
    query = query.expand(*np.broadcast_shapes(query.shape[:-2], *shapes), -1, -1)
    batch, (_, of_key, of_value, of_mask) = batch_axes(query.shape[:-2], *shapes)
    if not batch:
        batch = of_key = of_value = {"g": 1}
    (queries, depth), (keys, width) = query.shape[-2:], value.shape[-2:]

    draft = Draft("attention" if attn_mask is None else "masked_attention", query.dtype)
    q = draft.read("Q", query, {**batch, "l": queries, "d": depth})
    k = draft.read("K", key, {**of_key, "s": keys, "d": depth})
    v = draft.read("V", value, {**of_value, "s": keys, "e": width})
    dot, score, weight = (element(name, *batch, "l", "s") for name in ("dot", "score", "weight"))
    peak, total = (element(name, *batch, "l") for name in ("peak", "sum"))
    mixture = element("mixture", *batch, "l", "e")

    usual_scale = scale is None or math.isclose(scale, depth**-0.5)
    factor = f"rsqrt({draft.widened('D', torch.int32)})" if usual_scale else literal(scale or 0)
    scored, shift, result = f"{dot} * {factor}", peak, f"{mixture} / {total}"
    if attn_mask is not None:
        axes = {**of_mask, **trailing_axes(attn_mask, {"l": queries, "s": keys})}
        scored = _masked(draft, scored, attn_mask, axes)
        # In PyTorch, a query that sees no key gives zeros.
        shift = f"({peak} == {_MINUS_INFINITY} ? 0.0 : {peak})"
        result = f"{total} == 0 ? 0.0 : {result}"
    if is_causal:
        scored = f"s <= l ? ({scored}) : {_MINUS_INFINITY}"
    draft.add(
        f"{dot} +=! {q} * {k}",
        f"{score} = {scored}",
        f"{peak} max=! {score}",
        f"{weight} = exp({score} - {shift})",
        f"{total} +=! {weight}",
        f"{mixture} +=! {weight} * {v}",
    )
    draft.store(element("Y", *batch, "l", "e"), result)
    if attn_mask is None and usual_scale and batch == of_key == of_value:
        draft.is_library_op(**({"causal": "true"} if is_causal else {}))
    return draft
