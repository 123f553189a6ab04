"""Live updates, empty and error states, hostile text, and reports."""

from harness import (
    MATMUL,
    MATMUL_SIZES,
    ROW_SUMS,
    ROW_SUMS_SOURCE,
    PageTest,
    best_trial,
    copy_of_database,
    panel,
    query,
    scratch,
    strop,
    tune,
    tuned_database,
)
from selenium.webdriver.support.ui import Select

TRIAL_LINKS = f"{panel('Trials')} tbody th a"
HOSTILE = "</script><img src=x onerror=\"document.title = 'broken'\"><i>&amp;"


class Live(PageTest):
    def test_a_new_trial_arrives_and_leaves_scroll_focus_and_filter_alone(self):
        database = copy_of_database("live.db")
        self.serve(database)
        self.open(f"/workloads/{MATMUL}?status=ok")
        link = self.find(f"{panel('Trials')} tbody tr:nth-child(5) a")
        self.script("arguments[0].focus(); scrollTo(0, 1e6); scrollBy(0, -60)", link)
        top_of_table = (
            f"return document.querySelector('{panel('Trials')}').getBoundingClientRect().y"
        )
        top = self.script(top_of_table)

        tune(database, "matmul", MATMUL_SIZES, 1)
        ((newest,),) = query(database, "SELECT max(id) FROM trials")
        self.expect_text(TRIAL_LINKS, f"#{newest}")
        self.wait(lambda: self.series("Search")["Trial"][-1]["href"] == f"#/trials/{newest}")
        self.assertEqual(self.driver.switch_to.active_element, link)
        self.assertAlmostEqual(self.script(top_of_table), top, delta=1)
        self.assertEqual(self.find("select").get_attribute("value"), "ok")

    def test_the_explanation_follows_the_figures_that_a_run_ends_with(self):
        database = copy_of_database("crowned.db")
        self.serve(database)
        self.open(f"/workloads/{MATMUL}")
        best = best_trial(database, MATMUL)["id"]
        for percent in (12, 34):
            query(database, "UPDATE trials SET share_of_peak = ? WHERE id = ?", percent / 100, best)
            query(database, "UPDATE runs SET updated_at = updated_at + 86400")
            self.expect_text(panel("Why the best is best"), f"It reaches {percent}%")

    def test_an_empty_database_says_what_to_run_and_then_shows_the_result(self):
        self.serve(scratch() / "new.db")
        for route in ("/export", "/compare/trials", "/"):
            self.open(route)
            self.assertIn("Nothing has been tuned yet", self.text())
        strop(*self.text(".command code").split()[1:], "--trials", 1, "--threads", 1)
        self.expect_text(panel("Workloads"), "matmul M=256")

    def test_a_lost_server_is_reported_and_the_view_is_kept_until_it_is_back(self):
        self.provoked = "net::ERR_"
        server = self.serve(tuned_database())
        self.open("/")
        self.press("/row_")
        server.stop()
        self.expect_text("[role=alert]", "The server does not answer")
        self.assertIn("row_sums", self.text(panel("Workloads")))
        self.serve(tuned_database(), server.port)
        self.expect_texts("[role=alert]", [])
        self.press("sums")
        self.assertEqual(self.find("[type=search]").get_attribute("value"), "row_sums")


class Damaged(PageTest):
    def test_damaged_records_are_marked_and_spoil_no_view(self):
        self.provoked = "status of 422"
        database = copy_of_database("damaged.db")
        query(database, "UPDATE programs SET text = 'torn' WHERE name = 'row_sums'")
        query(database, "UPDATE workloads SET sizes = '{' WHERE id = 2")
        query(database, "UPDATE trials SET schedule = 'torn', samples = '[' WHERE id = 2")
        self.serve(database)
        self.open("/")
        self.assertEqual(self.texts(f"{panel('Workloads')} .badge.bad"), ["Damaged"] * 2)
        for route in ("/workloads/2", "/workloads/3", "/trials/2"):
            self.open(route)
            self.assertIn("damaged", self.text(".notice"))
        for route in ("/compare/kernel", "/compare/trials?a=2&b=23", "/export?workloads=3"):
            self.open(route)
        self.click("Download kernels.tar")
        self.expect_text(panel("C library"), "It could not be built")


class Stale(PageTest):
    def test_only_a_winner_of_another_compiler_is_marked(self):
        database = copy_of_database("stale.db")
        query(database, "UPDATE trials SET compiler = 'Strop 0.0.1' WHERE workload = ?", ROW_SUMS)
        self.serve(database)
        self.open("/")
        self.assertEqual(self.texts(f"{panel('Workloads')} .badge.warning"), ["Stale"])
        self.open(f"/workloads/{ROW_SUMS}")
        self.assertIn("stale", self.text(".notice"))
        self.open(f"/workloads/{MATMUL}")
        self.assertEqual(self.texts(".notice"), [])


