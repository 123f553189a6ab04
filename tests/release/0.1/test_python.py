"""A program written against release 0.1, which uses each of its public Python names."""

import datetime
import json
import math
from pathlib import Path

import numpy as np
import pytest
import strop
from kit import built_kernel, whole

A, B = whole(5, 3), whole(3, 16)


def values_of(k, inputs, expressions, *arguments):
    with k:
        outputs = strop.compute([], lambda: tuple(expressions))
    kernel = k.function("values", [*inputs, *outputs], schedule="naive")
    return [each.item() for each in kernel(*arguments)]


def test_types():
    fixed = strop.Fixed(bits=24, fraction=10)
    assert (fixed.kind, fixed.bits, fixed.fraction, fixed.bytes) == ("int", 24, 10, 4)
    assert fixed == strop.Type(kind="int", bits=24, fraction=10)
    others = [strop.UFixed(bits=9, fraction=3), strop.Int(bits=8), strop.UInt(bits=13), strop.Bool]
    others += [strop.float16, strop.bfloat16, strop.float32, strop.float64]
    names = "ufixed9_3 int8 uint13 bool float16 bfloat16 float32 float64"
    assert list(map(str, others)) == names.split()
    for spelling in ("int16", np.int16, np.dtype("int16")):
        assert strop.Expr(1).astype(dtype=spelling).dtype == strop.Int(16)
    with pytest.raises(strop.Error):
        strop.Int(65)


