#include "measure/arguments.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "core/support/error.h"
#include "core/support/integers.h"
#include "measure/bulk.h"

namespace strop {
namespace {

constexpr int64_t kGuardBytes = 4096;

/// Unmapped space past the guards. A wilder access crashes instead of reaching the references.
constexpr int64_t kFenceBytes = int64_t{1} << 20;

/// Zeroed pages between two fences.
class FencedMemory {
 public:
  explicit FencedMemory(int64_t bytes) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int64_t usable = round_up(bytes, page);
    const auto length = static_cast<size_t>(usable + (2 * kFenceBytes));
    void* address = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address != MAP_FAILED) mapping_ = {static_cast<std::byte*>(address), Unmap{length}};
    if (!mapping_ || usable / page > sysconf(_SC_PHYS_PAGES) ||
        mprotect(data(), static_cast<size_t>(usable), PROT_READ | PROT_WRITE) != 0) {
      throw InputError("a buffer of {:.3g} GB does not fit in memory",
                       static_cast<double>(bytes) / 1e9);
    }
  }

  std::byte* data() const { return mapping_.get() + kFenceBytes; }

 private:
  struct Unmap {
    size_t length;
    void operator()(std::byte* address) const { munmap(address, length); }
  };

  std::unique_ptr<std::byte, Unmap> mapping_;
};

/// The bits of one guard element. A kernel that reads it gets a NaN or a large integer. The NaN is
/// a signalling one, so that even adding to it in place changes it, and each parameter has its
/// own bits, so that copying from one guard to another shows.
uint64_t guard_bits(Type type, size_t parameter) {
  const uint64_t mark = parameter % 32;
  if (!type.is_float()) return (0x7B - mark) * 0x0101'0101'0101'0101;
  if (type.bits == 16) return (type == Type::float16() ? 0x7D40 : 0x7FA0) + mark;
  return (type.bits == 32 ? 0x7FA5'A500 : 0x7FF5'A5A5'A5A5'A500) + mark;
}

std::vector<std::byte> make_guard(Type type, size_t parameter) {
  const uint64_t bits = guard_bits(type, parameter);
  const auto width = static_cast<size_t>(type.bytes());
  std::vector<std::byte> guard(kGuardBytes);
  for (size_t i = 0; i < guard.size(); ++i) {
    guard[i] = static_cast<std::byte>(bits >> (8 * (i % width)));
  }
  return guard;
}

int64_t count_bytes(const Tensor& tensor) {
  int64_t bytes = tensor.type.bytes();
  for (const int64_t extent : constant_shape(tensor)) bytes *= extent;
  return bytes;
}

/// The position of the first byte that differs from `original`.
std::optional<int64_t> first_change(const std::byte* now, std::span<const std::byte> original) {
  const std::byte* then = original.data();
  const int64_t first = find_in_bulk(std::ssize(original), [&](int64_t begin, int64_t end) {
    if (std::memcmp(now + begin, then + begin, end - begin) == 0) return end;
    return std::mismatch(then + begin, then + end, now + begin).first - then;
  });
  return first < std::ssize(original) ? std::optional(first) : std::nullopt;
}

}  // namespace

class Arguments::Buffer {
 public:
  Buffer(const Program& program, size_t position)
      : parameter_(program.parameters[position]),
        type_(program.tensor(parameter_.tensor()).type),
        size_bytes_(count_bytes(program.tensor(parameter_.tensor()))),
        guard_(make_guard(type_, position)),
        memory_(size_bytes_ + (2 * kGuardBytes) + type_.bytes()) {
    place(Alignment::CacheLine);
  }

  const Parameter& parameter() const { return parameter_; }
  std::span<std::byte> bytes() const { return {begin_, static_cast<size_t>(size_bytes_)}; }