class Troubled(PageTest):
    """A database with failures, runs that did not finish, and markup wherever text can be."""

    @classmethod
    def setUpClass(cls):
        cls.database = copy_of_database("<i>'troubled.db")
        fail = "UPDATE trials SET status = ?, message = ?, seconds = NULL, incumbent = 0"
        query(cls.database, f"{fail} WHERE id IN (20, 21)", "compile_error", HOSTILE)
        query(cls.database, f"{fail} WHERE workload = 2", "wrong", "C[0, 1] is 3; expected 4")
        query(cls.database, "UPDATE runs SET ending = 'failed' WHERE workload = 2")
        killed = "UPDATE runs SET state = 'running', ending = '', updated_at = updated_at - 86400"
        query(cls.database, f"{killed} WHERE workload = ?", ROW_SUMS)
        query(cls.database, "UPDATE devices SET name = ?", HOSTILE)
        query(cls.database, "UPDATE programs SET name = ? WHERE name = 'row_sums'", HOSTILE)
        cls.serve(cls.database)

    def check_that_markup_stays_text(self):
        for route, place, expected in (
            ("/", panel("Workloads"), HOSTILE),
            ("/", "figcaption", HOSTILE),
            (f"/workloads/{ROW_SUMS}", f"{panel('Source')} .text", ROW_SUMS_SOURCE),
            (f"/workloads/{ROW_SUMS}", panel("Source"), "<i>row_sums.tc"),
            (f"/workloads/{MATMUL}", panel("Failures"), HOSTILE),
            ("/compare/kernel", "select", HOSTILE),
            ("/export", ".command", "/<i>'\\''troubled.db'"),
        ):
            with self.subTest(route=route, place=place):
                self.open(route)
                self.assertIn(expected, self.text(place))
                self.assertEqual(self.texts("img, i"), [])

    def test_markup_stays_text(self):
        self.check_that_markup_stays_text()

    def test_runs_that_did_not_finish_are_counted_and_found(self):
        self.open("/")
        self.assertEqual(self.text("h1"), "2 workloads did not finish")
        self.click("1 failed")
        self.assertEqual(self.texts(f"{panel('Workloads')} tbody th a"), ["matmul M=4 K=8 N=16"])
        self.click("matmul M=4 K=8 N=16")
        self.assertIn("No trial has worked", self.text(panel("Search")))

    def test_failures_are_grouped_and_lead_to_their_trials(self):
        self.open(f"/workloads/{MATMUL}")
        self.assertRegex(self.text(".causes"), "^compile error2 trials")
        Select(self.find("select")).select_by_value("compile_error")
        self.expect_texts(TRIAL_LINKS, ["#21", "#20"])
        self.click("#21")
        self.assertEqual(self.text("[role=alert] .message"), HOSTILE)
        self.assertIn("did not compile", self.text(panel("Code")))

    def test_what_does_not_exist_is_named(self):
        self.provoked = "status of 404"
        for route in ("/workloads/99", "/trials/99", "/compare/trials?a=1&b=99"):
            self.open(route)
            self.assertRegex(self.text("[role=alert]"), r"no \w+ 99")
        self.open("/nowhere")
        self.assertIn("There is no such page", self.text())

    def test_senseless_settings_are_ignored(self):
        self.open(f"/workloads/{MATMUL}?page=-1&sort=x&order=y&status=z&choice=%&axis=")
        self.assertEqual(len(self.texts(TRIAL_LINKS)), 20)

    def test_a_report_shows_every_view_from_one_file(self):
        report = scratch() / "report.html"
        strop("report", "--out", report, "--db", self.database)
        self.url = report.as_uri()
        self.check_that_markup_stays_text()
        self.assertNotIn("Download", self.text())

        best = best_trial(self.database, MATMUL)
        self.open(f"/workloads/{MATMUL}?sort=seconds&order=desc&status=ok")
        sql = "SELECT max(seconds), id FROM trials WHERE workload = ?"
        self.assertEqual(self.texts(TRIAL_LINKS)[0], f"#{query(self.database, sql, MATMUL)[0][1]}")
        self.click("Best trial")
        self.assertEqual(self.text(f"{panel('Schedule')} .text"), best["schedule"].rstrip())
        self.assertIn("bound by", self.text(panel("Explanation")))
        self.click("Assembly")
        self.assertIn("strop_matmul:", self.text(panel("Code")))
        self.click("LLVM IR")
        self.assertIn("not in the report", self.text(panel("Code")))
        self.open("/compare/runs")
        self.assertEqual(len(self.texts(f"{panel('Runs')} tbody tr")), 2)
        self.assertEqual(self.script("return performance.getEntriesByType('resource')"), [])
