#include "strop/kernel.h"

#include <algorithm>
#include <set>

#include "api/bindings.h"
#include "api/bridge.h"
#include "api/call.h"
#include "core/codegen/llvm/emit.h"
#include "core/compile/gpu_code.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"
#include "core/support/text.h"
#include "core/target/target_constants.h"

namespace strop::dsl {

struct Kernel::Impl {
  /// Gives a call the bound inputs, lets `gather` fill in the rest, and runs it.
  template <typename Gather>
  void call(Where where, void* stream, const Gather& gather) const;

  /// Names the kernel in what `launch` throws, and in an error for the status that it returns.
  template <typename Launch>
  void run(Where where, const Launch& launch) const;

  void give_bound(api::Call& call) const {
    api::Access::require_available(target);
    for (const auto& [parameter, input] : bound) call.give(parameter, input);
  }

  /// Gives a call all that is left, and settles it.
  void complete(api::Call& call, const std::vector<Argument>& arguments, const Sizes& sizes) const;

  Error refusal(const strop::Error& cause, Where where) const {
    return {fmt::format("cannot call `{}`: {}", program.name, cause.what()), where};
  }

  /// Visits the parameters that are `wanted` and not bound, with their places among those, and
  /// first refuses any other `count` of them.
  template <typename Wanted, typename Visit>
  void for_each_open(size_t count, std::string_view noun, Wanted wanted, Visit visit) const;

  Program sized() const {
    return with_constants_on(api::to_internal(target), specialize(program, schedule.sizes()),
                             api::Access::constants(schedule));
  }
  const Steps& steps() const { return api::Access::steps(schedule); }

  Schedule schedule;
  const Program& program;  ///< The schedule's, with symbolic sizes.
  Target target;
  std::shared_ptr<const api::Executable> code;  ///< Null if the target is not available.
  bool has_source = true;
  std::map<size_t, Argument> bound;  ///< By parameter.
};

namespace {

bool is_any(const strop::Parameter& /*parameter*/) { return true; }
bool is_read(const strop::Parameter& parameter) { return parameter.read.has_value(); }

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
  run(where, [&] {
    api::Call arguments(program, schedule.sizes(), &target);
    give_bound(arguments);
    gather(arguments);
    return arguments.run(*code, stream);
  });
}

template <typename Launch>
void Kernel::Impl::run(Where where, const Launch& launch) const {
  int status = STROP_OK;
  try {
    status = launch();
  } catch (const strop::Error& error) {
    throw refusal(error, where);
  }
  if (status == STROP_OK) return;
  throw Error(fmt::format("`{}` failed: {}", program.name, code->describe(status)), where);
}

template <typename Wanted, typename Visit>
void Kernel::Impl::for_each_open(size_t count, std::string_view noun, Wanted wanted,
                                 Visit visit) const {
  const std::vector<strop::Parameter>& parameters = program.parameters;
  const auto is_open = [&](size_t i) { return wanted(parameters[i]) && !bound.contains(i); };
  if (std::cmp_not_equal(count + bound.size(), std::ranges::count_if(parameters, wanted))) {
    std::vector<std::string> names;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (is_open(i)) names.push_back(parameters[i].name);
    }
    throw InputError("its {} are {}, but it was given {}", noun, quoted_list(names), count);
  }
  for (size_t i = 0, place = 0; i < parameters.size(); ++i) {
    if (is_open(i)) visit(i, place++);
  }
}

void Kernel::Impl::complete(api::Call& call, const std::vector<Argument>& arguments,
                            const Sizes& sizes) const {
  call.give_sizes(sizes);
  for_each_open(arguments.size(), "arguments", is_any,
                [&](size_t i, size_t place) { call.give(i, arguments[place]); });
  call.settle_sizes();
}

Kernel::Kernel(const Schedule& schedule, const Target& target, Where where) {
  schedule.check();
  auto impl = std::make_shared<Impl>(Impl{schedule, api::to_internal(schedule.function()), target});
  if (target.is_available()) {
    api::guarded(where, [&] { impl->code = api::compile(impl->sized(), impl->steps(), target); });
  }
  impl_ = std::move(impl);
}

const Schedule& Kernel::schedule() const { return impl_->schedule; }

