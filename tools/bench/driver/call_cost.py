"""Measures what a call from Python costs over the same call from C.

It tunes and exports a tiny matmul, and times a loop of calls in each language, in turns. It needs a
Python that has `strop`, NumPy and PyTorch, and a C compiler.
"""

import ctypes
import gc
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import strop
import torch

from . import markdown
from .programs import run

SIZE = 8
CALLS = 5000  # In a round.
ROUNDS = 101
TARGET_SECONDS = 3e-6

C_LOOP = """
#include "tiny.h"

int loop(const float *a, const float *b, float *c, int size, int calls) {
  int status = 0;
  while (calls-- > 0) status |= tiny_matmul(a, b, c, size, size, size);
  return status;
}
"""

Loop = Callable[[], object]


def c_loop(export: Path, a: Any, b: Any) -> Loop:
    source, library = export / "loop.c", export / "loop.so"
    source.write_text(C_LOOP)
    inputs: list[str | Path] = [source, export / "lib/libtiny.a", "-lm"]
    run(["cc", "-O2", "-fPIC", "-shared", "-I", export / "include", *inputs, "-o", library])
    function = ctypes.CDLL(str(library)).loop
    c = np.empty_like(a)

    def loop() -> object:
        return function(*(ctypes.c_void_p(each.ctypes.data) for each in (a, b, c)), SIZE, CALLS)

    if loop() != 0 or not np.array_equal(c, a @ b):
        raise SystemExit("error: the call from C is wrong")
    return loop


def python_loop(kernel: Callable[..., Any], a: Any, b: Any, out: Any = None) -> Loop:
    if not np.array_equal(kernel(a, b, out=out), a @ b):
        raise SystemExit("error: a call from Python is wrong")

    def allocating() -> None:
        for _ in range(CALLS):
            kernel(a, b)

    def in_place() -> None:
        for _ in range(CALLS):
            kernel(a, b, out=out)

    return allocating if out is None else in_place


def seconds_a_call(loop: Loop) -> float:
    start = time.perf_counter()
    loop()
    return (time.perf_counter() - start) / CALLS


def contenders(export: Path) -> dict[str, Loop]:
    a, b = np.random.default_rng(0).integers(-9, 10, (2, SIZE, SIZE)).astype(np.float32)
    matmul = strop.op("matmul", threads=1, database=export / "strop.db")
    matmul.tune(a, b, trials=30, progress=False)
    matmul.export(export, "tiny")
    loaded = strop.load(export).matmul

    loops = {"C": c_loop(export, a, b)}
    libraries: list[tuple[str, Any, Any]] = [
        ("NumPy", np.array, np.matmul),
        ("PyTorch", torch.tensor, torch.mm),
    ]
    for name, make, own in libraries:
        loops[name] = python_loop(matmul, make(a), make(b))
        loops[f"{name}, `out=`"] = python_loop(matmul, make(a), make(b), make(a))
        loops[f"{name}, `strop.load`"] = python_loop(loaded, make(a), make(b))
        loops[f"{name}'s own `{own.__name__}`"] = python_loop(own, make(a), make(b))
    return loops


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        loops = contenders(Path(folder))
    gc.disable()
    rounds = [{name: seconds_a_call(loop) for name, loop in loops.items()} for _ in range(ROUNDS)]
    rows = []
    for name in loops:
        extra = median(times[name] - times["C"] for times in rounds)
        is_judged = name != "C" and "own" not in name
        rows.append(
            [
                name,
                f"{1e6 * median(times[name] for times in rounds):.2f} µs",
                f"{1e6 * extra:.2f} µs" if is_judged else "-",
                markdown.verdict(extra < TARGET_SECONDS) if is_judged else "-",
            ]
        )
    print(markdown.table(["Call", "Time", "Over C", "Under 3 µs"], rows), end="")


if __name__ == "__main__":
    main()
