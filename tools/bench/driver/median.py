"""The median number of trials that searches need, when some are stopped before they get there."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_high


@dataclass(frozen=True)
class Count:
    trials: int
    reached: bool  # If not, it takes more than that many.

    def __str__(self) -> str:
        return str(self.trials) if self.reached else f"over {self.trials}"


def median_count(seeds: int, limit: int, search: Callable[[int, int], Count]) -> Count:
    """`search(seed, limit)` runs one. None runs further than could still change the median."""
    least = [0] * seeds
    most = [math.inf] * seeds
    for seed in range(seeds):
        if median_high(least) >= min(median_high(most), limit + 1):
            break
        count = search(seed, int(min(limit, median_high(most))))
        least[seed] = count.trials if count.reached else count.trials + 1
        most[seed] = count.trials if count.reached else math.inf
    bound = median_high(least)
    return Count(bound, True) if bound == median_high(most) else Count(bound - 1, False)
