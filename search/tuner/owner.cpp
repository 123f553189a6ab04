#include "search/tuner/owner.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

namespace strop {
namespace {

/// Within which a process id has one meaning: a boot, and a namespace. Empty if it is not known.
std::string this_realm() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  std::error_code error;
  const std::string space = std::filesystem::read_symlink("/proc/self/ns/pid", error);
  return boot.empty() || error ? "" : boot + "/" + space;
}

struct ProcessState {
  bool has_ended = false;  ///< It only waits for its parent to notice.
  std::string start;       ///< In clock ticks since the boot.
};

/// Empty if there is no such process, or it is hidden from this user.
std::optional<ProcessState> state_of(pid_t process) {
  constexpr size_t kStartField = 19;  // Counted from the one after the program's name.
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0');
  std::istringstream rest(line.substr(line.rfind(')') + 1));  // The name may hold anything.
  const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
  if (fields.size() <= kStartField) return std::nullopt;
  return ProcessState{fields[0] == "Z" || fields[0] == "X", fields[kStartField]};
}

}  // namespace

std::string this_process() {
  const std::string realm = this_realm();
  const std::optional<ProcessState> state = state_of(getpid());
  return realm.empty() || !state ? "" : fmt::format("{} {} {}", realm, getpid(), state->start);
}

Liveness liveness_of(const std::string& process) {
  std::string realm;
  pid_t id = 0;
  std::string start;
  std::istringstream(process) >> realm >> id >> start;
  if (id <= 0 || realm != this_realm()) return Liveness::Unknown;

  if (const std::optional<ProcessState> state = state_of(id)) {
    return state->start == start && !state->has_ended ? Liveness::Alive : Liveness::Dead;
  }
  return kill(id, 0) != 0 && errno == ESRCH ? Liveness::Dead : Liveness::Unknown;
}

}  // namespace strop
