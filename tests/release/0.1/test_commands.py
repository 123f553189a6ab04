"""A script written against release 0.1, which uses each command and flag."""

import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from kit import (
    ANYWHERE,
    EXPLANATION_KEYS,
    GEMM,
    TRIAL_KEYS,
    answers_in,
    command,
    document,
    having,
    restore,
    serving,
    whole,
)

SCALE = "scale.tc --kernel scale --define by=3"


@pytest.fixture(autouse=True)
def _scale(_own_folder):
    Path("scale.tc").write_text(
        "def scale(float(N) X, float s) -> (Y) {{ Y(i) = X(i) * s * {by} }}\n"
        "def other(int8(N) X) -> (Y) {{ Y(i) = X(i) }}\n"
    )
    np.save("x.npy", whole(5))


def test_the_version_and_the_help():
    assert command("--version").startswith("strop ")
    assert "tune" in command("--help") and "--trials" in command("tune --help")
    assert command("help tune") == command("tune --help")


def test_check():
    (kernel,) = document(f"check {SCALE}")["kernels"]
    having(kernel, "outputs", name="scale", sizes=["N"])
    having(kernel["inputs"][0], "", name="X", dtype="float32", shape=["N"])
    having(kernel["inputs"][1], "", name="s", dtype="float32", shape=None)
    (kernel,) = document(f"check {SCALE} --size N=5")["kernels"]
    having(kernel["outputs"][0], "", name="Y", dtype="float32", shape=[5])


def test_ops():
    assert "softmax" in [op["name"] for op in document("ops")]
    op = having(document("ops relu --define type=int8"), "sizes summary source", name="relu")
    having(op["inputs"][0], "", dtype="int8")
    having(op["parameters"][0], "values summary", name="type", default="float32")
    Path("saved.tc").write_text(command("ops relu --define type=int8"))
    assert document("check saved.tc")["kernels"][0]["outputs"] == op["outputs"]


@pytest.mark.parametrize("schedule", ["best", "default", "naive", "random:1"])
def test_run(schedule):
    flags = f"--size N=5 --constant X --schedule {schedule} {ANYWHERE} --db none.db --verbose"
    report = document(f"run {SCALE} --in X=x.npy --in s=0.5 --out Y=y.npy {flags}")
    having(report, "", kernel="scale", sizes={"N": 5}, target="cpu:sse2", threads=1)
    having(report["outputs"][0], "", name="Y", dtype="float32", shape=[5], path="y.npy")
    assert (np.load("y.npy") == 1.5 * whole(5)).all()


@pytest.mark.parametrize(
    ("emit", "target", "sign"),
    [
        ("program", "cpu", "scale"),
        ("schedule", "cpu", "Y: "),
        ("loops", "cpu:sse2", "Y"),
        ("llvm", "cpu:avx2", "define"),
        ("asm", "cpu:avx512+vnni", "zmm"),
        ("asm", "cpu:neon", "fmul"),
        ("cuda", "cuda:sm_90", "__global__"),
        ("ptx", "cuda:sm_80", "80"),
        ("opencl", "opencl", "kernel"),
    ],
)
def test_show(emit, target, sign):
    flags = f"--size N=64 --emit {emit} --target {target} --threads 1 --constant X --verbose"
    shown = having(document(f"show {SCALE} {flags}"), "target threads", kernel="scale", emit=emit)
    assert shown["sizes"] == {"N": 64} and sign in shown["text"]


def test_verify():
    flags = f"--size N=5 --in X=x.npy --constant X --schedules 2 --seed 3 {ANYWHERE} --verbose"
    report = document(f"verify {SCALE} {flags} --db none.db")
    having(report, "target threads", kernel="scale", ok=True, checked=2, failures=[])
    assert 0 <= report["worst_error"] <= 1


TUNED_KEYS = """kernel defines sizes target threads cache constants weight workload end cause trials
    failures earlier_trials elapsed_seconds seconds default_seconds speedup share_of_peak schedule
    baseline baseline_note"""


def test_tune():
    flags = f"--size N=5 --in X=x.npy --constant X --cache cold {ANYWHERE} --db mine.db --verbose"
    budget = "--trials 2 --time 10m --until @4000000000 --jobs 1 --seed 3 --strategy random"
    (tuned,) = document(f"tune {SCALE} {flags} {budget}")["workloads"]
    having(tuned, TUNED_KEYS, kernel="scale", defines={"by": "3"}, cache="cold", constants=["X"])
    having(tuned, "", sizes={"N": 5}, failures=0, earlier_trials=0, cause=None)
    assert tuned["end"] in ("trials", "exhausted", "limit", "converged")
    assert len(document("log --db mine.db")) == tuned["trials"] > 0
    having(document("best --db mine.db")[0], "", schedule=tuned["schedule"], status="ok")

    Path("one.json").write_text(
        '{"workloads": [{"kernel": "neg", "sizes": {"N": 4}, "weight": 3}]}'
    )
    report = document(f"tune one.json {ANYWHERE} --trials 1 --strategy exhaustive --db mine.db")
    seconds = having(report["workloads"][0], TUNED_KEYS, trials=1, weight=3)["seconds"]
    having(report["total"], "default_seconds speedup", workloads=1)
    assert report["total"]["seconds"] == pytest.approx(3 * seconds)


