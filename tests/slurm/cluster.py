"""A real Slurm of one node, which listens on loopback and keeps all that it has in one folder."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(os.environ["STROP_SLURM_ROOT"])  # Where tools/setup unpacked Debian's packages.

CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
PluginDir={plugins}
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
# A loaded machine is slow, and must not seem broken or make Slurm forget a job.
MessageTimeout=100
BatchStartTimeout=300
KillWait=300
SlurmdTimeout=0
MinJobAge=0
# A requeued job waits for its credential to expire.
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
"""


def wait_until(condition, what):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.05)
    return result


class Cluster(contextlib.ExitStack):
    def start(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.ports = self._reserve_port(), self._reserve_port()
        self._configure()
        try:
            self._start_daemons()
        except TimeoutError as error:
            logs = "".join(log.read_text() for log in self.folder.glob("*.out"))
            raise TimeoutError(f"{error}\n{logs}") from None
        self.callback(self.cancel_all)

    def run(self, *words):
        return subprocess.run(
            words, env=self.environment, check=True, text=True, stdout=subprocess.PIPE
        ).stdout

    def queue(self, fields, *options):
        return self.run("squeue", "--noheader", "--array", f"--format={fields}", *options).split()

    def cancel_all(self):
        self.run("scancel", "--partition=main")
        self.wait_for_jobs()

    def wait_for_jobs(self):
        wait_until(lambda: not self.queue("%i"), "an empty queue")

    def listening_addresses(self):
        """As /proc spells them."""
        tables = [
            table for table in map(Path, ["/proc/net/tcp", "/proc/net/tcp6"]) if table.exists()
        ]
        rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
        listeners = [row[1].split(":") for row in rows if row[3] == "0A"]
        return [address for address, port in listeners if int(port, 16) in self.ports]

    def _reserve_port(self):
        """No other test is given it while it is bound here, yet a daemon can listen on it."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]

    def _configure(self):
        plugins = next(ROOT.glob("usr/lib/*/slurm-wlm"))
        (self.folder / "spool").mkdir()
        # Debian adds a suffix, and a daemon goes by the name that it is run under.
        for daemon in ("slurmctld", "slurmd", "slurmstepd"):
            (self.folder / daemon).symlink_to(next(ROOT.glob(f"usr/sbin/{daemon}*")))
        (self.folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                controller_port=self.ports[0],
                node_port=self.ports[1],
                user=getpass.getuser(),
                plugins=plugins,
                folder=self.folder,
            )
        )
        # Nothing here uses cgroups, but the plugin for version 2 needs systemd just to load.
        (self.folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (self.folder / "hosts").write_text("127.0.0.1 localhost\n")
        (self.folder / "munge.key").touch(0o600)
        (self.folder / "munge.key").write_bytes(os.urandom(128))

        # None of the user's own settings may lead a command to another cluster.
        theirs = ("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "SCONTROL", "SINFO", "STROP_DB")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(theirs)},
            "PATH": f"{self.folder}:{ROOT}/usr/bin:{ROOT}/usr/sbin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": str(plugins),
            "SLURM_CONF": str(self.folder / "slurm.conf"),
        }

    def _start_daemons(self):
        files = [f"--{kind}-file={self.folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        self._start(
            "munged", "--foreground", "--force", f"--socket={self.folder}/munge.socket", *files
        )
        wait_until((self.folder / "munge.socket").exists, "munged")
        self._start("slurmctld", "-D")
        wait_until(self.listening_addresses, "slurmctld")
        self._start("slurmd", "-D", "-d", self.folder / "slurmstepd")
        wait_until(lambda: self.run("sinfo", "--noheader", "--format=%T") == "idle\n", "the node")

    def _start(self, *words):
        # A daemon listens on the address of the host's name, so it is told that this is localhost.
        environment = {
            **self.environment,
            "LD_PRELOAD": "libnss_wrapper.so",
            "NSS_WRAPPER_HOSTNAME": "localhost",
            "NSS_WRAPPER_HOSTS": str(self.folder / "hosts"),
        }
        log = self.enter_context((self.folder / f"{words[0]}.out").open("w"))
        # It ends with this process, even if that is killed.
        command = ["setpriv", "--pdeathsig=KILL", *words]
        daemon = self.enter_context(
            subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        )
        self.callback(daemon.kill)
