"""Schedules by hand, modules, and the examples of the manual."""

import copy
import re
from pathlib import Path

import numpy as np
import pytest
import strop
from language_kit import assert_close, assert_same, reals, refusal

PAGE = Path(__file__).parents[2] / "docs/python-language.md"


@pytest.fixture
def dense():
    with strop.Builder() as k:
        rows, depth, columns = strop.var("M"), strop.var("K"), strop.var("N")
        a, b = (
            strop.placeholder([rows, depth], name="A"),
            strop.placeholder([depth, columns], name="B"),
        )
        r = strop.reduce_axis(depth, "k")
        c = strop.compute([rows, columns], lambda m, n: strop.sum(a[m, r] * b[r, n], r), name="C")
        t = strop.compute(c.shape, lambda m, n: 2 * c[m, n], name="T")
        y = strop.compute(c.shape, lambda *at: strop.max(t[at], 0), name="Y", axes=["m", "n"])
    return k.function("dense", [a, b, y])


def assert_dense_is_right(kernel):
    a, b = reals((11, 13), -1, 1), reals((13, 19), -1, 1)
    assert_close(kernel(a, b), np.maximum(2 * a.astype(np.float64) @ b, 0))


STEPS = {
    "C: split m by 4 into mo mi": lambda s: s.split("m", 4, "mo", "mi"),
    "C: fuse m n into mn": lambda s: s.fuse("m", "n", "mn"),
    "C: reorder k m": lambda s: s.reorder("k", "m"),
    "C: reorder n m": lambda s: s.reorder(["n", "m"]),
    "C: vectorize n": lambda s: s.vectorize("n"),
    "C: unroll m": lambda s: s.unroll("m"),
    "C: unroll k by 4": lambda s: s.unroll("k", 4),
    "C: parallel m": lambda s: s.parallel("m"),
    "T: inline": lambda s: s.on("T").compute_inline(),
    "C: compute_at T m": lambda s: s.compute_at("T", "m"),
    "C: accumulate_at m": lambda s: s.accumulate_at("m"),
    "C: pack B at m": lambda s: s.pack("B", "m"),
    "C: layout B": lambda s: s.layout("B"),
    "C: rfactor k by 8 into P": lambda s: s.rfactor("k", 8, "P"),
    "C: prefetch A at k ahead m by 2": lambda s: s.prefetch("A", "k", "m", 2),
    "C: bind m to blockIdx.x": lambda s: s.bind("m", "blockIdx.x"),
    "C: share A at k pad 1 buffers 2 transposed": lambda s: s.share(
        "A", "k", pad=1, buffers=2, transposed=True
    ),
    "C: tensorize m n k": lambda s: s.tensorize("m", "n", "k"),
}


@pytest.mark.parametrize("text", STEPS)
def test_each_method_is_its_step(dense, text):
    start = strop.Schedule.naive(dense, {"M": 16, "N": 16, "K": 16}).on("C")
    assert str(STEPS[text](start)).splitlines()[-1] == text
    assert text not in str(start)


def test_a_schedule_by_hand_runs_and_reads_back(dense):
    schedule = strop.Schedule.naive(dense, {"K": 13})
    assert (schedule.stages, schedule.loops) == (("C", "T", "Y"), ("m", "n"))
    schedule = schedule.split("m", 4, "mo", "mi").parallel("mo").on("T").compute_inline()
    schedule = schedule.on("C").compute_at("Y", "mo").split("n", 16, "no", "ni")
    schedule = schedule.reorder("no", "k", "m", "ni").unroll("m").vectorize("ni")
    assert (schedule.stages, schedule.sizes) == (("C", "Y"), {"K": 13})
    assert str(strop.Schedule.parse(dense, str(schedule))) == str(schedule)
    assert_dense_is_right(dense.with_options(schedule=copy.deepcopy(schedule)))


def test_random_schedules_differ_and_agree(dense):
    schedules = [strop.Schedule.random(dense, seed) for seed in (1, 2)]
    assert str(schedules[0]) != str(schedules[1])
    for schedule in schedules:
        assert_dense_is_right(dense.with_options(schedule=schedule))


def test_the_default_schedule_is_the_targets(dense):
    assert "blockIdx" in str(strop.Schedule.default_for(dense, target="cuda:sm_80"))
    assert "blockIdx" not in str(strop.Schedule.default_for(dense))


def test_a_bad_step_is_blamed_on_its_line(dense):
    start = strop.Schedule.naive(dense).on("C")
    with refusal("`x`"):
        start.split("x", 4, "xo", "xi")
    with refusal("a factor must be an integer"):
        start.split("m", 4.0, "mo", "mi")
    with refusal("`Z`"):
        start.on("Z")
    with refusal("`Q`"):
        strop.Schedule.naive(dense, {"Q": 1})
    with refusal("expected a kernel"):
        strop.Schedule.naive("dense")
    with refusal("text must be a string"):
        strop.Schedule.parse(dense, start)

    outer = start.split("m", 4, "mo", "mi").vectorize("mi")
    later = outer.parallel("mo")
    with refusal("innermost", line=-2):
        later.check()
    with refusal("innermost", line=-4):
        strop.Module([later])


def test_a_module_maps_names_to_kernels(dense, tmp_path):
    naive = strop.Schedule.naive(dense.renamed("plain"))
    module = strop.Module([dense, naive, strop.op("relu")], threads=1)
    assert list(module) == ["dense", "plain", "relu"]
    assert "relu" in module
    assert module.get("gelu") is None
    assert module["plain"].source("schedule") == str(naive)
    assert_dense_is_right(module["plain"])
    with refusal("has no `gelu`: it has `dense`, `plain` and `relu`"):
        module["gelu"]
    with refusal("two kernels are named `dense`"):
        strop.Module([dense, strop.Schedule.naive(dense)])
    with refusal("a module holds kernels and schedules"):
        strop.Module(["relu"])


def test_an_imperative_kernel_is_tuned_and_exported(tmp_path):
    def count(x):
        with strop.for_(a.shape[1]) as y, strop.if_(a[x, y] > 0):
            counts[x] += 1

    with strop.Builder() as k:
        a = strop.placeholder([strop.var("m"), strop.var("n")])
        counts = strop.placeholder(a.shape[0], np.int32)
        strop.mutate(counts.shape, count)
    kernel = k.function("count", [a, counts])
    x = reals((6, 40), -1, 1)
    assert kernel.tune(x, np.zeros(6, np.int32), trials=1, progress=False).failures == 0
    strop.Module([kernel]).export(tmp_path / "dist")
    exported = strop.load(tmp_path / "dist")["count"]
    assert_same(exported(x, np.ones(6, np.int32)), 1 + (x > 0).sum(1, dtype=np.int32))


def examples():
    """The code of each section, on the lines that it has in the page."""
    lines_before = 0
    for section in re.split(r"(?m)^(?=## )", PAGE.read_text()):
        code, inside = [""] * lines_before, False
        for line in section.splitlines():
            inside = inside and line != "```"
            code.append(line if inside else "")
            inside = inside or line == "```python"
        lines_before = len(code)
        if any(code):
            yield pytest.param("\n".join(code), id=section.splitlines()[0].lstrip("# "))


@pytest.mark.parametrize("code", list(examples()))
def test_the_manuals_examples_run(code):
    exec(compile(code, PAGE, "exec"), {"np": np, "strop": strop})
