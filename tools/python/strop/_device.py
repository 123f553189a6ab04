"""Tensors on GPUs, and the target that a call's tensors ask for."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from strop import _arrays, _native
from strop._dtype import TypeLike, optional_type
from strop._native import Error, Target, Type
from strop._targets import family_of, target_named


class DeviceBuffer(_native.DeviceBuffer):
    """A dense tensor in a GPU's memory, for CUDA without PyTorch and for OpenCL.

    A call on such tensors only joins the device's stream, and its results are such tensors too.
    """

    def __init__(self, values: Any, target: str = "cuda", *, dtype: TypeLike | None = None) -> None:
        """A copy of a host tensor. `dtype` is for those that NumPy lacks."""
        tensor = values if _arrays.is_torch(values) else _arrays.to_numpy(values, "`values`")
        held = optional_type(dtype) or _arrays.type_of(tensor, "`values`")
        self._allocate(target, held, tuple(tensor.shape))
        self.copy_from(tensor)

    def _allocate(self, target: str, held: Type, shape: tuple[int, ...]) -> None:
        self._target = target_named(target)
        self._device = target if ":" in target else f"{target}:0"
        if not self._target.is_gpu:
            raise Error(f"a device buffer needs a GPU's target, and `{target}` is none")
        super().__init__(self._target, held, shape)

    @staticmethod
    def _zeros(target: str, held: Type, shape: tuple[int, ...]) -> "DeviceBuffer":
        zeros = DeviceBuffer.__new__(DeviceBuffer)
        zeros._allocate(target, held, shape)
        return zeros

    @staticmethod
    def like(other: "DeviceBuffer") -> "DeviceBuffer":
        """Zeros, with its device, type and shape."""
        return DeviceBuffer._zeros(other._device, other.dtype, other.shape)

    @property
    def stream(self) -> int:
        """The `CUstream` or `cl_command_queue` that takes its calls and copies."""
        return self._target.stream

    def copy_from(self, values: Any) -> None:
        """Overwrites it, after the work on its stream."""
        self._write(_arrays.to_buffer(values, self.dtype, "`values`"))

    def to_host(self) -> NDArray[Any]:
        """A copy, after the work on its stream."""
        return _arrays.from_buffer(self._read(), "the buffer")

    def synchronize(self) -> None:
        """Waits for the work on its stream, and raises if any of it faulted."""
        self._target.synchronize()

    def __repr__(self) -> str:
        return f"<strop.DeviceBuffer of {self.dtype} {self.shape} on {self._device}>"


def tensors_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if not _arrays.is_number(value)}


def _place_of(tensor: Any) -> str:
    if isinstance(tensor, DeviceBuffer):
        return f"{tensor._device}, in a DeviceBuffer"
    return str(tensor.device) if _arrays.is_torch(tensor) else "cpu"


def choose_target(tensors: Mapping[str, Any], wanted: str | None, threads: int | None) -> Target:
    """The target of a call, where `wanted` is the kernel's option."""
    first = next(iter(tensors), None)
    place = "cpu" if first is None else _place_of(tensors[first])
    for name, tensor in tensors.items():
        if (other := _place_of(tensor)) != place:
            raise Error(f"`{name}` is on {other}, but `{first}` is on {place}")

    def refuse(name: str | None) -> Error:
        return Error(f"`{name}` is on {place}, but the kernel's target is `{wanted}`")

    if place == "cpu":
        # Arrays are copied to a GPU and back, but a PyTorch tensor could have been there.
        for name, tensor in tensors.items():
            if family_of(wanted or "") == "cuda" and _arrays.is_torch(tensor):
                raise refuse(name)
        return target_named(wanted or "cpu", threads)

    device = place.partition(",")[0]
    if family_of(device) not in ("cuda", "opencl"):
        raise Error(f"`{first}` is on the device {device}, but kernels run on cpu and cuda")
    own = target_named(device)
    if wanted is None or wanted == family_of(device):
        return own
    target = target_named(wanted, threads)
    same_device = family_of(wanted) == family_of(device) and target.ordinal == own.ordinal
    if target is not own and not (same_device and device == place):
        raise refuse(first)
    return target
