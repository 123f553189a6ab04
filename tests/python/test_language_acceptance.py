"""The cases that every embedded language must pass, against NumPy, on STROP_TEST_TARGET."""

import numpy as np
import pytest
import strop
from language_kit import (
    EMULATED,
    FULL,
    ON_GPU,
    TARGET,
    assert_close,
    assert_same,
    compiled,
    digits,
    poisoned,
    reals,
    refusal,
    run,
)
from numpy.lib.stride_tricks import sliding_window_view


def elementwise(name, f, shape, dtype):
    with strop.Builder(dtype) as k:
        a = strop.placeholder([strop.var(n) if isinstance(n, str) else n for n in shape])
        b = strop.compute(a.shape, lambda *at: f(a[at]))
    return compiled(k.function(name, [a, b]))


# Vectors


def test_vectors_add_at_any_length():
    with strop.Builder() as k:
        n = strop.var("n")
        a, b = strop.placeholder(n, name="A"), strop.placeholder(n, name="B")
        c = strop.compute(n, lambda i: a[i] + b[i], name="C")
    add = strop.Module([compiled(k.function("add", [a, b, c]))])["add"]

    for length in (10, 1_000_003):
        x = np.arange(length, dtype=np.float32)
        assert_same(run(add, x, x + 10), 2 * x + 10)
        if ON_GPU:
            first, second = strop.DeviceBuffer(x, TARGET), strop.DeviceBuffer(x + 10, TARGET)
            total = strop.DeviceBuffer.like(first)
            total.copy_from(poisoned(length, np.float32))
            add(first, second, out=total)
            assert_same(total.to_host(), 2 * x + 10)


def reduced(f):
    with strop.Builder() as k:
        a = strop.placeholder([strop.var("n")])
        r = strop.reduce_axis(a.shape[0])
        results = strop.compute([1], lambda _: f(a, r))
    return compiled(k.function("reduced", [a, *results]))


def test_reducer_of_the_users_finds_the_maximum():
    largest = strop.Reducer.commutative(strop.min_value(strop.float32), strop.max)
    kernel = reduced(lambda a, r: [largest(a[r], r)])
    rising = np.arange(10, dtype=np.float32)
    for x in (rising, np.random.default_rng(1).permutation(rising), -1 - rising):
        assert_same(run(kernel, x), x.max(keepdims=True))


def test_reducer_with_two_accumulators_finds_where():
    def step(at, best, index, value):
        wins = (value > best) | ((value == best) & (index < at))
        return strop.select(wins, index, at), strop.select(wins, value, best)

    argmax = strop.Reducer.commutative((2**31 - 1, strop.min_value(strop.float32)), step)
    x = digits(1000).astype(np.float32) - 20
    at, best = run(reduced(lambda a, r: argmax((r, a[r]), r)), x)
    assert (at[0], best[0]) == (x.argmax(), x.max())


def test_reducer_of_welford_gives_mean_and_variance():
    def step(count, mean, squares, x):
        new_mean = mean + (x - mean) / (count + 1)
        return count + 1, new_mean, squares + (x - mean) * (x - new_mean)

    def merge(count, mean, squares, count2, mean2, squares2):
        share = count2 / strop.max(count + count2, 1)
        gap = mean2 - mean
        return count + count2, mean + gap * share, squares + squares2 + gap * gap * count * share

    def moments(a, r):
        count, mean, squares = strop.Reducer((0.0, 0.0, 0.0), step, merge)(a[r], r)
        return mean, squares / count

    x = reals(1001, 10, 14)
    mean, variance = run(reduced(moments), x)
    assert_close(mean, x.mean(dtype=np.float64, keepdims=True))
    assert_close(variance, x.var(dtype=np.float64, keepdims=True))


# Elementwise

