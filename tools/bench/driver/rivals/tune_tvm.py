"""Tunes one of TVM's own operators with MetaSchedule's default space and search."""

import os
import time
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any

import tvm
import tvm.s_tir.tensor_intrin  # Slow to load, so that is done before the budget starts.
import tvm_ffi
from tvm import te, topi
from tvm.ir.utils import derived_object
from tvm.s_tir import meta_schedule as ms

from .job import Job, braces

PROCESSORS = {"cpu:avx512": "skylake-avx512", "cpu:avx2": "haswell", "cpu:sse2": "x86-64"}

RUN = Template("""\
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/extra/module.h>
#include <tvm/ffi/function.h>

#include <vector>

extern "C" int run(void* const* tensors) {
  static auto* module = new tvm::ffi::Module(tvm::ffi::Module::LoadFromFile("$module"));
  static const tvm::ffi::Function kernel = (*module)->GetFunction("main").value();
  static std::vector<int64_t> shapes[] = $shapes;
  DLTensor views[$count];
  tvm::ffi::AnyView arguments[$count];
  for (int i = 0; i < $count; ++i) {
    const int rank = shapes[i].size();
    views[i] = {tensors[i], {kDLCPU, 0}, rank, {kDLFloat, 32, 1}, shapes[i].data()};
    arguments[i] = &views[i];
  }
  tvm::ffi::Any result;
  kernel.CallPacked(arguments, $count, &result);
  return 0;
}
""")


class BudgetSpentError(Exception):
    """Is registered, so that it keeps its type on the way through TVM's C++."""


def define(job: Job) -> Any:
    inputs = [te.placeholder(shape, "float32") for shape in job.shapes()[:-1]]
    if job.operation == "matmul":
        output = topi.matmul(*inputs)
    elif job.operation == "layernorm":
        output = topi.nn.layer_norm(*inputs, axis=[1], epsilon=1e-5)
    else:
        output = topi.nn.softmax(*inputs)
    return te.create_prim_func([*inputs, output])


def stop_at(deadline: float) -> Any:
    """MetaSchedule counts trials and not time. This ends it after the batch that runs over."""

    @derived_object
    class Stop(ms.measure_callback.PyMeasureCallback):
        def apply(self, *_: object) -> None:
            if time.monotonic() > deadline:
                raise BudgetSpentError

    return Stop()


def build(module: Any, target: Any, _parameters: object) -> Any:
    """The default would spend each batch loading tensor intrinsics, which float32 never uses."""
    return tvm.build(module, target=target)


def tune(job: Job, function: Any, target: Any) -> Any:
    """Returns the database of trials."""
    database = ms.database.JSONDatabase(work_dir=job.folder)
    cores = len(os.sched_getaffinity(0))
    callbacks = ms.MeasureCallback.create("default")
    with suppress(BudgetSpentError):
        ms.tune_tir(
            function,
            target,
            job.folder,
            max_trials_global=1_000_000,
            # The default is 64, which would overrun a short budget many times.
            num_trials_per_iter=min(64, max(4, int(job.budget / 4))),
            builder=ms.builder.LocalBuilder(max_workers=cores, f_build=build),
            database=database,
            measure_callbacks=[*callbacks, stop_at(time.monotonic() + job.budget)],
            num_tuning_cores=cores,
            seed=1,
        )
    return database


def deliver(job: Job, schedule: Any, target: Any, summary: str) -> None:
    module = job.path("module.so")
    tvm.compile(schedule.mod, target=target).export_library(module, cc="clang++-19")
    shapes = [braces(shape) for shape in job.shapes()]
    ffi = Path(tvm_ffi.__file__).parent
    # Loading the runtime is what gives the module its thread pool.
    libraries = [ffi / "lib/libtvm_ffi.so", Path(tvm.__file__).parent / "lib/libtvm_runtime.so"]
    flags = [f"-I{ffi}/include", "-Wl,--no-as-needed"]
    for library in libraries:
        flags += [str(library), f"-Wl,-rpath,{library.parent}"]
    source = RUN.substitute(module=module, shapes=braces(shapes), count=len(shapes))
    job.deliver(source, flags, summary)


def main(job: Job) -> None:
    tvm_ffi.register_error(BudgetSpentError)
    os.environ["TVM_NUM_THREADS"] = str(job.threads)
    # Its own pinning would ignore the cores that this process was given.
    os.environ["TVM_BIND_THREADS"] = "0"
    processor = PROCESSORS.get(job.target) or tvm.target.codegen.llvm_get_system_cpu()
    target = tvm.target.Target({"kind": "llvm", "mcpu": processor, "num-cores": job.threads})
    function = define(job)
    start = time.monotonic()
    database = tune(job, function, target)
    effort = f"{len(database)} trials in {time.monotonic() - start:.0f} s"
    schedule = ms.tir_integration.compile_tir(database, function, target)
    if schedule is None:
        raise SystemExit(f"none of its {effort} worked")
    deliver(job, schedule, target, f"{tvm.__version__} for {processor}, {effort}")


if __name__ == "__main__":
    main(Job.from_command_line())
