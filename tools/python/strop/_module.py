"""Several kernels under their names."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Unpack

from strop._kernel import Kernel
from strop._library import export
from strop._native import Error
from strop._options import Options
from strop._place import described, error, placed
from strop._schedule import Schedule
from strop._signature import quoted


class _NoSuchKernelError(Error, KeyError):
    """Being a KeyError, it lets `in` and `get` work."""

    __str__ = Error.__str__


def _kernel_of(entry: Kernel | Schedule, options: Options) -> Kernel:
    if isinstance(entry, Kernel):
        return placed(entry.with_options, **options)
    if not isinstance(entry, Schedule):
        raise error(f"a module holds kernels and schedules, and this is {described(entry)}")
    entry.check()
    scheduled: Options = {**options, "schedule": entry}
    return placed(Kernel, entry._handle.function, **scheduled)


class Module(Mapping[str, Kernel]):
    """Kernels of distinct names, for one target: `module["add"](a, b)`."""

    def __init__(self, entries: Iterable[Kernel | Schedule], **options: Unpack[Options]) -> None:
        """The options are those of `strop.define`, and replace the kernels' own."""
        self._kernels: dict[str, Kernel] = {}
        for entry in entries if isinstance(entries, Iterable) else [entries]:
            kernel = _kernel_of(entry, options)
            if kernel.name in self._kernels:
                raise error(
                    f"two kernels are named `{kernel.name}`: `renamed` gives one another name"
                )
            self._kernels[kernel.name] = kernel

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            missing = error(f"the module has no `{name}`: it has {quoted(self)}")
            raise _NoSuchKernelError(*missing.args)
        return self._kernels[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __len__(self) -> int:
        return len(self._kernels)

    def export(self, directory: str | os.PathLike[str], name: str = "kernels") -> None:
        """Writes the C library of all its kernels, as `strop.export` does."""
        export(list(self.values()), directory, name)

    def __repr__(self) -> str:
        return f"<strop.Module of {', '.join(self) or 'no kernels'}>"