def test_tune_without_running():
    line = "tune neg --size N=1..4 --size N=64 --time 90s --strategy evolutionary --dry-run"
    plan = having(document(line), "", budget_seconds=90, until=None)
    assert {1, 4, 64} <= {each["sizes"]["N"] for each in plan["workloads"]}
    assert sum(each["share"] for each in plan["workloads"]) == pytest.approx(1)
    on_slurm = document(f"{line} --slurm '--partition=none' --slurm-jobs 2")
    assert len(on_slurm["workloads"]) == len(plan["workloads"]) and not Path("strop.db").exists()


def test_tune_serves_meanwhile_and_a_signal_stops_it():
    line = f"tune matmul --size M=64,K=64,N=64 {ANYWHERE} --time 1h --serve"
    with serving(line) as (tuner, get):
        while get("/api/status")["trials"] == 0:
            assert tuner.poll() is None
        tuner.send_signal(signal.SIGTERM)
        assert tuner.wait() == 143
    assert document("log")


def test_the_filters_of_best_log_and_explain(database):
    filters = f"--kernel gemm --size M=3..8 --cache warm --constant B {ANYWHERE} --db strop.db"
    (best,) = document(f"best {filters}")
    having(best, f"{TRIAL_KEYS} baseline baseline_note", kernel="gemm", constants=["B"])
    having(best, "", sizes={"M": 8, "K": 3, "N": 16}, target="cpu:sse2", threads=1, status="ok")
    workload = f"--workload {best['workload']}"
    assert document(f"best gemm {workload}") == [best]
    assert [trial["kernel"] for trial in document("best --cache cold")] == ["layernorm"]

    ids = [trial["id"] for trial in database["trials"] if trial["workload"] == best["workload"]]
    assert [having(t, TRIAL_KEYS)["id"] for t in document(f"log {filters}")] == ids
    assert [trial["id"] for trial in document(f"log gemm {workload} --limit 1")] == ids[-1:]

    (explained,) = document(f"explain gemm {filters.removeprefix('--kernel gemm')} {workload}")
    assert document(f"explain {filters}") == [explained]
    assert document(f"explain --trial {best['id']}") == explained
    having(explained, EXPLANATION_KEYS, trial=best["id"], seconds=best["seconds"])
    having(explained["costs"][0], "share", resource=explained["bound"])
    having(explained["spills"], "bytes inner_instructions")
    assert command(f"show --trial {best['id']} --db strop.db") == command(
        f"show {GEMM} {ANYWHERE} --constant B"
    )


def test_a_baseline_is_listed(database):
    found = [best["baseline"] for best in document("best matmul") if best["baseline"]]
    having(found[0], "library version ratio_low ratio_high rounds")
    assert found[0]["ratio"] in [row["ratio"] for row in database["baselines"]]


def test_export(database):
    (best,) = document(f"best gemm --constant B {ANYWHERE}")
    filters = f"--kernel gemm --size M=8 --cache warm --constant B --workload {best['workload']}"
    report = document(f"export {filters} {ANYWHERE} --out here --name mine --db strop.db --verbose")
    having(report, "directory", name="mine", target="cpu:sse2", targets=["cpu:sse2"])
    having(having(report, "", reproduced=None)["checks"], "right unchecked")
    variants = [v for k in report["kernels"] for v in having(k, "name function")["variants"]]
    having(*variants, "target", sizes=best["sizes"], threads=1, seconds=best["seconds"])
    files = "include/mine.h lib/libmine.so lib/libmine.a lib/pkgconfig/mine.pc lib/cmake/mine"
    for name in [*files.split(), "test/mine_test.c", "manifest.json"]:
        assert Path("here", name).exists()


def test_report():
    command("db load - --db small.db", input=Path("trials.jsonl").read_text())
    report = document("report --out mine.html --db small.db")
    having(report, "", path="mine.html", bytes=Path("mine.html").stat().st_size)
    having(answers_in(Path("mine.html").read_text())["/api/status"], "", trials=2)


def test_db():
    keys = "source workloads new_bests challengers damaged"
    having(document("db load trials.jsonl --db a.db")[0], keys, trials=2)
    having(document("db merge a.db --db b.db")[0], keys, trials=2)
    having(document("db merge a.db --db b.db")[0], keys, trials=0)
    dump = command("db dump --db b.db")
    assert [json.loads(line)["type"] for line in dump.splitlines()].count("trial") == 2
    assert command("db dump", env=os.environ | {"STROP_DB": "b.db"}) == dump
    having(document("db check b.db"), "", ok=True, trials=2, damaged=[])

    restore("damaged.db", then="UPDATE trials SET schedule = '' WHERE id = 1")
    report = having(document("db check --db damaged.db", status=1), "", ok=False)
    having(report["damaged"][0], "cause", record="trial", id=1)


def test_devices():
    device = document(f"devices {ANYWHERE}")[0]
    having(device, "name caches", target="cpu:sse2", threads=1, vector_bytes=16)
    assert device["operations_per_second"] > 0
    having(device["bandwidths"][0], "footprint bytes_per_second")
    keys = "name architecture driver multiprocessors memory_bytes cache_bytes shared_bytes"
    assert having(document("devices --target opencl")[0], f"{keys} target")["block_threads"] > 0


@pytest.mark.parametrize(
    "line", ["check absent.tc", "check scale.tc", "best --db absent.db", "run neg", "tune --oops"]
)
def test_bad_input_exits_with_2(line):
    assert command(line, status=2) == ""
