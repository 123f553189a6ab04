#include "tests/emulator/region.h"

#include "tests/emulator/fault.h"

namespace strop::emulator {
namespace {

constexpr uint16_t kSeveralThreads = UINT16_MAX;

}  // namespace

bool Region::is_of_another_block(Touch touch, const Moment& now) const {
  return scope_ == Scope::Grid && touch.phase != 0 && touch.phase < now.block_start;
}

bool Region::races(Touch touch, const Moment& now) const {
  return touch.phase == now.phase ? touch.thread != now.thread : is_of_another_block(touch, now);
}

void Region::record(const void* address, size_t size, bool writes, const Moment& now) {
  const auto report = [&](Touch earlier, const char* deed) {
    throw Fault("a race: it {} byte {} of {} memory, which another {}", writes ? "writes" : "reads",
                offset_of(address), scope_ == Scope::Block ? "shared" : "device",
                is_of_another_block(earlier, now)
                    ? fmt::format("block {}", deed)
                    : fmt::format("thread {} with no barrier between", deed));
  };
  history_.resize(bytes_.size());
  for (History& history : std::span(history_).subspan(offset_of(address), size)) {
    if (races(history.write, now)) report(history.write, "wrote");
    if (writes) {
      if (races(history.read, now)) report(history.read, "read");
      history.write = {now.phase, now.thread};
    } else if (!is_of_another_block(history.read, now)) {
      history.read = {now.phase, races(history.read, now) ? kSeveralThreads : now.thread};
    }
  }
}

}  // namespace strop::emulator
