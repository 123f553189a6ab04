"""Has one of Halide's autoschedulers schedule a case, for its exact sizes."""

import importlib.metadata
import signal
import time
from collections.abc import Callable
from math import ceil, prod
from pathlib import Path
from string import Template
from typing import Any

import halide as hl

from .job import Job, braces

PACKAGE = Path(hl.__file__).parent

TARGETS = {
    "cpu:avx512": "x86-64-linux-sse41-avx-f16c-fma-avx2-avx512-avx512_skylake",
    "cpu:avx2": "x86-64-linux-sse41-avx-f16c-fma-avx2",
    "cpu:sse2": "x86-64-linux",
}

RUN = Template("""\
#include <HalideBuffer.h>

extern "C" int kernel_argv(void** arguments);

extern "C" int run(void* const* tensors) {
  using Buffer = Halide::Runtime::Buffer<float>;
  static const std::vector<int> shapes[] = $shapes;
  Buffer buffers[$count];
  void* arguments[$count];
  for (int i = 0; i < $count; ++i) {
    buffers[i] = Buffer(static_cast<float*>(tensors[i]), shapes[i]);
    arguments[i] = buffers[i].raw_buffer();
  }
  return kernel_argv(arguments);
}
""")

# Halide lists a tensor's dimensions from the innermost outward.
x, y = hl.Var("x"), hl.Var("y")


def matmul(job: Job, a: Any, b: Any) -> Any:
    k = hl.RDom([(0, job.sizes["K"])])
    product, output = hl.Func(), hl.Func()
    product[x, y] = 0.0
    product[x, y] += a[k.x, y] * b[x, k.x]
    output[x, y] = product[x, y]
    return output


def layernorm(job: Job, rows: Any, scale: Any, shift: Any) -> Any:
    columns = job.sizes["C"]
    c = hl.RDom([(0, columns)])
    total, mean, squares, rstd, output = (hl.Func() for _ in range(5))
    total[y] = 0.0
    total[y] += rows[c.x, y]
    mean[y] = total[y] / columns
    squares[y] = 0.0
    squares[y] += (rows[c.x, y] - mean[y]) * (rows[c.x, y] - mean[y])
    rstd[y] = 1 / hl.sqrt(squares[y] / columns + hl.f32(1e-5))
    output[x, y] = (rows[x, y] - mean[y]) * rstd[y] * scale[x] + shift[x]
    return output


def softmax(job: Job, rows: Any) -> Any:
    c = hl.RDom([(0, job.sizes["C"])])
    peak, weight, total, output = (hl.Func() for _ in range(4))
    peak[y] = hl.Float(32).min()
    peak[y] = hl.max(peak[y], rows[c.x, y])
    weight[x, y] = hl.exp(rows[x, y] - peak[y])
    total[y] = 0.0
    total[y] += weight[c.x, y]
    output[x, y] = weight[x, y] / total[y]
    return output


DEFINITIONS: dict[str, Callable[..., Any]] = {
    "matmul": matmul,
    "layernorm": layernorm,
    "softmax": softmax,
}


def promise_shape(buffer: Any, shape: list[int]) -> None:
    """Tells Halide what Strop knows: the exact sizes, and that the tensor is dense."""
    for axis, extent in enumerate(shape):
        dimension = buffer.dim(axis)
        dimension.set_bounds(0, extent).set_stride(prod(shape[:axis])).set_estimate(0, extent)


def main(job: Job) -> None:
    shapes = [shape[::-1] for shape in job.shapes()]
    inputs = [hl.ImageParam(hl.Float(32), len(s), f"in{i}") for i, s in enumerate(shapes[:-1])]
    output = DEFINITIONS[job.operation](job, *inputs)
    for buffer, shape in zip([*inputs, output.output_buffer()], shapes, strict=True):
        promise_shape(buffer, shape)
    output.set_estimates([(0, extent) for extent in shapes[-1]])

    target = hl.Target(TARGETS.get(job.target, "host"))
    pipeline = hl.Pipeline(output)
    hl.load_plugin(str(next(PACKAGE.glob(f"lib*/libautoschedule_{job.method.lower()}.so"))))
    parameters = hl.AutoschedulerParams(job.method, {"parallelism": str(job.threads)})
    start = time.monotonic()
    signal.alarm(ceil(job.budget))
    pipeline.apply_autoscheduler(target, parameters)
    signal.alarm(0)
    effort = f"scheduled in {time.monotonic() - start:.1f} s"

    pipeline.compile_to_object(job.path("kernel.o"), inputs, "kernel", target)
    source = RUN.substitute(shapes=braces([braces(shape) for shape in shapes]), count=len(shapes))
    flags = [f"-I{PACKAGE}/include", job.path("kernel.o")]
    job.deliver(source, flags, f"{importlib.metadata.version('halide')}, {effort}")


if __name__ == "__main__":
    main(Job.from_command_line())
