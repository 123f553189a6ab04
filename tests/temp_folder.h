#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/support/error.h"

namespace strop {

/// An empty folder that is removed with all that it holds.
class TempFolder {
 public:
  TempFolder() : path_(std::filesystem::temp_directory_path() / "strop-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw Error("cannot make {}", path_);
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace strop
