"""Measures Strop against libraries, other tuners and its own targets.

Tables go to standard output, as Markdown. docs/benchmarks.md has the method.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from . import quick, untuned
from .cases import Case
from .plan import PlanBenchmark
from .programs import ROOT, BenchmarkError, Programs, note
from .search import MEASURES, SearchBenchmark
from .study import Budgets
from .suite import Suite
from .tuners import Contest

Options = argparse.Namespace
Command = Callable[[Options, Programs, Sequence[Case]], Iterator[str]]

CORES = len(os.sched_getaffinity(0))


def duration(text: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)(s|m|min|h)?", text)
    if not found or float(found[1]) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is not a duration such as 30s, 2m or 1h")
    return float(found[1]) * {"m": 60, "min": 60, "h": 3600}.get(found[2], 1)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 1")
    return int(text)


def thread_counts(text: str) -> list[int]:
    counts = [count(each) for each in text.split(",")]
    if max(counts) > CORES:
        raise argparse.ArgumentTypeError(f"there are only {CORES} cores")
    return counts


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"`{text}` is no regular expression: {error}") from error


def measures(text: str) -> list[str]:
    if not set(text.split(",")) <= set(MEASURES):
        raise argparse.ArgumentTypeError(f"the measures are {', '.join(MEASURES)}")
    return text.split(",")


def absolute(text: str) -> Path:
    return Path(text).resolve()


def start_over(options: Options, programs: Programs, folders: Sequence[Path]) -> None:
    """Obeys --fresh, and otherwise says so if results of an earlier build are about to be used."""
    built = (programs.folder / "strop").stat().st_mtime
    for folder in filter(Path.exists, folders):
        if options.fresh:
            shutil.rmtree(folder)
        elif any(path.stat().st_mtime < built for path in folder.glob("*.json")):
            note(f"note: {folder} has results from before this build; --fresh discards them")


def run_quick(options: Options, programs: Programs, cases: Sequence[Case]) -> Iterator[str]:
    """compare the default schedule, or schedule files, with the peers: no tuning, no set-up"""
    action = quick.check if options.check else quick.report
    return action(programs, cases, options.schedule or ["default"])


def run_suite(options: Options, programs: Programs, cases: Sequence[Case]) -> Iterator[str]:
    """tune each case, and compare its exported library with the peers and the tuner's own code"""
    suite = Suite(programs, options.out / "suite", options.time)
    start_over(options, programs, [suite.folder(case) for case in cases])
    for case in cases if options.retime else []:
        (suite.folder(case) / "peers.json").unlink(missing_ok=True)
    suite.tune(cases, options.jobs)
    if not options.tune_only:
        yield from suite.report(cases)


def run_search(options: Options, programs: Programs, cases: Sequence[Case]) -> Iterator[str]:
    """measure how quickly the search finds fast schedules, on the short suite"""
    budgets = Budgets(
        options.time, options.early, options.race_time, options.seeds, options.random_factor
    )
    search = SearchBenchmark(programs, options.out / "search", budgets, cases, options.measures)
    studies = [*map(search.study, cases), search.throughput_study()]
    start_over(options, programs, [study.folder for study in studies])
    return search.report(options.jobs, options.chart or studies[0].folder.parent / "search.svg")


def run_tuners(options: Options, programs: Programs, cases: Sequence[Case]) -> Iterator[str]:
    """compare Strop with TVM MetaSchedule and Halide's autoschedulers, on the short suite"""
    contest = Contest(Suite(programs, options.out / "tuners", options.time), options.rival_time)
    start_over(options, programs, [contest.suite.folder(case) for case in cases])
    contest.tune(cases, options.jobs)
    return contest.report(cases)


def run_plan(options: Options, programs: Programs, _cases: Sequence[Case]) -> Iterator[str]:
    """tune a plan, watch the tuner's memory and pace, and compare the export with the peers"""
    benchmark = PlanBenchmark(programs, options.plan, options.out / "plan", options.time)
    start_over(options, programs, [benchmark.folder])
    return benchmark.report()


def run_untuned(options: Options, programs: Programs, _cases: Sequence[Case]) -> Iterator[str]:
    """tune ranges of sizes, and compare the export with the peers at shapes between the tuned"""
    benchmark = untuned.Benchmark(programs, options.out / "untuned", options.time)
    series = [each for each in untuned.SERIES if options.filter.search(each.name)]
    if not series:
        raise BenchmarkError(f"no series matches `{options.filter.pattern}`")
    start_over(options, programs, [benchmark.folder(each) for each in series])
    for each in series if options.retime else []:
        benchmark.forget_timings(each)
    return benchmark.report(series)


