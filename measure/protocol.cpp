#include "measure/protocol.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>
#include <vector>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/error.h"

namespace strop {
namespace {

/// Repeats a `send` or a `recv` until it has moved all the bytes.
template <typename Byte, typename Transfer>
bool transfer_all(Transfer transfer, int socket, Byte* bytes, size_t count) {
  while (count > 0) {
    const ssize_t moved = transfer(socket, bytes, count, MSG_NOSIGNAL);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    count -= static_cast<size_t>(moved);
  }
  return true;
}

}  // namespace

std::optional<Packet> Packet::receive(int socket) {
  size_t size = 0;
  if (!transfer_all(::recv, socket, reinterpret_cast<char*>(&size), sizeof size)) return {};
  Packet packet;
  packet.bytes_.resize(size);
  if (!transfer_all(::recv, socket, packet.bytes_.data(), size)) return {};
  return packet;
}

bool Packet::send(int socket) const {
  // In one piece, so that the other side wakes once.
  const std::string framed = of(bytes_).bytes_;
  return transfer_all(::send, socket, framed.data(), framed.size());
}

std::string_view Packet::take_bytes(size_t count) {
  if (count > bytes_.size() - taken_) throw InternalError("a worker's message is cut short");
  return std::string_view(bytes_).substr(std::exchange(taken_, taken_ + count), count);
}

void Packet::put(std::string_view text) {
  put(text.size());
  bytes_.append(text);
}

std::string Packet::take_text() { return std::string(take_bytes(take<size_t>())); }

void Packet::put(const Verdict& verdict) {
  put(verdict.ok);
  put(verdict.message);
  put(verdict.worst_error);
  put(verdict.calls);
  put(verdict.seconds);
}

Verdict Packet::take_verdict() {
  return {.ok = take<bool>(),
          .message = take_text(),
          .worst_error = take<double>(),
          .calls = take<int>(),
          .seconds = take<double>()};
}

void Packet::put(const Array& array) {
  put(to_string(array.type()));
  put(array.shape().size());
  for (const int64_t extent : array.shape()) put(extent);
  bytes_.append(reinterpret_cast<const char*>(array.data()), array.size_bytes());
}

Array Packet::take_array() {
  const Type type = parse_type(take_text()).value();
  std::vector<int64_t> shape(take<size_t>());
  for (int64_t& extent : shape) extent = take<int64_t>();
  Array array(type, std::move(shape));
  std::ranges::copy(take_bytes(array.size_bytes()), reinterpret_cast<char*>(array.data()));
  return array;
}

void Packet::put(const WorkerTask& task) {
  put(serialize(task.program));
  const std::set<std::string> constants = constant_inputs(task.program);
  put(constants.size());
  for (const std::string& name : constants) put(name);
  put(task.seed);
  put(task.target.name());
  put(task.target.threads);
  put(task.target.caches);
  put(task.target.gpu);
  put(task.cache);
  put(task.sizes.size());
  for (const auto& [name, size] : task.sizes) {
    put(name);
    put(size);
  }
  put(task.inputs.size());
  for (const auto& [name, array] : task.inputs) {
    put(name);
    put(array);
  }
}

WorkerTask Packet::take_task() {
  WorkerTask task;
  task.program = deserialize_program(take_text());
  std::set<std::string> constants;
  for (auto count = take<size_t>(); count > 0; --count) constants.insert(take_text());
  task.program = with_constant_inputs(std::move(task.program), constants);
  task.seed = take<uint64_t>();
  const std::string target_name = take_text();
  task.target = parse_target(target_name, take<int>());
  task.target.caches = take<Caches>();
  task.target.gpu = take<std::optional<Gpu>>();
  task.cache = take<CacheState>();
  for (auto count = take<size_t>(); count > 0; --count) {
    const std::string name = take_text();
    task.sizes.emplace(name, take<int64_t>());
  }
  for (auto count = take<size_t>(); count > 0; --count) {
    const std::string name = take_text();
    task.inputs.emplace(name, take_array());
  }
  return task;
}

}  // namespace strop
