#pragma once

#include <string>

#include "core/support/error.h"  // IWYU pragma: export
#include "core/support/temporary_directory.h"

namespace strop {

/// Spells the path of a file in it as `folder / name`.
class TempFolder : public TemporaryDirectory {
 public:
  std::string operator/(const std::string& name) const { return file(name); }
};

}  // namespace strop
