"""Runs the language's tests again on what stands in for each kind of GPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import strop
from language_kit import FULL

HERE = Path(__file__).parent
EMULATOR = Path(os.environ.get("STROP_EMULATOR_DIR", HERE.parents[1] / "build/emulator"))

DEVICES = {
    "opencl": {"OCL_ICD_VENDORS": "pocl.icd", "POCL_CACHE_DIR": str(EMULATOR.parent / "pocl")},
    "cuda": {"LD_LIBRARY_PATH": str(EMULATOR), "STROP_NVRTC": str(EMULATOR / "libnvrtc.so.13")},
}

# An emulated kernel builds several times faster than one of PoCL's.
BOTH = ["vectors_add", "welford", "mutate_counts", "packed_arguments"]
SAMPLE = {
    "opencl": BOTH,
    "cuda": [*BOTH, "by_def_", "(constant_integers and small-int)", "picked_by_name", "collatz"],
}


def run_on(target, *arguments, **variables):
    files = [HERE / f"test_language_{each}.py" for each in ("acceptance", "constructs")]
    # Each test has a folder of its own, from which a relative PYTHONPATH finds nothing.
    variables |= {"PYTHONPATH": str(Path(strop.__file__).parents[1]), "STROP_TEST_TARGET": target}
    result = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", *files, *arguments],
        env={**os.environ, **DEVICES[target], **variables},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("target", DEVICES)
def test_the_language_gives_the_same_on(target):
    if FULL:
        # An emulated device has no clock, so nothing can be tuned on it.
        chosen = "not when_tuned" if target == "cuda" else ""
        run_on(target, "-k", chosen)
        run_on(target, "-k", chosen, STROP_TEST_SEED=os.environ.get("STROP_TEST_SEED", "1"))
    else:
        run_on(target, "-k", " or ".join(SAMPLE[target]))
