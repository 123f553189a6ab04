"""Targets by name. A GPU's has a stream, which all its kernels and buffers must share."""

import threading

from strop._native import Error, Target

_targets: dict[tuple[str, int], Target] = {}
_lock = threading.Lock()


def family_of(name: str) -> str:
    """`cpu`, `cuda` or `opencl`."""
    return name.partition(":")[0]


def target_named(name: str, threads: int | None = None) -> Target:
    if not isinstance(name, str):
        raise Error(f'`target` must be a name like "cpu" or "cuda:1", not {name!r}')
    if family_of(name) in ("cuda", "opencl"):
        key = (name if ":" in name else f"{name}:0", 1)
    else:
        key = (name, threads or 0)
    with _lock:
        if key not in _targets:
            _targets[key] = Target(*key)
        return _targets[key]
