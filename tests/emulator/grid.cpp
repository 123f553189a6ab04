#include "tests/emulator/grid.h"

#include <algorithm>
#include <bit>
#include <boost/context/fiber.hpp>
#include <numeric>
#include <optional>
#include <random>
#include <unordered_map>

#include "tests/emulator/fault.h"
#include "tests/emulator/pages.h"
#include "tests/emulator/ptx.h"
#include "tests/emulator/region.h"

namespace strop::emulator {
namespace {

namespace context = boost::context;

/// More than the 512 KiB that a GPU lets a thread have. The odd part spreads the stacks over the
/// sets of the caches.
constexpr size_t kStackBytes = (640 << 10) + 320;

uint64_t volume(Dim3 size) { return uint64_t{size.x} * size.y * size.z; }

Dim3 index_within(Dim3 size, uint64_t position) {
  return {static_cast<unsigned>(position % size.x),
          static_cast<unsigned>(position / size.x % size.y),
          static_cast<unsigned>(position / size.x / size.y)};
}

std::string describe(Dim3 index) { return fmt::format("({}, {}, {})", index.x, index.y, index.z); }

/// Lends a fiber its stack.
struct Stack {
  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = bytes.size();
    stack.sp = bytes.data() + bytes.size();
    return stack;
  }
  void deallocate(context::stack_context& /*stack*/) const {}

  std::span<std::byte> bytes;
};

class Grid;

class Thread final : public Spaces {
 public:
  enum class State : uint8_t { Ready, AtBarrier, InWarp, Done };

  Thread(Grid& grid, uint16_t rank, Dim3 index, std::span<std::byte> stack)
      : rank(rank), index(index), stack(stack, Region::Scope::Block), grid_(&grid) {}

  std::span<std::byte> shared(uint64_t offset, size_t size, bool writes) override;
  std::span<const std::byte> global(uint64_t address, size_t size) override;

  uint16_t rank;
  Dim3 index;
  Region stack;
  State state = State::Ready;
  int barrier_line = 0;
  const Instruction* instruction = nullptr;  ///< That it waits for its warp to reach.
  context::fiber fiber;

 private:
  Grid* grid_;
};

class Grid final : public Machine {
 public:
  Grid(const HostKernel& kernel, const GridShape& shape, void** parameters,
       const std::vector<std::span<std::byte>>& device_memory)
      : kernel_(kernel),
        size_(shape.grid),
        parameters_(parameters),
        shared_({kernel.shared_memory, shape.shared_bytes}, Region::Scope::Block),
        stacks_(volume(shape.block) * kStackBytes),
        lanes_(volume(shape.block)) {
    for (const std::span<std::byte> bytes : device_memory) {
      device_.emplace_back(bytes, Region::Scope::Grid);
    }
    for (size_t rank = 0; rank < lanes_.size(); ++rank) {
      threads_.emplace_back(*this, rank, index_within(shape.block, rank),
                            stacks_.bytes().subspan(rank * kStackBytes, kStackBytes));
    }
    for (Thread& thread : threads_) turns_.push_back(&thread);
  }

  void run() {
    std::vector<uint64_t> blocks(volume(size_));
    std::iota(blocks.begin(), blocks.end(), 0);
    std::ranges::shuffle(blocks, random_);
    for (const uint64_t position : blocks) {
      block_index = index_within(size_, position);
      try {
        run_block();
      } catch (const Fault& fault) {
        throw Fault("in block {} of `{}`, {}", describe(block_index), kernel_.name, fault.what());
      }
    }
  }

  void barrier(int line) override {
    current_->barrier_line = line;
    wait(Thread::State::AtBarrier);
  }

  void execute(const char* ptx, const Operand* operands, int count) override {
    const Instruction& instruction = instructions_.try_emplace(ptx, ptx).first->second;
    Lane& lane = lanes_[current_->rank];
    instruction.issue({operands, operands + count}, lane);
    if (instruction.is_collective()) {
      run_with_warp(instruction);
    } else {
      instruction.run({&lane, 1});
    }
  }

  void access(const void* address, unsigned long bytes, bool writes) override {
    if (current_->stack.holds(address, bytes)) return;
    if (shared_.holds(address, bytes)) {
      shared_.record(address, bytes, writes, now(*current_));
    } else if (writes || !is_constant(address)) {
      access_device(*current_, address, bytes, writes);
    }
  }

  void trap(const char* what, int line) override {
    throw line == 0 ? Fault(what) : Fault("{} at line {}", what, line);
  }

  std::span<std::byte> access_shared(const Thread& thread, uint64_t offset, size_t size,
                                     bool writes) {
    const std::span<std::byte> bytes = shared_.bytes();
    if (offset + size > bytes.size()) refuse_shared(offset, writes);
    shared_.record(&bytes[offset], size, writes, now(thread));
    return bytes.subspan(offset, size);
  }

  void access_device(const Thread& thread, const void* address, size_t size, bool writes) {
    for (Region& region : device_) {
      if (!region.holds(address, size)) continue;
      region.record(address, size, writes, now(thread));
      return;
    }
    if (const size_t offset = shared_.offset_of(address); offset < kMostSharedBytes) {
      refuse_shared(offset, writes);
    }
    throw Fault("it {} {} bytes outside every allocation", writes ? "writes" : "reads", size);
  }

