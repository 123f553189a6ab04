"""Kernels as PyTorch operators, and the example that uses them."""

import copy
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import strop
import torch
import torch.nn.functional as F  # noqa: N812
from torch._dynamo.testing import CompileCounterWithBackend

# Inductor, the default, takes seconds for each graph. The other traces in the same way.
BACKEND = "inductor" if os.environ.get("STROP_FULL_TESTS") else "aot_eager"
torch.manual_seed(0)

SOURCE = """
def layer(double(M,K) X, double(N,K) W, double gain) -> (Y) {
  product(m,n) +=! X(m,k) * W(n,k)
  Y(m,n) = tanh(gain * product(m,n))
}
def layer_backward(double(M,N) grad_Y, double(M,N) Y, double gain, double(M,K) X, double(N,K) W)
    -> (grad_W, grad_X) {
  slope(m,n) = grad_Y(m,n) * gain * (1 - Y(m,n) * Y(m,n))
  grad_X(m,k) +=! slope(m,n) * W(n,k)
  grad_W(n,k) +=! slope(m,n) * X(m,k)
}
def only_x(double(M,N) grad_Y, double(N,K) W) -> (grad_X) { grad_X(m,k) +=! grad_Y(m,n) * W(n,k) }

def sums(double(R,C) X) -> (total, peak) {
  total(r) +=! X(r,c)
  peak(r) max=! X(r,c)
}
def sums_backward(double(R) grad_total) -> (double(R,C) grad_X) {
  grad_X(r,c) = grad_total(r) where c in 0:C
}

def accumulate(float(N) X, int32 times) -> (Y, doubled) {
  Y(i) += X(i) * times
  doubled(i) = 2 * X(i)
}
def repeat(float(N) lambda) -> (float(N,T) Y) { Y(i,t) = lambda(i) where t in 0:T }
def ramp(float step) -> (float(N) Y) { Y(i) = i * step where i in 0:N }
"""


def kernel(name):
    return strop.define(SOURCE, name, schedule="naive")


def doubles(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


def compiled(function, backend=BACKEND):
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, dynamic=True, backend=backend)


@pytest.fixture(scope="module", autouse=True)
def _no_graphs_of_earlier_runs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path_factory.mktemp("inductor")))
        yield


@pytest.fixture(scope="module")
def layer():
    return strop.custom_op(kernel("layer"), "tests::layer", backward=kernel("layer_backward"))


def test_passes_pytorchs_own_checks(layer):
    inputs = doubles(3, 4), doubles(4, 5).T, 0.5
    torch.library.opcheck(layer, inputs)
    assert torch.autograd.gradcheck(torch.ops.tests.layer, inputs)


def test_compiles_once_for_every_size_with_its_gradients(layer):
    counter = CompileCounterWithBackend(BACKEND)
    loss = compiled(lambda x, w: layer(x + 1, w, 0.5).sum(), counter)
    for m, n, k in [(3, 5, 4), (7, 2, 9)]:
        x, w = doubles(m, k), doubles(n, k)
        found, expected = loss(x, w), torch.tanh(0.5 * (x + 1) @ w.T).sum()
        torch.testing.assert_close(found, expected)
        torch.testing.assert_close(*(torch.autograd.grad(y, (x, w)) for y in (found, expected)))
    assert counter.frame_count == 1


def test_runs_forward_and_backward_under_inductor(layer):
    x, w = doubles(3, 4), doubles(5, 4)
    found = compiled(lambda x, w: layer(x, w, 0.5), "inductor")(x, w)
    expected, slope = torch.tanh(0.5 * x @ w.T), doubles(3, 5)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(y, (x, w), slope) for y in (found, expected)))


def test_output_shapes_follow_symbolic_sizes():
    op = strop.custom_op(strop.op("conv2d", defines={"stride": 2, "padding": 1}, schedule="naive"))
    counter = CompileCounterWithBackend(BACKEND)
    flattened = compiled(lambda x, filters: op(x, filters).flatten(2), counter)
    for height, width in [(9, 8), (14, 11)]:
        x, filters = torch.randn(2, 4, height, width), torch.randn(5, 4, 3, 3)
        expected = F.conv2d(x, filters, stride=2, padding=1).flatten(2)
        torch.testing.assert_close(flattened(x, filters), expected)
    assert counter.frame_count == 1


def test_an_output_that_is_folded_into_changes_in_place():
    op = strop.custom_op(kernel("accumulate"))
    x, total = torch.arange(4.0), torch.ones(8)
    torch.library.opcheck(op, (x, 3, torch.ones(4)))
    assert compiled(lambda x, y: op(x, 3, y[::2]))(x, total).tolist() == [0, 2, 4, 6]
    assert total.tolist() == [1, 1, 4, 1, 7, 1, 10, 1]


def test_sizes_that_no_input_has_come_last():
    op, x = strop.custom_op(kernel("repeat")), torch.arange(3.0)
    found = compiled(lambda x: op(x, x.shape[0] + 1))(x)
    torch.testing.assert_close(found, x[:, None].expand(3, 4))


