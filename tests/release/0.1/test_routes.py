"""A client of the dashboard's API, written against release 0.1."""

import csv
import io
import json
import tarfile
from urllib.error import HTTPError

import pytest
from kit import EXPLANATION_KEYS, TRIAL_KEYS, answers_in, command, having, serving

IDENTITY = "kernel sizes sizes_text target threads cache constants device"
RUN_KEYS = f"""id workload {IDENTITY} state end budget_seconds budget_trials spent_seconds
    spent_trials progress best_trial best_seconds strategy seed version started_at updated_at"""
WORKLOAD_KEYS = f"""id {IDENTITY} program damage state end progress trials failures spent_seconds
    best_trial last_gain seconds default_trial default_seconds speedup vendor vendor_note operations
    bytes operations_per_second bytes_per_second bound limit convergence outlook stale"""


@pytest.fixture
def get(database):
    with serving("serve --db strop.db --json") as (_, get):
        yield get


@pytest.fixture
def trials(database):
    """Those of workload 2."""
    return [trial for trial in database["trials"] if trial["workload"] == 2]


def test_the_overview(get, database):
    counts = {name: len(database[name]) for name in ("workloads", "trials")}
    having(get("/api/status"), "version database now revision", exists=True, running=0, **counts)
    page = get("/api/workloads?offset=1&limit=2")
    having(page, "", total=counts["workloads"], offset=1, limit=2)
    assert [having(each, WORKLOAD_KEYS)["id"] for each in page["items"]] == [2, 3]
    (run,) = get("/api/runs?workload=2")["items"]
    having(run, RUN_KEYS, workload=2, state="finished", budget_trials=3)
    assert get("/api/runs")["total"] == len(database["runs"])
    assert b"<html" in get("/") and get("/page.css") and get("/page.js")


def test_a_workload(get, trials):
    workload = having(get("/api/workloads/2"), WORKLOAD_KEYS, kernel="gemm", trials=len(trials))
    having(workload, "source_name", statuses={"ok": len(trials)}, default_trial=trials[0]["id"])
    assert "def gemm" in workload["source"]
    having(workload["limit"], "operations_per_second bytes_per_second seconds share")
    having(workload["outlook"], "verdict reason")
    vendors = [each["vendor"] for each in get("/api/workloads")["items"] if each["vendor"]]
    having(vendors[0], "name seconds speedup")

    history = having(get("/api/workloads/2/history?points=10"), "best", total=len(trials))
    for point, trial in zip(history["points"], trials, strict=True):
        keys = "id number run status seconds predicted created_at"
        having(point, "", **{key: trial[key] for key in keys.split()})
    choices = having(get("/api/workloads/2/choices"), "", trials=len(trials))
    choice = having(choices["choices"][0], "name importance best_value")
    having(choice["values"][0], "value trials best_trial seconds")
    having(get("/api/workloads/2/failures"), "offset limit", items=[], total=0)


def test_trials(get, trials):
    first = trials[0]
    route = f"/api/trials?workload=2&run={first['run']}&status=ok&sort=seconds&order=desc&limit=9"
    times = [having(each, TRIAL_KEYS)["seconds"] for each in get(route)["items"]]
    assert times == sorted((trial["seconds"] for trial in trials), reverse=True)
    assert get("/api/trials?status=failed")["items"] == []

    route = f"/api/trials/{first['id']}"
    stored = {key: json.loads(first[key]) for key in ("choices", "samples")}
    assert "asm" in having(get(route), f"{TRIAL_KEYS} command", **stored)["stages"]
    assert get(f"{route}/code?emit=asm")["text"] == command(
        f"show --trial {first['id']} --emit asm"
    )
    having(get(f"{route}/explanation"), EXPLANATION_KEYS, trial=first["id"])


def test_downloads(get, trials):
    ids = [trial["id"] for trial in trials]
    rows = csv.DictReader(io.StringIO(get("/api/download/trials.csv?workloads=2").decode()))
    assert [int(having(row, TRIAL_KEYS)["id"]) for row in rows] == ids
    assert [each["id"] for each in get("/api/download/trials.json?workloads=2")] == ids
    archive = io.BytesIO(get("/api/download/library.tar?workloads=2&name=mine"))
    with tarfile.open(fileobj=archive) as library:
        assert b"mine_gemm(" in library.extractfile("mine/include/mine.h").read()


def test_a_report():
    command("db load trials.jsonl")
    with serving("serve") as (_, get):
        answers = answers_in(get("/api/download/report.html").decode())
    having(answers["/api/status"], "", trials=2)
    having(answers, "/api/workloads /api/runs /api/workloads/1 /api/trials?workload=1")


def test_errors(get):
    with pytest.raises(HTTPError) as refused:
        get("/api/trials?limit=many")
    assert refused.value.code == 400
    having(json.load(refused.value), "error", parameter="limit")
    with pytest.raises(HTTPError) as refused:
        get("/api/trials/99999")
    assert refused.value.code == 404
