#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "api/executable.h"
#include "core/ir/array.h"
#include "core/ir/program.h"
#include "strop/kernel.h"

namespace strop::api {

/// Throws InputError, with the choices, if there is none of that name.
size_t find_parameter(const Program& program, const std::string& name);

/// The arguments of one call of a program, checked as they are gathered.
/// Its methods throw InputError, and build no text unless they do.
class Call {
 public:
  /// `program` has symbolic sizes, of which `fixed` gives those that the code was built for.
  /// With no target it takes nothing on a device.
  Call(const Program& program, const Sizes& fixed, const dsl::Target* target = nullptr);
  Call(const Call&) = default;  ///< The copy reads the original's numbers until it is given others.
  Call& operator=(const Call&) = delete;

  void give_sizes(const Sizes& sizes);
  void give_sizes(std::span<const int64_t> sizes);  ///< All of them, in order.

  /// Checks the type and the rank. The argument must outlive the call.
  void give(size_t parameter, const dsl::Argument& argument);
  /// The same for an argument that will only be copied, so it may be const memory.
  void lend(size_t parameter, const dsl::Argument& argument);
  void give_shape(size_t parameter, const std::vector<int64_t>& shape);  ///< It must outlive it.
  void give_address(size_t parameter, void* address) { addresses_[parameter] = address; }
  void give_handle(size_t parameter, void* handle);  ///< Of a tensor on the target's GPU.

  /// Solves the buffers' shapes for the sizes that are left, and checks all of them.
  void settle_sizes();

  /// The same for only the sizes in the shapes that were given. The rest become 0.
  void settle_given_sizes();

  /// Lets a settled call outlive its arguments. It is given new ones of the same shapes to run.
  void forget_arguments();

  // These need settled sizes.
  std::vector<int64_t> shape(size_t parameter) const;
  std::span<const int64_t> sizes() const { return sizes_; }
  Sizes named_sizes() const;
  Array copy_of(size_t parameter) const;

  /// One for each parameter. None that is written overlaps another.
  std::span<void* const> checked_addresses() const;

  /// Runs the code, and returns a StropStatus.
  int run(const Executable& code, void* stream) const;

  // The buffer that was given, or null.
  const dsl::Buffer* buffer(size_t parameter) const { return slots_[parameter].buffer; }
  const dsl::DeviceBuffer* device_buffer(size_t parameter) const {
    return slots_[parameter].device_buffer;
  }

 private:
  /// What kind of thing an argument's address is.
  enum class Space : uint8_t { Host, DevicePointer, MemoryObject };

  struct Slot {
    const dsl::Buffer* buffer = nullptr;
    const dsl::DeviceBuffer* device_buffer = nullptr;
    const std::vector<int64_t>* shape = nullptr;  ///< Of either.
    Space space = Space::Host;
    uint64_t number = 0;  ///< The memory of an argument that was a number.
    int64_t bytes = 0;
  };

  void give_buffer(size_t parameter, const dsl::Buffer& buffer);
  void give_buffer(size_t parameter, const dsl::DeviceBuffer& buffer);
  void give_layout(size_t parameter, dsl::Type type, const std::vector<int64_t>& shape);
  void give_number(size_t parameter, const Number& number);
  void give_size(size_t position, int64_t value);

  void solve_shapes();
  void check_known(size_t position) const;
  void check_shape(size_t parameter) const;
  void check_requirements() const;
  int64_t count_bytes(const Tensor& tensor) const;

  const std::string& name(size_t parameter) const { return program_.parameters[parameter].name; }
  const Tensor& tensor(size_t parameter) const;
  size_t position(Var size) const;
  int64_t value(const Index& index) const;

  std::string declaration(size_t parameter) const;
  std::string describe_size(size_t position) const;
  std::string describe_sizes(const Index& index) const;

  const Program& program_;
  const Sizes& fixed_;
  const dsl::Target* target_;
  std::vector<Slot> slots_;
  std::vector<void*> addresses_;
  std::vector<int64_t> sizes_;
};

}  // namespace strop::api