def test_backward_takes_sizes_from_forward_and_leaves_other_outputs_constant():
    op = strop.custom_op(kernel("sums"), backward=kernel("sums_backward"))
    x = doubles(3, 5)
    total, peak = op(x)
    assert total.requires_grad and not peak.requires_grad
    assert torch.autograd.gradcheck(lambda x: op(x)[0], x)


def test_bound_kernels_of_a_loaded_library_stay_apart():
    strop.op("matmul").export("dist")
    matmul = strop.load("dist").matmul
    x, weights = torch.randn(3, 4), [torch.randn(4, 4), torch.randn(4, 4), torch.randn(4, 2)]
    first, second, third = (strop.custom_op(matmul.bind(B=each)) for each in weights)
    plain = strop.custom_op(matmul)
    found = compiled(lambda x: plain(third(second(first(x))).T, x))(x)
    torch.testing.assert_close(found, (x @ weights[0] @ weights[1] @ weights[2]).T @ x)


def test_a_missing_gradient_is_an_error_and_not_zero():
    x, w = doubles(3, 4), doubles(5, 4)
    op = strop.custom_op(kernel("layer"), backward=kernel("only_x"))
    op(x, w.detach(), 1.0).sum().backward()
    with pytest.raises(strop.Error, match=r"`W` requires a gradient.*`grad_W`"):
        op(x, w, 1.0).sum().backward()
    with pytest.raises(RuntimeError, match="no autograd formula"):
        strop.custom_op(kernel("layer"))(x, w, 1.0).sum().backward()


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_a_bad_argument_is_named(layer, device):
    x = doubles(3, 4).to(device)
    for w in (doubles(5, 3), doubles(4), torch.ones(5, 4)):
        with pytest.raises(strop.Error, match=r"`W\b"):
            layer(x, w.to(device), 1.0)


@pytest.mark.parametrize(
    ("forward", "backward", "message"),
    [
        ("layer", "sums_backward", "`grad_total`.*must be one of `X`, `W`, `gain`, `Y`, `grad_Y`"),
        ("sums", "sums", "the output `total`.*must be one of `grad_X`"),
        ("accumulate", "only_x", "changes `Y` in place"),
        ("repeat", "only_x", r"`grad_Y` of `only_x` is float64\(M,N\), but `Y`.*float32\(N,T\)"),
        ("ramp", None, "takes no tensor"),
    ],
)
def test_refuses_kernels_that_do_not_fit(forward, backward, message):
    with pytest.raises(strop.Error, match=message):
        strop.custom_op(kernel(forward), backward=backward and kernel(backward))


def test_a_copy_of_a_model_shares_its_operators(layer):
    model = torch.nn.Module()
    model.step = layer
    assert copy.deepcopy(model).step is torch.ops.tests.layer.default


def test_refuses_a_bad_name_or_no_kernel(layer):
    for taken in ("tests::layer", "tests::layer_backward", "aten::relu"):
        with pytest.raises(strop.Error, match=f"`{taken}` is an operator already"):
            strop.custom_op(kernel("sums"), taken)
    with pytest.raises(strop.Error, match="mine::linear"):
        strop.custom_op(kernel("layer"), "layer")
    with pytest.raises(strop.Error, match=r"`backward` must be a strop\.Kernel"):
        strop.custom_op(kernel("layer"), backward=SOURCE)


SHARING_THREADS = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
import strop
assert "torch" not in sys.modules
import torch

torch.set_num_threads(2)
x = torch.rand(512, 512)
expected = torch.softmax(x, 1)
softmax = strop.op("softmax", threads=3)
assert "parallel" in softmax.source("loops", x)
softmax.export("dist")
loaded = strop.load("dist")
loaded.set_threads(3)

def new_threads(kernel):
    before = set(os.listdir("/proc/self/task"))
    found = kernel(x)
    started = set(os.listdir("/proc/self/task")) - before
    torch.testing.assert_close(found, expected)
    return len(started)

assert new_threads(softmax) == new_threads(loaded.softmax) == 0

torch.set_num_threads(1)
with ThreadPoolExecutor(1) as other:
    assert other.submit(new_threads, softmax).result() == 0
torch.set_num_threads(2)

x, expected = x.numpy(), expected.numpy()
if os.fork() == 0:
    import signal
    signal.alarm(20)
    os._exit(int(abs(softmax(x) - expected).max() > 1e-6))
assert os.wait()[1] == 0
"""


def test_kernels_share_pytorchs_threads_but_not_in_a_forked_child():
    environment = os.environ | {"PYTHONPATH": str(Path(strop.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", SHARING_THREADS], check=True, env=environment)


def test_the_transformer_example_agrees_with_pytorch(monkeypatch, capsys):
    example = str(Path(__file__).parents[2] / "examples/transformer_layer.py")
    options = ["--trials=1", "--heads=2", "--batch=2", "--tokens=8", "--rounds=3"]
    monkeypatch.setattr(sys, "argv", [example, *options])
    runpy.run_path(example, run_name="__main__")
    assert re.search(r"agree.*\nPyTorch +[\d.]+ ms\nStrop +[\d.]+ ms", capsys.readouterr().out)