UNARY = {
    "floor": (np.floor, -1000, 1000),
    "ceil": (np.ceil, -1000, 1000),
    "trunc": (np.trunc, -1000, 1000),
    "round": (np.round, -1000, 1000),
    "sign": (np.sign, -1000, 1000),
    "abs": (np.abs, -1000, 1000),
    "exp": (np.exp, -10, 10),
    "sigmoid": (lambda x: 1 / (1 + np.exp(-x)), -10, 10),
    "log": (np.log, 0, 1000),
    "sqrt": (np.sqrt, 0, 1000),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 0, 1000),
}


@pytest.mark.parametrize("name", UNARY)
def test_elementwise_op_matches(name):
    reference, low, high = UNARY[name]
    kernel = elementwise(name, getattr(strop, name), ["m", "l"], strop.float32)
    x = reals((20, 3), low, high)
    if low == -1000:
        x[:3] = [[0.5, 1.5, 2.5], [-0.5, -1.5, -2.5], [0, 998.5, -999.5]]
    assert kernel.name == name
    assert_close(run(kernel, x), reference(x.astype(np.float64)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tanh_holds_far_out(dtype):
    x = reals((128, 128), -100, 100, dtype)
    result = run(elementwise("tanh", strop.tanh, ["m", "l"], dtype), x)
    assert result.dtype == dtype
    assert_close(result, np.tanh(x.astype(np.float64)))


@pytest.mark.parametrize("name", [*UNARY, "tanh"])
def test_result_can_be_inspected(name):
    with strop.Builder():
        sizes = strop.var("m"), strop.var("l")
        a = strop.placeholder(sizes, name="A")
        b = strop.compute(a.shape, lambda i, j: getattr(strop, name)(a[i, j]))
    assert all(extent.same_as(size) for extent, size in zip(b.shape, sizes, strict=True))
    assert not b.shape[0].same_as(sizes[1])
    assert (b.body.kind, b.body.name) == ("call", name)
    assert [(each.kind, each.name) for each in b.body.operands] == [("read", "A")]


def test_constants_become_host_integers():
    with strop.Builder():
        a = strop.placeholder([strop.Expr(7) / 2, 2 * strop.Expr(3) - 1])
        n = strop.var("n")
    assert [int(extent) for extent in a.shape] == [3, 5]
    with refusal("`n + 1` is not a constant"):
        int(n + 1)


CASTS = [
    *[("int32", to) for to in ("float32", "float64", "bool")],
    *[("float32", to) for to in ("int32", "float64", "bool")],
    *[("bool", to) for to in ("float32", "int32")],
]


@pytest.mark.parametrize(("source", "to"), CASTS)
def test_cast_matches(source, to):
    x = reals((5, 4), -100, 100)
    x[0] = [0.3, 0, -0.3, -1.7]
    x = x > 0 if source == "bool" else x.astype(source)
    kernel = elementwise("cast", lambda value: strop.cast(to, value), [5, 4], source)
    assert_same(run(kernel, x), x.astype(to))


# Imperative


def by_a_lambda(a):
    return strop.compute(a.shape, lambda x: a[x] + 1)


def by_a_helper_on_the_value(a):
    def more(value):
        return value + 1

    return strop.compute(a.shape, lambda x: more(a[x]))


def by_a_helper_on_the_index(a):
    def more(x):
        return a[x] + 1

    return strop.compute(a.shape, lambda x: more(x))


def by_a_named_function(a):
    def more(x):
        return a[x] + 1

    return strop.compute(a.shape, more)


def by_return_(a):
    def more(x):
        strop.return_(a[x] + 1)

    return strop.compute(a.shape, more)


def by_def_(a):
    @strop.def_
    def more(tensor, x):
        strop.return_(tensor[x] + 1)

    return strop.compute(a.shape, lambda x: more(a, x))


def by_a_nested_compute(a):
    return strop.compute(a.shape, lambda x: strop.compute(a.shape, lambda y: a[y] + 1)[x])


def by_a_nested_compute_and_return_(a):
    def more(x):
        inner = strop.compute(a.shape, lambda y: a[y] + 1)
        strop.return_(inner[x])

    return strop.compute(a.shape, more)


def by_update(a):
    b = strop.placeholder(a.shape)
    strop.update(b, lambda x: a[x] + 1)
    return b


def by_mutate(a):
    b = strop.placeholder(a.shape)

    def store(x):
        b[x] = a[x] + 1

    strop.mutate(a.shape, store)
    return b


@pytest.mark.parametrize("form", [f for name, f in list(globals().items()) if name[:3] == "by_"])
def test_adding_one(form):
    with strop.Builder(strop.Int(32)) as k:
        a = strop.placeholder([10])
        kernel = compiled(k.function("add_one", [a, form(a)]))
    x, y = digits(10), poisoned(10, np.int32)
    if kernel.parameters[1].kind == "inout":
        kernel(x, y)
    else:
        kernel(x, out=y)
    assert_same(y, x + 1)


@pytest.mark.parametrize("shape", [(10,), (10, 10, 10)], ids=["vector", "cube"])
def test_branches_return_the_index_or_zero(shape):
    def pick(*at):
        with strop.if_(a[at] > 5):
            strop.return_(at[0])
        with strop.else_():
            strop.return_(0)

    with strop.Builder(strop.Int(32)) as k:
        a = strop.placeholder(shape)
        kernel = compiled(k.function("pick", [a, strop.compute(shape, pick)]))
    x = digits(*shape)
    assert_same(run(kernel, x), np.where(x > 5, np.indices(shape, np.int32)[0], 0))


def test_mutate_counts_on_top_of_what_was_there():
    def count(x):
        with strop.for_(0, 10) as y, strop.if_(a[x][y] > 5):
            b[x] += 1

    with strop.Builder(strop.Int(32)) as k:
        a, b = strop.placeholder([10, 10]), strop.placeholder([10])
        strop.mutate([10], count)
    x, counts = digits(10, 10), digits(10, seed=2)
    expected = counts + (x > 5).sum(1, dtype=np.int32)
    compiled(k.function("count", [a, b]))(x, counts)
    assert_same(counts, expected)


def test_copies_need_no_inputs():
    first, second = digits(10, 10, 10), digits(10, 10, 10, seed=2)
    with strop.Builder(strop.Int(32)) as k:
        a, b = strop.copy(first), strop.copy(second.tolist())
        c = strop.compute(a.shape, lambda *at: a[at] + b[at])
    assert_same(run(compiled(k.function("sum", [c]))), first + second)


def widths_from(least):
    """Each is a launch to build on a GPU, so a quick run there takes only those at an edge."""
    edges = {least, 59, *(stored + near for stored in (8, 16, 32) for near in (-1, 0, 1))}
    return [bits for bits in range(least, 60) if FULL or not ON_GPU or bits in edges]


def constant_sums(cases):
    """For each array, list, type and result type: their sum, all from one kernel with no inputs."""

    def total(array, nested, dtype, result):
        a, b = strop.const_tensor(array, dtype), strop.const_tensor(nested.tolist(), dtype)
        return strop.compute(a.shape, lambda *at: a[at] + b[at], result)

    with strop.Builder() as k:
        return run(compiled(k.function("sums", [total(*case) for case in cases])))


constants = pytest.mark.parametrize(
    ("shape", "signed"),
    [
        pytest.param(shape, signed, id=f"{size}-{'int' if signed else 'uint'}")
        for size, shape in {"small": (8, 8), "large": (20, 20, 3)}.items()
        for signed in (True, False)
    ],
)


@constants
def test_constant_integers_add_exactly_and_wrap(shape, signed):
    random = np.random.default_rng(7)
    cases, expected = [], []
    for bits in widths_from(6):
        low = -(2 ** (bits - 1)) if signed else 0
        a, b = random.integers(low, low + 2**bits, (2, *shape))
        a.flat[:3] = b.flat[:3] = low, low + 2**bits - 1, low + 2 ** (bits - 1)
        dtype = strop.Int(bits) if signed else strop.UInt(bits)
        cases.append((a, b, dtype, dtype))
        expected.append((a + b - low) % 2**bits + low)
    for result, exact in zip(constant_sums(cases), expected, strict=True):
        assert_same(result.astype(np.int64), exact)


@constants
def test_constant_reals_add_within_their_resolution(shape, signed):
    a, b = reals((2, *shape), 0, 1, np.float64)
    # The top bit, and a sum that the type itself cannot hold.
    a.flat[0] = b.flat[0] = -8 if signed else 15.5
    a.flat[1] = -0.3 if signed else 8
    fixed = strop.Fixed if signed else strop.UFixed
    types = [strop.float32, *(fixed(bits, bits - 4) for bits in widths_from(10))]
    results = constant_sums([(a, b, dtype, strop.float32) for dtype in types])
    for dtype, result in zip(types, results, strict=True):
        resolution = 2.0**-dtype.fraction if dtype.fraction else 0
        np.testing.assert_allclose(result, a + b, rtol=0, atol=2 * resolution + 1e-6)


# Modules


def launch_in_a_chain(add, rows, launches, on_null_stream):
    """Each launch adds to the result of the one before, so none can be lost or out of order."""
    a, b = digits(2, rows, 1024).astype(np.float32)
    first, step = strop.DeviceBuffer(a, TARGET), strop.DeviceBuffer(b, TARGET)
    sums = [strop.DeviceBuffer(poisoned(a.shape, a.dtype), TARGET) for _ in range(2)]
    last = first
    for launch in range(launches):
        total = sums[launch % 2]
        stream = None if on_null_stream else first.stream
        add.call_packed([last.handle, step.handle, total.handle], [rows], stream)
        last = total
    assert_same(last.to_host(), a + launches * b)


def test_packed_arguments_add():
    with strop.Builder() as k:
        shape = strop.var("m"), 1024
        a, b = strop.placeholder(shape), strop.placeholder(shape)
        c = strop.compute(shape, lambda row, column: a[row, column] + b[row, column])
    schedule = strop.Schedule.naive(k.function("add", [a, b, c]))
    if ON_GPU:
        schedule = schedule.bind("row", "blockIdx.x").bind("column", "threadIdx.x")
    add = strop.Module([schedule], target=TARGET)["add"]

    if not ON_GPU:
        x, y = reals((2, 1024, 1024), -1, 1)
        total = poisoned(x.shape, x.dtype)
        add.call_packed([each.ctypes.data for each in (x, y, total)], [1024])
        assert_same(total, x + y)
        return
    # The emulator takes a second for a million threads, so it gets many rows or many launches.
    launch_in_a_chain(add, 1024, 1, on_null_stream=False)
    rows = 1024 if FULL and not EMULATED else 1
    for on_null_stream in (False, True):
        launch_in_a_chain(add, rows, 1000 if FULL or not EMULATED else 20, on_null_stream)


def test_one_function_mixes_its_own_stages_with_the_librarys():
    def normalize(n, c, h, w):
        return (x[n, c, h, w] - mean[c]) * scale[c] / strop.sqrt(variance[c] + 0.1) + bias[c]

    with strop.Builder() as k:
        x = strop.placeholder([100, 10, 10, 10])
        scale, bias, mean, variance = statistics = [strop.placeholder([10]) for _ in range(4)]
        by_hand = strop.compute(x.shape, normalize)
        normed = strop.apply(strop.op("batch_norm", defines={"eps": 0.1}), x, *statistics)
        pool = strop.op("max_pool2d", defines={"window": 3, "stride": 1, "padding": 1})
        pooled = strop.apply(pool, x)
    kernel = compiled(k.function("three", [x, *statistics, by_hand, normed, pooled]))

    image = reals((100, 10, 10, 10), -10, 2)
    given = [*reals((3, 10), -2, 2), reals(10, 0, 4)]
    first, second, third = run(kernel, image, *given)
    s, b, m, v = (each.astype(np.float64)[:, None, None] for each in given)
    assert_close(first, (image - m) * s / np.sqrt(v + 0.1) + b)
    assert_close(second, (image - m) * s / np.sqrt(v + 0.1) + b)
    padded = np.pad(image, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=-np.inf)
    assert_same(third, sliding_window_view(padded, (3, 3), (2, 3)).max((4, 5)))


@pytest.mark.parametrize("exclusive", [True, False])
def test_pooling_takes_four_paddings_and_ceil_mode(exclusive):
    sides = {"pad_top": 1, "pad_bottom": 0, "pad_left": 0, "pad_right": 1}
    pool = strop.op("avg_pool2d", defines={**sides, "ceil_mode": True, "exclusive": exclusive})
    with strop.Builder() as k:
        x = strop.placeholder([1, 1, strop.var("h"), strop.var("w")])
        kernel = compiled(k.function("pool", [x, strop.apply(pool, x)]))

    image = reals((4, 3), -5, 5)
    padded = np.pad(image, [(1, 0), (0, 1)], constant_values=np.nan if exclusive else 0)
    overhung = np.pad(padded, [(0, 1), (0, 0)], constant_values=np.nan)
    expected = np.nanmean(overhung.reshape(3, 2, 2, 2), (1, 3))
    assert_close(run(kernel, image[None, None])[0, 0], expected)


# Notation

TWO_DEFS = """
def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }
def abs(float(M,N) A) -> (B) { B(m,n) = fabs(A(m,n)) }
"""

LAYERNORM = """
def layernorm(float(T,B,C) I) -> (O, mean, centered, var) {{
  mean(t,b) +=! I(t,b,c) / C
  centered(t,b,c) = I(t,b,c) - mean(t,b)
  var(t,b) +=! centered(t,b,c) * centered(t,b,c)
  var(t,b) = (var(t,b) + {eps}) / C
  O(t,b,c) = centered(t,b,c) / rsqrt(var(t,b))
}}"""


def test_defs_of_one_source_are_picked_by_name(capfd):
    a, b = reals((3, 4), -1, 1), reals((4, 5), -1, 1)
    assert_same(strop.define(TWO_DEFS, name="abs", target=TARGET)(a), np.abs(a))
    assert capfd.readouterr().err == ""
    assert_close(strop.define(TWO_DEFS, name="matmul", target=TARGET, debug="source")(a, b), a @ b)
    entry = {"cpu": "define ", "cuda": "__global__", "opencl": "__kernel"}[TARGET.split(":")[0]]
    assert entry in capfd.readouterr().err


def assert_layernorm_is_right(kernel, x):
    mean = x.mean(2, np.float64)
    centered = x - mean[..., None]
    var = ((centered**2).sum(2) + 1e-5) / 64
    expected = centered * np.sqrt(var)[..., None], mean, centered, var
    for result, exact in zip(run(kernel, x), expected, strict=True):
        assert_close(result, exact)


def passes(schedule):
    return [stage for stage in schedule.stages if f"\n{stage}: compute_at " not in str(schedule)]


def test_layernorm_fuses_by_default():
    kernel = strop.define(LAYERNORM, defines={"eps": 1e-05}, target=TARGET)
    schedule = strop.Schedule.default_for(kernel, {"T": 7, "B": 32, "C": 64})
    assert passes(schedule) == ["O"]
    assert_layernorm_is_right(kernel.with_options(schedule=schedule), reals((7, 32, 64), 0, 2))


def test_layernorm_stays_fused_when_tuned():
    kernel = strop.define(LAYERNORM, defines={"eps": 1e-05}, target=TARGET)
    x = reals((7, 32, 64), 0, 2)
    tuned = kernel.tune(x, trials=4, progress=False)
    assert (tuned.trials, tuned.failures) == (4, 0)
    assert passes(tuned.schedule) == ["O"]
    assert_layernorm_is_right(kernel.with_options(schedule=tuned.schedule), x)
