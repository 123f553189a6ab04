#pragma once

#include <functional>
#include <optional>

#include "core/target/target.h"
#include "db/database.h"
#include "measure/limits.h"

namespace strop {

/// This machine's processor with the target's instruction set, or its GPU. It has no id and no
/// measured limits. Throws InputError if there is no such GPU.
DeviceRecord host_device(const Target& target);

/// The record of `host_device`. Empty if there is none, or no such GPU.
std::optional<DeviceRecord> find_host_device(const Database& database, const Target& target);

/// Gives `gpu` the limits on a block of a recorded device, which need not be here.
void recall_block_limits(const DeviceRecord& device, Gpu& gpu);

/// Keeps the limits for one thread count in the record, beside those for others. A figure that is
/// already higher stays.
void store_limits(DeviceRecord& device, int threads, const Limits& limits);

/// Empty if the device was never measured with that many threads.
std::optional<Limits> stored_limits(const DeviceRecord& device, int threads);

/// The same as they bind a workload: cold tensors come from main memory, however small they are.
std::optional<Limits> stored_limits(const DeviceRecord& device, const WorkloadRecord& workload);

/// This machine's limits for a CPU target: the best on record, after a new measurement unless the
/// last is recent. Without `measure`, that is done in this process, where two threads cannot do it
/// at once.
Limits host_limits(Database& database, const Target& target,
                   const std::function<Limits()>& measure = {});

}  // namespace strop
