// Which process a record of unfinished work belongs to, and whether that process still exists.
#pragma once

#include <cstdint>
#include <string>

namespace strop {

/// Names this process as no other will be named: not on another host, in another container, after
/// a reboot or by a later process with its id. Empty if there is no /proc to ask.
std::string this_process();

enum class Liveness : uint8_t {
  Alive,
  Dead,
  Unknown,  ///< It is of another host, boot or container, so only a heartbeat can tell.
};

/// Of a process that `this_process` named.
Liveness liveness_of(const std::string& process);

}  // namespace strop
