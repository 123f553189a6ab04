"""Each way to install gives a package and a command that work away from the checkout."""

import json
import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import numpy
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("STROP_PROGRAM", ROOT / "build/bin/strop")).parents[1]

USERS_PROGRAM = """
import sys
from importlib.resources import files

import numpy as np
import strop

assert strop.__file__.startswith(sys.prefix) and files(strop).joinpath("py.typed").is_file()
a, b = np.arange(12, dtype="float32").reshape(3, 4), np.ones((4, 5), "float32")
np.testing.assert_array_equal(strop.load("dist").matmul(a, b), a @ b)

twice = strop.define("def twice(float(M,N) A) -> (B) { B(m,n) = 2 * A(m,n) }")
assert twice.tune(a, trials=2).trials > 0
np.testing.assert_array_equal(twice(a), 2 * a)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(prefix, requirement):
    pip = ["/usr/bin/python3", "-m", "pip", "--python", prefix / "bin/python"]
    run(*pip, "install", requirement)


def from_cmake(prefix):
    run("cmake", "--install", BUILD, "--prefix", prefix)
    (packages,) = prefix.glob("lib/python*/site-packages")
    for folder in Path(numpy.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)


def from_a_wheel(prefix):
    run(ROOT / "tools/wheel", "wheels")
    (wheel,) = Path("wheels").glob("strop-*manylinux*.whl")
    pip_install(prefix, wheel)
    (program,) = prefix.glob("lib/python*/site-packages/strop/bin/strop")
    assert re.search(rf"libLLVM\S* => {prefix}/", run("ldd", program))


def from_a_git_url(prefix):
    pip_install(prefix, f"git+{ROOT.as_uri()}")


# The last two each compile all of Strop again.
WAYS = [from_cmake, *([from_a_wheel, from_a_git_url] if os.getenv("STROP_FULL_TESTS") else [])]


def served_kernels(environment):
    command = ["strop", "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with fetch(url) as page, fetch(f"{url}/api/workloads") as workloads:
                assert b"<html" in page.read()
                return {each["kernel"] for each in json.load(workloads)["items"]}
        finally:
            server.terminate()


@pytest.mark.parametrize("install", WAYS)
def test_an_installed_strop_tunes_serves_and_exports(install, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    prefix = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", prefix)
    install(prefix)

    bare = {"PATH": str(prefix / "bin"), "HOME": str(tmp_path), "STROP_LOCKS": ""}
    run("strop", "tune", "matmul", "--size", "M=3,K=4,N=5", "--trials", "2", env=bare)
    run("strop", "export", "--out", "dist", env=bare)
    run("python", "-c", USERS_PROGRAM, env=bare)
    assert served_kernels(bare) == {"matmul", "twice"}
