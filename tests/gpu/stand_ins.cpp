#include "tests/gpu/stand_ins.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/compile/device.h"
#include "core/compile/gpu_code.h"
#include "core/compile/kernel.h"
#include "core/ir/print.h"
#include "core/schedule/text.h"
#include "core/support/files.h"
#include "measure/device_check.h"
#include "tests/emulator/devices.h"

namespace strop {
namespace {

/// With no guard bytes round the tensors, the stand-in sees any stray access, even a read.
std::string run_on_device(const PropertyCase& subject, const std::string& object) {
  const Device device(subject.target.gpu->api, 0);
  const GpuKernel kernel(object, device);
  Checker checker(subject.program, subject.sizes, {}, subject.seed, subject.target);
  return fault_of(check_on_device(checker, kernel, device, Rigor::Thorough, Fit::Exact));
}

/// Oclgrind's findings change no status, so they are read from its log.
std::string run_on_oclgrind(const PropertyCase& subject, const std::string& object) {
  const TempFolder folder;
  use_oclgrind(folder / "log");
  std::string fault;
  try {
    fault = run_on_device(subject, object);
  } catch (const Error&) {
    // Its optimizer can make intrinsics that its interpreter lacks. Unoptimized code is far slower.
    setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable", 1);
    fault = run_on_device(subject, object);
  }
  const std::string log = read_file(folder / "log");
  return log.empty() ? fault : "Oclgrind found:" + log.substr(0, 1000);
}

std::string compile_with_nvrtc(const PropertyCase& subject) {
  use_real_nvrtc();
  for (const char* name : {"cuda:sm_80", "cuda:sm_90"}) {
    const GpuCode code = compile_for_gpu(subject.program, subject.steps, parse_target(name, 1));
    for (const LaunchResources& launch : code.launches) {
      if (launch.registers == 0) return fmt::format("no code for `{}` on {}", launch.symbol, name);
    }
  }
  return {};
}

std::string try_on(StandIn stand_in, const PropertyCase& subject) {
  if (stand_in == StandIn::Nvrtc) return compile_with_nvrtc(subject);
  if (stand_in == StandIn::Emulator) use_emulated_cuda();
  return try_object(stand_in, subject,
                    compile_object(subject.program, subject.steps, subject.target));
}

Steps parse_short_steps(std::string text, const Program& program) {
  std::ranges::replace(text, ';', '\n');
  std::istringstream lines(text);
  std::string stage;
  std::string full;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    const size_t verb = line.find(':') + 1;
    if (verb > 0) stage = line.substr(0, verb);
    if (verb < line.size()) full += fmt::format("{} {}\n", stage, line.substr(verb));
  }
  return parse_schedule({"steps", full}, program);
}

}  // namespace

void PrintTo(StandIn stand_in, std::ostream* out) {
  *out << std::array{"Emulator", "Nvrtc", "Pocl", "Oclgrind"}.at(static_cast<size_t>(stand_in));
}

Target target_of(StandIn stand_in) {
  const bool is_cuda = stand_in == StandIn::Emulator || stand_in == StandIn::Nvrtc;
  Target target = parse_target(is_cuda ? "cuda:sm_80" : "opencl", 1);
  target.gpu->is_processor = stand_in == StandIn::Pocl;
  return target;
}

bool is_full_run() { return std::getenv("STROP_FULL_TESTS") != nullptr; }

PropertyCase written_case(StandIn stand_in, const Program& program, const Sizes& sizes,
                          bool symbolic, const std::string& steps) {
  const Program compiled = symbolic ? program : specialize(program, sizes);
  return {.text = to_string(program),
          .sizes = sizes,
          .symbolic = symbolic,
          .target = target_of(stand_in),
          .program = compiled,
          .steps = parse_short_steps(steps, compiled)};
}

std::string fault_on(StandIn stand_in, const PropertyCase& subject) {
  return find_fault(subject, [&](const PropertyCase& each) { return try_on(stand_in, each); });
}

std::string try_object(StandIn stand_in, const PropertyCase& subject, const std::string& object) {
  if (stand_in == StandIn::Oclgrind) return run_on_oclgrind(subject, object);
  if (stand_in == StandIn::Pocl) use_pocl();
  return run_on_device(subject, object);
}

}  // namespace strop
