"""What release 0.1 stored opens, whole."""

import json
import os
import pickle
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pytest
import strop
from kit import HERE, built_kernel, command, document, having, whole


def winners(database):
    """Each workload with its kernel's name and its best trial."""
    names = {program["id"]: program["name"] for program in database["programs"]}
    best = {trial["workload"]: trial for trial in database["trials"] if trial["incumbent"]}
    return [
        (each | {"sizes": json.loads(each["sizes"])}, names[each["program"]], best[each["id"]])
        for each in database["workloads"]
        if each["id"] in best
    ]


def identity(kind, record):
    return kind, *(record.get(key) for key in ("id", "trial", "library"))


def dumped():
    records = map(json.loads, command("db dump").splitlines())
    return {identity(record["type"], record): record for record in records}


def test_every_value_of_every_row_is_still_there(database):
    records = dumped()
    for kind in ("device", "program", "workload", "run", "trial", "baseline"):
        assert database[f"{kind}s"]
        for row in database[f"{kind}s"]:
            record = records[identity(kind, row)]
            for column, value in row.items():
                is_json = isinstance(record[column], dict | list)
                assert record[column] == (json.loads(value) if is_json else value), (kind, column)
    having(document("db check"), "", ok=True, trials=len(database["trials"]), damaged=[])


def test_the_same_trials_are_the_best_also_after_a_merge(database):
    expected = {(name, t["id"], t["seconds"], t["schedule"]) for _, name, t in winners(database)}
    found = {(t["kernel"], t["id"], t["seconds"], t["schedule"]) for t in document("best")}
    assert found == expected
    having(document("db merge strop.db --db all.db")[0], "", trials=len(database["trials"]))
    merged = {(t["kernel"], t["seconds"], t["schedule"]) for t in document("best --db all.db")}
    assert merged == {(name, seconds, schedule) for name, _, seconds, schedule in expected}


def test_each_winner_gives_the_right_answer(database):
    for workload, _, trial in winners(database):
        if workload["target"] == "cpu:sse2":
            having(document(f"verify --trial {trial['id']}"), "", ok=True, checked=1)


def test_a_kernel_file_is_shown_with_its_winner(database):
    for workload, name, trial in winners(database):
        if name not in ("gemm", "window", "tally", "mixed") or "cpu" not in workload["target"]:
            continue
        sizes = ",".join(f"{size}={value}" for size, value in workload["sizes"].items())
        flags = [f"--constant {each}" for each in json.loads(workload["constants"])]
        flags += [f"--{key} {workload[key]}" for key in ("target", "threads")]
        show = f"show kernels.tc --kernel {name} --size {sizes} {' '.join(flags)}"
        Path("winner").write_text(trial["schedule"])
        assert command(show) == command(f"{show} --schedule winner")


def fnv_digest(text):
    state = 0x6C62272E07BB014262B821756295C58D
    for byte in text.encode():
        state = (state ^ byte) * (2**88 + 0x13B) % 2**128
    return f"{state:032x}"


def test_every_op_and_kind_of_kernel_finds_its_winner(database):
    """A winner may equal the default schedule, so each becomes one that only the file can give."""
    here = {"target": "cpu:sse2", "threads": 1}
    kernels = [
        (strop.op(each["kernel"], defines=each["defines"], **here), each["sizes"])
        for each in json.loads(Path("ops.json").read_text())["workloads"]
    ]
    kernels.append((built_kernel(**here), {"n": 3}))
    for workload, name, _ in winners(database):
        if name in ("gemm", "window", "tally", "mixed"):
            kernels.append((strop.define(Path("kernels.tc"), name, **here), workload["sizes"]))

    connection = sqlite3.connect("strop.db")
    for kernel, _ in kernels:
        plain = strop.Schedule.naive(kernel)
        stage = next(stage for stage in reversed(plain.stages) if plain.on(stage).loops)
        marked = f"schedule 1\n{stage}: split {plain.on(stage).loops[0]} by 3 into stored rest\n"
        connection.execute(
            "UPDATE trials SET schedule = ?, schedule_digest = ? WHERE workload IN (SELECT w.id"
            " FROM workloads w JOIN programs p ON p.id = program WHERE name = ?)",
            (marked, fnv_digest(marked), kernel.name),
        )
    connection.commit()
    connection.close()
    lost = [k for k, sizes in kernels if "stored" not in k.source("schedule", sizes=sizes)]
    assert not lost


