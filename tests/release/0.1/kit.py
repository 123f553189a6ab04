"""What this release's tests share. They use nothing outside its folder."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import strop

HERE = Path(__file__).parent
STORED = HERE / "stored"
PROGRAM = os.environ["STROP_PROGRAM"]

# Every x86-64 processor runs these records.
ANYWHERE = "--target cpu:sse2 --threads 1"
GEMM = "kernels.tc --kernel gemm --size M=8,K=3,N=16"

TRIAL_KEYS = """id kernel sizes target threads status seconds schedule workload number run device
    driver compiler cache constants message ratio against incumbent error predicted speedup
    share_of_peak compile_seconds created_at"""
EXPLANATION_KEYS = """trial seconds predicted roofline_seconds roofline_share bound costs tiles
    launches spills added_steps removed_steps speedup"""


def command(line, status=0, **keywords):
    """What it prints."""
    done = subprocess.run([PROGRAM, *shlex.split(line)], capture_output=True, text=True, **keywords)
    assert done.returncode == status, f"strop {line}\n{done.stderr}"
    return done.stdout


def document(line, status=0):
    return json.loads(command(f"{line} --json", status))


@contextmanager
def serving(line):
    """The process, and a function that gets a route from it."""
    words = [PROGRAM, *shlex.split(line), "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:

        def get(route):
            with build_opener(ProxyHandler({})).open(url + route) as answer:
                is_json = answer.headers.get_content_type() == "application/json"
                return json.load(answer) if is_json else answer.read()

        try:
            printed = next(line for line in server.stdout if "http://" in line)
            if "--json" in words:
                printed = json.loads(printed)["url"]
            url = re.search(r"http://127\.0\.0\.1:\d+", printed)[0]
            yield server, get
        finally:
            server.terminate()


def having(item, keys, **values):
    """The item, which must have these keys and values. A later release may add keys."""
    assert not set(keys.split()) - set(item)
    assert {key: item[key] for key in values} == values
    return item


def answers_in(report):
    """The API's answers that the text of a report holds."""
    return json.loads(re.search(r'<script[^>]* id="report"[^>]*>(.*?)</script>', report, re.S)[1])


def whole(*shape):
    """Small integers, whose sums are exact in any order."""
    return np.random.default_rng(shape).integers(-4, 5, shape).astype(np.float32)


def restore(path, then=""):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((STORED / "strop.sql").read_text() + then)
        connection.row_factory = sqlite3.Row
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        return {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]
            for (name,) in tables.fetchall()
        }


def built_kernel(**options):
    """One with what index notation cannot say: a reducer, a constant and statements."""

    @strop.def_
    def following(v):
        with strop.if_(v % 2 == 0):
            strop.return_(v / 2)
        return 3 * v + 1

    def count_steps(i):
        value, count = strop.local(starts[i]), strop.local(0)
        with strop.while_(lambda: value > 1):
            value.value = following(value)
            count += 1
        with strop.for_(3) as j:
            with strop.if_(j == 2):
                strop.break_()
            count += bonus[j]
        return count

    digits = strop.Reducer(0, lambda number, digit: 10 * number + digit)
    with strop.Builder("int32") as k:
        starts = strop.placeholder([strop.var("n")], name="starts")
        bonus = strop.const_tensor([1, 2, 50])
        steps = strop.compute(starts.shape, count_steps, name="steps")
        strop.update(steps, lambda i: steps[i] % 10)
        r = strop.reduce_axis(starts.shape[0])
        number = strop.compute([1], lambda i: digits(steps[r], r), name="number")
    return k.function("collatz", [starts, number], **options)
