"""Schedules by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from strop import _native
from strop._native import language as native
from strop._place import as_integer, as_name, described, error, placed
from strop._signature import checked_sizes
from strop._tensor import Tensor

if TYPE_CHECKING:
    from strop._kernel import Kernel

Sizes: TypeAlias = Mapping[str, int] | None


def function_of(kernel: Kernel) -> _native.Function:
    function = getattr(kernel, "_function", None)
    if not isinstance(function, _native.Function):
        raise error(
            "expected a kernel from `strop.define`, `strop.op` or `Builder.function`, and got "
            + described(kernel)
        )
    placed(kernel._compiler.require_source, "applied or scheduled")
    return function


def _sizes(sizes: Sizes) -> dict[str, int]:
    return placed(checked_sizes, sizes)


def _target(kernel: Kernel, target: str | None) -> _native.Target:
    return (kernel if target is None else kernel.with_options(target=target))._target()


def _tensor(tensor: Tensor | str) -> str:
    return tensor.name if isinstance(tensor, Tensor) else as_name(tensor)


def _names(*names: object) -> list[str]:
    return [as_name(name) for name in names]


class Schedule:
    """A kernel's function, the sizes that are fixed, and the steps that say how its loops run.

    It is immutable: each step gives a new schedule. A step that cannot be applied raises at once.
    One that proves illegal beside the others raises from `check`, or when it is compiled, and the
    error is still at the step's own line. docs/schedules.md describes the steps.
    """

    __slots__ = ("_handle",)
    _handle: _native.Schedule

    def __init__(self, *_: object) -> None:
        raise error("a schedule starts from `Schedule.naive`, `default_for`, `random` or `parse`")

    @staticmethod
    def _wrap(handle: _native.Schedule) -> Schedule:
        schedule = object.__new__(Schedule)
        schedule._handle = handle
        return schedule

    @staticmethod
    def naive(kernel: Kernel, sizes: Sizes = None) -> Schedule:
        """No steps: a plain loop nest for each stage. Sizes that are not given stay symbolic."""
        return _wrap(placed(_native.Schedule.naive, function_of(kernel), _sizes(sizes)))

    @staticmethod
    def default_for(kernel: Kernel, sizes: Sizes = None, *, target: str | None = None) -> Schedule:
        """The untuned guess for the target, by default the kernel's own."""
        function = function_of(kernel)
        chosen = placed(_target, kernel, target)
        return _wrap(placed(_native.Schedule.default_for, function, chosen, _sizes(sizes)))

    @staticmethod
    def random(
        kernel: Kernel, seed: int, sizes: Sizes = None, *, target: str | None = None
    ) -> Schedule:
        """A legal schedule that is drawn by the seed. It is for tests, not speed."""
        function = function_of(kernel)
        chosen = placed(_target, kernel, target)
        drawn = as_integer(seed, "a seed", 64) % 2**64
        return _wrap(placed(_native.Schedule.random, function, drawn, chosen, _sizes(sizes)))

    @staticmethod
    def parse(kernel: Kernel, text: str, sizes: Sizes = None) -> Schedule:
        """Reads what `str` and `strop show` write."""
        if not isinstance(text, str):
            raise error(f"a schedule's text must be a string, and this is {described(text)}")
        return _wrap(placed(_native.Schedule.parse, function_of(kernel), text, _sizes(sizes)))

    @property
    def sizes(self) -> dict[str, int]:
        """Those that are fixed."""
        return dict(self._handle.sizes)

    @property
    def stages(self) -> tuple[str, ...]:
        """Those that are left, producers first. Each goes by the name of its tensor."""
        return tuple(native.stages(self._handle))

    @property
    def loops(self) -> tuple[str, ...]:
        """Those of the stage that `on` picked, outermost first."""
        return tuple(native.loops(self._handle))

    def on(self, stage: Tensor | str) -> Schedule:
        """Picks the stage that the steps after this act on. At first it is the last one."""
        return _wrap(native.on(self._handle, _tensor(stage)))

    def split(self, loop: str, factor: int, outer: str, inner: str) -> Schedule:
        """Two loops, the inner of `factor` iterations."""
        count = as_integer(factor, "a factor")
        return _wrap(native.split(self._handle, as_name(loop), count, *_names(outer, inner)))

    def fuse(self, outer: str, inner: str, fused: str) -> Schedule:
        """One loop over both."""
        return _wrap(native.fuse(self._handle, *_names(outer, inner, fused)))

    def reorder(self, *loops: str | Sequence[str]) -> Schedule:
        """Puts these loops in this order, in the places that they hold."""
        flat = [n for each in loops for n in (each if isinstance(each, tuple | list) else [each])]
        return _wrap(native.reorder(self._handle, _names(*flat)))

    def vectorize(self, loop: str) -> Schedule:
        """Runs the loop in vectors of the target's width."""
        return _wrap(native.vectorize(self._handle, as_name(loop)))

    def unroll(self, loop: str, factor: int | None = None) -> Schedule:
        """Writes out the whole loop, or `factor` iterations in each trip."""
        count = 0 if factor is None else as_integer(factor, "a factor")
        return _wrap(native.unroll(self._handle, as_name(loop), count))

    def parallel(self, loop: str) -> Schedule:
        """Gives each thread a contiguous share."""
        return _wrap(native.parallel(self._handle, as_name(loop)))

    def compute_inline(self) -> Schedule:
        """Computes the stage wherever it is read."""
        return _wrap(native.compute_inline(self._handle))

    def compute_at(self, consumer: Tensor | str, loop: str) -> Schedule:
        """Each iteration of the consumer's loop computes the box that it reads."""
        return _wrap(native.compute_at(self._handle, _tensor(consumer), as_name(loop)))

    def accumulate_at(self, loop: str) -> Schedule:
        """Each iteration folds its tile in a local array, then adds that to the result."""
        return _wrap(native.accumulate_at(self._handle, as_name(loop)))

    def pack(self, tensor: Tensor | str, loop: str) -> Schedule:
        """Each iteration first copies what it reads of the tensor, in the order of reading."""
        return _wrap(native.pack(self._handle, _tensor(tensor), as_name(loop)))

    def layout(self, tensor: Tensor | str) -> Schedule:
        """Before the loops, copies all that they read of an input, in the order of reading."""
        return _wrap(native.layout(self._handle, _tensor(tensor)))

    def rfactor(self, axis: str, factor: int, partial: str) -> Schedule:
        """A new stage, `partial`, reduces each block of the axis."""
        count = as_integer(factor, "a factor")
        return _wrap(native.rfactor(self._handle, as_name(axis), count, as_name(partial)))

    def prefetch(self, tensor: Tensor | str, loop: str, ahead: str, distance: int) -> Schedule:
        """Each iteration of `loop` prefetches what it would touch were `ahead` further on."""
        steps = as_integer(distance, "a distance")
        names = _tensor(tensor), as_name(loop), as_name(ahead)
        return _wrap(native.prefetch(self._handle, *names, steps))

    def bind(self, loop: str, index: str) -> Schedule:
        """Spreads the loop over a GPU's `blockIdx.x` to `threadIdx.z`."""
        return _wrap(native.bind(self._handle, *_names(loop, index)))

    def share(
        self,
        tensor: Tensor | str,
        loop: str,
        *,
        pad: int = 0,
        buffers: int = 0,
        transposed: bool = False,
    ) -> Schedule:
        """Each iteration copies what a GPU's block reads of the tensor to shared memory."""
        layout = as_integer(pad, "`pad`"), as_integer(buffers, "`buffers`"), bool(transposed)
        return _wrap(native.share(self._handle, _tensor(tensor), as_name(loop), *layout))

    def tensorize(self, rows: str, columns: str, depth: str) -> Schedule:
        """Runs three loops of a product on a GPU's tensor cores."""
        return _wrap(native.tensorize(self._handle, *_names(rows, columns, depth)))

    def check(self) -> None:
        """Raises unless the steps are legal as a whole."""
        native.check(self._handle)

    def __deepcopy__(self, memo: object) -> Schedule:
        return self

    def __str__(self) -> str:
        return str(self._handle)

    def __repr__(self) -> str:
        return f"<strop.Schedule of {self._handle.function.name}:\n{self}>"


_wrap = Schedule._wrap
