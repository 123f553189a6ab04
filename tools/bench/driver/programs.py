"""Runs `strop` and `strop_bench`, and reads what they print."""

import csv
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean
from typing import Any

from .cases import Case

ROOT = Path(__file__).resolve().parents[3]

Json = Any


class BenchmarkError(Exception):
    """A failure that the message explains."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Returns the standard output."""
    try:
        done = subprocess.run(
            command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise BenchmarkError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode < 0:
        raise BenchmarkError(f"it was killed: {signal.strsignal(-done.returncode)}")
    if done.returncode != 0:
        last_lines = done.stderr.decode(errors="replace").strip().splitlines()[-5:]
        message = "\n".join(last_lines).removeprefix("error: ")
        raise BenchmarkError(message or f"it ended with the status {done.returncode}")
    return done.stdout.decode()


@dataclass(frozen=True)
class Timing:
    """One comparison in paired rounds: the JSON report of `strop_bench`."""

    report: Json

    def __getitem__(self, counter: str) -> float:
        return float(self.report["benchmarks"][0][counter])

    @property
    def seconds(self) -> float:
        """Of one call of the first contender."""
        return 1e-9 * self["real_time"]

    @property
    def processor(self) -> str:
        return str(self.report["context"]["processor"])

    @property
    def descriptions(self) -> dict[str, str]:
        items = self.report["context"].items()
        return {key.removeprefix("about/"): text for key, text in items if key.startswith("about/")}

    @property
    def routes(self) -> dict[str, str]:
        """The fastest route of each contender that ran."""
        keys = (key.split("/") for key in self.report["benchmarks"][0] if key.startswith("ratio/"))
        return {name: route for _, name, route in keys}

    @property
    def ratios(self) -> dict[str, float]:
        """Each contender's time over the first one's."""
        return {name: self[f"ratio/{name}/{route}"] for name, route in self.routes.items()}


def others_load(timings: Sequence[Timing]) -> str:
    load = mean(timing["others_load"] for timing in timings)
    return f"During the comparisons, other processes used {load:.0%} of a core"


@dataclass(frozen=True)
class Programs:
    """The two programs, set to one target and thread count."""

    folder: Path
    target: str = "cpu"
    threads: int = 1
    seconds: float = 3  # How long a comparison takes.
    cores: Sequence[int] = field(default_factory=lambda: sorted(os.sched_getaffinity(0)))

    def longer(self, factor: float) -> "Programs":
        return replace(self, seconds=max(1, factor) * self.seconds)

    def on_cores(self, *command: str | Path) -> list[str | Path]:
        return ["taskset", "--cpu-list", ",".join(map(str, self.cores)), *command]

    def cases(self) -> list[Case]:
        table = run([self.folder / "strop_bench", "--list"]).splitlines()
        return [Case.from_row(row) for row in csv.DictReader(table, delimiter="\t")]

    def strop(self, *arguments: str) -> Json:
        return json.loads(run([self.folder / "strop", *arguments, "--json"]))

    def tune_command(
        self, subject: Sequence[str], database: Path, *options: str
    ) -> list[str | Path]:
        """`subject` names a plan, or a kernel and its sizes."""
        command = [*subject, *self._flags(), f"--db={database}", *options]
        return self.on_cores(self.folder / "strop", "tune", "--json", *command)

    def tune_all(self, subject: Sequence[str], database: Path, *options: str) -> Json:
        """Returns the summary that `strop tune` prints of each workload."""
        database.parent.mkdir(parents=True, exist_ok=True)
        return json.loads(run(self.tune_command(subject, database, *options)))["workloads"]

    def tune(self, case: Case, database: Path, *options: str) -> Json:
        return self.tune_all(case.strop_arguments(), database, *options)[0]

    def compare(self, case: Case, *contenders: str) -> Timing:
        note(f"Timing {case.name}, --threads {self.threads}")
        return Timing(json.loads(self._bench("--case", case.name, *contenders)))

    def compare_workload(self, database: Path, workload: Json, *contenders: str) -> Timing:
        """`workload` is an item of the summary that `strop tune` prints."""
        arguments = ["--db", str(database), "--workload", str(workload["workload"])]
        for name, value in workload["defines"].items():
            arguments += ["--define", f"{name}={value}"]
        return Timing(json.loads(self._bench(*arguments, *contenders)))

    def export(self, database: Path, folder: Path) -> list[str]:
        """Returns the arguments that enter the library in a comparison."""
        self.strop("export", f"--db={database}", f"--out={folder}", "--name=bench")
        return ["--export", f"Strop={folder}/lib/libbench.so"]

    def check(self, case: Case, *contenders: str) -> list[str]:
        """Returns the routes, once they have all given the same answer."""
        return self._bench("--case", case.name, "--check", *contenders).splitlines()

    def fork_and_join(self) -> Timing:
        return Timing(json.loads(self._bench("--pool")))

    def _flags(self) -> list[str]:
        return ["--target", self.target, "--threads", str(self.threads)]

    def _bench(self, *arguments: str) -> str:
        # oneDNN also needs the C++ library that was installed with it: Debian's is too old.
        peers = Path(os.environ.get("STROP_PEERS", ROOT / "build/peers")).resolve()
        folders = [peers / "lib", ROOT / "build/libxsmm", os.environ.get("LD_LIBRARY_PATH")]
        path = ":".join(str(folder) for folder in folders if folder)
        options = [*self._flags(), "--seconds", str(self.seconds), "--benchmark_format=json"]
        environment = {**os.environ, "LD_LIBRARY_PATH": path}
        return run(self.on_cores(self.folder / "strop_bench", *options, *arguments), environment)
