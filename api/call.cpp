#include "api/call.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "api/bridge.h"
#include "core/compile/staged_call.h"
#include "core/ir/shapes.h"
#include "core/ir/sizes_text.h"
#include "core/support/overloaded.h"
#include "core/support/text.h"

namespace strop::api {
namespace {

std::string describe(const Number& number) {
  return number.type().is_float() ? fmt::format("{}", number.real())
                                  : fmt::format("{}", number.raw());
}

/// Whether a cast to `type` would do no more than round the number to a float or a fraction.
bool survives(const Number& number, Type type) {
  const double value = number.real();
  if (type.is_float()) return std::isfinite(number.to(type).real()) || !std::isfinite(value);
  const Number stored = number.to(type);
  if (!number.type().is_float()) return stored.raw() >> type.fraction == number.raw();
  // 2^bits, unlike the highest value, is exact as a double.
  const double limit = std::ldexp(1, type.bits - type.fraction - (type.is_signed() ? 1 : 0));
  return value >= Number::lowest(type).real() && value < limit &&
         (type.fraction > 0 || value == std::trunc(value));
}

}  // namespace

size_t find_parameter(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.name == name) return names.size();
    names.push_back(parameter.name);
  }
  throw InputError("there is no parameter `{}`: it has {}", name, quoted_list(names));
}

Call::Call(const Program& program, const Sizes& fixed, const dsl::Target* target)
    : program_(program),
      fixed_(fixed),
      target_(target),
      slots_(program.parameters.size()),
      addresses_(program.parameters.size()),
      sizes_(program.sizes.size(), kUnknownSize) {
  give_sizes(fixed);
}

const Tensor& Call::tensor(size_t parameter) const {
  return program_.tensor(program_.parameters[parameter].tensor());
}

size_t Call::position(Var size) const {
  return std::ranges::find(program_.sizes, size) - program_.sizes.begin();
}

int64_t Call::value(const Index& index) const {
  if (const std::optional<Var> size = index.as_var()) return sizes_[position(*size)];
  return evaluate(index, [this](Var size) { return sizes_[position(size)]; });
}

void Call::give_sizes(const Sizes& sizes) {
  const auto name_of = [&](Var size) -> const std::string& { return program_.name_of(size); };
  for (const auto& [size_name, size_value] : sizes) {
    const auto found = std::ranges::find(program_.sizes, size_name, name_of);
    if (found == program_.sizes.end()) {
      throw InputError("there is no size `{}`: it has {}", size_name,
                       quoted_list(size_names(program_)));
    }
    give_size(position(*found), size_value);
  }
}

void Call::give_sizes(std::span<const int64_t> sizes) {
  for (size_t i = 0; i < sizes.size(); ++i) give_size(i, sizes[i]);
}

void Call::give_size(size_t position, int64_t value) {
  const std::string& size_name = program_.name_of(program_.sizes[position]);
  if (value < 0) throw InputError("the size {}={} is negative", size_name, value);
  if (sizes_[position] != kUnknownSize && sizes_[position] != value) {
    throw InputError("it was built for {}={}, not {}", size_name, sizes_[position], value);
  }
  sizes_[position] = value;
}

void Call::give(size_t parameter, const dsl::Argument& argument) {
  lend(parameter, argument);
  const dsl::Buffer* host = buffer(parameter);
  if (program_.parameters[parameter].written && host != nullptr && host->is_read_only()) {
    throw InputError("`{}` is written, but the buffer is a view of const memory", name(parameter));
  }
}

void Call::lend(size_t parameter, const dsl::Argument& argument) {
  std::visit(Overloaded{
                 [&](const dsl::Buffer& buffer) { give_buffer(parameter, buffer); },
                 [&](const dsl::DeviceBuffer& buffer) { give_buffer(parameter, buffer); },
                 [&](int64_t number) { give_number(parameter, Number::int64(number)); },
                 [&](uint64_t number) { give_number(parameter, Number::uint64(number)); },
                 [&](double number) { give_number(parameter, Number::float64(number)); },
             },
             Access::value(argument));
}

void Call::give_buffer(size_t parameter, const dsl::Buffer& buffer) {
  give_layout(parameter, buffer.type(), buffer.shape());
  slots_[parameter].buffer = &buffer;
  addresses_[parameter] = const_cast<void*>(buffer.data());
}

