"""What the tests of calls, tuning and libraries share."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import strop

BUILD = Path(__file__).parents[2] / "build"
PROGRAM = os.environ.get("STROP_PROGRAM", str(BUILD / "bin/strop"))

MATMUL = "def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }"
ACCUMULATE = "def accumulate(float(M,K) A, float(K,N) B) -> (C) { C(m,n) += A(m,k) * B(k,n) }"
SCALE = "def scale(float(R,C) X, float by) -> (Y) { Y(r,c) = X(r,c) * by }"


def whole(*shape, dtype=np.float32, seed=0):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng([seed, *shape]).integers(-9, 10, shape).astype(dtype)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def refusal(*parts):
    return pytest.raises(strop.Error, match="(?s)" + ".*".join(map(re.escape, parts)))


def command(*arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
