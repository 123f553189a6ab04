"""Exported libraries: writing them, and calling them."""

import os
from collections.abc import Iterable, Iterator

from strop import _native
from strop._compiler import Compiler, Names, Sizes
from strop._kernel import Kernel
from strop._native import Error, Function, Target
from strop._options import Settings
from strop._signature import quoted, whole_number


def export(
    kernels: Kernel | Iterable[Kernel], directory: str | os.PathLike[str], name: str = "kernels"
) -> None:
    """Writes the C library `name` under `directory`, with a function for each kernel.

    It holds each one's schedule, which for "best" is that of every tuned shape. A kernel with bound
    tensors also gets the functions for packed weights. All must have one target.
    """
    listed = [kernels] if isinstance(kernels, Kernel) else list(kernels)
    if not listed or not all(isinstance(kernel, Kernel) for kernel in listed):
        raise Error(f"`kernels` must be one or more kernels, not {kernels!r}")
    target = listed[0]._target()
    entries: dict[tuple[str, Names], _native.Winners | _native.Schedule] = {}
    for kernel in listed:
        compiler = kernel._compiler
        with kernel._doing("export"):
            compiler.require_source("exported")
            if (own := kernel._target()).name != target.name:
                raise Error(f"its target is `{own.name}`, but the library's is `{target.name}`")
            text = str(kernel._function)
            constants = () if target.is_gpu else kernel._constants
            if (schedule := compiler.chosen_by_hand(own, {}, constants)) is not None:
                entries[text, constants] = schedule
                continue
            compiler.forget_winners()
            entries.setdefault((text, ()), compiler.winners(own, ()))
            entries[text, constants] = compiler.winners(own, constants)
    _native.export_library(list(entries.values()), target, os.fspath(directory), str(name))


class _Loader(Compiler):
    """Stands in for a compiler, with the code of a library."""

    def __init__(self, library: _native.Library, function: Function, settings: Settings) -> None:
        super().__init__(function, settings)
        self._library = library
        self._loaded: dict[Target, _native.Kernel] = {}

    def changed(self, function: Function, settings: Settings) -> Compiler:
        if function is not self.function or settings != Settings(target=settings.target):
            raise Error(f"`{self.function.name}` is a library's: only its `target` can change")
        return _Loader(self._library, function, settings)

    def require_source(self, action: str) -> None:
        raise Error(f"a kernel of the library `{self._library.name}` cannot be {action}")

    def compile(self, target: Target, sizes: Sizes, constants: Names) -> _native.Kernel:
        if target not in self._loaded:
            self._loaded[target] = self._library.kernel(self.function.name, target)
        return self._loaded[target]


class _NoSuchKernelError(Error, AttributeError, KeyError):
    """It lets `hasattr` work, and code that expects a mapping."""

    __str__ = Error.__str__


class Library:
    """An exported library. Its kernels are its attributes and its items, and it yields their names.

    It is a copy, which a later export to the same directory leaves alone.
    """

    def __init__(self, directory: str | os.PathLike[str], *, target: str | None = None) -> None:
        settings = Settings().changed({"target": target})
        self._library = _native.Library(os.fspath(directory))
        self._kernels = {
            function.name: Kernel._of(_Loader(self._library, function, settings), {})
            for function in self._library.functions
        }
        # As plain attributes, they cost a call nothing to find.
        vars(self).update({n: kernel for n, kernel in self._kernels.items() if n[0] != "_"})

    def set_threads(self, count: int | None) -> None:
        """How many threads its CPU functions use. None is one for each core."""
        self._library.set_threads(0 if count is None else whole_number(count, "`count`", 1, 31))

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            raise _NoSuchKernelError(f"the library has no kernel `{name}`: it has {quoted(self)}")
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __len__(self) -> int:
        return len(self._kernels)

    def __repr__(self) -> str:
        return f"<strop.Library {self._library.name} of {', '.join(self)}>"


def load(directory: str | os.PathLike[str], *, target: str | None = None) -> Library:
    """The library that `strop export` wrote there. Its code runs in this process, so trust it.

    A call takes the function for its tensors' device, or for `target`.
    """
    return Library(directory, target=target)