 private:
  Moment now(const Thread& thread) const { return {block_start_, phase_, thread.rank}; }

  bool is_constant(const void* address) const {
    return address >= kernel_.constants.data() &&
           address < std::to_address(kernel_.constants.end());
  }

  [[noreturn]] void refuse_shared(size_t offset, bool writes) const {
    throw Fault("it {} at byte {} of shared memory, which has {}", writes ? "writes" : "reads",
                offset, shared_.bytes().size());
  }

  void run_block() {
    std::ranges::fill(shared_.bytes(), kPoison);
    block_start_ = ++phase_;
    for (Thread& thread : threads_) start(thread);
    while (true) {
      run_ready_threads();
      require_same_place();
      if (threads_[0].state == Thread::State::Done) return;
      ++phase_;
      for (Thread& thread : threads_) thread.state = Thread::State::Ready;
    }
  }

  void start(Thread& thread) {
    lanes_[thread.rank] = {.memory = &thread};
    thread.state = Thread::State::Ready;
    thread.fiber = {std::allocator_arg, Stack{thread.stack.bytes()},
                    [this, &thread](context::fiber&& scheduler) {
                      scheduler_ = std::move(scheduler);
                      try {
                        kernel_.entry(this, parameters_);
                      } catch (const Fault& fault) {
                        fault_ = fault.what();
                      }
                      thread.state = Thread::State::Done;
                      return std::move(scheduler_);
                    }};
  }

  void run_ready_threads() {
    std::ranges::shuffle(turns_, random_);
    for (bool any_ran = true; std::exchange(any_ran, false);) {
      for (Thread* thread : turns_) {
        if (thread->state != Thread::State::Ready) continue;
        any_ran = true;
        current_ = thread;
        thread_index = thread->index;
        thread->fiber = std::move(thread->fiber).resume();
        if (fault_) throw Fault("thread {}: {}", describe(thread->index), *fault_);
      }
    }
  }

  void wait(Thread::State state) {
    current_->state = state;
    scheduler_ = std::move(scheduler_).resume();
  }

  /// The last lane to arrive does the work of all.
  void run_with_warp(const Instruction& instruction) {
    const size_t first = current_->rank - (current_->rank % kWarpSize);
    if (first + kWarpSize > threads_.size()) throw Fault("a warp instruction in a partial warp");
    const std::span warp = std::span(threads_).subspan(first, kWarpSize);
    current_->instruction = &instruction;
    const auto has_arrived = [&](const Thread& each) { return each.instruction == &instruction; };
    if (!std::ranges::all_of(warp, has_arrived)) {
      wait(Thread::State::InWarp);
      return;
    }
    instruction.run(std::span(lanes_).subspan(first, kWarpSize));
    for (Thread& thread : warp) {
      thread.instruction = nullptr;
      thread.state = Thread::State::Ready;
    }
  }

  static std::string place_of(const Thread& thread) {
    if (thread.state == Thread::State::Done) return "has ended";
    return fmt::format("waits at the barrier on line {}", thread.barrier_line);
  }

  /// With no thread left to run, all must be at one barrier, or at the end.
  void require_same_place() const {
    const auto stuck = std::ranges::find(threads_, Thread::State::InWarp, &Thread::state);
    if (stuck != threads_.end()) {
      throw Fault("thread {} waits at an instruction that not all of its warp reaches",
                  describe(stuck->index));
    }
    const Thread& first = threads_[0];
    for (const Thread& other : threads_) {
      if (other.state == first.state && other.barrier_line == first.barrier_line) continue;
      throw Fault("a divergent barrier: thread {} {}, but thread {} {}", describe(first.index),
                  place_of(first), describe(other.index), place_of(other));
    }
  }

  const HostKernel& kernel_;
  Dim3 size_;
  void** parameters_;
  Region shared_;
  std::vector<Region> device_;
  std::unordered_map<const char*, Instruction> instructions_;
  std::minstd_rand random_;
  uint32_t block_start_ = 0;
  uint32_t phase_ = 0;
  std::optional<std::string> fault_;

  Pages stacks_;
  context::fiber scheduler_;
  std::vector<Lane> lanes_;
  std::vector<Thread> threads_;
  std::vector<Thread*> turns_;
  Thread* current_ = nullptr;
};

std::span<std::byte> Thread::shared(uint64_t offset, size_t size, bool writes) {
  return grid_->access_shared(*this, offset, size, writes);
}

std::span<const std::byte> Thread::global(uint64_t address, size_t size) {
  const auto* bytes = std::bit_cast<const std::byte*>(address);
  grid_->access_device(*this, bytes, size, false);
  return {bytes, size};
}

}  // namespace

void run_grid(const HostKernel& kernel, const GridShape& shape, void** parameters,
              const std::vector<std::span<std::byte>>& device_memory) {
  Grid(kernel, shape, parameters, device_memory).run();
}

}  // namespace strop::emulator
