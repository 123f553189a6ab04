"""Every view, on a database from real tuning runs."""

import csv
import json
import tarfile

from harness import (
    MATMUL,
    NARROW,
    ROW_SUMS,
    SMALL_MATMUL,
    WIDE,
    PageTest,
    best_trial,
    panel,
    query,
    scratch,
    strop,
    tuned_database,
)
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

WORKLOAD_NAMES = f"{panel('Workloads')} tbody th a"
TRIAL_LINKS = f"{panel('Trials')} tbody th a"
BY_NAME = ["matmul M=4 K=8 N=16", "matmul M=48 K=32 N=64", "row_sums R=256 C=1024"]
MOST_COLOURED_LINES = 6000
UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}


class ViewTest(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.database = tuned_database()
        cls.serve(cls.database)

    def assert_time(self, text, seconds):
        digits, unit = text.split()
        self.assertAlmostEqual(float(digits) * UNITS[unit] / seconds, 1, delta=0.006)


class Overview(ViewTest):
    def test_says_that_tuning_finished_and_gives_each_best_time(self):
        self.open("/")
        self.assertEqual(self.text("h1"), "Tuning has finished")
        self.assertEqual(self.stat("Finished"), "3 of 3")
        self.assertEqual(self.texts(WORKLOAD_NAMES), BY_NAME)
        times = self.texts(f"{panel('Workloads')} td.time")
        for text, workload in zip(times, (SMALL_MATMUL, MATMUL, ROW_SUMS), strict=True):
            self.assert_time(text, best_trial(self.database, workload)["seconds"])
        self.assertEqual(len(self.texts(".sparkline")), 3)
        self.assertEqual(len(self.texts(f"{panel('Latest runs')} tbody tr")), 4)

    def test_roofline_places_a_matmul_by_its_operations_and_bytes(self):
        self.open("/?q=M=48")
        (point,) = self.series("Roofline")[self.texts("figcaption span")[0]]
        operations = 2 * 48 * 64 * 32
        self.assertAlmostEqual(point["x"], operations / (4 * (48 * 32 + 32 * 64 + 48 * 64)))
        seconds = best_trial(self.database, MATMUL)["seconds"]
        self.assertAlmostEqual(point["y"], operations / seconds / 1e9)

    def test_order_and_filter_are_in_the_url(self):
        self.open("/")
        self.click("Trials")
        self.expect_texts(WORKLOAD_NAMES, [BY_NAME[1], BY_NAME[2], BY_NAME[0]])
        self.find("[type=search]").send_keys("MAT cpu")
        self.expect_texts(WORKLOAD_NAMES, [BY_NAME[1], BY_NAME[0]])
        self.driver.refresh()
        self.expect_texts(WORKLOAD_NAMES, [BY_NAME[1], BY_NAME[0]])
        self.assertEqual(self.find("[type=search]").get_attribute("value"), "MAT cpu")

    def test_a_filter_that_matches_nothing_can_be_cleared(self):
        self.open("/?q=convolution")
        self.assertIn("No workload matches", self.text())
        self.click("Clear the filter")
        self.assertEqual(self.texts(WORKLOAD_NAMES), BY_NAME)


class Workload(ViewTest):
    def test_shows_its_source_every_trial_and_why_the_best_is_best(self):
        self.open(f"/workloads/{MATMUL}")
        self.assertIn("def matmul(", self.text(f"{panel('Source')} .text"))
        self.assertIn("bound by", self.text(panel("Why the best is best")))
        sql = "SELECT number, seconds, predicted FROM trials WHERE workload = ? AND status = 'ok'"
        trials = query(self.database, f"{sql} ORDER BY id", MATMUL)
        search = self.series("Search")
        self.assertEqual([(p["x"], p["y"]) for p in search["Trial"]], [t[:2] for t in trials])
        self.assertEqual(
            search["Best so far"][-1]["y"], best_trial(self.database, MATMUL)["seconds"]
        )
        predictions = self.series("Predicted against measured")["Trial"]
        self.assertEqual([p["x"] for p in predictions], [t[2] for t in trials if t[2]])

    def test_a_choice_is_drawn_when_it_is_picked(self):
        self.open(f"/workloads/{MATMUL}")
        name = self.texts(".ranking code")[1].split()[0]
        self.find(".ranking button:nth-child(2)").send_keys(Keys.SPACE)
        chart = self.find(f"{panel('Choices that mattered')} strop-chart")
        self.wait(lambda: chart.get_attribute("aria-label") == f"Time against {name}")

    def test_trials_are_paged_and_sorted(self):
        self.open(f"/workloads/{MATMUL}")
        self.assertEqual(self.texts(TRIAL_LINKS), [f"#{id}" for id in range(22, 2, -1)])
        self.click("Next")
        self.expect_texts(TRIAL_LINKS, ["#2", "#1"])
        self.click("Time")
        sql = "SELECT id FROM trials WHERE workload = ? AND seconds ORDER BY seconds, id LIMIT 20"
        self.expect_texts(TRIAL_LINKS, [f"#{id}" for (id,) in query(self.database, sql, MATMUL)])

    def test_a_point_of_the_chart_opens_its_trial(self):
        self.open(f"/workloads/{MATMUL}?axis=clock")
        canvas = self.find(f"{panel('Search')} canvas")
        x, y = self.script(
            """arguments[0].scrollIntoView({block: 'center'});
            const box = arguments[0].getBoundingClientRect();
            const point = Chart.getChart(arguments[0]).getDatasetMeta(0).data[0];
            return [box.x + point.x, box.y + point.y].map(Math.round)""",
            canvas,
        )
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()
        self.expect_text("h1", "Trial #1")

    def test_going_back_restores_the_scroll(self):
        self.open(f"/workloads/{MATMUL}")
        self.script("scrollTo(0, 1e6)")
        bottom = self.script("return scrollY")
        self.find(f"{panel('Trials')} tbody tr:last-child td").click()
        self.expect_text("h1", "Trial #3")
        self.assertEqual(self.script("return scrollY"), 0)
        self.driver.back()
        self.wait(lambda: self.script("return scrollY") == bottom, "the scroll of before")


class Trial(ViewTest):
    def test_shows_its_schedule_samples_explanation_and_code(self):
        best = best_trial(self.database, MATMUL)
        self.open(f"/workloads/{MATMUL}")
        self.click("Best trial")
        self.assertIn(f"Trial #{best['id']}Best", self.text("h1"))
        self.assert_time(self.stat("Time"), best["seconds"])
        self.assertEqual(self.text(f"{panel('Schedule')} .text"), best["schedule"].rstrip())
        self.assertIn("Fits in", self.text(panel("Explanation")))
        ((samples,),) = query(self.database, "SELECT samples FROM trials WHERE id = ?", best["id"])
        self.assertEqual([p["y"] for p in self.series("Timing")["Round"]], json.loads(samples))
        for label, stage in (("Loop nest", "loops"), ("Assembly", "asm"), ("LLVM IR", "llvm")):
            self.click(label)
            code = strop("show", "--trial", best["id"], "--emit", stage, "--db", self.database)
            self.assertEqual(self.text(f"{panel('Code')} .text"), code.rstrip())
            # Which schedule wins, and so the length of its code, depends on the machine.
            is_coloured = bool(self.texts(f"{panel('Code')} .keyword"))
            self.assertEqual(is_coloured, len(code.rstrip().splitlines()) <= MOST_COLOURED_LINES)

    def test_its_command_reproduces_it(self):
        self.open("/trials/2")
        program, *arguments = self.text(".command code").split()
        self.assertEqual(program, "strop")
        self.assertTrue(json.loads(strop(*arguments, "--json"))["ok"])


class Compare(ViewTest):
    def test_the_sides_of_a_difference_are_the_two_schedules(self):
        (a,), (b,) = query(self.database, "SELECT schedule FROM trials WHERE id IN (1, 21)")
        self.open("/compare/trials?a=1&b=21")
        removed, added = (self.texts(f"{panel('Schedule')} {t} .text") for t in ("del", "ins"))
        self.assertTrue(removed + added)
        self.assertEqual(sorted(a.splitlines() + added), sorted(b.splitlines() + removed))
        self.assertTrue(self.texts(f"{panel('Code')} :is(del, ins)"))
        self.click("Swap")
        self.assertEqual(self.route(), "/compare/trials?a=21&b=1")

    def test_a_trial_does_not_differ_from_itself(self):
        self.open("/compare/trials?a=2&b=2")
        self.assertEqual(self.texts(".code"), ["They are the same"] * 2)

    def test_a_kernel_across_its_shapes_and_a_workload_across_its_runs(self):
        self.open(f"/workloads/{MATMUL}")
        self.click("Other shapes")
        self.assertEqual(self.texts(WORKLOAD_NAMES), BY_NAME[:2])
        self.assertEqual(len(self.series("Rates")["Best"]), 2)
        self.click("Runs")
        self.assertEqual(sorted(self.series("Fastest trial of each run")), ["Run 1", "Run 2"])
        self.assertRegex(self.text(panel("Runs")), "20 of 20 trials.*random.*2 of 2 trials")


class TakeAway(ViewTest):
    def download(self, label, name):
        self.click(label)
        file = scratch() / name
        self.wait(lambda: file.exists() and file.stat().st_size > 0, name)
        return file

    def test_downloads_hold_the_chosen_workloads(self):
        self.open("/export")
        self.click("Choose none")
        self.assertIn("Choose a workload", self.text(panel("C library")))
        self.find("tbody tr:last-child input").click()
        self.find(f"{panel('C library')} input").send_keys("mine")
        self.expect_text(panel("C library"), f"--name mine --workload {ROW_SUMS}")

        with tarfile.open(self.download("Download mine.tar", "mine.tar")) as archive:
            header = archive.extractfile("mine/include/mine.h").read().decode()
        self.assertIn("mine_row_sums(", header)
        self.assertNotIn("matmul", header)
        with self.download("Download CSV", "trials.csv").open(newline="") as file:
            self.assertEqual([row["kernel"] for row in csv.DictReader(file)], ["row_sums"] * 3)

    def test_a_name_that_c_cannot_take_is_refused(self):
        self.open("/export?name=my+kernels")
        self.assertIn("A name has letters", self.text(panel("C library")))
        self.assertNotIn("Download", self.text(panel("C library")))


class Everywhere(ViewTest):
    def test_no_view_is_wider_than_a_phone(self):
        self.emulate(NARROW, "dark")
        comparisons = [f"/compare/{what}" for what in ("trials", "kernel", "runs")]
        for route in ("/", "/workloads/1", "/trials/1", *comparisons, "/export"):
            with self.subTest(route):
                self.open(route)
                self.assertLessEqual(self.script("return document.body.scrollWidth"), NARROW)

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        def is_dark():
            colour = self.script("return getComputedStyle(document.body).backgroundColor")
            return int(colour.removeprefix("rgb(").split(",")[0]) < 128

        self.open("/")
        self.assertFalse(is_dark())
        self.emulate(WIDE, "dark")
        self.wait(is_dark)
        self.press("t")
        self.driver.refresh()
        self.settle()
        self.assertFalse(is_dark())
        self.script("localStorage.clear()")

    def test_keys_alone_lead_from_the_overview_to_a_trial_and_back(self):
        self.open("/")
        self.press("/matmul")
        self.expect_texts(WORKLOAD_NAMES, BY_NAME[:2])
        self.press(Keys.ESCAPE + "jjjk" + Keys.ENTER)
        self.expect_text("h1", BY_NAME[1])
        self.settle()
        self.press("jj" + Keys.ENTER)
        self.expect_text("h1", "Trial #21")
        self.press("u")
        self.expect_text("h1", BY_NAME[1])
        self.press("?")
        self.assertTrue(self.find("dialog").is_displayed())
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find("dialog").is_displayed())