void Call::give_buffer(size_t parameter, const dsl::DeviceBuffer& buffer) {
  if (program_.parameters[parameter].scalar) {
    throw InputError("`{}` is passed by value, so it cannot be on a device", name(parameter));
  }
  if (!target_->is_gpu() || &Access::device(buffer.target()) != &Access::device(*target_)) {
    throw InputError(
        "`{}` is a device buffer of another `Target` object: make it with this one or a copy of "
        "it, or pass its `to_host()`",
        name(parameter));
  }
  give_layout(parameter, buffer.type(), buffer.shape());
  slots_[parameter].device_buffer = &buffer;
  give_handle(parameter, buffer.handle());
}

void Call::give_layout(size_t parameter, dsl::Type type, const std::vector<int64_t>& shape) {
  const Tensor& expected = tensor(parameter);
  if (to_internal(type) != expected.type) {
    throw InputError("`{}` must hold {}, but the buffer holds {}", name(parameter),
                     to_string(expected.type), to_string(type));
  }
  give_shape(parameter, shape);
}

void Call::give_shape(size_t parameter, const std::vector<int64_t>& shape) {
  if (const size_t rank = tensor(parameter).shape.size(); shape.size() != rank) {
    throw InputError("`{}` must have rank {}, but the buffer has the shape {}",
                     declaration(parameter), rank, shape);
  }
  slots_[parameter].shape = &shape;
}

void Call::give_handle(size_t parameter, void* handle) {
  const bool is_pointer = to_internal(*target_).gpu.value().api == GpuApi::Cuda;
  slots_[parameter].space = is_pointer ? Space::DevicePointer : Space::MemoryObject;
  addresses_[parameter] = handle;
}

void Call::give_number(size_t parameter, const Number& number) {
  const Tensor& expected = tensor(parameter);
  if (!expected.shape.empty() || program_.parameters[parameter].written) {
    throw InputError("`{}` must be a buffer, not the number {}", declaration(parameter),
                     describe(number));
  }
  if (!survives(number, expected.type)) {
    throw InputError("`{}` is of type {}, which cannot hold {}", name(parameter),
                     to_string(expected.type), describe(number));
  }
  slots_[parameter].number = number.to(expected.type).bits();
  addresses_[parameter] = &slots_[parameter].number;
}

void Call::settle_sizes() {
  solve_shapes();
  for (size_t i = 0; i < sizes_.size(); ++i) check_known(i);
  // Inputs come first, as a failed requirement explains an output's odd shape.
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (program_.parameters[i].read) check_shape(i);
  }
  check_requirements();
  for (const Tensor& each : program_.tensors) count_bytes(each);  // Temporaries must fit too.
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (!program_.parameters[i].read) check_shape(i);
    slots_[i].bytes = count_bytes(tensor(i));
  }
}

void Call::settle_given_sizes() {
  solve_shapes();
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].shape == nullptr) continue;
    for (const Index& extent : tensor(i).shape) {
      for (const Var size : variables(extent)) check_known(position(size));
    }
    check_shape(i);
    slots_[i].bytes = count_bytes(tensor(i));
  }
  std::ranges::replace(sizes_, kUnknownSize, 0);
}

void Call::forget_arguments() {
  for (Slot& slot : slots_)
    slot = {.space = slot.space, .number = slot.number, .bytes = slot.bytes};
}

void Call::solve_shapes() {
  solve_sizes(program_, [this](size_t parameter) { return slots_[parameter].shape; }, sizes_);
}

void Call::check_known(size_t position) const {
  if (sizes_[position] != kUnknownSize) return;
  throw InputError("no buffer's shape settles the size `{}`: give it in `sizes`",
                   program_.name_of(program_.sizes[position]));
}

void Call::check_shape(size_t parameter) const {
  if (slots_[parameter].shape == nullptr) return;
  const std::vector<int64_t>& actual = *slots_[parameter].shape;
  for (size_t d = 0; d < actual.size(); ++d) {
    const Index& extent = tensor(parameter).shape[d];
    if (value(extent) == actual[d]) continue;
    throw InputError("`{}` must have the shape {}{}, but the buffer has {}", declaration(parameter),
                     shape(parameter), describe_sizes(extent), actual);
  }
}

void Call::check_requirements() const {
  for (const Requirement& requirement : program_.requirements) {
    if (value(requirement.slack) < 0) {
      throw InputError("{}{}", requirement.message, describe_sizes(requirement.slack));
    }
  }
}

