#pragma once

#include <string>
#include <vector>

namespace strop {

struct OutputFile {
  std::string path;  ///< Relative to the directory.
  std::string bytes;
};

/// Writes the files under `directory`, and keeps all else there. A failure leaves the earlier ones
/// as they were, and a process that has one open or mapped keeps its old bytes.
///
/// The directory shows all of the earlier files or all of the new, even if this process is killed,
/// wherever a StandIn can take its place. Elsewhere each file alone is replaced at once, in order.
void replace_files(const std::string& directory, const std::vector<OutputFile>& files);

}  // namespace strop
