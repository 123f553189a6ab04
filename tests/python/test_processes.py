"""Kernels in other processes, and at the end of this one."""

import multiprocessing
import pickle
import subprocess
import sys

import numpy as np
import pytest
import strop
from call_kit import MATMUL, SCALE, assert_same, refusal, whole

A, B = whole(8, 32), whole(32, 48)


def sent(value):
    return pickle.loads(pickle.dumps(value))


def test_a_kernel_is_mapped_over_a_pool_of_new_processes():
    layer = strop.define(MATMUL).bind(B=B)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        (result,) = pool.map(layer, [A])
    assert_same(result, A @ B)


def test_a_pickled_kernel_keeps_its_name_options_and_schedule():
    scale = strop.define(SCALE).renamed("double")
    schedule = strop.Schedule.naive(scale, {"C": 32}).split("c", 4, "outer", "c").unroll("c")
    copy = sent(scale.with_options(schedule=schedule).bind(by=2))
    assert copy.name == "double"
    assert copy.source("schedule", A) == str(schedule)
    assert_same(copy(A), 2 * A)
    with refusal("its schedule is only for C=32"):
        copy(B)


def test_a_pickled_kernel_keeps_its_tables_and_every_bit_of_its_bound_inputs():
    with strop.Builder(strop.Fixed(64, 10)) as k:
        x = strop.placeholder([2], name="X")
        order = strop.const_tensor(np.int32([1, 0]))
        y = strop.compute([2], lambda i: x[order[i]])
    raw = np.int64([2**62 + 1, -3])
    copy = sent(k.function("swap", [x, y]).bind(X=raw))
    assert_same(copy(out=np.zeros(2, np.int64)), raw[::-1])


def test_a_kernel_of_a_library_is_not_pickled():
    strop.define(SCALE, schedule="naive").export("dist")
    with refusal("cannot pickle `scale`: a kernel of the library `kernels` cannot be pickled"):
        sent(strop.load("dist").scale)


DAEMONS = f"""
import itertools, threading, time
import numpy as np, strop

matmul, a = strop.define({MATMUL!r}), np.ones((96, 96), np.float32)

def build():
    with strop.Builder():
        strop.compute([1], lambda i: time.sleep(0.001) or i)

def repeat(work):
    for count in itertools.count(1):
        started.set()
        work(count)

matmul(a, a)
for work in [WORK]:
    started = threading.Event()
    threading.Thread(target=repeat, args=[work], daemon=True).start()
    started.wait()
time.sleep(0.1)
"""


@pytest.mark.parametrize(
    "work",
    [
        "lambda _: matmul(a, a), lambda _: matmul(a.T, a), lambda _: build()",
        "lambda count: matmul.with_options()(np.ones((count, 96), np.float32), a)",
        "lambda _: matmul.tune(a, a, time='1h', progress=False)",
    ],
    ids=["calling and building", "compiling", "tuning"],
)
def test_a_process_exits_while_its_daemon_threads_work(work):
    done = subprocess.run(
        [sys.executable, "-c", DAEMONS.replace("WORK", work)],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
