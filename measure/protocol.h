// What passes between a tuner and its worker. Both are the same build on the same machine, so
// values go as their bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "measure/checker.h"
#include "measure/worker_task.h"

namespace strop {

/// The descriptor on which a worker finds its socket.
inline constexpr int kWorkerSocket = 3;

/// The first field of a request. A reply starts with a TrialStatus, which is followed by the result
/// if it is Ok, and otherwise by the reason.
enum class Verb : uint8_t {
  MeasureLimits,  ///< WorkerTask → peak, how many bandwidths, and each of them.

  SetUpCompiler,  ///< WorkerTask → nothing.
  Lower,          ///< Schedule text → seconds taken, digest of the lowered code.
  Compile,        ///< Nothing → seconds taken, object code and spill bytes of what it last lowered.

  SetUpBench,    ///< WorkerTask → nothing.
  Prepare,       ///< Rigor → nothing.
  Load,          ///< Slot, object code → nothing.
  LoadLibrary,   ///< Slot, Vendor → version, entry point.
  Check,         ///< Slot, Rigor, slow seconds → Verdict.
  Time,          ///< Slot, Batch → seconds a call.
  TimeRoofline,  ///< Bound → seconds a call.
  RunCanary,     ///< Nothing → the machine's slowdown since the last such request.
};

/// A bench holds two kernels: the incumbent and a candidate.
enum class Slot : uint8_t { First, Second };

/// The calls that make one sample.
struct Batch {
  int64_t untimed_calls = 0;
  int64_t timed_calls = 1;
};

template <typename Value>
concept PlainValue =
    std::is_trivially_copyable_v<Value> && !std::is_convertible_v<Value, std::string_view>;

/// One message. Fields are taken in the order in which they were put.
class Packet {
 public:
  template <typename... Fields>
  static Packet of(const Fields&... fields) {
    Packet packet;
    (packet.put(fields), ...);
    return packet;
  }

  /// Waits for a whole packet. Empty if the other side has hung up.
  static std::optional<Packet> receive(int socket);

  /// False if the other side has hung up.
  bool send(int socket) const;

  template <PlainValue Value>
  void put(const Value& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(std::string_view text);
  void put(const Verdict& verdict);
  void put(const WorkerTask& task);

  // These throw InternalError if the packet is too short.
  template <PlainValue Value>
  Value take() {
    Value value{};
    take_bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  std::string take_text();
  Verdict take_verdict();
  WorkerTask take_task();

 private:
  void put(const Array& array);
  Array take_array();
  std::string_view take_bytes(size_t count);

  std::string bytes_;
  size_t taken_ = 0;
};

}  // namespace strop
