import pytest


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No test reads another's database, or leaves a file behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STROP_DB", str(tmp_path / "strop.db"))
