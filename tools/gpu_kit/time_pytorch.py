"""Times PyTorch's layernorm or softmax on a GPU, a turn at a time.

Usage: time_pytorch.py OP TYPE ROWS COLUMNS DEVICE_NUMBER

It prints PyTorch's name. Then for each line that it reads, a number of calls, it makes them back to
back and prints the seconds that they took between two events.
"""

import sys
from collections.abc import Callable

import torch


def prepare(op: str, type_name: str, rows: int, columns: int) -> Callable[[], object]:
    dtype = getattr(torch, type_name)
    x = torch.rand(rows, columns, dtype=dtype, device="cuda")
    if op == "softmax":
        return lambda: torch.softmax(x, 1)
    scale = torch.rand(columns, dtype=dtype, device="cuda")
    shift = torch.rand(columns, dtype=dtype, device="cuda")
    return lambda: torch.nn.functional.layer_norm(x, (columns,), scale, shift)


def seconds_of(call: Callable[[], object], calls: int) -> float:
    start = torch.cuda.Event(enable_timing=True)
    end = torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(calls):
        call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / 1000


def main() -> None:
    op, type_name, rows, columns, device = sys.argv[1:]
    torch.cuda.set_device(int(device))
    call = prepare(op, type_name, int(rows), int(columns))
    call()
    print(f"PyTorch {torch.__version__}", flush=True)
    for line in sys.stdin:
        print(seconds_of(call, int(line)), flush=True)


if __name__ == "__main__":
    main()
