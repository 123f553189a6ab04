import shutil

import numpy as np
import pytest

pytest.register_assert_rewrite("kit")
from kit import STORED, restore  # noqa: E402


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """It has a copy of the stored files, and no database yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STROP_DB", raising=False)
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    np.save("ids.npy", np.int32([3, 0, 3]))


@pytest.fixture
def database(_own_folder):
    """strop.db becomes the one that this release stored. These are its rows, by table."""
    return restore("strop.db")
