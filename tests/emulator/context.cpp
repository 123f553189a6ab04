#include "tests/emulator/context.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tests/emulator/fault.h"
#include "tests/emulator/image.h"
#include "tests/emulator/region.h"

namespace strop::emulator {
namespace {

bool is_within(Dim3 size, Dim3 most) {
  return std::min({size.x, size.y, size.z}) > 0 && size.x <= most.x && size.y <= most.y &&
         size.z <= most.z;
}

/// A test orders a mishap by making a file of its name. Only one launch can remove it.
bool take_order(const std::string& mishap) {
  const char* folder = std::getenv("STROP_EMULATED_MISHAPS");
  return folder != nullptr && std::remove((folder + ("/" + mishap)).c_str()) == 0;
}

uintptr_t address_of(const Pages& pages) {
  return reinterpret_cast<uintptr_t>(pages.bytes().data());
}

}  // namespace

void Context::require_health() const {
  if (!fault_.empty()) throw Refusal{Result::LaunchFailed, fault_};
}

void Context::synchronize() const {
  while (hangs_) pause();
}

bool Context::owns(const void* handle, Kind kind) const {
  return std::ranges::any_of(objects_,
                             [&](const Kind& each) { return &each == handle && each == kind; });
}

void Context::require_own(const void* handle, Kind kind) const {
  require(owns(handle, kind), Result::InvalidHandle, "it is not a handle of this context");
}

void Context::destroy(const void* handle, Kind kind) {
  require_own(handle, kind);
  objects_.remove_if([&](const Kind& each) { return &each == handle; });
}

uintptr_t Context::allocate(size_t size) {
  require(size > 0, Result::InvalidValue, "an allocation of no bytes");
  size_t room = kMemoryBytes;
  for (const Pages& each : allocations_) room -= each.bytes().size();
  require(size <= room, Result::OutOfMemory, "the device is full");
  const Pages& pages = allocations_.emplace_back(size);
  std::ranges::fill(pages.bytes(), kPoison);
  pages.set_accessible(false);
  return address_of(pages);
}

void Context::free(uintptr_t address) {
  const auto found = std::ranges::find(allocations_, address, address_of);
  require(found != allocations_.end(), Result::InvalidValue, "no allocation starts there");
  allocations_.erase(found);
}

void* Context::find_bytes(uintptr_t address, size_t size) const {
  for (const Pages& pages : allocations_) {
    const size_t offset = address - address_of(pages);
    const std::span<std::byte> bytes = pages.bytes();
    if (offset <= bytes.size() && size <= bytes.size() - offset) return bytes.data() + offset;
  }
  throw Refusal{Result::InvalidValue, "the bytes are not within one allocation of this context"};
}

void Context::with_memory_open(const std::function<void()>& work) const {
  for (const Pages& pages : allocations_) pages.set_accessible(true);
  work();
  for (const Pages& pages : allocations_) pages.set_accessible(false);
}

void Context::copy(void* to, const void* from, size_t size) const {
  require(to != nullptr && from != nullptr, Result::InvalidValue, "a null pointer");
  with_memory_open([&] { std::memmove(to, from, size); });
}

void Context::fill(void* to, std::byte value, size_t size) const {
  with_memory_open([&] { std::fill_n(static_cast<std::byte*>(to), size, value); });
}

void* Context::load(const char* image) {
  require(image != nullptr, Result::InvalidValue, "a null image");
  const std::optional<Image> parsed = Image::parse(image);
  require(parsed.has_value(), Result::InvalidImage, "it is not from the double of NVRTC");
  require(parsed->runs_on(architecture_), Result::NoBinaryForGpu, "it is for another GPU");
  try {
    return &modules_.emplace_back(Loaded{Module(parsed->source)});
  } catch (const Error& error) {
    throw Refusal{Result::InvalidPtx, error.what()};
  }
}

std::list<Context::Loaded>::iterator Context::find_module(const void* handle) {
  const auto found = std::ranges::find_if(modules_, [&](auto& each) { return &each == handle; });
  require(found != modules_.end(), Result::InvalidHandle, "it is not a module of this context");
  return found;
}

void Context::unload(const void* module) { modules_.erase(find_module(module)); }

void* Context::find_function(const void* module, const std::string& name) {
  Loaded& loaded = *find_module(module);
  const HostKernel* kernel = loaded.module.find(name);
  require(kernel != nullptr, Result::NotFound, "the module has no kernel of that name");
  return &loaded.functions.try_emplace(name, Function{kernel}).first->second;
}

Context::Function& Context::function_of(const void* handle) {
  for (Loaded& loaded : modules_) {
    for (auto& [name, function] : loaded.functions) {
      if (&function == handle) return function;
    }
  }
  throw Refusal{Result::InvalidHandle, "it is not a function of this context"};
}

void Context::allow_shared_bytes(const void* function, int bytes) {
  require(static_cast<size_t>(bytes) <= most_shared_bytes(), Result::InvalidValue,
          "more shared memory than the device has");
  function_of(function).most_shared_bytes = bytes;
}

void Context::launch(const void* function, const GridShape& shape, void** parameters) {
  const auto [kernel, allowed_bytes] = function_of(function);
  require(is_within(shape.grid, kMostGrid), Result::InvalidValue, "the grid is empty or too large");
  require(is_within(shape.block, kMostBlock) && shape.block.x * shape.block.y * shape.block.z <=
                                                    std::min(kernel->most_threads, 1024U),
          Result::InvalidValue, "the block is empty or too large");
  require(shape.shared_bytes <= allowed_bytes, Result::InvalidValue,
          "more shared memory than the function has opted in to");

  if (take_order("fault")) fault_ = "a fault that the test ordered";
  if (take_order("hang")) hangs_ = true;
  if (!fault_.empty() || hangs_) return;
  std::vector<std::span<std::byte>> memory;
  for (const Pages& pages : allocations_) memory.push_back(pages.bytes());
  with_memory_open([&] {
    try {
      run_grid(*kernel, shape, parameters, memory);
    } catch (const Fault& fault) {
      fault_ = fault.what();
    }
  });
}

}  // namespace strop::emulator
