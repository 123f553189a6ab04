#include "core/compile/gpu_code.h"

#include "core/codegen/gpu/emit.h"
#include "core/compile/launch_plan.h"
#include "core/compile/nvrtc.h"
#include "core/lower/lower.h"
#include "core/support/error.h"

namespace strop {
namespace {

const Gpu& gpu_of(const Target& target) {
  if (!target.gpu) throw InputError("the target `{}` is not a GPU", target.name());
  return *target.gpu;
}

std::vector<LaunchResources> resources_of(const Function& function, const GpuSource& source) {
  std::vector<LaunchResources> launches;
  visit(function.body, [&](const Stmt& stmt) {
    const auto* launch = as<Launch>(stmt);
    if (launch == nullptr) return;
    launches.push_back({.symbol = source.entries.at(launches.size()).symbol,
                        .threads = launch->block[0] * launch->block[1] * launch->block[2],
                        .shared_bytes = launch->shared_bytes});
  });
  return launches;
}

}  // namespace

std::string gpu_source(const Program& program, const Steps& steps, const Target& target) {
  const Gpu& gpu = gpu_of(target);
  return emit_gpu_source(lower(program, steps, target), gpu).text;
}

GpuCode compile_for_gpu(const Function& function, const Gpu& gpu) {
  const GpuSource source = emit_gpu_source(function, gpu);
  GpuCode code{.launches = resources_of(function, source)};
  if (gpu.api == GpuApi::OpenCl) {
    code.object = make_launch_plan(function, gpu, source.entries, "", source.text);
    return code;
  }
  const CudaBinary binary = compile_cuda(source.text, gpu.architecture);
  code.object = make_launch_plan(function, gpu, source.entries, binary.cubin, binary.ptx);
  code.ptx = binary.ptx;
  for (LaunchResources& launch : code.launches) read_resources(binary.log, launch);
  return code;
}

GpuCode compile_for_gpu(const Program& program, const Steps& steps, const Target& target) {
  const Gpu& gpu = gpu_of(target);
  return compile_for_gpu(lower(program, steps, target), gpu);
}

}  // namespace strop
