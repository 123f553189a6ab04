"""Defining kernels, and calling them on NumPy arrays."""

import copy
import ctypes
import gc
import pickle
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import strop
from call_kit import ACCUMULATE, MATMUL, SCALE, assert_same, refusal, whole

matmul = strop.define(MATMUL, name="matmul")
scale = strop.define(SCALE)
accumulate = strop.define(ACCUMULATE, schedule="naive")


def copier(dtype):
    return strop.define(f"def same({dtype}(N) X) -> (Y) {{ Y(i) = X(i) }}", schedule="naive")


def off_alignment(values, by):
    memory = np.zeros(values.nbytes + 128, np.uint8)
    start = -memory.ctypes.data % 64 + by
    view = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    view[...] = values
    return view


def test_importing_leaves_pytorch_alone():
    check = "import strop, sys; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_call_infers_its_output():
    a, b = whole(3, 4), whole(4, 5)
    assert_same(matmul(a, b), a @ b)
    assert_same(matmul(B=b, A=a), a @ b)
    assert matmul.infer((7, 4), b) == strop.Shapes({"M": 7, "K": 4, "N": 5}, ((7, 5),))


def test_a_kernel_describes_itself():
    kernel = strop.define("def f(half(N,3) X, int k) -> (Y) { Y(i) = X(i + 2, 0) * half(k) }")
    assert [(p.name, p.kind, str(p.dtype)) for p in kernel.parameters] == [
        ("X", "input", "float16"),
        ("k", "scalar", "int32"),
        ("Y", "output", "float16"),
    ]
    assert kernel.inputs[0].shape == ("N", 3)
    assert kernel.sizes == ("N",)
    assert repr(scale) == ("<strop.Kernel scale(float32(R, C) X, float32 by) -> (float32(R, C) Y)>")
    assert copy.deepcopy(kernel) is kernel
    assert pickle.loads(pickle.dumps(kernel.inputs)) == kernel.inputs


def test_kernels_come_from_files_templates_and_the_library(tmp_path):
    path = tmp_path / "two.tc"
    path.write_text(
        "def up(float(N) X) -> (Y) {{ Y(i) = X(i) + {by} }}\n"
        "def down(float(N) X) -> (Y) {{ Y(i) = X(i) - {by} }}\n"
    )
    x = whole(5)
    assert_same(strop.define(path, "down", defines={"by": 2}, schedule="naive")(x), x - 2)
    assert_same(strop.op("relu", defines={"type": "int8"})(np.int8([-1, 2])), np.int8([0, 2]))
    with refusal("pass as `name` one of the defs `up` and `down`"):
        strop.define(path, defines={"by": 2})
    with refusal("`two.tc` is no index notation", "`Path`"):
        strop.define("two.tc")
    with refusal("<notation>:1:", "`Z`"):
        strop.define("def f(float(N) X) -> (Y) { Y(i) = Z(i) }")


@pytest.mark.filterwarnings("error")
def test_a_guard_that_moves_a_range_warns_at_the_definition():
    source = """
        def slip(float(N) X) -> (Y) { Y(i) = i > 0 ? X(i - 1) : 0.0 }
        def delay(float(N) X) -> (Y) { Y(i) = i > 0 ? X(i - 1) : 0.0 where i in 0:N }"""
    with pytest.warns(UserWarning, match="(?s)<notation>:2:.*`where i in 0:N`") as caught:
        strop.define(source, "slip")
    assert [warning.filename for warning in caught] == [__file__]
    assert_same(strop.define(source, "delay")(np.float32([1, 2, 3])), np.float32([0, 1, 2]))


def test_outputs_are_written_in_place_and_returned():
    a, b, c = whole(3, 4), whole(4, 5), np.full((3, 5), np.nan, np.float32)
    assert matmul(a, b, out=c) is c
    assert_same(c, a @ b)
    assert accumulate(a, b, c) is c
    assert_same(c, 2 * (a @ b))


def test_an_output_that_is_folded_into_is_no_out():
    with refusal("takes no `out`", "one of its inputs"):
        strop.define(ACCUMULATE)(whole(2, 2), whole(2, 2), out=whole(2, 2))


