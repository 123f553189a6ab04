"""A BERT-base encoder layer on tuned kernels, checked and timed against PyTorch's own.

    python examples/transformer_layer.py --time 20s

Schedules are kept in strop.db, so a second run goes on from the first.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import strop
import torch
from torch import Tensor, nn

KERNELS = Path(__file__).with_name("transformer_layer.tc")
EPS = 1e-12  # As in that file.


def with_weights(kernel: strop.Kernel, layer: nn.Linear) -> strop.Kernel:
    return kernel.bind(W=layer.weight, bias=layer.bias)


def kernels_for(layer: nn.TransformerEncoderLayer) -> dict[str, strop.Kernel]:
    """Each holds a copy of its weights, packed in the layout that its schedule reads."""
    attention = layer.self_attn
    linear = strop.op("linear")
    linear_gelu = strop.op("linear", defines={"activation": "gelu"})
    norm = strop.define(KERNELS, "residual_layernorm")
    return {
        "project": linear.bind(W=attention.in_proj_weight, bias=attention.in_proj_bias),
        "attend": strop.define(KERNELS, "self_attention"),
        "mix": with_weights(linear, attention.out_proj),
        "first_norm": norm.bind(scale=layer.norm1.weight, shift=layer.norm1.bias),
        "expand": with_weights(linear_gelu, layer.linear1),
        "contract": with_weights(linear, layer.linear2),
        "second_norm": norm.bind(scale=layer.norm2.weight, shift=layer.norm2.bias),
    }


class Layer(nn.Module):
    """What `nn.TransformerEncoderLayer` computes at inference, in seven calls."""

    def __init__(self, steps: dict[str, Callable[..., Any]], heads: int) -> None:
        super().__init__()
        self.steps = steps
        self.heads = heads

    def forward(self, x: Tensor) -> Tensor:
        step = self.steps
        rows = x.flatten(0, 1)
        qkv = step["project"](rows).view(*x.shape[:2], 3, self.heads, -1)
        attended = step["mix"](step["attend"](qkv).view_as(rows))
        rows = step["first_norm"](attended, rows)
        result: Tensor = step["second_norm"](step["contract"](step["expand"](rows)), rows)
        return result.view_as(x)


def tuning(kernel: strop.Kernel, budget: argparse.Namespace) -> Callable[..., Any]:
    """A step that tunes its kernel for the tensors that reach it."""

    def step(*inputs: Tensor) -> Any:
        kernel.tune(*inputs, time=budget.time, trials=budget.trials)
        return kernel(*inputs)

    return step


def median_seconds(layers: Sequence[nn.Module], x: Tensor, rounds: int) -> list[float]:
    """The layers take turns, so that a change in the machine's speed falls on all of them."""
    samples: list[list[float]] = [[] for _ in layers]
    for _ in range(rounds):
        for layer, seconds in zip(layers, samples, strict=True):
            layer(x)
            start = time.perf_counter()
            layer(x)
            seconds.append(time.perf_counter() - start)
    return [statistics.median(seconds) for seconds in samples]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--time", default="20s", help="for tuning each kernel")
    parser.add_argument("--trials", type=int, help="for tuning each kernel")
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--tokens", type=int, default=128)
    parser.add_argument("--heads", type=int, default=12, help="each of 64 features")
    parser.add_argument("--rounds", type=int, default=100, help="of timing")
    return parser.parse_args()


def pytorch_layer(heads: int) -> nn.TransformerEncoderLayer:
    width = 64 * heads
    layer = nn.TransformerEncoderLayer(
        width, heads, 4 * width, activation="gelu", layer_norm_eps=EPS, batch_first=True
    )
    # Fresh biases are 0 and gains 1, which would hide a kernel that ignored them.
    for parameter in layer.parameters():
        if parameter.dim() == 1:
            parameter.add_(0.1 * torch.randn_like(parameter))
    return layer.eval()


@torch.no_grad()
def main() -> None:
    options = parse_arguments()
    torch.manual_seed(0)
    eager = pytorch_layer(options.heads)
    x = torch.randn(options.batch, options.tokens, 64 * options.heads)

    kernels = kernels_for(eager)
    Layer({name: tuning(kernel, options) for name, kernel in kernels.items()}, options.heads)(x)
    # Kernels take tensors as they are. As operators, `torch.compile` can trace them too.
    tuned = Layer({name: strop.custom_op(each) for name, each in kernels.items()}, options.heads)

    expected, found = eager(x), tuned(x)
    torch.testing.assert_close(found, expected)
    print(f"The outputs agree, to within {(found - expected).abs().max():.1e}")

    eager_seconds, tuned_seconds = median_seconds([eager, tuned], x, options.rounds)
    print(f"PyTorch  {eager_seconds * 1e3:.3f} ms")
    print(f"Strop    {tuned_seconds * 1e3:.3f} ms, {eager_seconds / tuned_seconds:.2f}x as fast")


if __name__ == "__main__":
    main()
