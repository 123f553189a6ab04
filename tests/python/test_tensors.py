"""Calls on PyTorch tensors, and on the emulated CUDA driver and PoCL."""

import ctypes

import numpy as np
import pytest
import strop
import torch
from call_kit import ACCUMULATE, MATMUL, SCALE, assert_same, refusal, whole
from cuda_tensors import EMULATOR, KIND_CUDA, CudaTensor, start_emulator

matmul = strop.define(MATMUL)
scale = strop.define(SCALE)
accumulate = strop.define(ACCUMULATE, schedule="naive")

A, B, C = (torch.from_numpy(whole(*shape)) for shape in ((5, 16), (16, 19), (5, 19)))

VIEWS = {
    "4 bytes off alignment": lambda x: torch.cat([x.new_zeros(1), x.flatten()])[1:].view(x.shape),
    "transposed": lambda x: x.T.contiguous().T,
    "every other column": lambda x: x.repeat_interleave(2, dim=1)[:, ::2],
}


@pytest.fixture(scope="module")
def driver():
    return start_emulator()


def assert_equal(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def test_results_are_ordinary_tensors():
    c = matmul(A, B)
    assert type(c) is torch.Tensor
    assert_equal(c, A @ B)
    c.resize_(1000)
    assert_equal(matmul(A, B.numpy()), A @ B)
    assert_same(matmul(A.numpy(), B), (A @ B).numpy())
    assert_equal(scale(A, torch.tensor(2.0)), 2 * A)


def test_results_ignore_the_default_dtype_and_device():
    with torch.device("meta"):
        assert_equal(scale.with_options(schedule="naive")(A, 2), 2 * A)


@pytest.mark.parametrize("view", [*VIEWS.values(), lambda x: torch._neg_view(-x)])
def test_ordinary_views_are_read_and_written(view):
    assert_equal(matmul(view(A), view(B)), A @ B)
    out = view(C.clone())
    assert accumulate(A, B, out) is out
    assert_equal(out, C + A @ B)
    assert matmul(A, B, out=out) is out
    assert_equal(out, A @ B)


def test_a_row_whose_first_stride_is_1_and_an_expanded_one():
    row = A[0].clone().view(16, 1).T
    assert row.stride() == (1, 1)
    assert_equal(scale(row, 2), 2 * row)
    assert_equal(scale(row.expand(5, 16), 2), 2 * row.expand(5, 16))


@pytest.mark.parametrize("dtype", ["bool", "bfloat16", "float16", "float64", "uint8", "int64"])
def test_each_dtype_keeps_its_bits(dtype):
    same = strop.define(f"def same({dtype}(N) X) -> (Y) {{ Y(i) = X(i) }}", schedule="naive")
    x = A[0].abs().to(getattr(torch, dtype))
    assert_equal(same(x), x)
    assert_equal(same(x[::2]), x[::2])
    assert_equal(same.bind(X=x)(out=torch.empty_like(x)), x)


def test_fixed_point_travels_as_float64():
    same = strop.define("def same(fixed24_10(N) X) -> (Y) { Y(i) = X(i) }", schedule="naive")
    x = torch.tensor([1.75, -3], dtype=torch.float64)
    assert_equal(same(x), x)


def test_a_pytorch_without_the_exchange_api_works_on_the_cpu():
    class Old(torch.Tensor):
        __dlpack_c_exchange_api__ = None

    assert_equal(matmul(A.as_subclass(Old), B).as_subclass(torch.Tensor), A @ B)


def test_results_need_no_private_function_of_pytorch(monkeypatch):
    monkeypatch.delattr(torch._C._dynamo.guards, "_empty_strided_cpu")
    with torch.device("meta"):
        assert_equal(scale.with_options()(A, 2), 2 * A)


def test_dense_tensors_are_not_copied():
    x = A.clone()
    with refusal("`Y` overlaps `X`"):
        scale(x, 2, out=x)


def test_no_gradient_is_lost():
    weights = torch.nn.Parameter(B.clone())
    with torch.no_grad():
        assert_equal(matmul(A, weights), A @ B)
    with refusal("`B` requires a gradient", "strop.custom_op"):
        matmul(A, weights)
    assert_equal(matmul.bind(B=weights)(A), A @ B)


def test_autograd_sees_a_saved_tensor_overwritten():
    saved = C.clone()
    loss = (saved * torch.ones_like(C, requires_grad=True)).sum()
    matmul(A, B, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode():
    with torch.inference_mode():
        out = matmul(A, B)
        assert_equal(accumulate(A, B, out), 2 * (A @ B))
    assert not matmul(A, B).is_inference()


@pytest.mark.parametrize(
    ("call", "parts"),
    [
        (lambda: matmul(A, B.double()), ["`B` must hold float32, but it holds float64"]),
        (lambda: matmul(A, B.bfloat16()), ["`B` must hold float32, but it holds bfloat16"]),
        (lambda: matmul(A, B.cfloat()), ["`B` must hold float32, but it holds complex64"]),
        (lambda: matmul(A[None], B), ["`A(M, K)` must have rank 2"]),
        (lambda: matmul(A, B[1:]), ["`B(K, N)` must have the shape [16, 19]"]),
        (lambda: matmul(A, B.to("meta")), ["`B` is on the device meta"]),
        (lambda: matmul(A, B.to_sparse()), ["`B` is sparse"]),
        (lambda: matmul(A, B, out=C[:1].expand(5, 19)), ["`C` is written", "share memory"]),
        (lambda: matmul(A, B, out=C.as_strided((5, 19), (2, 1))), ["`C` is written", "share"]),
        (lambda: torch.vmap(matmul, (0, None))(A[None], B), ["`A` has no dense memory"]),
    ],
)
def test_a_bad_argument_is_named(call, parts):
    with refusal("cannot call `matmul`: ", *parts):
        call()


def test_cuda_tensors_stay_on_their_device(driver):
    for ordinal in (0, 1):
        c = matmul(CudaTensor.of(A, ordinal), CudaTensor.of(B, ordinal))
        assert c.device == torch.device("cuda", ordinal)
        assert_equal(c.cpu(), A @ B)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_ordinary_views_on_cuda(driver, view):
    a, b, out = (CudaTensor.of(view(each)) for each in (A, B, C))
    assert matmul(a, b, out=out) is out
    assert_equal(out.cpu(), A @ B)


def test_cuda_calls_join_the_current_stream(driver, monkeypatch):
    a, b = CudaTensor.of(A), CudaTensor.of(B)
    context, stream = ctypes.c_void_p(), ctypes.c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert driver.cuCtxPushCurrent_v2(context) == 0
    assert driver.cuStreamCreate(ctypes.byref(stream), 1) == 0
    assert driver.cuCtxPopCurrent_v2(None) == 0

    monkeypatch.setitem(CudaTensor.streams, (KIND_CUDA, 0), stream.value)
    assert_equal(matmul(a, b).cpu(), A @ B)
    # The emulator runs work at once, so only a stream that is gone shows which one was used.
    assert driver.cuStreamDestroy_v2(stream) == 0
    with refusal("`matmul` failed", "not a handle"):
        matmul(a, b)


def test_an_output_that_a_subclass_allocates_is_checked(driver, monkeypatch):
    kernel, a = scale.with_options(), CudaTensor.of(A)
    rows = iter([5, 4])

    def new_empty(self, shape, dtype=None):
        return CudaTensor.of(torch.empty((next(rows), 16) if shape else 0))

    monkeypatch.setattr(CudaTensor, "new_empty", new_empty)
    assert_equal(kernel(a, 2).cpu(), 2 * A)
    with refusal("`Y(R, C)` must have the shape [5, 16]"):
        kernel(a, 2)


def test_a_wrong_device_is_named(driver):
    a, b = CudaTensor.of(A), CudaTensor.of(B)
    with refusal("`B` is on cpu, but `A` is on cuda:0"):
        matmul(a, B)
    with refusal("`B` is on cuda:1, but `A` is on cuda:0"):
        matmul(a, CudaTensor.of(B, 1))
    with refusal("`C` is on cpu, but `A` is on cuda:0"):
        matmul(a, b, out=C.numpy().copy())
    with refusal("`A` is on cuda:0, but the kernel's target is `cpu`"):
        matmul.with_options(target="cpu")(a, b)
    with refusal("`A` is on cuda:0, but the kernel's target is `cuda:1`"):
        matmul.with_options(target="cuda:1")(a, b)
    with refusal("`A` is on cpu, but the kernel's target is `cuda`"):
        matmul.with_options(target="cuda")(A, B)


def test_bound_inputs_follow_the_call_to_its_device(driver):
    layer = matmul.bind(B=CudaTensor.of(B))
    assert_equal(layer(CudaTensor.of(A)).cpu(), A @ B)
    assert_equal(layer(A), A @ B)


def test_a_library_runs_on_cuda_tensors(driver):
    matmul.with_options(target="cuda:sm_80").export("dist")
    loaded = strop.load("dist").matmul
    for ordinal in (0, 1):
        assert_equal(loaded(CudaTensor.of(A, ordinal), CudaTensor.of(B, ordinal)).cpu(), A @ B)
    with refusal("has `matmul` for `cuda`, and not for `cpu`"):
        loaded(A, B)


@pytest.mark.parametrize("target", ["cuda", "opencl"])
def test_arrays_are_copied_to_a_gpu_and_device_buffers_stay_there(driver, monkeypatch, target):
    monkeypatch.setenv("OCL_ICD_VENDORS", "pocl.icd")
    monkeypatch.setenv("POCL_CACHE_DIR", str(EMULATOR.parent / "pocl"))
    kernel, x = scale.with_options(target=target), whole(3, 4)
    assert_same(kernel(x, 2), 2 * x)
    on_device = strop.DeviceBuffer(x, target)
    assert_same(kernel(kernel(on_device, 2), 3).to_host(), 6 * x)
    with refusal("`X` must hold float32, but it holds int32"):
        kernel(strop.DeviceBuffer(x.astype(np.int32), target), 2)
    with refusal("`Y` is on cpu, but `X` is on", target):
        kernel(on_device, 2, out=x)
