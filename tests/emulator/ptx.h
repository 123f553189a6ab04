// The inline PTX that the emulator knows, after NVIDIA's manual "Parallel Thread Execution ISA".
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "tests/emulator/machine.h"

namespace strop::emulator {

constexpr int kWarpSize = 32;

/// The memory of a launch, as one thread reaches it. A bad access throws Fault.
class Spaces {
 public:
  virtual std::span<std::byte> shared(uint64_t offset, size_t size, bool writes) = 0;
  virtual std::span<const std::byte> global(uint64_t address, size_t size) = 0;

 protected:
  ~Spaces() = default;
};

/// A thread, as an instruction sees it.
struct Lane {
  struct Copy {
    uint64_t to = 0;
    std::vector<std::byte> bytes;
  };

  Spaces* memory = nullptr;
  std::vector<Operand> operands;  ///< Of its current instruction, in the order of the text.
  std::vector<Copy> uncommitted;
  std::deque<std::vector<Copy>> groups;  ///< The asynchronous copies under way, oldest first.
};

class Instruction {
 public:
  /// Throws Fault for one that the emulator does not know.
  explicit Instruction(std::string_view text);

  /// Whether a whole warp runs it together.
  bool is_collective() const;

  /// Gives a lane its operands, from those of the `asm` statement.
  void issue(std::span<const Operand> operands, Lane& lane) const;

  /// On a warp if it is collective, and else on one lane.
  void run(std::span<Lane> lanes) const;

  struct Opcode;

 private:
  struct Argument {
    bool is_literal = false;
    uint64_t value = 0;  ///< Or else the number after `%`.
  };

  const Opcode* opcode_;
  std::vector<Argument> arguments_;
};

}  // namespace strop::emulator
