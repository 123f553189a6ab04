#include "strop/kernel.h"

#include <algorithm>
#include <optional>

#include "api/bridge.h"
#include "api/call.h"
#include "core/codegen/llvm/emit.h"
#include "core/compile/kernel.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"
#include "core/support/text.h"
#include "core/target/host.h"

namespace strop::dsl {

struct Kernel::Impl {
  /// Lets `gather` fill in a call, and runs it.
  template <typename Gather>
  void call(Where where, const Gather& gather) const;

  Program sized() const { return specialize(program, schedule.sizes()); }
  const Steps& steps() const { return api::Access::steps(schedule); }

  Schedule schedule;
  const Program& program;  ///< The schedule's, with symbolic sizes.
  strop::Target target;
  std::optional<strop::Kernel> code;  ///< Empty if this machine cannot run it.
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

}  // namespace

template <typename Gather>
void Kernel::Impl::call(Where where, const Gather& gather) const {
  int status = STROP_OK;
  try {
    if (!code) throw InputError("this machine cannot run code for `{}`", target.name());
    api::Call arguments(program, schedule.sizes());
    gather(arguments);
    status = code->run_on(target.threads, arguments.checked_addresses(), arguments.sizes());
  } catch (const InputError& error) {
    throw Error(fmt::format("cannot call `{}`: {}", program.name, error.what()), where);
  }
  if (status != STROP_OK) {
    throw Error(fmt::format("`{}` failed: {}", program.name, strop_error_string(status)), where);
  }
}

Kernel::Kernel(const Schedule& schedule, const Target& target, Where where) {
  schedule.check();
  auto impl = std::make_shared<Impl>(
      Impl{schedule, api::to_internal(schedule.function()), api::to_internal(target)});
  if (host_runs(impl->target.isa)) {
    api::guarded(where, [&] {
      impl->code.emplace(compile_object(impl->sized(), impl->steps(), impl->target));
    });
  }
  impl_ = std::move(impl);
}

const Schedule& Kernel::schedule() const { return impl_->schedule; }

void Kernel::operator()(const std::vector<Argument>& arguments, const Sizes& sizes,
                        Where where) const {
  impl_->call(where, [&](api::Call& call) {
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
  impl_->call(where, [&](api::Call& call) {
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
      outputs.push_back(parameter.read ? *call.buffer(i) : Buffer(type, call.shape(i), where));
      call.give_address(i, outputs.back().mutable_data());
    }
  });
  return outputs;
}

void Kernel::call_packed(std::span<void* const> arguments, std::span<const int64_t> sizes,
                         void* stream, Where where) const {
  impl_->call(where, [&](api::Call& call) {
    if (stream != nullptr) throw InputError("a CPU has no streams, so the stream must be null");
    check_count(arguments.size(), impl_->program, is_any, "arguments");
    if (sizes.size() != impl_->program.sizes.size()) {
      throw InputError("its sizes are {}, but it was given {}", quoted_list(function().sizes()),
                       sizes.size());
    }
    call.give_sizes(sizes);
    for (size_t i = 0; i < arguments.size(); ++i) call.give_address(i, arguments[i]);
    call.settle_sizes();
  });
}

std::string Kernel::source(Code form, Where where) const {
  return api::guarded(where, [&] {
    const strop::Function loops = lower(impl_->sized(), impl_->steps(), impl_->target);
    if (form == Code::Loops) return strop::to_string(loops);
    // The prefix keeps a kernel called `exp` apart from the C library's function.
    return emit_kernel(loops, impl_->target, "strop_" + loops.name,
                       form == Code::Llvm ? CodeFormat::LlvmIr : CodeFormat::Assembly);
  });
}

}  // namespace strop::dsl