void Kernel::operator()(const std::vector<Argument>& arguments, const Sizes& sizes,
                        Where where) const {
  call_on(nullptr, arguments, sizes, where);
}

void Kernel::call_on(void* stream, const std::vector<Argument>& arguments, const Sizes& sizes,
                     Where where) const {
  impl_->call(where, stream, [&](api::Call& call) { impl_->complete(call, arguments, sizes); });
}

std::vector<Buffer> Kernel::run(const std::vector<Argument>& inputs, const Sizes& sizes,
                                Where where) const {
  const Program& program = impl_->program;
  std::vector<Buffer> outputs;
  std::vector<std::pair<DeviceBuffer, Buffer>> updated_on_device;
  impl_->call(where, nullptr, [&](api::Call& call) {
    call.give_sizes(sizes);
    impl_->for_each_open(inputs.size(), "inputs", is_read,
                         [&](size_t i, size_t place) { call.give(i, inputs[place]); });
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
    impl_->for_each_open(arguments.size(), "arguments", is_any, [&](size_t i, size_t place) {
      if (impl_->target.is_gpu() && !impl_->program.parameters[i].scalar) {
        call.give_handle(i, arguments[place]);
      } else {
        call.give_address(i, arguments[place]);
      }
    });
    if (sizes.size() != impl_->program.sizes.size()) {
      throw InputError("its sizes are {}, but it was given {}", quoted_list(function().sizes()),
                       sizes.size());
    }
    call.give_sizes(sizes);
    call.settle_sizes();
  });
}

Kernel Kernel::bind(const std::map<std::string, Argument>& inputs, Where where) const {
  const Program& program = impl_->program;
  const auto impl = std::make_shared<Impl>(*impl_);
  try {
    api::Access::require_available(impl->target);
    for (const auto& [name, input] : inputs) {
      const size_t parameter = api::find_parameter(program, name);
      if (program.parameters[parameter].written) throw InputError("`{}` is written", name);
      impl->bound.insert_or_assign(parameter, input);
    }
    api::Call call(program, impl->schedule.sizes(), &impl->target);
    std::set<std::string> names;
    for (const auto& [parameter, input] : impl->bound) {
      call.give(parameter, input);
      names.insert(program.parameters[parameter].name);
    }
    call.settle_given_sizes();
    if (auto packed = impl->code->packed(names, call.checked_addresses(), call.sizes())) {
      impl->code = std::move(packed);
    }
  } catch (const strop::Error& error) {
    throw Error(fmt::format("cannot bind the inputs of `{}`: {}", program.name, error.what()),
                where);
  }
  return Kernel(impl);
}

std::string Kernel::source(Code form, Where where) const {
  return api::guarded(where, [&] {
    if (!impl_->has_source) throw InputError("a kernel of an exported library has no source");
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

detail::ShapedCall detail::fix_shapes(const Kernel& kernel, const std::vector<Argument>& arguments,
                                      const Sizes& sizes, Where where) {
  const auto impl = api::Access::impl(kernel);
  const auto settled =
      std::make_shared<api::Call>(impl->program, impl->schedule.sizes(), &impl->target);
  try {
    impl->give_bound(*settled);
    impl->complete(*settled, arguments, sizes);
  } catch (const strop::Error& error) {
    throw impl->refusal(error, where);
  }
  settled->forget_arguments();
  return [impl, settled, where](std::span<const Slot> slots, void* stream) {
    impl->run(where, [&] {
      api::Call call = *settled;
      impl->for_each_open(slots.size(), "arguments", is_any, [&](size_t i, size_t place) {
        if (const auto* address = std::get_if<void*>(&slots[place])) {
          call.give_address(i, *address);
        } else {
          call.give(i, std::get<Argument>(slots[place]));
        }
      });
      return call.run(*impl->code, stream);
    });
  };
}

}  // namespace strop::dsl

namespace strop::api {

dsl::Kernel Access::kernel(const dsl::Function& function, const dsl::Target& target,
                           std::shared_ptr<const Executable> code) {
  using Impl = dsl::Kernel::Impl;
  return dsl::Kernel(std::make_shared<const Impl>(Impl{.schedule = dsl::Schedule::naive(function),
                                                       .program = to_internal(function),
                                                       .target = target,
                                                       .code = std::move(code),
                                                       .has_source = false}));
}

}  // namespace strop::api
