"""Convolutions, norms and softmax as defs. Each function takes its ATen operator's arguments."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from strop._torch_draft import Draft, UnsupportedError, element, literal, type_name

_DEFAULT_EPS = 1e-5


@dataclass(frozen=True)
class _Window:
    """How filters move along one axis of an image."""

    index: str
    stride: int
    padding: int
    dilation: int

    def subscript(self) -> str:
        terms = [(self.stride, self.index), (self.dilation, f"k{self.index}")]
        text = " + ".join(index if step == 1 else f"{step} * {index}" for step, index in terms)
        return f"{text} - {self.padding}" if self.padding else text


def _pad(draft: Draft, outer: Sequence[str], windows: Sequence[_Window]) -> None:
    indices = [*outer, *(window.index for window in windows)]
    cells = [(window.index, window.padding) for window in windows if window.padding]
    inside = " && ".join(f"{index} >= 0 && {index} < {index.upper()}" for index, _ in cells)
    ranges = ", ".join(f"{index} in -{pad} : {index.upper()} + {pad}" for index, pad in cells)
    zero = f"{type_name(draft.dtype)}(0)"
    draft.add(
        f"{element('padded', *indices)} = {inside} ? {element('X', *indices)} : {zero}",
        f"  where {ranges}",
    )


def _window_defines(down: _Window, across: _Window) -> dict[str, int]:
    defines: dict[str, int] = {}
    for name, default, vertical, horizontal in (
        ("stride", 1, ["stride_h"], ["stride_w"]),
        ("dilation", 1, ["dilation_h"], ["dilation_w"]),
        ("padding", 0, ["pad_top", "pad_bottom"], ["pad_left", "pad_right"]),
    ):
        first, second = getattr(down, name), getattr(across, name)
        if first != second:
            defines |= dict.fromkeys(vertical, first) | dict.fromkeys(horizontal, second)
        elif first != default:
            defines[name] = first
    return defines


def convolution(
    x: Tensor,
    filters: Tensor,
    bias: Tensor | None,
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    transposed: bool,
    _output_padding: Sequence[int],
    groups: int,
    *_backend_flags: bool,
) -> Draft:
    if transposed:
        raise UnsupportedError("a plan holds no transposed convolution")
    rank = x.dim() - 2
    # One number stands for every axis.
    windows = [
        _Window(index, *(steps[axis % len(steps)] for steps in (stride, padding, dilation)))
        for axis, index in enumerate("dhw"[-rank:])
    ]
    image = {window.index: extent for window, extent in zip(windows, x.shape[2:], strict=True)}
    cells = {f"k{index}": extent for index, extent in zip(image, filters.shape[2:], strict=True)}

    # The channels of the input, of the output, and of the filters.
    f, c = filters.shape[0] // groups, filters.shape[1]
    if groups == 1:
        kind, sources, results = "", {"c": c}, {"f": f}
    elif f == c == 1:
        kind, sources, results = "depthwise_", {"c": groups}, {"c": groups}
    else:
        kind, sources, results = "grouped_", {"g": groups, "c": c}, {"g": groups, "f": f}

    draft = Draft(f"{kind}conv{rank}d{'' if bias is None else '_bias'}", x.dtype)
    draft.declare("X", x, {"n": x.shape[0], **sources, **image})
    weight = draft.read("filters", filters, {**results, **sources, **cells}, weight=True)
    finish = "{}" if bias is None else "{} + " + draft.read("bias", bias, results, weight=True)
    padded = any(window.padding for window in windows)
    if padded:
        _pad(draft, ["n", *sources], windows)
    subscripts = [window.subscript() for window in windows]
    pixel = draft.widened(element("padded" if padded else "X", "n", *sources, *subscripts), x.dtype)
    draft.store_sum("Y", ["n", *results, *image], f"{pixel} * {weight}", finish)

    # The library's convolutions return 16-bit floats unrounded, as float32.
    if draft.name in ("conv2d", "depthwise_conv2d") and draft.dtype == draft.wide:
        draft.is_library_op(**_window_defines(*windows))
    return draft


def _read_rows(draft: Draft, x: Tensor, row_shape: Sequence[int]) -> str:
    columns = math.prod(row_shape)
    return draft.read("X", x, {"r": x.numel() // columns, "c": columns})


def _read_gain(draft: Draft, operation: str, name: str, tensor: Tensor | None) -> str:
    if tensor is None:
        return ""
    return f" {operation} {draft.read(name, tensor, {'c': tensor.numel()}, weight=True)}"


def _eps_defines(eps: float) -> dict[str, str]:
    return {} if eps == _DEFAULT_EPS else {"eps": literal(eps)}


def layer_norm(
    x: Tensor, row_shape: Sequence[int], scale: Tensor | None, shift: Tensor | None, eps: float
) -> Draft:
    draft = Draft("layernorm", x.dtype)
    value = _read_rows(draft, x, row_shape)
    affine = _read_gain(draft, "*", "scale", scale) + _read_gain(draft, "+", "shift", shift)
    draft.add(
        f"sum(r) +=! {value}",
        "mean(r) = sum(r) / C",
        f"squares(r) +=! centered * centered where centered = {value} - mean(r)",
        f"rstd(r) = rsqrt(squares(r) / C + {literal(eps)})",
    )
    draft.store("Y(r,c)", f"({value} - mean(r)) * rstd(r){affine}")
    if scale is not None and shift is not None and eps >= 0:
        draft.is_library_op(**_eps_defines(eps))
    return draft


def rms_norm(
    x: Tensor, row_shape: Sequence[int], scale: Tensor | None = None, eps: float | None = None
) -> Draft:
    draft = Draft("rms_norm", x.dtype)
    if eps is None:
        eps = torch.finfo(draft.wide).eps
    value = _read_rows(draft, x, row_shape)
    draft.add(
        f"squares(r) +=! x * x where x = {value}",
        f"gain(r) = rsqrt(squares(r) / C + {literal(eps)})",
    )
    draft.store("Y(r,c)", f"{value} * gain(r){_read_gain(draft, '*', 'scale', scale)}")
    if scale is not None and eps >= 0:
        draft.is_library_op(**_eps_defines(eps))
    return draft


def softmax(x: Tensor, dim: int, half_to_float: bool) -> Draft:
    shape = x.shape or (1,)
    dim %= len(shape)
    axes = {"r": math.prod(shape[:dim]), "c": shape[dim]}
    if (inner := math.prod(shape[dim + 1 :])) != 1:
        axes["i"] = inner
    peak, total = (
        element(name, *(axis for axis in axes if axis != "c")) for name in ("peak", "sum")
    )
    power = element("E", *axes)

    draft = Draft("softmax", torch.float32 if half_to_float else x.dtype)
    value = draft.read("X", x, axes)
    draft.add(f"{peak} max=! {value}", f"{power} = exp({value} - {peak})", f"{total} +=! {power}")
    draft.store(element("Y", *axes), f"{power} / {total}")
    if inner == 1:
        draft.is_library_op()
    return draft
