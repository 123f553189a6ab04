"""Tuning from Python, and the libraries that come of it."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import strop
from call_kit import ACCUMULATE, MATMUL, SCALE, assert_same, command, refusal, whole

A, B = whole(8, 32), whole(32, 48)
SIZES = "M=8,K=32,N=48"


class Terminal(io.StringIO):
    def isatty(self):
        return True


def best_trial():
    (trial,) = json.loads(command("best", "--json"))
    return trial


def test_later_calls_and_processes_use_the_best(capsys):
    matmul, twin = (strop.define(MATMUL, debug=True, threads=1) for _ in range(2))
    twin(A, B)
    assert "has no trial of it" in capsys.readouterr().err

    result = matmul.tune(A, B, trials=4)
    printed = capsys.readouterr().err
    assert "Tuning matmul M=8,K=32,N=48 on cpu:" in printed
    assert "100%  4 trials, best " in printed
    assert printed.count("strop: ") >= 4
    assert (result.trials, result.failures) == (4, 0)
    assert 0 < result.seconds < 1

    for kernel in (matmul, twin):
        assert_same(kernel(A, B), A @ B)
        assert f"using trial {best_trial()['id']} of" in capsys.readouterr().err
    assert_same(matmul(A[:5], B), A[:5] @ B)

    Path("matmul.tc").write_text(MATMUL)
    shown = command("show", "matmul.tc", "--size", SIZES, "--threads", "1", "--emit", "schedule")
    script = f"import strop; print(strop.define({MATMUL!r}).source('schedule', (8, 32), (32, 48)))"
    later = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert later.stdout.strip() == shown.strip() == str(result.schedule).strip()

    pinned = strop.define(MATMUL, schedule=result.schedule)
    assert_same(pinned(A, B), A @ B)
    with refusal("`A(M, K)` must have the shape [8, 32]", "its schedule is only for"):
        pinned(A[:5], B)


def test_tuning_leaves_the_callers_data_alone(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    accumulate, c = strop.define(ACCUMULATE, database="own.db"), whole(8, 48)
    accumulate.tune(A, B, c, trials=2)
    accumulate(A, B, c)
    assert_same(c, whole(8, 48) + A @ B)
    assert Path("own.db").exists()
    assert not Path("strop.db").exists()
    assert terminal.getvalue().count("\n") == 2
    assert "\r[####################] 100%" in terminal.getvalue()


def test_tuning_needs_no_console(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert strop.define(SCALE, threads=1).tune(A, 2, trials=1).trials == 1


def test_ctrl_c_stops_the_search_and_keeps_its_trials():
    script = f"""
import io, os, signal, sys, strop

class PressesCtrlC(io.StringIO):
    pressed = False
    def isatty(self):
        return True
    def write(self, text):
        if "best" in text and not self.pressed:
            self.pressed = True
            os.killpg(0, signal.SIGINT)
        return super().write(text)

signal.signal(signal.SIGINT, signal.default_int_handler)
matmul = strop.define({MATMUL!r}, debug="mapper")
sys.stderr = PressesCtrlC()
try:
    matmul.tune(sizes=dict(M=64, K=64, N=64), time="1h")
except KeyboardInterrupt:
    matmul.source("schedule", (64, 64), (64, 64))
    print(sys.stderr.getvalue())
    sys.exit({signal.SIGINT.value})
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
    )
    assert done.returncode == signal.SIGINT, done.stderr
    assert "interrupted; the trials are saved" in done.stdout
    assert f"using trial {best_trial()['id']} of" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"A": A, "B": B, "time": "soon"}, "bad duration `soon`"),
        ({"A": A, "B": B, "time": -1}, "a positive number of seconds"),
        ({"A": A, "B": B, "trials": 0}, "`trials` must be from 1"),
        ({"A": A, "B": B.astype(np.float64)}, "`B` must hold float32"),
        ({"A": A, "B": B[1:]}, "`B(K, N)` must have the shape"),
        ({"A": A}, "settles the size `N`"),
    ],
)
def test_a_bad_search_is_refused(arguments, cause):
    with refusal("cannot tune `matmul`: ", cause):
        strop.define(MATMUL).tune(**arguments, progress=False)


def test_a_damaged_database_is_named():
    Path("strop.db").write_text("no database" * 100)
    with refusal("strop.db"):
        strop.define(MATMUL)(A, B)
    assert_same(strop.define(MATMUL, schedule="naive")(A, B), A @ B)


