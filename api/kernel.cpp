#include "strop/kernel.h"

#include <algorithm>
#include <optional>

#include "api/bridge.h"
#include "api/call.h"
#include "core/codegen/llvm/emit.h"
#include "core/compile/gpu_code.h"
#include "core/compile/kernel.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"
#include "core/support/text.h"

namespace strop::dsl {

struct Kernel::Impl {
  /// Lets `gather` fill in a call, and runs it.
  template <typename Gather>
  void call(Where where, void* stream, const Gather& gather) const;

  void compile();

  Program sized() const { return specialize(program, schedule.sizes()); }
  const Steps& steps() const { return api::Access::steps(schedule); }

  Schedule schedule;
  const Program& program;  ///< The schedule's, with symbolic sizes.
  Target target;
  // Both are empty if the target is not available.
  std::optional<strop::Kernel> cpu_code;
  std::optional<GpuKernel> gpu_code;
};

namespace {

bool is_any(const strop::Parameter& /*parameter*/) { return true; }
bool is_read(const strop::Parameter& parameter) { return parameter.read.has_value(); }

/// Refuses any count but that of the parameters that are `wanted`.
void check_count(size_t count, const Program& program, bool (*wanted)(const strop::Parameter&),
                 std::string_view noun) {
  if (std::cmp_equal(count, std::ranges::count_if(program.parameters, wanted))) return;
  std::vector<std::string> names;
  for (const strop::Parameter& parameter : program.parameters) {
    if (wanted(parameter)) names.push_back(parameter.name);
  }
  throw InputError("its {} are {}, but it was given {}", noun, quoted_list(names), count);
}

/// How the names of the targets that have this form start.
std::string_view family_of(Code form) {
  switch (form) {
    case Code::Llvm:
    case Code::Asm: return "cpu";
    case Code::Cuda:
    case Code::Ptx: return "cuda";
    case Code::OpenCl: return "opencl";
    case Code::Loops: break;
  }
  return "";
}

}  // namespace

template <typename Gather>
void Kernel::Impl::call(Where where, void* stream, const Gather& gather) const {
  int status = STROP_OK;
  try {
    api::Access::require_available(target);
    api::Call arguments(program, schedule.sizes(), target);
    gather(arguments);
    status = gpu_code ? arguments.launch(*gpu_code, stream)
                      : cpu_code.value().run_on(target.threads(), arguments.checked_addresses(),
                                                arguments.sizes());
  } catch (const strop::Error& error) {
    throw Error(fmt::format("cannot call `{}`: {}", program.name, error.what()), where);
  }
  if (status == STROP_OK) return;
  throw Error(fmt::format("`{}` failed: {}", program.name,
                          gpu_code ? describe_gpu_status(status) : strop_error_string(status)),
              where);
}

void Kernel::Impl::compile() {
  const std::string object = compile_object(sized(), steps(), api::to_internal(target));
  if (target.is_gpu()) {
    gpu_code.emplace(object, api::Access::device(target));
  } else {
    cpu_code.emplace(object);
  }
}

Kernel::Kernel(const Schedule& schedule, const Target& target, Where where) {
  schedule.check();
  auto impl = std::make_shared<Impl>(Impl{schedule, api::to_internal(schedule.function()), target});
  if (target.is_available()) api::guarded(where, [&] { impl->compile(); });
  impl_ = std::move(impl);
}

const Schedule& Kernel::schedule() const { return impl_->schedule; }

void Kernel::operator()(const std::vector<Argument>& arguments, const Sizes& sizes,
                        Where where) const {
  impl_->call(where, nullptr, [&](api::Call& call) {
    check_count(arguments.size(), impl_->program, is_any, "arguments");
    call.give_sizes(sizes);
    for (size_t i = 0; i < arguments.size(); ++i) call.give(i, arguments[i]);
    call.settle_sizes();
  });
}

std::vector<Buffer> Kernel::run(const std::vector<Argument>& inputs, const Sizes& sizes,
                                Where where) const {
  const Program& program = impl_->program;
  std::vector<Buffer> outputs;
  std::vector<std::pair<DeviceBuffer, Buffer>> updated_on_device;
  impl_->call(where, nullptr, [&](api::Call& call) {
    check_count(inputs.size(), program, is_read, "inputs");
    call.give_sizes(sizes);
    for (size_t i = 0, next = 0; i < program.parameters.size(); ++i) {
      if (program.parameters[i].read) call.give(i, inputs[next++]);
    }
    call.settle_sizes();
    for (size_t i = 0; i < program.parameters.size(); ++i) {
      const strop::Parameter& parameter = program.parameters[i];
      if (!parameter.written) continue;
      const Type type = api::to_public(program.tensor(parameter.tensor()).type);
      outputs.push_back(call.buffer(i) != nullptr ? *call.buffer(i)
                                                  : Buffer(type, call.shape(i), where));
      if (call.device_buffer(i) != nullptr) {
        updated_on_device.emplace_back(*call.device_buffer(i), outputs.back());
      } else {
        call.give_address(i, outputs.back().mutable_data());
      }
    }
  });
  for (const auto& [on_device, output] : updated_on_device) on_device.copy_to(output, where);
  return outputs;
}

void Kernel::call_packed(std::span<void* const> arguments, std::span<const int64_t> sizes,
                         void* stream, Where where) const {
  impl_->call(where, stream, [&](api::Call& call) {
    const bool on_gpu = impl_->target.is_gpu();
    if (stream != nullptr && !on_gpu) {
      throw InputError("a CPU has no streams, so the stream must be null");
    }
    check_count(arguments.size(), impl_->program, is_any, "arguments");
    if (sizes.size() != impl_->program.sizes.size()) {
      throw InputError("its sizes are {}, but it was given {}", quoted_list(function().sizes()),
                       sizes.size());
    }
    call.give_sizes(sizes);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (on_gpu && !impl_->program.parameters[i].scalar) {
        call.give_handle(i, arguments[i]);
      } else {
        call.give_address(i, arguments[i]);
      }
    }
    call.settle_sizes();
  });
}

std::string Kernel::source(Code form, Where where) const {
  return api::guarded(where, [&] {
    const strop::Target& target = api::to_internal(impl_->target);
    if (!target.name().starts_with(family_of(form))) {
      throw InputError("that form of code is for the target `{}`, not `{}`", family_of(form),
                       target.name());
    }
    const Program sized = impl_->sized();
    if (form == Code::Ptx) return compile_for_gpu(sized, impl_->steps(), target).ptx;
    if (form == Code::Cuda || form == Code::OpenCl)
      return gpu_source(sized, impl_->steps(), target);
    const strop::Function loops = lower(sized, impl_->steps(), target);
    if (form == Code::Loops) return strop::to_string(loops);
    // The prefix keeps a kernel called `exp` apart from the C library's function.
    return emit_kernel(loops, target, "strop_" + loops.name,
                       form == Code::Llvm ? CodeFormat::LlvmIr : CodeFormat::Assembly);
  });
}

}  // namespace strop::dsl
