#pragma once

#include <map>

#include "core/schedule/schedule.h"

namespace strop {

/// For each tensor that may lie in the buffer of a later version, that version. Nothing reads an
/// element of the old one after its place is overwritten.
std::map<TensorId, TensorId> find_overwrites(const Schedule& schedule);

}  // namespace strop
