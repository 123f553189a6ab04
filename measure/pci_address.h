#pragma once

#include <optional>
#include <string>

#include "core/target/gpu.h"

namespace strop {

/// As sysfs names the device: `0000:3b:00.0`. Unlike an ordinal, it is the same for every process
/// and API. Empty if the driver does not say.
std::optional<std::string> pci_address(const Gpu& gpu);

}  // namespace strop