def test_several_outputs_make_a_tuple():
    ends = strop.define("def ends(float(N) X) -> (low, high) { low min=! X(i)\n high max=! X(i) }")
    x = np.float32([3, -1, 8])
    assert ends(x) == (-1, 8)
    out = np.zeros((), np.float32), np.zeros((), np.float32)
    assert all(each is given for each, given in zip(ends(x, out=out), out, strict=True))
    assert out == (-1, 8)


def test_sizes_that_no_shape_settles_are_given():
    k = strop.define("def iota(float by) -> (float(N) Y) { Y(i) = float(i) * by where i in 0:N }")
    assert_same(k(2, sizes={"N": 3}), np.float32([0, 2, 4]))
    assert_same(k(2, sizes={"N": np.int64(2)}), np.float32([0, 2]))
    assert_same(k(2, out=np.empty(3, np.float32)), np.float32([0, 2, 4]))
    with refusal("settles the size `N`"):
        k(2)


@pytest.mark.parametrize("by", [2, 2.0, np.float32(2), np.int8(2), np.array(2.0)], ids=repr)
def test_a_scalar_is_any_number(by):
    x = whole(1, 16)
    assert_same(scale(x, by), 2 * x)


def test_a_scalar_must_fit_its_type():
    add = strop.define("def add(uint64(N) X, uint64 k) -> (Y) { Y(i) = X(i) + k }")
    x = np.zeros(1, np.uint64)
    assert add(x, 2**64 - 1)[0] == 2**64 - 1
    for bad in (-1, 2**64, 0.5):
        with refusal("`k` is of type uint64, which cannot hold"):
            add(x, bad)
    with refusal("`k` is too large"):
        add(x, 10**400)


