"""A tuned database, a server and a browser for the dashboard's tests. $STROP is the program."""

import atexit
import functools
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

WIDE = 1280
NARROW = 375
PATIENCE_SECONDS = 60

# The workloads of tuned_database, by id.
MATMUL, SMALL_MATMUL, ROW_SUMS = 1, 2, 3
MATMUL_SIZES = "M=48,N=64,K=32"
ROW_SUMS_SOURCE = """\
# </script><img src=x onerror="document.title = 'broken'"> & <!--
def row_sums(float(R,C) X) -> (Y) { Y(r) +=! X(r,c) }"""


@functools.cache
def scratch():
    folder = tempfile.TemporaryDirectory(prefix="strop-dashboard-")
    atexit.register(folder.cleanup)
    return Path(folder.name)


def strop(*arguments):
    command = [os.environ["STROP"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=scratch(), check=False)
    assert done.returncode == 0, f"{command}: {done.stderr}"
    return done.stdout


def tune(database, kernel, sizes, trials, *flags):
    common = ["--threads", 1, "--db", database]
    strop("tune", kernel, "--size", sizes, "--trials", trials, *common, *flags)


def query(database, sql, *parameters):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


@functools.cache
def tuned_database():
    database = scratch() / "tuned.db"
    source = scratch() / "<i>row_sums.tc"
    source.write_text(ROW_SUMS_SOURCE)
    tune(database, "matmul", MATMUL_SIZES, 20)
    tune(database, "matmul", MATMUL_SIZES, 2, "--strategy", "random")
    tune(database, "matmul", "M=4,N=16,K=8", 2)
    tune(database, source, "R=256,C=1024", 3)
    return database


def copy_of_database(name):
    copy = scratch() / name
    query(tuned_database(), "VACUUM INTO ?", str(copy))
    return copy


def best_trial(database, workload):
    return json.loads(strop("best", "--workload", workload, "--json", "--db", database))[0]


class Server:
    def __init__(self, database, port=0):
        command = [os.environ["STROP"], "serve", "--port", str(port), "--db", str(database)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(
            r"(http://[\d.]+:(\d+))", self.process.stdout.readline()
        ).groups()

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()


@functools.cache
def browser():
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "no-sandbox",
        "disable-gpu",
        "disable-dev-shm-usage",
        "no-proxy-server",
    ):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.ignore_local_proxy_environment_variables()
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    atexit.register(driver.quit)
    downloads = {"behavior": "allow", "downloadPath": str(scratch())}
    driver.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    return driver


class PageTest(unittest.TestCase):
    """Fails if the console has a warning or an error that the test did not provoke."""

    url = None
    provoked = None

    def setUp(self):
        self.driver = browser()
        self.emulate(WIDE, "light")
        self.addCleanup(self.check_console)

    def check_console(self):
        messages = [entry["message"] for entry in self.driver.get_log("browser")]
        self.driver.get("about:blank")
        self.driver.get_log("browser")  # A server that has stopped may have missed one more poll.
        unprovoked = [m for m in messages if not (self.provoked and re.search(self.provoked, m))]
        self.assertEqual(unprovoked, [])

    @classmethod
    def serve(cls, database, port=0):
        server = Server(database, port)
        cls.addClassCleanup(server.stop)
        cls.url = server.url + "/"
        return server

    def emulate(self, width, theme):
        metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": theme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def script(self, body, *arguments):
        return self.driver.execute_script(body, *arguments)

    def wait(self, condition, what=""):
        waiter = WebDriverWait(
            self.driver, PATIENCE_SECONDS, 0.02, [StaleElementReferenceException]
        )
        return waiter.until(lambda _: condition(), what)

    def settle(self):
        """Waits until a view is drawn, and nothing in it is loading."""
        drawn = """setTimeout(() => arguments[0](
            document.querySelector('.view > *') && !document.querySelector('[aria-busy]')))"""
        self.wait(lambda: self.driver.execute_async_script(drawn), "a settled view")

    def open(self, route):
        self.driver.get(f"{self.url}#{route}")
        self.settle()

    def route(self):
        return self.script("return location.hash.slice(1)")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        body = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.script(body, selector)

    def text(self, selector="main"):
        return "\n".join(self.texts(selector))

    def expect_texts(self, selector, expected):
        self.wait(lambda: self.texts(selector) == expected, f"{expected} in {selector}")

    def expect_text(self, selector, part):
        self.wait(lambda: part in self.text(selector), f"{part!r} in {selector}")

    def click(self, label):
        """Clicks the link or button with this text."""
        element = self.driver.find_element(By.XPATH, f"//*[self::a or self::button][.='{label}']")
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        self.settle()

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def stat(self, label):
        return dict(zip(self.texts(".stat dt"), self.texts(".stat .value"), strict=True))[label]

    def series(self, title):
        """The points that a panel's chart draws, by the label of their series."""
        body = """const chart = Chart.getChart(document.querySelector(arguments[0]));
            return Object.fromEntries(chart.data.datasets.map((s) => [s.label, s.data]))"""
        return self.script(body, f"{panel(title)} canvas")


def panel(title):
    return f'section[aria-label="{title}"]'
