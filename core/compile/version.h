#pragma once

#include <string>

namespace strop {

/// `Strop 0.1.0+5f3a9c1e`. Between releases the version stays while the generated code changes, so
/// it ends with a digest of the sources that turn a schedule into code.
std::string strop_version();

}  // namespace strop
