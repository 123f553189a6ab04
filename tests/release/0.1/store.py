"""How the release wrote its part of stored/. It is not run again for this folder."""

import json
import os
import pickle
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import strop
from kit import ANYWHERE, GEMM, HERE, PROGRAM, STORED, built_kernel, command, document, whole

OTHER_FORMS = [
    ("attention", {"causal": "true", "type": "float16"}),
    ("avg_pool2d", {"window": 3, "padding": 1, "ceil_mode": "true", "exclusive": "true"}),
    ("conv2d", {"stride": 2, "padding": 1, "dilation": 2, "type": "int8"}),
    ("linear", {"activation": "gelu", "type": "bfloat16"}),
    ("matmul", {"tf32": "true"}),
    ("max_pool2d", {"window": 3, "stride": 1, "padding": 1}),
]


def write_plan_of_ops():
    sizes = {op["name"]: op["sizes"] for op in document("ops")}
    forms = [*((name, {}) for name in sizes), *OTHER_FORMS]
    workloads = [
        {"kernel": name, "defines": defines, "sizes": dict.fromkeys(sizes[name], 4)}
        for name, defines in forms
    ]
    lines = ",\n".join(map(json.dumps, workloads))
    (STORED / "ops.json").write_text(f'{{"workloads": [\n{lines}\n]}}\n')


def tune():
    command("tune plan.json --trials 3")
    command(f"tune {GEMM} --target cpu:sse2 --threads 2 --trials 1")
    for target in ("cpu:avx2", "cpu:avx512", "opencl"):
        command(f"tune {GEMM} --target {target} --threads 1 --trials 1")
    command("export --name pin")
    shutil.copy("dist/manifest.json", STORED)

    built_kernel(target="cpu:sse2", threads=1).tune(np.int32([6, 7, 1]), trials=1)
    command(f"tune {STORED / 'ops.json'} {ANYWHERE} --trials 1")

    # An unfinished plan has a row of its own.
    line = f"tune matmul --size M=64,K=64,N=64 --size M=96,K=64,N=64 {ANYWHERE} --time 1h"
    with subprocess.Popen([PROGRAM, *line.split()]) as tuner:
        while not document("log --kernel matmul --size K=64"):
            pass
        tuner.send_signal(signal.SIGINT)


def write_database():
    connection = sqlite3.connect("strop.db")
    connection.executescript("UPDATE runs SET owner = ''; UPDATE campaigns SET owner = ''")
    connection.execute(
        "UPDATE programs SET source_name = replace(source_name, ?, '')", [f"{HERE}/"]
    )
    connection.commit()
    pragmas = [
        f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};"
        for name in ("journal_mode", "application_id", "user_version")
    ]
    heading = "-- Dumped from real runs by store.py, less their owners and folders."
    (STORED / "strop.sql").write_text("\n".join([heading, *pragmas, *connection.iterdump(), ""]))


def write_dump():
    command(f"tune matmul --size M=8,K=4,N=16 {ANYWHERE} --trials 2 --db small.db")
    with sqlite3.connect("small.db") as connection:
        connection.execute("UPDATE runs SET owner = ''")
    (STORED / "trials.jsonl").write_text(command("db dump --db small.db"))


def write_from_python():
    gemm = strop.define(Path("kernels.tc"), "gemm")
    gemm.with_options(target="cuda:sm_80", schedule="default").export("cuda", "gpu")
    shutil.copy("cuda/manifest.json", STORED / "cuda_manifest.json")

    schedule = strop.Schedule.naive(gemm).split("k", 4, "outer", "inner").vectorize("inner")
    bound = gemm.with_options(schedule=schedule, threads=1).bind(alpha=2, B=whole(3, 16))
    (STORED / "kernel.pickle").write_bytes(pickle.dumps((bound, strop.Fixed(12, 2)), protocol=2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(STORED, folder, dirs_exist_ok=True)
        os.chdir(folder)
        np.save("ids.npy", np.int32([3, 0, 3]))
        write_plan_of_ops()
        write_from_python()
        write_dump()
        tune()
        write_database()
