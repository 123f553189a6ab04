"""The chart of best time against tuning time."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from .study import GOAL, Curve


def draw_curves(curves: Mapping[str, Curve], early: float, path: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        moments = [point.elapsed for point in curve.points]
        times = [1 / point.speed for point in curve.points]
        axes.step(moments, times, where="post", marker=".", label=name)
    axes.axhline(
        1 / GOAL, color="gray", linestyle="--", linewidth=0.8, label=f"{GOAL} of the speed"
    )
    axes.axvline(early, color="gray", linestyle=":", linewidth=0.8, label=f"{early:g} s")
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.set_xlabel("Tuning time, in seconds")
    axes.set_ylabel("Best time so far, over the final one")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    # Text stays text, and the same results give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "strop"}):
        figure.savefig(path, metadata={"Date": None})