/// The strides of an empty tensor must not overflow either.
int64_t Call::count_bytes(const Tensor& tensor) const {
  double span = tensor.type.bytes();
  int64_t bytes = tensor.type.bytes();
  for (const Index& dimension : tensor.shape) {
    const int64_t extent = value(dimension);
    span *= static_cast<double>(std::max<int64_t>(extent, 1));
    if (span > kMostTensorBytes) {
      throw InputError("with these sizes `{}` is too large to address", tensor.name);
    }
    bytes *= extent;
  }
  return bytes;
}

std::vector<int64_t> Call::shape(size_t parameter) const {
  std::vector<int64_t> extents;
  for (const Index& extent : tensor(parameter).shape) extents.push_back(value(extent));
  return extents;
}

Sizes Call::named_sizes() const {
  Sizes sizes;
  for (size_t i = 0; i < sizes_.size(); ++i) sizes[program_.name_of(program_.sizes[i])] = sizes_[i];
  return sizes;
}

Array Call::copy_of(size_t parameter) const {
  if (device_buffer(parameter) != nullptr) return to_internal(device_buffer(parameter)->to_host());
  Array array(tensor(parameter).type, shape(parameter));
  std::copy_n(static_cast<const std::byte*>(addresses_[parameter]), array.size_bytes(),
              array.data());
  return array;
}

std::span<void* const> Call::checked_addresses() const {
  const auto begin = [&](size_t i) { return reinterpret_cast<uintptr_t>(addresses_[i]); };
  // All that OpenCL's handles can tell is whether they are the same.
  const auto is_opaque = [&](size_t i) { return slots_[i].space == Space::MemoryObject; };
  const auto end = [&](size_t i) {
    return begin(i) + (is_opaque(i) ? std::min<int64_t>(slots_[i].bytes, 1) : slots_[i].bytes);
  };
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].bytes == 0) continue;
    if (addresses_[i] == nullptr) throw InputError("the address of `{}` is null", name(i));
    if (const int bytes = tensor(i).type.bytes(); !is_opaque(i) && begin(i) % bytes != 0) {
      throw InputError("the address of `{}` is not a multiple of {}", name(i), bytes);
    }
    if (!program_.parameters[i].written) continue;
    for (size_t j = 0; j < slots_.size(); ++j) {
      if (j != i && slots_[j].space == slots_[i].space &&
          std::max(begin(i), begin(j)) < std::min(end(i), end(j))) {
        throw InputError("the output `{}` overlaps `{}` in memory", name(i), name(j));
      }
    }
  }
  return addresses_;
}

int Call::run(const Executable& code, void* stream) const {
  const std::span<void* const> addresses = checked_addresses();
  if (!target_->is_gpu()) {
    if (stream != nullptr) throw InputError("a CPU has no streams, so the stream must be null");
    return code.run(addresses, sizes_, nullptr);
  }
  StagedCall call(Access::device(*target_));
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].space == Space::Host) {
      if (stream != nullptr && !program_.parameters[i].scalar) {
        throw InputError("`{}` is in host memory, but the call is on the device", name(i));
      }
      call.add_host(program_.parameters[i],
                    {static_cast<std::byte*>(addresses[i]), static_cast<size_t>(slots_[i].bytes)});
    } else {
      call.add_handle(addresses[i]);
    }
  }
  return call.run(
      [&](std::span<void* const> handles) { return code.run(handles, sizes_, stream); });
}

std::string Call::declaration(size_t parameter) const {
  return name(parameter) + declared_shape(program_, tensor(parameter));
}

/// As in "K=3 from `A`".
std::string Call::describe_size(size_t position) const {
  const Var size = program_.sizes[position];
  std::string text = fmt::format("{}={}", program_.name_of(size), sizes_[position]);
  if (fixed_.contains(program_.name_of(size))) return text + " from the schedule";
  for (size_t i = 0; i < slots_.size(); ++i) {
    for (size_t d = 0; slots_[i].shape != nullptr && d < tensor(i).shape.size(); ++d) {
      if (tensor(i).shape[d].as_var() == size && slots_[i].shape->at(d) == sizes_[position]) {
        return text + fmt::format(" from `{}`", name(i));
      }
    }
  }
  return text;
}

std::string Call::describe_sizes(const Index& index) const {
  std::vector<std::string> parts;
  for (const Var size : variables(index)) parts.push_back(describe_size(position(size)));
  return parts.empty() ? "" : fmt::format(" ({})", join(parts));
}

}  // namespace strop::api
