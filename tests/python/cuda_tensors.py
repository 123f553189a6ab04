"""PyTorch tensors in the memory of the emulated CUDA driver, on which PyTorch itself cannot start.

They tell their device and stream as real ones do, through DLPack's C exchange API.
"""

import ctypes
import os
from pathlib import Path
from typing import ClassVar

import numpy as np
import strop
import torch
from call_kit import BUILD

EMULATOR = Path(os.environ.get("STROP_EMULATOR_DIR", BUILD / "emulator"))
KIND_CUDA = 2

Describe = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p)
CurrentStream = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p)
)


class ExchangeApi(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("unused", ctypes.c_void_p * 4),
        ("describe", Describe),
        ("current_stream", CurrentStream),
    )


def start_emulator():
    """From then on, `dlopen` finds the driver by its name alone."""
    os.environ["STROP_NVRTC"] = str(EMULATOR / "libnvrtc.so.13")
    return ctypes.CDLL(str(EMULATOR / "libcuda.so.1"))


def _python_function(name, result, *arguments):
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


_NAME = b"dlpack_exchange_api"
_open = _python_function("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
_wrap = _python_function("PyCapsule_New", ctypes.py_object, *[ctypes.c_void_p] * 3)
_REAL = ExchangeApi.from_address(_open(torch.Tensor.__dlpack_c_exchange_api__, _NAME))


def _describe(tensor, description):
    status = _REAL.describe(tensor, description)
    device = (ctypes.c_int32 * 2).from_address(description + ctypes.sizeof(ctypes.c_void_p))
    device[:] = KIND_CUDA, tensor.ordinal
    return status


def _current_stream(kind, ordinal, stream):
    stream[0] = CudaTensor.streams.get((kind, ordinal))
    return 0


_API = ExchangeApi(
    _REAL.version, describe=Describe(_describe), current_stream=CurrentStream(_current_stream)
)


class CudaTensor(torch.Tensor):
    """The host faults if it touches the elements, so these methods copy them by the driver."""

    __torch_function__ = torch._C._disabled_torch_function_impl
    __dlpack_c_exchange_api__ = _wrap(ctypes.addressof(_API), _NAME, None)
    streams: ClassVar = {}

    @staticmethod
    def over(memory, ordinal, view):
        """`view` makes a tensor of the memory's bytes."""
        raw = (ctypes.c_char * memory.shape[0]).from_address(memory.handle)
        tensor = view(torch.frombuffer(raw, dtype=torch.uint8)).as_subclass(CudaTensor)
        tensor.memory, tensor.ordinal = memory, ordinal
        return tensor

    @staticmethod
    def of(values, ordinal=0):
        """A copy of a host tensor and all its storage, with the same strides and offset."""
        stored = np.array(values.untyped_storage().tolist() + [0] * 8, np.uint8)
        memory = strop.DeviceBuffer(stored, f"cuda:{ordinal}")
        return CudaTensor.over(memory, ordinal, lambda raw: _laid_out_as(values, raw))

    @property
    def device(self):
        return torch.device("cuda", self.ordinal)

    def cpu(self):
        return _laid_out_as(self, torch.from_numpy(self.memory.to_host()))

    def numpy(self, *, force):
        return self.cpu().numpy()

    def new_empty(self, shape, dtype=None):
        return CudaTensor.of(torch.empty(shape, dtype=dtype or self.dtype), self.ordinal)

    def copy_(self, source):
        raw = self.memory.to_host()
        _laid_out_as(self, torch.from_numpy(raw)).copy_(source.cpu())
        self.memory.copy_from(raw)
        return self


def _laid_out_as(tensor, raw):
    return raw.view(tensor.dtype).as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())