  void place(Alignment alignment) {
    begin_ = memory_.data() + kGuardBytes + (alignment == Alignment::Element ? type_.bytes() : 0);
    std::ranges::copy(guard_, begin_ - kGuardBytes);
    std::ranges::copy(guard_, begin_ + size_bytes_);
  }

  void fill(const Inputs& inputs) const {
    const std::byte* source = content(inputs).data();
    in_bulk(size_bytes_, [&](int64_t begin, int64_t end) {
      std::copy(source + begin, source + end, begin_ + begin);
    });
  }

  std::optional<std::string> find_damaged_guard() const {
    const int64_t width = type_.bytes();
    if (const auto byte = first_change(begin_ + size_bytes_, guard_)) {
      return fmt::format("it wrote past the end of `{}`, at offset {} of {} elements",
                         parameter_.name, (size_bytes_ + *byte) / width, size_bytes_ / width);
    }
    if (const auto byte = first_change(begin_ - kGuardBytes, guard_)) {
      return fmt::format("it wrote before the start of `{}`, at offset {}", parameter_.name,
                         floor_div(*byte - kGuardBytes, width));
    }
    return std::nullopt;
  }

  std::optional<std::string> find_change(const Inputs& inputs) const {
    const auto byte = first_change(begin_, content(inputs));
    if (!byte) return std::nullopt;
    return fmt::format("it modified the input `{}`, at offset {}", parameter_.name,
                       *byte / type_.bytes());
  }

 private:
  std::span<const std::byte> content(const Inputs& inputs) const {
    const auto found = inputs.find(parameter_.name);
    if (found == inputs.end() || std::cmp_not_equal(found->second.size_bytes(), size_bytes_)) {
      throw InputError("the input `{}` is missing or has the wrong size", parameter_.name);
    }
    return {found->second.data(), found->second.size_bytes()};
  }

  Parameter parameter_;
  Type type_;
  int64_t size_bytes_;
  std::vector<std::byte> guard_;
  FencedMemory memory_;
  std::byte* begin_ = nullptr;
};

Arguments::Arguments(const Program& program, const Sizes& sizes)
    : sizes_(size_values(program, sizes)) {
  const Program fixed = specialize(program, sizes);
  for (size_t position = 0; position < fixed.parameters.size(); ++position) {
    pointers_.push_back(buffers_.emplace_back(fixed, position).bytes().data());
  }
}

Arguments::Arguments(Arguments&&) noexcept = default;
Arguments& Arguments::operator=(Arguments&&) noexcept = default;
Arguments::~Arguments() = default;

void Arguments::load(const Inputs& inputs, Alignment alignment) {
  loaded_ = &inputs;
  for (size_t position = 0; position < buffers_.size(); ++position) {
    Buffer& buffer = buffers_[position];
    buffer.place(alignment);
    if (buffer.parameter().read) buffer.fill(inputs);
    pointers_[position] = buffer.bytes().data();
  }
}

void Arguments::restore() {
  if (loaded_ == nullptr) return;
  for (const Buffer& buffer : buffers_) {
    if (buffer.parameter().read && buffer.parameter().written) buffer.fill(*loaded_);
  }
}

const Parameter& Arguments::parameter(size_t position) const {
  return buffers_.at(position).parameter();
}

std::span<std::byte> Arguments::bytes(size_t parameter) const {
  return buffers_.at(parameter).bytes();
}

std::span<std::byte> Arguments::guarded_bytes(size_t parameter) const {
  const std::span<std::byte> elements = bytes(parameter);
  return {elements.data() - kGuardBytes, elements.size() + (2 * kGuardBytes)};
}

std::optional<std::string> Arguments::find_stray_write() const {
  for (const Buffer& buffer : buffers_) {
    if (auto damage = buffer.find_damaged_guard()) return damage;
    if (loaded_ == nullptr || buffer.parameter().written) continue;
    if (auto change = buffer.find_change(*loaded_)) return change;
  }
  return std::nullopt;
}

}  // namespace strop