class CommandParser:
    """One command, which starts with the flags that all of them have."""

    def __init__(self, parser: argparse.ArgumentParser, threads: str, seconds: str) -> None:
        self.parser = parser
        self.option("--filter", pattern, ".", "the cases whose `group/name` matches")
        self.option("--threads", thread_counts, threads, "thread counts, as in 1,4")
        self.option("--target", str, "cpu", "cpu:avx2 holds Strop and all its rivals to AVX2")
        self.option("--seconds", duration, seconds, "the length of one comparison")
        self.option("--bin", absolute, str(ROOT / "build/bin"), "has strop and strop_bench")

    def option(self, flag: str, kind: Callable[[str], object], default: str, text: str) -> None:
        self.parser.add_argument(flag, type=kind, default=default, help=f"{text} ({default})")

    def switch(self, flag: str, text: str) -> None:
        self.parser.add_argument(flag, action="store_true", help=text)

    def with_tiers(self) -> None:
        self.parser.set_defaults(tiers={"short", "suite"})
        group = self.parser.add_mutually_exclusive_group()
        tiers = {
            "short": "six cases that stand for the suite",
            "packed": "cases in which everyone may pack the weights beforehand",
            "held-out": "the held-out cases",
        }
        for tier, text in tiers.items():
            group.add_argument(
                f"--{tier}", dest="tiers", action="store_const", const={tier}, help=text
            )

    def with_tuning(self, budget: str, *parts: str) -> None:
        self.parser.set_defaults(parts=["programs", *parts])
        self.option("--time", duration, budget, "Strop's budget for each case or plan")
        self.option("--jobs", count, str(CORES), "the most searches at once, on separate cores")
        self.option("--out", absolute, str(ROOT / "build/benchmark"), "keeps the results")
        self.switch("--fresh", "discard these cases' saved results, and do not go on from them")
        self.switch("--no-setup", "install and build nothing")


def parse_options() -> Options:
    parser = argparse.ArgumentParser(
        prog="tools/benchmark",
        description=__doc__,
        epilog="Example: tools/benchmark quick --filter softmax",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Command, threads: str, seconds: str = "3s") -> CommandParser:
        subparser = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        subparser.set_defaults(run=run, parts=[], tiers={"short"})
        return CommandParser(subparser, threads, seconds)

    command = add("quick", run_quick, threads="1", seconds="1s")
    command.with_tiers()
    command.parser.add_argument(
        "--schedule", action="append", help="a file, or default. Each repeat adds a column"
    )
    command.switch("--check", "only compare the answers, of every route")

    command = add("suite", run_suite, threads="1" if CORES == 1 else f"1,{CORES}")
    command.with_tiers()
    command.with_tuning("2m", "peers")
    command.switch("--tune-only", "stop after tuning")
    command.switch("--retime", "keep the winners, and compare them again")

    command = add("search", run_search, threads=str(CORES))
    command.with_tuning("5m", "chart")
    command.option("--measures", measures, ",".join(MEASURES), "which of them to take")
    command.option("--early", duration, "30s", "the early point, and the shorter searches' budget")
    command.option("--seeds", count, "5", "searches for the goal, with each strategy")
    command.option("--race-time", duration, "2m", "the most for one of them")
    command.option("--random-factor", count, "6", "random search's trials over the default one's")
    command.parser.add_argument("--chart", type=absolute, help="where the SVG goes")

    command = add("tuners", run_tuners, threads=str(CORES))
    command.with_tuning("30s", "tuners")
    command.option("--rival-time", duration, "5m", "each other tuner's budget for each case")

    command = add("plan", run_plan, threads=str(CORES))
    command.with_tuning("30m", "peers")
    command.option("--plan", absolute, str(ROOT / "examples/bert-base.json"), "of ops with peers")

    command = add("untuned", run_untuned, threads="1" if CORES == 1 else f"1,{CORES}", seconds="1s")
    command.parser.set_defaults(tiers=set())
    command.with_tuning("2m", "peers")
    command.switch("--retime", "keep the winners, and compare them again")

    return parser.parse_args()


def install(parts: Sequence[str]) -> None:
    if subprocess.run([ROOT / "tools/bench/install", *parts]).returncode != 0:
        raise BenchmarkError("the set-up failed")


def main(options: Options) -> None:
    if options.parts and not options.no_setup:
        install(options.parts)
    cases = [
        case
        for case in Programs(options.bin).cases()
        if case.tier in options.tiers and case.matches(options.filter)
    ]
    if options.tiers and not cases:
        raise BenchmarkError(f"no case matches `{options.filter.pattern}`")
    for threads in options.threads:
        programs = Programs(options.bin, options.target, threads, options.seconds)
        for paragraph in options.run(options, programs, cases):
            print(paragraph, flush=True)


if __name__ == "__main__":
    try:
        main(parse_options())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"tools/benchmark: error: {error}")
    except KeyboardInterrupt:
        note("Interrupted. The same command goes on from what is saved.")
        sys.exit(130)
