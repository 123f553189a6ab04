"""`strop tune --slurm`, as a user runs it."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from cluster import Cluster, wait_until

STROP = os.environ["STROP"]
LOOPBACK = "0100007F"

cluster = Cluster()


def setUpModule():
    unittest.addModuleCleanup(cluster.close)
    cluster.start()


def connect(database):
    uri = f"{database.as_uri()}?mode=rw"
    return contextlib.closing(sqlite3.connect(uri, uri=True, timeout=300))


def query(database, sql):
    with connect(database) as rows:
        return rows.execute(sql).fetchall()


def matmul(rows, **keys):
    return {"kernel": "matmul", "sizes": {"M": rows, "N": 48, "K": 16}, "threads": 1, **keys}


class Slurm(unittest.TestCase):
    def setUp(self):
        temporary = self.enterContext(tempfile.TemporaryDirectory())
        self.folder = Path(temporary) / "it's 50%a $HOME"
        self.folder.mkdir()
        self.database = self.folder / "strop.db"
        self.addCleanup(cluster.cancel_all)

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [STROP, *arguments],
            cwd=self.folder,
            env={**cluster.environment, **environment},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status):
        out, err = process.communicate(timeout=300)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def start_waiting(self, *arguments):
        """Returns once it has shown the state of its jobs."""
        process = self.start(*arguments)
        said = []
        for line in process.stderr:
            said.append(line)
            if "PENDING" in line or "RUNNING" in line:
                return process
        raise AssertionError("".join(said))

    def write_plan(self, *workloads):
        (self.folder / "plan.json").write_text(json.dumps({"workloads": workloads}))

    def job_file(self, name):
        return next(self.folder.glob(f"strop.db.slurm/*/{name}"))

    @contextlib.contextmanager
    def stalled(self, job, trials):
        """Once the job has that many trials, it can record no more until the block ends.

        Only a test may open a running job's database: it is on the same machine.
        """
        database = self.job_file(f"{job}.db")
        wait_until(lambda: len(query(database, "SELECT id FROM trials")) >= trials, "trials")
        with connect(database) as rows:
            rows.execute("BEGIN IMMEDIATE")
            yield rows

    def test_daemons_listen_on_loopback_alone(self):
        self.assertEqual(cluster.listening_addresses(), [LOOPBACK, LOOPBACK])

    def test_a_plan_is_submitted_once_however_often_its_submitter_dies(self):
        self.write_plan(matmul(8))
        self.finish(self.start("tune", "plan.json", "--trials=2"), 0)
        self.write_plan(matmul([8, 16]), matmul(24, weight=5))
        options = "--hold --comment='a b;$(touch '\"ran\"')'"
        command = [
            "tune",
            "plan.json",
            "--trials=3",
            "--slurm",
            options,
            "--slurm-jobs=2",
            "--json",
        ]

        first = self.start_waiting(*command)
        first.send_signal(signal.SIGINT)
        name = cluster.queue("%j")[0]
        self.assertIn(f"scancel --name={name}", self.finish(first, 130)[1])
        second = self.start_waiting(*command)
        self.assertIn("already waiting", self.finish(self.start(*command), 2)[1])
        second.kill()
        second.wait()
        third = self.start_waiting(*command)
        self.assertEqual(cluster.queue("%j"), [name, name])
        self.assertEqual(cluster.queue("%k"), ["a", "b;$(touch", "ran)"] * 2)

        cluster.run("scontrol", "release", cluster.queue("%F")[0])
        results = json.loads(self.finish(third, 0)[0])["workloads"]
        self.assertEqual(
            [(each["sizes"]["M"], each["trials"], each["earlier_trials"]) for each in results],
            [(8, 3, 2), (16, 3, 0), (24, 3, 0)],
        )
        best = json.loads(self.finish(self.start("best", "--json"), 0)[0])
        self.assertEqual(
            {(each["workload"], each["schedule"]) for each in best},
            {(each["workload"], each["schedule"]) for each in results},
        )
        self.assertEqual(query(self.database, "SELECT count(*) FROM trials"), [(11,)])
        self.assertEqual(sorted(os.listdir(self.folder)), ["plan.json", "strop.db"])

    def test_jobs_that_are_requeued_or_cancelled_spend_only_the_rest_of_their_budget(self):
        self.write_plan(matmul([24, 32]))
        command = ["tune", "plan.json", "--trials=30", "--strategy=random", "--slurm=--hold"]
        submitter = self.start_waiting(*command)
        array = cluster.queue("%F")[0]
        for job, action in enumerate([["scontrol", "requeue"], ["scancel"]]):
            cluster.run("scontrol", "release", f"{array}_{job}")
            with self.stalled(job, 3):
                cluster.run(*action, f"{array}_{job}")
                log = self.job_file(f"{job}.log")
                wait_until(lambda log=log: "CANCELLED AT" in log.read_text(), "the signal")

        out, err = self.finish(submitter, 1)
        self.assertIn("Restarts=1", cluster.run("scontrol", "show", "job", f"{array}_0"))
        self.assertRegex(err, r"job 1 ended as CANCELLED.*Its log ends:\n(  .*\n)*  .*interrupted")
        self.assertNotIn("job 0 ended", err)
        self.assertRegex(out, r"matmul .* 30 .* trials\n")
        spent = """SELECT count(*), count(DISTINCT schedule), count(DISTINCT run) FROM trials
                   GROUP BY workload ORDER BY workload"""
        whole, part = query(self.database, spent)
        self.assertEqual(whole, (30, 30, 1))
        self.assertIn(part[0], range(3, 30))

        again = self.start_waiting(*command)
        self.assertEqual(cluster.queue("%K"), ["1"])
        cluster.run("scontrol", "release", cluster.queue("%F")[0])
        self.finish(again, 0)
        self.assertEqual(query(self.database, spent), [(30, 30, 1)] * 2)

    def test_the_summary_has_the_workloads_of_jobs_that_were_killed_or_never_started(self):
        self.write_plan(matmul([8, 16]))
        self.finish(self.start("tune", "plan.json", "--trials=1"), 0)
        command = ["tune", "plan.json", "--trials=999", "--slurm=--hold", "--json"]
        submitter = self.start_waiting(*command)
        array, name = cluster.queue("%F %j")[:2]
        cluster.run("scontrol", "release", f"{array}_0")
        with self.stalled(0, 3) as rows:
            owner, spent = rows.execute("SELECT owner, spent_trials FROM runs").fetchall()[-1]
            os.kill(int(owner.split()[1]), signal.SIGKILL)
        cluster.run("scancel", f"{array}_1")

        out, err = self.finish(submitter, 1)
        self.assertIn("job 0 ended as FAILED, with exit status 137", err)
        never, killed = json.loads(out)["workloads"]
        self.assertEqual(
            (never["end"], never["trials"], never["seconds"]), ("interrupted", 0, None)
        )
        self.assertEqual(
            (killed["end"], killed["trials"], killed["earlier_trials"]), ("interrupted", spent, 1)
        )
        best = json.loads(self.finish(self.start("best", "--json"), 0)[0])
        keys = ("workload", "schedule", "seconds")
        self.assertIn([killed[key] for key in keys], [[each[key] for key in keys] for each in best])

        # A job that was requeued by hand must not get a rival for its database.
        cluster.run("scontrol", "requeuehold", f"{array}_0")
        self.assertIn(f"Going on with the job array {name}", self.start(*command).stderr.readline())
        self.assertEqual(cluster.queue("%j"), [name])

    def test_a_finished_job_spends_no_second_budget_and_is_merged_after_its_deadline(self):
        self.write_plan(matmul(8))
        command = ["tune", "plan.json", "--trials=2", "--slurm=--hold"]
        submitter = self.start_waiting(*command, f"--until=@{int(time.time()) + 3600}")
        submitter.kill()
        submitter.wait()
        job = cluster.queue("%i")[0]
        for action in ("release", "requeue"):
            cluster.run("scontrol", action, job)
            cluster.wait_for_jobs()

        self.finish(self.start(*command, "--until=@1"), 0)
        self.assertEqual(query(self.database, "SELECT count(*) FROM trials"), [(2,)])
        self.assertIn("has passed", self.finish(self.start(*command, "--until=@1"), 2)[1])
        self.assertEqual(sorted(os.listdir(self.folder)), ["plan.json", "strop.db"])

    def test_a_plan_with_other_conditions_is_another_command(self):
        for conditions in ({}, {"cache": "cold"}, {"constants": ["B"]}, {"threads": 2}):
            self.write_plan(matmul([8, 16], **conditions))
            submitter = self.start_waiting("tune", "plan.json", "--slurm=--hold")
            cluster.cancel_all()
            self.assertIn("job 0 ended as CANCELLED", self.finish(submitter, 1)[1])
        self.assertEqual(len(os.listdir(self.folder / "strop.db.slurm")), 4)

    def test_a_refusal_is_seen_with_no_room_for_temporary_files_and_sigchld_ignored(self):
        self.write_plan(matmul(8))
        command = ["env", "--ignore-signal=CHLD", "TMPDIR=missing", STROP, "tune", "plan.json"]
        refusal = subprocess.run(
            [*command, "--slurm=--partition=gpu"],
            cwd=self.folder,
            env=cluster.environment,
            check=False,
            text=True,
            capture_output=True,
        )
        self.assertIn("Slurm refused the jobs", refusal.stderr)

    def test_a_target_is_resolved_on_the_node(self):
        self.write_plan(
            matmul(8), {"kernel": "softmax", "sizes": {"R": 4, "C": 8}, "target": "cuda:99"}
        )
        _, err = self.finish(
            self.start("tune", "plan.json", "--time=10m", "--slurm", "", "--slurm-jobs=1"), 1
        )
        self.assertRegex(err, r"(?s)job 0 ended as FAILED, with exit status 2. Its log ends:.*cuda")

    def test_what_cannot_be_submitted_leaves_nothing_behind(self):
        self.write_plan(matmul(8))
        for options, environment, status, cause in [
            (["--slurm", "--partition=gpu"], {}, 2, "invalid partition specified: gpu"),
            (["--slurm", "--partiton=main"], {}, 2, "--partiton"),
            (["--slurm", "main"], {}, 2, "--partition=main"),
            (["--slurm", "--array=1-4"], {}, 2, "--slurm-jobs"),
            (["--slurm", "--test"], {}, 2, "cannot take --test-only"),
            (["--slurm", "--cluster=test"], {}, 2, "SLURM_CLUSTERS"),
            (["--slurm", ""], {"SBATCH_CLUSTERS": "test"}, 2, "SLURM_CLUSTERS"),
            (["--slurm", ""], {"SBATCH_WAIT": "1"}, 2, "SBATCH_WAIT"),
            (["--slurm", "--comment='a"], {}, 2, "never closed"),
            (["--slurm", ""], {"PATH": str(self.folder)}, 2, "cannot start `sbatch`"),
            (["--slurm", "", "--dry-run"], {}, 0, "would submit 1 job"),
        ]:
            with self.subTest(options):
                process = self.start("tune", "plan.json", *options, **environment)
                self.assertIn(cause, self.finish(process, status)[1])
                self.assertEqual(os.listdir(self.folder), ["plan.json"])
                self.assertEqual(cluster.queue("%i"), [])
