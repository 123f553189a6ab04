// What CUDA source that is compiled for the host asks of the emulator. Every such source includes
// this, so it includes nothing.
#pragma once

namespace strop::emulator {

struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

/// One operand of an `asm` statement.
struct Operand {
  unsigned long long bits = 0;
  void* output = nullptr;  ///< Where a result goes.
  unsigned bytes = 0;
};

/// The GPU, as the thread that is running sees it. A call that faults does not return.
class Machine {
 public:
  virtual void barrier(int line) = 0;

  /// Runs one instruction of PTX, whose text outlives the launch.
  virtual void execute(const char* ptx, const Operand* operands, int count) = 0;

  /// Comes before each load and store, but for those that are plainly of a local variable.
  virtual void access(const void* address, unsigned long bytes, bool writes) = 0;

  /// The source did what C++ leaves undefined, at that line, or at 0 if none is known.
  virtual void trap(const char* what, int line) = 0;

  Dim3 thread_index;
  Dim3 block_index;

 protected:
  ~Machine() = default;
};

/// Runs one thread of a kernel. `parameters` points at the value of each.
using Entry = void (*)(Machine* machine, void** parameters);

/// The most that any device gives a block.
constexpr unsigned kMostSharedBytes = 227 << 10;

}  // namespace strop::emulator