def test_operators():
    with strop.Builder(dtype="int32") as k:
        a, b = strop.scalar(), strop.scalar(dtype="int32", name="b")
        cases = [(a + b, -5), (1 - a, 8), (a * b, -14), (a / b, -4), (a // b, -4), (a % b, 1)]
        cases += [(-a, 7), (+a, -7), (abs(a), 7), (a**b, 49), (a / (b - 2), 0), (~(a < b), 0)]
        cases += [(a == b, 0), (a != b, 1), (a < b, 1), (a <= b, 1), (a > b, 0), (a >= b, 0)]
        cases += [((a < b) & (b < 0), 0), ((a < b) | (b < 0), 1), (strop.abs(a), 7)]
        cases += [(strop.sign(a), -1), (strop.min(a, b), -7), (strop.max(a, b), 2)]
        cases += [(strop.truncdiv(a, b), -3), (strop.truncmod(a, b), -1)]
        cases += [(strop.select(condition=a < b, if_true=5, if_false=6), 5)]
        cases += [(strop.cast(dtype="uint8", value=a), 249)]
        cases += [(strop.min_value(dtype="int8"), -128), (strop.max_value(dtype="int8"), 127)]
    expressions, expected = zip(*cases, strict=True)
    assert isinstance(a, strop.Scalar)
    assert values_of(k, [a, b], expressions, -7, 2) == pytest.approx(expected, rel=2e-6)


def test_functions():
    unary = """acos asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor
        lgamma log log10 log1p log2 sin sinh sqrt tan tanh trunc"""
    with strop.Builder() as k:
        x, y = strop.scalar(), strop.scalar()
        cases = [(getattr(strop, f)(x), getattr(math, f)(0.625)) for f in unary.split()]
        for f in ("atan2", "copysign", "fmod", "hypot", "pow", "remainder"):
            cases.append((getattr(strop, f)(y, -x - 1), getattr(math, f)(2.5, -1.625)))
        cases += [(strop.acosh(y), math.acosh(2.5)), (strop.tgamma(y), math.gamma(2.5))]
        cases += [(strop.exp10(x), 10**0.625), (strop.rsqrt(y), 2.5**-0.5)]
        cases += [(strop.sigmoid(y), 1 / (1 + math.exp(-2.5))), (strop.fma(x, y, 1), 2.5625)]
        cases += [(strop.round(y), 2), (strop.round_away(y), 3), (strop.rint(y), 2)]
        cases += [(round(y), 2), (math.floor(-y), -3), (math.ceil(y), 3), (math.trunc(-y), -2)]
        cases += [(strop.fdim(y, x), 1.875), (strop.fmax(x, y), 2.5), (strop.fmin(x, y), 0.625)]
        cases += [(strop.tf32(y + 1e-4), 2.5), ((strop.nextafter(y, 3) - y) * 2**22, 1)]
    expressions, expected = zip(*cases, strict=True)
    assert values_of(k, [x, y], expressions, 0.625, 2.5) == pytest.approx(expected, rel=2e-6)


def test_reductions():
    def add(a, b):
        return a + b

    digits = strop.Reducer(identity=0, step=lambda number, v: 10 * number + v)
    squares = strop.Reducer(0, lambda total, v: total + v * v, merge=add)
    total = strop.Reducer.commutative(identity=0, step=add)
    both = strop.Reducer((0, 1), lambda s, p, v: (s + v, p * v))
    with strop.Builder("int8") as k:
        x = strop.placeholder([4])
        r, mid = strop.reduce_axis(4), strop.reduce_axis(bounds=(1, 3), name="mid")
        cases = [(strop.sum(value=x[r], axis=r, dtype="int32"), 13)]
        cases += [(strop.sum(x[r] * x[mid], [r, mid]), 65)]
        cases += [(strop.prod(value=x[r], axis=r, dtype="int32"), 60)]
        cases += [(strop.reduce_min(value=x[r], axis=r), 1), (strop.argmin(value=x[r], axis=r), 1)]
        cases += [(strop.reduce_max(value=x[r], axis=r), 5), (strop.argmax(value=x[r], axis=r), 3)]
        cases += [(digits(value=x[r], axis=r), 3145), (squares(x[r], r), 51)]
        cases += [(total(x[mid], mid), 5), *zip(both(x[r], r), (13, 60), strict=True)]
    expressions, expected = zip(*cases, strict=True)
    assert isinstance(r, strop.Axis) and expressions[0].kind == "reduction"
    assert values_of(k, [x], expressions, np.int8([3, 1, 4, 5])) == list(expected)


def test_tensors():
    with strop.Builder() as k:
        n = strop.var(name="n")
        x = strop.placeholder(shape=[n, 2], dtype="float64", name="X")
        body = strop.compute(x.shape, lambda *at: strop.exp(x[at])).body
        table = strop.const_tensor(values=[[1, 2], [3, 4]], dtype="int8", name="table")
        listed = strop.copy(values=np.int32([10, 20]), dtype="int16", name="listed")
        y = strop.compute(
            shape=x.shape,
            f=lambda i, j: x[i][j] + table[1, j] + listed[j],
            dtype="float32",
            name="Y",
            axes=["row", "column"],
        )
        z = strop.apply(strop.op("transpose"), strop.copy(y), name="Z")
    assert isinstance(x, strop.Tensor) and (x.name, x.dtype, x.ndim) == ("X", strop.float64, 2)
    assert x.shape[0].same_as(other=n) and int(x.shape[1]) == 2 and z.name == "Z"
    assert (body.kind, body.name, body.operands[0].kind) == ("call", "exp", "read")
    assert (n.kind, strop.Expr(value=1).kind) == ("variable", "constant")
    kernel = k.function(name="f", arguments=[x, y, z])
    assert strop.Schedule.naive(kernel).on(y).loops == ("row", "column")
    assert kernel(np.float64([[1, 2]]))[1].tolist() == [[14], [26]]


def test_statements():
    assert built_kernel()(np.int32([6, 7, 1])).tolist() == [193]

    def change(i):
        with strop.if_(condition=i == 0):
            strop.return_()
        with strop.elif_(condition=i == 1):
            x[i] -= 2
        with strop.else_():
            x[i] *= 10

    twice = strop.def_(function=lambda v: strop.return_(value=2 * v))
    with strop.Builder("int32") as k:
        x = strop.placeholder([4])
        strop.update(tensor=x, f=lambda i: twice(x[i]), axes=["each"])
        strop.mutate(domain=[3], f=change, axes=["some"])
        v = strop.local(value=1, dtype="int16", name="v")
        with strop.for_(2, 4, name="turn") as i:
            v *= i
        with strop.while_(condition=lambda: v < 20):
            v.value = v.value + 9
        x[3] = v.astype(dtype="int32")
    assert isinstance(v, strop.Local) and v.dtype == strop.Int(16)
    assert k.function("f", [x])(np.int32([1, 2, 3, 4])).tolist() == [2, 2, 60, 24]


def test_kernels(capfd):
    options = {"target": "cpu:sse2", "threads": 1, "schedule": "default", "database": "mine.db"}
    gemm = strop.define(source=Path("kernels.tc"), name="gemm", debug=["mapper"], **options)
    assert isinstance(gemm, strop.Kernel) and (gemm.name, gemm.sizes) == ("gemm", ("M", "K", "N"))
    assert gemm.parameters == gemm.inputs + gemm.outputs
    assert [p.kind for p in gemm.parameters] == ["scalar", "input", "input", "output"]
    (c,) = gemm.outputs
    assert isinstance(c, strop.Parameter)
    assert (c.name, c.dtype, c.shape) == ("C", strop.float32, ("M", "N"))
    shapes = gemm.infer(2, (5, 3), B=B, sizes={"N": 16})
    assert isinstance(shapes, strop.Shapes)
    assert (shapes.sizes, shapes.outputs) == ({"M": 5, "K": 3, "N": 16}, ((5, 16),))

    out = np.empty((5, 16), np.float32)
    assert gemm(2, A, B=B, out=out, sizes={"M": 5}) is out and (out == 2 * A @ B).all()
    assert capfd.readouterr().err
    assert "mul" in gemm.source("asm", 2, A, B=B, sizes={"M": 5})
    layer = gemm.renamed(name="layer").with_options(debug=False).bind(alpha=3, B=B)
    layer.call_packed(addresses=[A.ctypes.data, out.ctypes.data], sizes=[5, 3, 16], stream=None)
    assert layer.name == "layer" and (out == 3 * A @ B).all() and (layer(A) == out).all()
    with pytest.raises(strop.Error, match="`A`"):
        layer(A.astype(np.float64))

    scale = strop.define("def f(float(N) X) -> (Y) {{ Y(i) = X(i) * {by} }}", defines={"by": 3})
    neg = strop.op(name="neg", defines={"type": "int8"}, schedule="random:1")
    assert scale(np.float32([2])).tolist() == [6] and neg(np.int8([2])).tolist() == [-2]


def test_schedules():
    dense = strop.define(Path("kernels.tc"), "dense", threads=2)
    sizes = {"M": 5, "K": 3, "N": 16}
    s = strop.Schedule.naive(kernel=dense, sizes=sizes)
    assert s.sizes == sizes and set(s.stages) == {"scaled", "C", "Y", "total"}
    s = s.on(stage="total").rfactor(axis="m", factor=2, partial="P").on("scaled").compute_inline()
    s = s.on("Y").split(loop="m", factor=2, outer="mo", inner="m").parallel(loop="mo")
    s = s.fuse(outer="m", inner="n", fused="mn").on("C").compute_at(consumer="Y", loop="mo")
    s = s.split("n", 8, "no", "n").reorder("no", "k", "m", "n").unroll(loop="k", factor=2)
    s = s.unroll("m").vectorize(loop="n").accumulate_at(loop="no").pack(tensor="A", loop="no")
    s = s.layout(tensor="B").prefetch(tensor="A", loop="k", ahead="k", distance=1)
    s.check()
    assert s.loops == ("no", "k", "m", "n") and "C: layout B" in str(s)
    for each in (
        strop.Schedule.parse(kernel=dense, text=str(s), sizes=sizes),
        strop.Schedule.default_for(kernel=dense, sizes=sizes, target="cpu"),
        strop.Schedule.random(kernel=dense, seed=1, sizes=sizes, target="cpu"),
        Path("cpu.schedule"),
    ):
        y, total = dense.with_options(schedule=each)(A, B)
        assert (y == np.maximum(A @ B / 2, 0)).all() and total == A.sum()


def test_gpus():
    s = strop.Schedule.naive(strop.op("matmul", defines={"type": "float16"}))
    s = s.split("m", 16, "mb", "m").split("n", 16, "nb", "n").split("k", 16, "ko", "k")
    s = s.reorder("mb", "nb", "ko", "m", "n", "k").bind(loop="mb", index="blockIdx.y")
    s = s.bind("nb", "blockIdx.x").tensorize(rows="m", columns="n", depth="k")
    for name in "AB":
        s = s.share(tensor=name, loop="ko", pad=8, buffers=2, transposed=False)
    assert "mma.sync" in strop.Module([s], target="cuda:sm_80")["matmul"].source("cuda")

    x = strop.DeviceBuffer(values=np.float32([1, 2, 3]), target="opencl", dtype="float32")
    y = strop.DeviceBuffer.like(other=x)
    x.copy_from(values=np.float32([4, 5, 6]))
    strop.op("neg")(x, out=y)
    y.synchronize()
    assert y.to_host().tolist() == [-4, -5, -6] and (y.dtype, y.shape) == (strop.float32, (3,))
    assert y.handle != x.handle and y.stream == x.stream != 0


def test_tuning():
    matmul = strop.op("matmul", threads=1, database="mine.db")
    budget = {"time": datetime.timedelta(minutes=10), "trials": 1}
    result = matmul.tune(A, B=B, sizes={"M": 5}, seed=3, cold_cache=False, progress=False, **budget)
    assert isinstance(result, strop.TuneResult) and (result.trials, result.failures) == (1, 0)
    assert result.seconds > 0 and result.default_seconds > 0 and Path("mine.db").exists()
    assert (matmul.with_options(schedule=result.schedule)(A, B) == A @ B).all()


def test_modules_and_libraries():
    entries = [strop.op("neg"), strop.Schedule.naive(strop.op("abs"))]
    module = strop.Module(entries=entries, target="cpu:sse2")
    assert list(module.keys()) == ["neg", "abs"] and module.get("exp") is None
    assert [kernel for _, kernel in module.items()] == list(module.values())
    module.export(directory="both", name="mine")
    module["neg"].export(directory="one", name="mine")
    strop.export(kernels=[module["abs"]], directory="other", name="mine")

    library = strop.load(directory="both", target="cpu")
    library.set_threads(count=1)
    x = np.float32([1, -2])
    assert isinstance(library, strop.Library) and sorted(library) == ["abs", "neg"]
    assert library.neg(x).tolist() == strop.load("one")["neg"](x).tolist() == [-1, 2]
    assert strop.load("other").abs(x).tolist() == [1, 2]


def test_pytorch():
    import torch

    source = """
        def square(float(N) X) -> (Y) { Y(i) = X(i) * X(i) }
        def back(float(N) X, float(N) grad_Y) -> (grad_X) { grad_X(i) = 2 * X(i) * grad_Y(i) }"""
    forward, backward = strop.define(source, "square"), strop.define(source, "back")
    square = strop.custom_op(kernel=forward, name="pinned::square", backward=backward)
    x = torch.tensor([1.0, -3.0], requires_grad=True)
    square(x).sum().backward()
    assert x.grad.tolist() == [2, -6] and torch.ops.pinned.square(x).tolist() == [1, 9]

    model = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.ReLU())
    plan = strop.plan(model, torch.ones(2, 3), path="model.json")
    assert isinstance(plan, strop.Plan) and plan.path == Path("model.json")
    (linear,), (relu,) = plan.workloads, plan.skipped
    assert (linear.name, linear.weight, linear.target) == ("linear", 1, "cpu")
    assert (set(linear.constants), linear.modules) == ({"W", "bias"}, ("0",))
    written = json.loads(plan.path.read_text())["workloads"][0]
    assert linear.sizes == written["sizes"] == {"M": 2, "K": 3, "N": 4}
    assert (relu.operator, relu.count) == ("relu", 1) and relu.reason
