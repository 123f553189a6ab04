"""Keeps each result in a file as soon as it is known, so that a run can go on where it stopped."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from .programs import Json, Programs


def case_folder(out: Path, programs: Programs, name: str, budget: float) -> Path:
    """Results are only ever reused under the same conditions, which the path names."""
    conditions = f"{programs.target.replace(':', '-')}-{programs.threads}t-{budget:g}s"
    return out / conditions / re.sub(r"\W+", "-", name)


def load(path: Path) -> Json:
    """None if nothing is saved."""
    return json.loads(path.read_text()) if path.exists() else None


def saved(path: Path, measure: Callable[[], Json]) -> Json:
    if not path.exists():
        text = json.dumps(measure(), indent=1)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(text)
        draft.replace(path)
    return load(path)
