"""Stands in for PyTorch, which needs a GPU. By its clock, each softmax takes 1,000 seconds."""

from types import SimpleNamespace

__version__ = "stub"
float32 = "float32"
calls = []


class Event:
    def __init__(self, enable_timing):
        assert enable_timing

    def record(self):
        self.calls = len(calls)

    def synchronize(self):
        pass

    def elapsed_time(self, end):
        return 1e6 * (end.calls - self.calls)


def rand(*shape, dtype, device):
    assert (dtype, device) == (float32, "cuda")
    return shape


def softmax(x, dim):
    assert (x, dim) == ((8, 64), 1)
    calls.append(x)


cuda = SimpleNamespace(Event=Event, set_device=lambda number: None)
