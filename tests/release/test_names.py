import names
import pytest


@pytest.fixture(scope="module")
def current():
    return names.current()


def test_every_listed_name_is_still_there(current):
    gone = names.listed() - current
    assert not gone, f"programs may rely on these:\n{names.as_text(gone)}"


def test_nothing_is_public_by_accident(current):
    new = current - names.listed()
    assert not new, f"make these private, or list them in next/names.txt:\n{names.as_text(new)}"