def test_dense_arrays_are_not_copied():
    x, y = np.ones((512, 512), np.float32), np.empty((512, 512), np.float32)
    x.flags.writeable = False
    scale(x, 2, out=y)
    tracemalloc.start()
    scale(x, 3, out=y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 100
    assert (y == 3).all()


VIEWS = {
    "4 bytes off alignment": lambda x: off_alignment(x, 4),
    "1 byte off alignment": lambda x: off_alignment(x, 1),
    "transposed": lambda x: x.T.copy().T,
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "every other column": lambda x: x.repeat(2, axis=1)[:, ::2],
    "part of wider rows": lambda x: np.pad(x, ((0, 0), (3, 2)))[:, 3:-2],
    "big-endian": lambda x: x.astype(">f4"),
    "little-endian by name": lambda x: x.view(x.dtype.newbyteorder("<")),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_ordinary_views_are_read_and_written(view):
    a, b, c = whole(5, 16), whole(16, 19), whole(5, 19)
    assert_same(matmul(view(a), view(b)), a @ b)
    out = view(c.copy())
    assert accumulate(a, b, out) is out
    np.testing.assert_array_equal(out, c + a @ b)
    assert matmul(a, b, out=out) is out
    np.testing.assert_array_equal(out, a @ b)


def test_a_row_whose_first_stride_is_1():
    row = np.lib.stride_tricks.as_strided(whole(16), (1, 16), (4, 4))
    assert_same(scale(row, 2), 2 * row)


def test_doubles_that_are_4_bytes_off_alignment():
    x = off_alignment(whole(9, dtype=np.float64), 4)
    assert_same(copier("double")(x), x.copy())


def test_a_broadcast_input_and_a_strided_output_leave_the_gaps_alone():
    x = np.broadcast_to(whole(16), (5, 16))
    room = np.full((5, 32), 7, np.float32)
    scale(x, 2, out=room[:, ::2])
    assert_same(room[:, ::2], 2 * x)
    assert (room[:, 1::2] == 7).all()


def test_strided_outputs_may_interleave_but_not_overlap():
    both = strop.define(
        "def both(float(R,C) X) -> (Y, Z) { Y(r,c) = X(r,c)\n Z(r,c) = -X(r,c) }", schedule="naive"
    )
    x, room = whole(2, 3), np.zeros((2, 6), np.float32)
    windows = np.lib.stride_tricks.as_strided(room, (2, 3), (4, 4))
    with refusal("`Y` is written", "share memory"):
        both(x, out=(windows, x.copy()))
    with refusal("`Y` overlaps `Z`"):
        both(x, out=(room[:, ::2], room[:, :3]))
    assert not room.any()
    both(x, out=(room[:, ::2], room[:, 1::2]))
    assert_same(room, np.stack([x, -x], axis=-1).reshape(2, 6))


def test_empty_tensors():
    naive = matmul.with_options(schedule="naive")
    assert_same(naive(whole(2, 0), whole(0, 3)), np.zeros((2, 3), np.float32))
    assert naive(whole(0, 2), whole(2, 3)).shape == (0, 3)


def test_any_dlpack_tensor_or_buffer_on_the_host():
    class Foreign:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    x, y = whole(1, 16), whole(1, 16, seed=1)
    scale(Foreign(x), 2, out=Foreign(y))
    assert_same(y, 2 * x)
    assert_same(copier("float")((ctypes.c_float * 2)(1, 2)), np.float32([1, 2]))


@pytest.mark.parametrize(
    ("dtype", "given", "result"),
    [
        ("bool", np.array([True, False]), np.bool_),
        ("half", np.float16([1.5, -2]), np.float16),
        ("int13", np.int16([-4096, 4095]), np.int16),
        ("int13", np.int64([-4096, 4095]), np.int16),
        ("fixed24_10", np.float64([1.75, -3]), np.float64),
        ("bfloat16", np.float32([1.5, -256]), np.float32),
    ],
)
def test_types_travel_as_the_nearest_that_numpy_has(dtype, given, result):
    assert_same(copier(dtype)(given), given.astype(result))


def test_fixed_point_passes_as_raw_bits_too():
    same = copier("fixed24_10")
    assert_same(same(np.int32([1536])), np.float64([1.5]))
    assert_same(same(np.float64([1.5]), out=np.zeros(1, np.int32)), np.int32([1536]))
    with refusal("element 1 of `X` is 10000", "fixed24_10 cannot hold"):
        same(np.float64([1, 10000]))


A, B, C = whole(3, 4), whole(4, 5), whole(3, 5)
SQUARE = whole(4, 4)


@pytest.mark.parametrize(
    ("call", "parts"),
    [
        (lambda: matmul(A, B.astype(np.float64)), ["`B` must hold float32, but it holds float64"]),
        (lambda: matmul(A.astype(object), B), ["`A` must hold float32, but it holds object"]),
        (lambda: matmul(A[0], B), ["`A(M, K)` must have rank 2", "[4]"]),
        (lambda: matmul(A, B[1:]), ["`B(K, N)` must have the shape [4, 5] (K=4 from `A`)"]),
        (lambda: matmul(A, B.tolist()), ["`B` must be a NumPy array", "list"]),
        (lambda: matmul(A, None), ["`B` must be a NumPy array", "NoneType"]),
        (lambda: matmul(2.0, B), ["`A` must be a NumPy array", "float"]),
        (lambda: matmul(A), ["it was not given `B`"]),
        (lambda: matmul(A, B, C), ["its inputs are `A` and `B`, but it was given 3"]),
        (lambda: matmul(A, B, A=A), ["`A` is given twice"]),
        (lambda: matmul(A, B, D=A), ["there is no input `D`"]),
        (lambda: matmul(A, B, out=C.astype(np.int32)), ["`C` must hold float32"]),
        (lambda: matmul(A, B, out=whole(3, 6)), ["`C(M, N)` must have the shape [3, 5]"]),
        (lambda: matmul(A, B, out=np.broadcast_to(C, C.shape)), ["`C` is written", "read-only"]),
        (lambda: matmul(A, B, out=(C, C)), ["`out` is for `C`, but it was given 2"]),
        (lambda: matmul(A, B, out=()), ["`out` is for `C`, but it was given 0"]),
        (lambda: matmul(A, B, sizes={"M": 9}), ["`A(M, K)` must have the shape [9, 4]"]),
        (lambda: matmul(A, B, sizes={"Q": 9}), ["there is no size `Q`"]),
        (lambda: matmul(A, B, sizes=[3]), ["`sizes` must be like"]),
        (lambda: matmul(SQUARE, whole(4, 4), out=SQUARE), ["`C` overlaps `A`"]),
    ],
)
def test_a_bad_argument_is_named(call, parts):
    matmul(A, B)
    with refusal("cannot call `matmul`: ", *parts):
        call()
    assert_same(C, whole(3, 5))


def test_a_subscript_out_of_range_raises():
    embedding = strop.op("embedding", defines={"id_type": "int64"}, schedule="naive")
    with refusal("`embedding` failed: "):
        embedding(whole(3, 2), np.int64([0, 3]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "tpu"}, "tpu"),
        ({"threads": 0}, "`threads` must be from 1"),
        ({"schedule": "fastest"}, '`schedule` takes "best"'),
        ({"schedule": strop.Schedule.naive(scale)}, "made for another kernel, `scale`"),
        ({"debug": ["sauce"]}, "no debug flag `sauce`"),
        ({"thread": 2}, "no option `thread`"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with refusal(cause):
        strop.define(MATMUL, **options)


def test_options_choose_the_schedule_and_the_target(tmp_path):
    path = tmp_path / "by_hand.schedule"
    by_hand = strop.Schedule.naive(matmul).split("n", 2, "no", "ni")
    path.write_text(str(by_hand))
    texts = []
    for schedule in ("naive", "default", "random:3", path, by_hand):
        kernel = matmul.with_options(schedule=schedule, threads=2)
        assert_same(kernel(A, B), A @ B)
        texts.append(kernel.source("schedule", A, B))
    assert texts[0] == str(strop.Schedule.naive(matmul))
    assert texts[3] == texts[4] == str(by_hand)
    assert len(set(texts)) == 4
    assert "fmla" in matmul.with_options(target="cpu:neon").source("asm", (8, 8), (8, 8))


def test_debug_flags_print_the_source_and_the_schedule(capsys):
    matmul.with_options(debug="source")(A, B)
    printed = capsys.readouterr().err
    assert "the source of matmul M=3,K=4,N=5 on cpu:" in printed
    assert "define " in printed
    matmul.with_options(debug=["mapper"], schedule="default")(A, B)
    printed = capsys.readouterr().err
    assert "using the default schedule" in printed
    assert matmul.source("schedule", A, B).strip() in printed
    assert "define " not in printed


def test_many_shapes_share_code(capsys):
    add = strop.op("add", debug="source")
    for count in range(1, 40):
        x = whole(count)
        assert_same(add(x, x), 2 * x)
    assert capsys.readouterr().err.count("the source of") == 9


def test_bound_inputs_are_copied_and_left_out():
    b = B.copy()
    layer = matmul.bind(B=b)
    b[...] = 0
    assert [p.name for p in layer.inputs] == ["A"]
    assert_same(layer(A), A @ B)
    assert_same(matmul.bind(B=-B)(A), A @ -B)
    assert_same(layer.bind(A=A)(), A @ B)
    assert_same(scale.bind(by=3)(A), 3 * A)
    with refusal("`B(K, N)` must have the shape"):
        layer(whole(3, 7))
    with refusal("cannot bind the inputs of `matmul`: `B` must hold float32"):
        matmul.bind(B=B.astype(np.int32))
    with refusal("`C` is written"):
        accumulate.bind(C=C)


def test_the_gil_is_released_while_a_kernel_runs():
    a = np.ones((384, 384), np.float32)
    c = np.zeros_like(a)
    accumulate(a, a, c.copy())
    worker = threading.Thread(target=accumulate, args=(a, a, c))
    worker.start()
    seen_half_done = False
    while worker.is_alive() and not seen_half_done:
        seen_half_done = bool(c[0, 0] != 0 and c[-1, -1] == 0)
        time.sleep(0)
    worker.join()
    assert seen_half_done


def test_threads_call_one_kernel_at_once():
    kernel = strop.define(MATMUL, threads=2)

    def work(seed):
        a, b = whole(32 + seed % 2, 48, seed=seed), whole(48, 64, seed=seed)
        return all(np.array_equal(kernel(a, b), a @ b) for _ in range(50))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(8)))


def test_a_call_keeps_nothing_alive():
    kernel, a = matmul.with_options(schedule="naive"), A.copy()
    references = [weakref.ref(each) for each in (kernel, a, kernel(a, B), kernel(a, B.T.copy().T))]
    with refusal("`B`"):
        kernel(a, None)
    del kernel, a
    gc.collect()
    assert [reference() for reference in references] == [None] * 4
