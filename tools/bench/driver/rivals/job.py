"""What a rival's script is asked to do, and how it hands over its code."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LIBRARY = "librun.so"
SUMMARY = "summary.txt"


@dataclass(frozen=True)
class Job:
    operation: str
    sizes: dict[str, int]
    target: str  # As Strop names it.
    threads: int
    budget: float
    method: str  # Which of the rival's tuners.
    folder: str

    @staticmethod
    def from_command_line() -> "Job":
        return Job(**json.loads(sys.argv[1]))

    def shapes(self) -> list[list[int]]:
        """Of the inputs, and then of the output."""
        symbols = {
            "matmul": ["MK", "KN", "MN"],
            "layernorm": ["RC", "C", "C", "RC"],
            "softmax": ["RC", "RC"],
        }
        return [[self.sizes[symbol] for symbol in shape] for shape in symbols[self.operation]]

    def path(self, name: str) -> str:
        return str(Path(self.folder) / name)

    def deliver(self, source: str, flags: Sequence[str], summary: str) -> None:
        """Links the C++ of `int run(void* const* tensors)`, which `strop_bench` calls."""
        Path(self.path("run.cpp")).write_text(source)
        compiler = ["clang++-19", "-std=c++17", "-O2", "-shared", "-fPIC"]
        subprocess.run(
            [*compiler, self.path("run.cpp"), *flags, "-o", self.path(LIBRARY)], check=True
        )
        Path(self.path(SUMMARY)).write_text(summary)


def braces(values: Sequence[object]) -> str:
    """A C++ initializer list."""
    return "{" + ", ".join(map(str, values)) + "}"
