"""The cases, as `strop_bench --list` gives them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Group:
    """Cases with one target for their ratios to the fastest peer."""

    name: str
    least_mean: float
    least_case: float


@dataclass(frozen=True)
class Case:
    name: str
    group: Group
    tier: str
    kernel: str
    sizes: Mapping[str, int]
    defines: tuple[str, ...]
    constant: str  # The input that may be packed beforehand, if any.

    @staticmethod
    def from_row(row: Mapping[str, str]) -> "Case":
        pairs = (size.split("=") for size in row["sizes"].split(","))
        return Case(
            name=row["name"],
            group=Group(row["group"], float(row["least_mean"]), float(row["least_case"])),
            tier=row["tier"],
            kernel=row["kernel"],
            sizes={symbol: int(value) for symbol, value in pairs},
            defines=tuple(filter(None, row["defines"].split(","))),
            constant=row["constant"],
        )

    @property
    def operation(self) -> str:
        return self.name.split()[0]

    def matches(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(f"{self.group.name}/{self.name}") is not None

    def scaled(self, factor: float) -> "Case":
        """The same kernel, with each size multiplied. It can be tuned, but not compared."""
        sizes = {symbol: max(1, round(factor * value)) for symbol, value in self.sizes.items()}
        return replace(self, name=f"{self.name}, times {factor:g}", sizes=sizes)

    def strop_arguments(self) -> list[str]:
        sizes = ",".join(f"{symbol}={value}" for symbol, value in self.sizes.items())
        arguments = [self.kernel, f"--size={sizes}", *(f"--define={each}" for each in self.defines)]
        return [*arguments, f"--constant={self.constant}"] if self.constant else arguments
