"""The tensors of NumPy, PyTorch and other libraries, where they cannot pass as they are."""

import functools
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strop import _native
from strop._native import Buffer, Error, Type
from strop._signature import Parameter, shape_of

_PLAIN_TYPES = {
    str(plain): plain
    for plain in (
        Type("bool", 1),
        Type("bfloat", 16),
        *(Type("float", bits) for bits in (16, 32, 64)),
        *(Type(kind, bits) for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    )
}


def is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_number(value: object) -> bool:
    return isinstance(value, int | float)


def to_numpy(value: Any, name: str = "the tensor") -> NDArray[Any]:
    """A dense and aligned host array of its values, which is a copy only if it must be."""
    array = _view_on_host(value, name)
    return np.require(array, array.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED"])


def _view_on_host(value: Any, name: str) -> NDArray[Any]:
    try:
        if is_torch(value):
            widened = value.detach().float() if _dtype_name(value) == "bfloat16" else value
            return np.asarray(widened.numpy(force=True))
        if isinstance(value, np.ndarray | np.generic):
            return np.asarray(value)
        if hasattr(value, "__dlpack__"):
            return np.from_dlpack(value)
        return np.asarray(memoryview(value))
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        cause = f": {error}" if hasattr(value, "__dlpack__") else ""
        raise Error(
            f"{name} must be a NumPy array, a PyTorch tensor, or a DLPack tensor in host memory, "
            f"but this one of type {type(value).__name__} is not{cause}"
        ) from None


def _dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.") if is_torch(tensor) else str(tensor.dtype.name)


def type_of(tensor: Any, name: str) -> Type:
    """That of a PyTorch tensor or a NumPy array."""
    if (dtype := _dtype_name(tensor)) not in _PLAIN_TYPES:
        raise Error(f"{name} holds {dtype}, which no kernel takes")
    return _PLAIN_TYPES[dtype]


def check_type(tensor: Any, wanted: Type, name: str, *, converts: bool = True) -> None:
    dtype = _dtype_name(tensor)
    if dtype == wanted._storage:
        return
    if not (
        converts and dtype in _PLAIN_TYPES and _native.can_convert(_PLAIN_TYPES[dtype], wanted)
    ):
        stored = "" if str(wanted) == wanted._storage else f", as {wanted._storage}"
        raise Error(f"{name} must hold {wanted}{stored}, but it holds {dtype}")


def to_buffer(value: Any, wanted: Type, name: str) -> Buffer:
    """A copy on the host. It is cast only if NumPy lacks the type."""
    if isinstance(value, _native.DeviceBuffer):
        _check_buffer(value, wanted, name)
        return value._read()
    array = to_numpy(value, name)
    check_type(value if is_torch(value) else array, wanted, name)
    if array.dtype.name == wanted._storage:
        return Buffer.of(array, wanted)
    return Buffer.of(array, type_of(array, name)).cast(wanted, name)


def from_buffer(buffer: Buffer, name: str, wanted: Type | None = None) -> NDArray[Any]:
    """A copy, by default in the nearest type that NumPy has."""
    plain = _native.numpy_type(wanted or buffer.type)
    array = np.empty(buffer.shape, str(plain))
    (buffer if plain == buffer.type else buffer.cast(plain, name)).copy_to(array)
    return array


def _check_buffer(buffer: _native.DeviceBuffer, wanted: Type, name: str) -> None:
    if buffer.dtype != wanted:
        raise Error(f"{name} must hold {wanted}, but it holds {buffer.dtype}")


def to_number(value: Any, name: str) -> int | float:
    """That of a scalar of NumPy's, or of a tensor with no dimensions."""
    if is_torch(value):
        _check_no_gradient(value, name)
    number = (
        value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value
    )
    if not isinstance(number, int | float):
        raise Error(f"{name} must be a number, not of type {type(value).__name__}")
    if isinstance(number, int) and abs(number) > sys.float_info.max:
        raise Error(f"{name} is too large for any type")
    return number


@dataclass(frozen=True)
class Staged:
    """An argument in a form that a kernel takes, and how a result gets back to the caller's."""

    value: object
    write_back: Callable[[], object] = lambda: None


def stage(value: Any, parameter: Parameter) -> Staged:
    name = f"`{parameter.name}`"
    takes_number = not parameter.shape and not parameter._is_written
    if parameter.kind == "scalar" or (takes_number and isinstance(value, int | float | np.generic)):
        return Staged(to_number(value, name))
    if isinstance(value, _native.DeviceBuffer):
        _check_buffer(value, parameter.dtype, name)
        return Staged(value)
    if is_torch(value):
        return _stage_torch(value, parameter, name)
    array = _view_on_host(value, name)
    check_type(array, parameter.dtype, name)
    if parameter._is_written and (not array.flags.writeable or isinstance(value, np.generic)):
        raise Error(f"{name} is written, but it is read-only")
    return _stage_on_host(array, parameter, name, functools.partial(np.copyto, array))


def _stage_on_host(
    tensor: Any, parameter: Parameter, name: str, store: Callable[[NDArray[Any]], object]
) -> Staged:
    if _dtype_name(tensor) == parameter.dtype._storage != "bfloat16":
        dense = to_numpy(tensor, name)
        return Staged(dense, lambda: store(dense)) if dense is not tensor else Staged(dense)
    if parameter._is_read:
        buffer = to_buffer(tensor, parameter.dtype, name)
    else:
        buffer = Buffer(parameter.dtype, tuple(tensor.shape))
    return Staged(buffer, lambda: store(from_buffer(buffer, name, type_of(tensor, name))))


def _check_no_gradient(tensor: Any, name: str) -> None:
    if tensor.requires_grad and sys.modules["torch"].is_grad_enabled():
        raise Error(
            f"{name} requires a gradient, which a plain call would lose: "
            "use `torch.no_grad()`, or make the kernel an op with `strop.custom_op`"
        )


def _stage_torch(tensor: Any, parameter: Parameter, name: str) -> Staged:
    torch = sys.modules["torch"]
    _check_no_gradient(tensor, name)
    if tensor.device.type not in ("cpu", "cuda"):
        raise Error(f"{name} is on the device {tensor.device}, but kernels run on cpu and cuda")
    if tensor.layout != torch.strided or tensor.is_nested:
        raise Error(f"{name} is sparse or nested, but kernels take plain tensors")
    on_host = tensor.device.type == "cpu"
    check_type(tensor, parameter.dtype, name, converts=on_host)

    exchanges = getattr(type(tensor), "__dlpack_c_exchange_api__", None) is not None
    if exchanges and _dtype_name(tensor) == parameter.dtype._storage:
        if _native.passes_as_it_is(tensor):
            return Staged(tensor)
        dense = tensor.new_empty(tensor.shape)
        return Staged(
            dense.copy_(tensor) if parameter._is_read else dense, lambda: tensor.copy_(dense)
        )
    if not on_host:
        raise Error(f"{name} is on a GPU, which needs a PyTorch with DLPack's C exchange API")
    return _stage_on_host(tensor, parameter, name, lambda array: tensor.copy_(torch.tensor(array)))


def _addresses(tensor: Any, name: str) -> NDArray[Any]:
    """An array that lies where the tensor does, which may be on a GPU. It must not be read."""
    if not is_torch(tensor):
        return _view_on_host(tensor, name)
    size = tensor.element_size()
    layout = {
        "version": 3,
        "data": (tensor.data_ptr(), True),
        "typestr": f"|V{size}",
        "shape": tuple(tensor.shape),
        "strides": tuple(size * stride for stride in tensor.stride()),
    }
    return np.asarray(SimpleNamespace(__array_interface__=layout))


def _may_overlap_itself(array: NDArray[Any]) -> bool:
    """False for whatever slices and transposes make of a dense array."""
    span = array.itemsize
    for stride, extent in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if extent > 1 and stride < span:
            return True
        span += stride * (extent - 1)
    return False


def check_apart(outputs: Mapping[str, Any]) -> None:
    """Raises if two elements of these share memory, which their dense copies would hide."""
    seen: dict[str, NDArray[Any]] = {}
    for name, tensor in outputs.items():
        if isinstance(tensor, _native.DeviceBuffer) or 0 in shape_of(name, tensor):
            continue
        array = _addresses(tensor, f"`{name}`")
        if _may_overlap_itself(array):
            raise Error(f"`{name}` is written, but its elements share memory")
        for other, earlier in seen.items():
            if np.shares_memory(array, earlier):
                raise Error(f"the output `{other}` overlaps `{name}` in memory")
        seen[name] = array


def result_dtype(held: Type, like: Any) -> str:
    """The dtype of a new output, beside the tensor `like`."""
    if is_torch(like) and (like.device.type != "cpu" or held.kind == "bfloat"):
        return held._storage
    return (
        str(_native.numpy_type(held)) if held.fraction or held.kind == "bfloat" else held._storage
    )


def allocator(like: Any, shape: tuple[int, ...], dtype: str) -> Callable[[], Any]:
    """Makes uninitialized tensors of the library and the device of `like`, with no Python code."""
    if not is_torch(like):
        return functools.partial(np.empty, shape, np.dtype(dtype))
    torch = sys.modules["torch"]
    held = getattr(torch, dtype)
    if like.device.type != "cpu":
        return functools.partial(like.new_empty(0, dtype=held).new_empty, shape)
    try:
        # What `torch.compile` allocates with. It takes a quarter of the time of `new_empty`.
        empty = torch._C._dynamo.guards._empty_strided_cpu
    except AttributeError:
        return functools.partial(torch.empty, shape, dtype=held, device="cpu")
    strides = tuple(math.prod(max(n, 1) for n in shape[d + 1 :]) for d in range(len(shape)))
    return functools.partial(empty, shape, strides, held)
