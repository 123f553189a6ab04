#include "search/tuner/workload.h"

#include "core/compile/nvrtc.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/error.h"
#include "core/target/host.h"
#include "search/tuner/device.h"

namespace strop {

Program tunable_program(const TuneRequest& request) {
  if (!host_runs(request.target.isa)) {
    throw InputError("cannot tune for {}: this machine cannot run its code", request.target.name());
  }
  if (const auto& gpu = request.target.gpu; gpu && gpu->api == GpuApi::Cuda) {
    require_nvrtc_to_run(gpu->architecture);
  }
  Program program = specialize(request.program, request.sizes);
  size_values(request.program, request.sizes);  // Names any that are missing.
  return program;
}

RecordId add_workload(Database& database, const TuneRequest& request) {
  const RecordId program = database.add_program({.name = request.program.name,
                                                 .text = serialize(request.program),
                                                 .structure = structure_digest(request.program),
                                                 .source = request.source,
                                                 .source_name = request.source_name});
  return database.add_workload({.program = program,
                                .device = database.add_device(host_device(request.target)),
                                .sizes = request.sizes,
                                .target = request.target.name(),
                                .threads = request.target.threads,
                                .cache = to_string(request.cache),
                                .constants = constant_inputs(request.program)});
}

WorkerTask worker_task(const TuneRequest& request) {
  return {.program = request.program,
          .sizes = request.sizes,
          .target = request.target,
          .inputs = request.inputs,
          .seed = request.seed,
          .cache = request.cache};
}

}  // namespace strop
