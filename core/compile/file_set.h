#pragma once

#include <string>
#include <vector>

namespace strop {

struct OutputFile {
  std::string path;  ///< Relative to the directory.
  std::string bytes;
};

/// Writes the files under `directory`, and touches nothing else there. All are written aside
/// before the first is put in place, so a full disk or a bad path leaves the earlier ones as they
/// were. A process that has an earlier one open or mapped keeps its old bytes.
void replace_files(const std::string& directory, const std::vector<OutputFile>& files);

}  // namespace strop