def test_bound_weights_are_tuned_exported_and_loaded_packed():
    matmul = strop.define(MATMUL, threads=1)
    layer = matmul.bind(B=B)
    result = layer.tune(A, trials=3, progress=False)
    assert layer.source("schedule", A) == str(result.schedule)
    assert_same(layer(A), A @ B)

    strop.export([layer, matmul, strop.define(SCALE, threads=1)], "dist", "mine")
    manifest = json.loads(Path("dist/manifest.json").read_text())
    functions = {kernel["function"] for kernel in manifest["kernels"]}
    assert functions == {"mine_matmul", "mine_matmul_packed", "mine_scale"}
    assert "Tuned for M=8, K=32, N=48" in Path("dist/include/mine.h").read_text()

    library = strop.load("dist")
    assert sorted(library) == ["matmul", "scale"]
    assert_same(library["scale"](A, 0.5), A / 2)
    for a in (A, whole(3, 32)):
        assert_same(library.matmul(a, B), a @ B)
        assert_same(library.matmul.bind(B=B)(a), a @ B)


def test_an_export_is_the_command_lines_for_every_thread_count():
    for threads in ("1", "2"):
        command("tune", "matmul", "--size", SIZES, "--trials", "1", "--threads", threads)
    command("export", "--out", "theirs")
    strop.op("matmul").export("ours")
    ours, theirs = (Path(folder, "manifest.json").read_text() for folder in ("ours", "theirs"))
    (widest,) = json.loads(ours)["kernels"]
    codes = [widest, *widest["other_cpus"]]  # The winners are under this processor's.
    assert [each["threads"] for code in codes for each in code["variants"]] == [1, 2]
    assert ours == theirs


def test_the_command_lines_export_is_loaded():
    command("tune", "matmul", "--size", SIZES, "--trials", "2", "--threads", "2")
    command("export", "--out", "dist", "--name", "kernels")
    library = strop.load(Path("dist"))
    library.set_threads(2)
    matmul = library.matmul
    del library
    assert_same(matmul(A, B.T.copy().T), A @ B)
    assert_same(matmul(whole(130, 70), whole(70, 90)), whole(130, 70) @ whole(70, 90))
    with refusal("cannot call `matmul`: `B(K, N)` must have the shape"):
        matmul(A, A)
    with refusal("cannot tune `matmul`", "library `kernels`"):
        matmul.tune(A, B)
    with refusal("only its `target` can change"):
        matmul.with_options(schedule="naive")
    with refusal("no kernel `other`: it has `matmul`"):
        strop.load("dist").other(A)
    assert strop.op("matmul").source("schedule", A, B).strip() == best_trial()["schedule"].strip()


def test_scalars_of_every_kind_reach_a_library():
    types = ["int8", "uint16", "half", "bool", "int64", *["float", "double"] * 5]
    values = [-3, 40000, 0.5, True, -(2**40), *range(1, 11)]
    inputs = ", ".join(f"{each} s{i}" for i, each in enumerate(types))
    total = " + ".join(f"double(s{i}) * {i + 1}" for i in range(len(types)))
    source = f"def total(double(N) X, {inputs}) -> (Y) {{ Y(i) = X(i) + {total} }}"
    strop.define(source, schedule="naive").export("dist")
    expected = sum(value * (i + 1) for i, value in enumerate(values))
    assert_same(strop.load("dist").total(np.zeros(2), *values), np.full(2, expected))


def test_a_library_serves_the_processors_up_to_its_target():
    def served(**options):
        strop.define(SCALE, **options).export("dist")
        return re.findall(r"cpu:(\w+)", Path("dist/include/kernels.h").read_text().splitlines()[0])

    assert served(target="cpu:avx512") == ["avx512", "avx2", "sse2"]
    assert served(target="cpu:avx2", schedule="naive") == ["avx2", "sse2"]
    assert served(target="cpu:neon") == ["neon"]
    with refusal("it is for `cpu:neon`, which this processor does not run"):
        strop.load("dist")


def test_a_library_that_was_exported_again_is_loaded_anew():
    loaded = []
    for by in (2, 3):
        source = f"def times(float(R,C) X) -> (Y) {{ Y(r,c) = X(r,c) * {by} }}"
        strop.define(source, schedule="naive").export("dist")
        loaded.append(strop.load("dist"))
    assert_same(loaded[0].times(A), 2 * A)
    assert_same(loaded[1].times(A), 3 * A)


def test_a_library_that_is_not_its_manifests_is_refused():
    for name in ("float", "double"):
        source = f"def copy({name}(N) X) -> (Y) {{ Y(i) = X(i) }}"
        strop.define(source, schedule="naive").export(name)
    shutil.copy("double/lib/libkernels.so", "float/lib")
    os.truncate("double/lib/libkernels.so", 4096)
    for name in ("float", "double"):
        with refusal(f"cannot load {name}/lib/libkernels.so", "`sha256`"):
            strop.load(name)
    with refusal("nowhere/manifest.json"):
        strop.load("nowhere")
