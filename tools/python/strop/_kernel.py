"""Kernels: defining, calling and tuning them."""

import datetime
import functools
import os
import re
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Unpack

from strop import _arrays, _native
from strop._compiler import Compiler, Names, Sizes, describe, format_sizes
from strop._device import DeviceBuffer, choose_target, tensors_among
from strop._native import Buffer, Error, Function, Target
from strop._options import Options, Settings
from strop._signature import (
    Parameter,
    Shapes,
    checked_sizes,
    match_inputs,
    match_outputs,
    parameters_of,
    shape_of,
    whole_number,
)
from strop._targets import target_named
from strop._tuning import TuneResult, run_search, seconds_in

Bound = Mapping[str, Buffer | int | float]
Defines = Mapping[str, str | int | float] | None

# Tuning through one kernel must reach every other of the same function.
_kernels: "weakref.WeakSet[Kernel]" = weakref.WeakSet()
_kernels_lock = threading.Lock()


class Kernel(_native.Dispatcher):
    """A function of tensors, which is compiled for the shapes and the devices that it meets.

    A call takes the inputs, by position or by name, and returns the output, or a tuple of several.
    `out` gives the tensors to write, and `sizes` those sizes that no shape settles. Any thread may
    call it at any time, and the GIL is released while it runs.
    """

    name: str
    sizes: tuple[str, ...]
    """The names of its size symbols."""
    parameters: tuple[Parameter, ...]
    """All of them, in the order of a C call."""
    inputs: tuple[Parameter, ...]
    """Those that a call takes."""
    outputs: tuple[Parameter, ...]
    """Those that a call returns."""

    def __init__(self, function: Function, **options: Unpack[Options]) -> None:
        """Kernels come from `define`, `op`, `load` and `Builder.function`."""
        self._start(Compiler(function, Settings().changed(options)), {})

    @staticmethod
    def _of(compiler: Compiler, bound: Bound) -> "Kernel":
        kernel = Kernel.__new__(Kernel)
        kernel._start(compiler, bound)
        return kernel

    def _start(self, compiler: Compiler, bound: Bound) -> None:
        super().__init__(compiler.function, list(bound))
        self._compiler = compiler
        self._function = compiler.function
        self._options = compiler.settings
        self._bound = bound
        self._bound_on: dict[Target, Mapping[str, object]] = {}
        self._bound_code: dict[_native.Kernel, _native.Kernel] = {}
        self._packed_calls: dict[tuple[int, ...], _native.Kernel] = {}
        self.name = self._function.name
        self.sizes = tuple(self._function.sizes)
        self.parameters = parameters_of(self._function)
        self.inputs = tuple(p for p in self.parameters if p._is_read and p.name not in bound)
        self.outputs = tuple(p for p in self.parameters if p._is_written)
        with _kernels_lock:
            _kernels.add(self)

    def with_options(self, **options: Unpack[Options]) -> "Kernel":
        """The same kernel, with these options of `define` changed."""
        compiler = self._compiler.changed(self._function, self._options.changed(options))
        return Kernel._of(compiler, self._bound)

    def renamed(self, name: str) -> "Kernel":
        """The same kernel under another name, by which it is tuned and exported."""
        compiler = self._compiler.changed(self._function.renamed(name), self._options)
        return Kernel._of(compiler, self._bound)

    def bind(self, /, **constants: Any) -> "Kernel":
        """A kernel of the other inputs, which holds a copy of these, such as weights.

        They are laid out once, as the schedule asks, and `tune` chooses that layout too.
        """
        bound = dict(self._bound)
        with self._doing("bind the inputs of"):
            given = match_inputs(self.inputs, (), constants, all_needed=False)
            for parameter in self.inputs:
                if parameter.name not in given:
                    continue
                if parameter._is_written:
                    raise Error(f"`{parameter.name}` is written")
                bound[parameter.name] = _copy_on_host(given[parameter.name], parameter)
        return Kernel._of(self._compiler, bound)

    def infer(self, /, *inputs: Any, sizes: Sizes | None = None, **named: Any) -> Shapes:
        """The sizes and the outputs' shapes of a call. An input may be just its shape."""
        with self._doing("call"):
            settled, shapes = self._infer(match_inputs(self.inputs, inputs, named), sizes)
        return Shapes(settled, tuple(shapes[output.name] for output in self.outputs))

    def tune(
        self,
        /,
        *inputs: Any,
        time: str | float | datetime.timedelta | None = None,
        trials: int | None = None,
        sizes: Sizes | None = None,
        seed: int = 0,
        cold_cache: bool = False,
        progress: bool = True,
        **named: Any,
    ) -> TuneResult:
        """Searches for the fastest schedule on the shapes of these inputs, which it never changes.

        Inputs that are left out are made up. The search ends when `time` or `trials` is spent, by
        default after a minute, or when it converges. Each trial is saved at once, so Ctrl-C loses
        none. From then on, kernels whose schedule is "best" use the best.
        """
        with self._doing("tune"):
            self._compiler.require_source("tuned")
            given = match_inputs(self.inputs, inputs, named, all_needed=False)
            copies = {
                p.name: _copy_on_host(given[p.name], p) for p in self.inputs if p.name in given
            }
            target = self._target(given)
            settled, _ = self._infer(copies, sizes, fixed={})
            search = _native.Search(
                function=self._function,
                target=target,
                inputs={**self._bound, **copies},
                constants=self._constants,
                sizes=settled,
                seconds=seconds_in(time),
                trials=None if trials is None else whole_number(trials, "`trials`", least=1),
                seed=whole_number(seed, "`seed`", bits=64),
                cold_cache=bool(cold_cache),
                database=self._options.database_path,
                verbose="tuner" in self._options.debug,
            )
        try:
            return run_search(search, describe(self._function, settled, target), progress)
        finally:
            _forget_winners(self.name)

    def source(self, form: str, /, *inputs: Any, sizes: Sizes | None = None, **named: Any) -> str:
        """One stage of what a call would run: "schedule", "loops", "llvm", "asm", "cuda", "ptx" or
        "opencl". An input may be just its shape. With none, only `sizes` are fixed.
        """
        with self._doing("show"):
            self._compiler.require_source("shown")
            given = match_inputs(self.inputs, inputs, named, all_needed=False)
            tensors = {name: each for name, each in given.items() if not isinstance(each, tuple)}
            target = self._target(tensors)
            settled = self._infer(given, sizes)[0] if given else checked_sizes(sizes)
            if form == "schedule":
                return str(self._compiler.schedule(target, settled, self._constants))
            return self._compiler.compile(target, settled, self._constants).source(form)

    def export(self, directory: str | os.PathLike[str], name: str = "kernels") -> None:
        """Writes a C library of this kernel alone, as `strop.export` does."""
        from strop._library import export

        export([self], directory, name)

    def call_packed(
        self, addresses: Sequence[int], sizes: Sequence[int], stream: int | None = None
    ) -> None:
        """Takes an address for each parameter that is not bound, and a value for each of `sizes`.

        The caller vouches for the memory. On a GPU a tensor's address is its handle, and with no
        stream the call joins that of the target's `DeviceBuffer`s.
        """
        with self._doing("call"):
            values = tuple(whole_number(value, "a size") for value in sizes)
            pointers = [whole_number(address, "an address", bits=64) for address in addresses]
            if (code := self._packed_calls.get(values)) is None:
                if len(values) != len(self.sizes):
                    raise Error(f"it has {len(self.sizes)} sizes, but it was given {len(values)}")
                named = dict(sorted(zip(self.sizes, values, strict=True)))
                code = self._packed_calls[values] = self._code(self._target(), named)
            code.call_packed(pointers, values, whole_number(stream or 0, "`stream`", bits=64))

    def __deepcopy__(self, memo: object = None) -> "Kernel":
        """It is immutable, so the copy of a model shares it."""
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Callable[..., "Kernel"], tuple[Function, Settings, Bound]]:
        """Without its code: the process that unpickles it compiles for its own machine."""
        with self._doing("pickle"):
            self._compiler.require_source("pickled")
        return _unpickle, (self._function, self._options, self._bound)

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(map(str, each)) for each in (self.inputs, self.outputs))
        return f"<strop.Kernel {self.name}({inputs}) -> ({outputs})>"

    def _prepare(
        self, arguments: dict[str, Any], sizes: Sizes
    ) -> tuple[_native.Kernel, Target, list[Callable[[], Any]]] | None:
        """What the dispatcher needs for new shapes. None sends it to `_call_staged`."""
        with self._doing("call"):
            target = self._target(arguments)
            settled, shapes = self._infer(arguments, sizes)
            like = next(iter(tensors_among(arguments).values()), None)
            missing = [output for output in self.outputs if output.name not in arguments]
            if not isinstance(like, DeviceBuffer) and any(
                _arrays.result_dtype(output.dtype, like) != output.dtype._storage
                for output in missing
            ):
                return None
            allocators = [_allocator(like, output, shapes[output.name]) for output in missing]
        return self._code(target, settled), target, allocators

    def _call_staged(self, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """A call that the dispatcher could not make as it stood."""
        named = dict(keywords)
        with self._doing("call"):
            sizes = checked_sizes(named.pop("sizes", None))
            outputs = match_outputs(self.outputs, named.pop("out", None))
            given = match_inputs(self.inputs, inputs, named) | outputs
            staged = {
                p.name: _arrays.stage(given[p.name], p) for p in self.parameters if p.name in given
            }
            values = {name: each.value for name, each in staged.items()}
            tensors = {name: given[name] for name in tensors_among(values)}
            self._target(tensors)
            _arrays.check_apart({p.name: given[p.name] for p in self.outputs if p.name in given})
            _, shapes = self._infer(values, sizes)
            like = next(iter(tensors.values()), None)
            for output in self.outputs:
                if output.name not in given:
                    given[output.name] = _allocator(like, output, shapes[output.name])()
                    staged[output.name] = _arrays.stage(given[output.name], output)
            self._call_direct(
                tuple(staged[p.name].value for p in self.inputs),
                tuple(staged[p.name].value for p in self.outputs if not p._is_read),
                sizes,
            )
            for output in self.outputs:
                staged[output.name].write_back()
        results = tuple(given[output.name] for output in self.outputs)
        return results[0] if len(results) == 1 else results or None

    @contextmanager
    def _doing(self, action: str) -> Iterator[None]:
        """Makes an error say which kernel it is about."""
        try:
            yield
        except Error as error:
            if not str(error).startswith(f"`{self.name}` failed"):
                cause = str(error).removeprefix(f"cannot call `{self.name}`: ")
                error.args = (f"cannot {action} `{self.name}`: {cause}",)
            raise

    @property
    def _constants(self) -> Names:
        return tuple(sorted(name for name, held in self._bound.items() if isinstance(held, Buffer)))

    @property
    def _bound_sizes(self) -> Sizes:
        """Those that are an extent of a bound input."""
        return {
            str(extent): value
            for p in self.parameters
            if p.name in self._bound
            for extent, value in zip(p.shape, shape_of(p.name, self._bound[p.name]), strict=True)
            if extent in self.sizes
        }

    def _target(self, arguments: Mapping[str, Any] | None = None) -> Target:
        if not arguments:
            return target_named(self._options.target or "cpu", self._options.threads)
        scalars = {p.name for p in self.parameters if p.kind == "scalar"}
        tensors = tensors_among({n: each for n, each in arguments.items() if n not in scalars})
        return choose_target(tensors, self._options.target, self._options.threads)

    def _infer(
        self, arguments: Mapping[str, Any], sizes: object, fixed: Sizes | None = None
    ) -> tuple[Sizes, dict[str, tuple[int, ...]]]:
        """Every size, and every parameter's shape. `fixed` is by default the schedule's."""
        fixed = self._compiler.fixed_sizes if fixed is None else fixed
        known = {name: shape_of(name, each) for name, each in {**self._bound, **arguments}.items()}
        try:
            settled, shapes = self._function.infer(known, fixed | checked_sizes(sizes))
        except Error as error:
            if not fixed:
                raise
            raise Error(f"{error}; its schedule is only for {format_sizes(fixed)}") from None
        return settled, {name: tuple(shape) for name, shape in shapes.items()}

    def _code(self, target: Target, sizes: Sizes) -> _native.Kernel:
        code = self._compiler.compile(target, sizes, self._constants)
        if not self._bound:
            return code
        if target not in self._bound_on:
            self._bound_on[target] = {n: _move(held, target) for n, held in self._bound.items()}
        if (bound := self._bound_code.get(code)) is None:
            bound = self._bound_code[code] = code.bind(dict(self._bound_on[target]))
        return bound


def _unpickle(function: Function, settings: Settings, bound: Bound) -> Kernel:
    """Stored pickles name this function and the classes of its arguments, so none may move."""
    return Kernel._of(Compiler(function, settings), bound)


def _forget_winners(name: str) -> None:
    with _kernels_lock:
        namesakes = [kernel for kernel in _kernels if kernel.name == name]
    for kernel in namesakes:
        kernel._compiler.forget_winners()
        kernel._bound_code = {}
        kernel._packed_calls = {}
        kernel._forget_plans()


def _copy_on_host(value: Any, parameter: Parameter) -> Buffer | int | float:
    name = f"`{parameter.name}`"
    if parameter.kind == "scalar" or (not parameter.shape and _arrays.is_number(value)):
        return _arrays.to_number(value, name)
    buffer = _arrays.to_buffer(value, parameter.dtype, name)
    if len(buffer.shape) != len(parameter.shape):
        raise Error(f"{name} must have rank {len(parameter.shape)}, not the shape {buffer.shape}")
    return buffer


def _move(value: Buffer | int | float, target: Target) -> object:
    if not isinstance(value, Buffer) or not target.is_gpu:
        return value
    moved = _native.DeviceBuffer(target, value.type, value.shape)
    moved._write(value)
    return moved


def _allocator(like: Any, output: Parameter, shape: tuple[int, ...]) -> Callable[[], Any]:
    if isinstance(like, DeviceBuffer):
        return functools.partial(DeviceBuffer._zeros, like._device, output.dtype, shape)
    return _arrays.allocator(like, shape, _arrays.result_dtype(output.dtype, like))


def _define_texts(defines: Defines) -> dict[str, str]:
    if not isinstance(defines, Mapping | None):
        raise Error(f'`defines` must be like {{"eps": 1e-5}}, not {defines!r}')
    return {
        str(name): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in (defines or {}).items()
    }


def define(
    source: str | os.PathLike[str],
    name: str | None = None,
    *,
    defines: Defines = None,
    **options: Unpack[Options],
) -> Kernel:
    """A kernel from index notation: its text, or the `Path` of its file.

    `name` picks one `def` of several, and `defines` fills the holes of a template.
    """
    if not isinstance(source, str | os.PathLike):
        raise Error(f"`source` must be a text or a path, not of type {type(source).__name__}")
    if isinstance(source, str) and re.fullmatch(r"\w+|\S+\.tc", source):
        raise Error(
            f"`{source}` is no index notation: a file is given as a `Path`, "
            "and a library op to `strop.op`"
        )
    read = Function.parse if isinstance(source, str) else Function.read
    function, messages = read(os.fspath(source), str(name or ""), _define_texts(defines))
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return Kernel(function, **options)


def op(name: str, *, defines: Defines = None, **options: Unpack[Options]) -> Kernel:
    """An op of the library, as `strop ops` lists them. `defines` sets its parameters."""
    return Kernel(Function.op(str(name), _define_texts(defines)), **options)