def test_its_winners_are_exported(database):
    report = document("export window --target cpu:sse2 --name old")
    exported = {(v["sizes"]["N"], v["seconds"]) for v in report["kernels"][0]["variants"]}
    assert exported == {
        (w["sizes"]["N"], t["seconds"]) for w, name, t in winners(database) if name == "window"
    }
    x, w = whole(9), whole(2)
    y, _ = strop.load("dist").window(x, w)
    windows = np.append(np.float32(0), x[:7]).reshape(4, 2)
    np.testing.assert_allclose(y, np.linalg.norm(windows - w, axis=1) / 9, rtol=1e-6)


def test_a_tuner_adds_to_it(database):
    before = document("log")
    command("tune relu --size N=5 --target cpu:sse2 --threads 1 --trials 1")
    after = {trial["id"]: trial for trial in document("log")}
    assert len(after) == len(before) + 1
    for trial in before:
        having(after[trial["id"]], "", seconds=trial["seconds"], schedule=trial["schedule"])


def test_a_dump_loads_whole():
    _, *records, _ = map(json.loads, Path("trials.jsonl").read_text().splitlines())
    having(document("db load trials.jsonl")[0], "", workloads=1, trials=2, new_bests=1)
    loaded = dumped()
    for record in records:
        having(loaded[identity(record["type"], record)], "", **record)


@pytest.mark.parametrize(
    ("name", "kernel"),
    [("cpu", "kernels.tc --kernel dense --threads 2"), ("gpu", "matmul --target opencl")],
)
def test_a_schedule_file_gives_the_right_answer(name, kernel):
    flags = f"{kernel} --size M=9,K=5,N=11 --schedule {name}.schedule"
    having(document(f"verify {flags}"), "", ok=True, checked=1)
    steps = [line for line in Path(f"{name}.schedule").read_text().splitlines() if ":" in line]
    assert [line for line in command(f"show {flags}").splitlines() if ":" in line] == steps


def test_a_schedule_file_reaches_the_tensor_cores():
    flags = "--define type=float16 --target cuda:sm_80 --schedule tensor_cores.schedule"
    source = command(f"show matmul {flags} --emit cuda")
    assert "mma.sync" in source and "cp.async" in source


def test_a_plan_means_the_same():
    plan = having(document("tune plan.json --dry-run"), "until", budget_seconds=5400)
    assert abs(plan["until"] - 32474761200) < 86400  # It is in local time.
    usual = {"target": "cpu:sse2", "threads": 1, "cache": "warm", "constants": [], "weight": 1}
    expected = [
        ("gemm", {"M": 2, "K": 3, "N": 16}, {"weight": 48}),
        ("gemm", {"M": 8, "K": 3, "N": 16}, {"weight": 48}),
        ("gemm", {"M": 8, "K": 3, "N": 16}, {"constants": ["B"]}),
        ("window", {"N": 9, "K": 2}, {}),
        ("window", {"N": 20, "K": 3}, {}),
        ("tally", {"V": 4, "N": 3}, {}),
        ("mixed", {"N": 8}, {"weight": 0.5}),
        ("layernorm", {"R": 2, "C": 8}, {"threads": 2, "cache": "cold", "constants": ["scale"]}),
    ]
    for item, (kernel, sizes, own) in zip(plan["workloads"], expected, strict=True):
        having(item, "share", kernel=kernel, sizes=sizes, **usual | own)
    assert float(plan["workloads"][-1]["defines"]["eps"]) == 1e-12


def test_manifests_build_libraries_that_a_c_program_calls():
    having(document("export --from manifest.json --out pin"), "reproduced", name="pin")
    command("export --from cuda_manifest.json --out gpu")
    old, new = (json.loads(Path(at, "manifest.json").read_text()) for at in (".", "pin"))
    having(new, " ".join(old), name="pin")
    assert set(old["sha256"]) <= set(new["sha256"])
    for was, now in zip(old["kernels"], new["kernels"], strict=True):
        having(now, " ".join(was), function=was["function"])
        for before, after in zip(was["variants"], now["variants"], strict=True):
            having(after, "", **before)

    def build_and_run(source, *arguments):
        flags = "-std=c11 -Ipin/include -Igpu/include pin/lib/libpin.a -Lgpu/lib -lgpu -lm"
        subprocess.run([os.environ["CC"], source, *flags.split(), "-Wl,-rpath,gpu/lib"], check=True)
        subprocess.run(["./a.out", *arguments], check=True)

    build_and_run(HERE / "caller.c")
    build_and_run("pin/test/pin_test.c", "--check", "--threads", "1")


def test_a_pickled_kernel_keeps_its_schedule_and_inputs():
    kernel, dtype = pickle.loads(Path("kernel.pickle").read_bytes())
    assert dtype == strop.Fixed(12, 2)
    assert (kernel(whole(5, 3)) == 2 * whole(5, 3) @ whole(3, 16)).all()
    assert "vectorize inner" in kernel.source("schedule")
