"""What the tests of the embedded language share."""

import os
import re
import sys

import numpy as np
import pytest
import strop

TARGET = os.environ.get("STROP_TEST_TARGET", "cpu")
ON_GPU = not TARGET.startswith("cpu")
EMULATED = "emulator" in os.environ.get("STROP_NVRTC", "")
FULL = bool(os.environ.get("STROP_FULL_TESTS"))


def compiled(kernel):
    """For symbolic sizes: the default schedule or, with a STROP_TEST_SEED, a random one."""
    kernel = kernel.with_options(target=TARGET)
    seed = os.environ.get("STROP_TEST_SEED")
    if seed is None:
        return kernel.with_options(schedule=strop.Schedule.default_for(kernel))
    return kernel.with_options(schedule=strop.Schedule.random(kernel, int(seed)))


def poisoned(shape, dtype):
    array = np.empty(shape, dtype)
    array.reshape(-1).view(np.uint8)[:] = 0x5B
    return array


def run(kernel, *inputs):
    """Calls it with poison in its outputs, and returns them."""
    shapes = kernel.infer(*inputs).outputs
    out = tuple(
        poisoned(shape, parameter.dtype._storage)
        for parameter, shape in zip(kernel.outputs, shapes, strict=True)
        if parameter.kind == "output"
    )
    return kernel(*inputs, out=out) if out else kernel(*inputs)


def digits(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 10, shape, dtype=np.int32)


def reals(shape, low, high, dtype=np.float32, seed=1):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(dtype)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def assert_close(actual, expected):
    assert actual.shape == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def refusal(cause, line=1):
    """Expects an error with that cause, which blames the line so far below the `with`."""
    frame = sys._getframe(1)
    place = f"{frame.f_code.co_filename}:{frame.f_lineno + line}"
    return pytest.raises(
        strop.Error, match=f"^{re.escape(place)}:[1-9][0-9]*: error: .*{re.escape(cause)}"
    )
