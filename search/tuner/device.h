#pragma once

#include <optional>

#include "core/target/target.h"
#include "db/database.h"
#include "measure/limits.h"

namespace strop {

/// This machine's processor with the target's instruction set. It has no id and no limits.
DeviceRecord host_device(const Target& target);

/// Keeps the limits for one thread count in the record, beside those for others.
void store_limits(DeviceRecord& device, int threads, const Limits& limits);

/// Empty if the device was never measured with that many threads.
std::optional<Limits> stored_limits(const DeviceRecord& device, int threads);

/// This machine's limits for the target: the database's, or else measured now and added to it.
Limits host_limits(Database& database, const Target& target);

}  // namespace strop
