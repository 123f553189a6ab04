"""The benchmark driver's bookkeeping, with nothing tuned or timed."""

import itertools
import statistics
import tempfile
import unittest
from pathlib import Path

from driver import ratios, untuned
from driver.cases import Case, Group
from driver.median import Count, median_count
from driver.programs import BenchmarkError, Timing
from driver.results import saved


def race(needs, limit):
    """The median of searches that need these trials, and the trials that were spent on it."""
    spent = []

    def search(seed, allowed):
        spent.append(min(needs[seed], allowed))
        return Count(spent[-1], needs[seed] <= allowed)

    return median_count(len(needs), limit, search), sum(spent)


def row(group, **peers):
    counters = {f"ratio/{name}/gemm": ratio for name, ratio in peers.items()}
    return ratios.Row(
        Case("matmul", group, "suite", "", {}, (), ""), Timing({"benchmarks": [counters]})
    )


class MedianCount(unittest.TestCase):
    def test_stopping_searches_early_never_changes_the_median(self):
        for needs in itertools.product([1, 4, 5, 20, 21, 90], repeat=5):
            median = statistics.median(needs)
            expected = Count(median, True) if median <= 20 else Count(20, False)
            self.assertEqual(race(needs, limit=20)[0], expected, needs)

    def test_no_search_runs_once_most_have_missed_the_goal(self):
        self.assertEqual(race([90] * 5, limit=20), (Count(20, False), 60))

    def test_later_searches_stop_at_the_median_so_far(self):
        self.assertEqual(race([2, 3, 4, 90, 90], limit=100), (Count(4, True), 17))


class Tables(unittest.TestCase):
    group = Group("Large", least_mean=1.5, least_case=0.95)

    def test_a_case_is_judged_by_its_fastest_peer_alone(self):
        self.assertEqual(row(self.group, Strop=1, Other=0.5, MKL=1.5, oneDNN=1.25).ratio, 1.25)

    def test_a_group_with_a_good_mean_misses_by_its_worst_case(self):
        rows = [row(self.group, MKL=0.5), row(self.group, MKL=8)]
        table = ratios.group_table(rows, [rows[0].case] * 3)
        self.assertIn("| Large | 2 of 3 | 2.00 | 1.50 | 0.50 | 0.95 | **no** |", table)

    def test_a_held_out_case_is_set_beside_its_groups_mean(self):
        held_out = {"near": (self.group, 1.9), "far": (self.group, 1.7)}
        suite = [row(self.group, MKL=1), row(self.group, MKL=4)]
        table = ratios.carry_over_table("Held out", held_out, suite)
        self.assertIn("| near | 1.90 | Large, 2 measured: 2.00 | 0.95 | yes |", table)
        self.assertIn("| far | 1.70 | Large, 2 measured: 2.00 | 0.85 | **no** |", table)


class UntunedShapes(unittest.TestCase):
    def test_a_series_misses_by_its_worst_shape(self):
        timings = [row(None, MKL=ratio, oneDNN=4).timing for ratio in (0.8, 3.2)]
        table = untuned.series_table([untuned.Result("rows", {"M": 7}, each) for each in timings])
        self.assertIn("| rows | 1.60 | 0.80 | 0.85 | **no** |", table)

    def test_a_shape_that_was_tuned_is_refused(self):
        tuned = [{"sizes": {"M": 4, "N": 768}}, {"sizes": {"M": 16, "N": 768}}]
        untuned.require_untuned({"M": 7}, tuned)
        self.assertRaises(BenchmarkError, untuned.require_untuned, {"M": 16}, tuned)


class SavedResults(unittest.TestCase):
    def test_only_a_finished_measurement_is_kept(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "case/result.json"
            self.assertRaises(ZeroDivisionError, saved, path, lambda: 1 / 0)
            self.assertEqual(saved(path, lambda: [1]), [1])
            self.assertEqual(saved(path, lambda: [2]), [1])


if __name__ == "__main__":
    unittest.main()
