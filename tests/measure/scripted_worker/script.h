#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/support/error.h"
#include "core/support/files.h"
#include "measure/worker.h"
#include "scripted_worker_path.h"

namespace strop {

/// A temporary folder that holds a script for the scripted worker.
class WorkerScript {
 public:
  WorkerScript() : folder_(std::filesystem::temp_directory_path() / "strop-worker-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw Error("cannot make {}", folder_);
    set("ok");
  }
  WorkerScript(const WorkerScript&) = delete;
  WorkerScript& operator=(const WorkerScript&) = delete;
  ~WorkerScript() { std::filesystem::remove_all(folder_); }

  /// What becomes of the kernels that are compiled from now on: `ok crash ok`.
  void set(const std::string& words) const { write_file(path(), words); }

  WorkerCommand command() const { return {SCRIPTED_WORKER, path()}; }
  const std::string& folder() const { return folder_; }

 private:
  std::string path() const { return folder_ + "/script"; }

  std::string folder_;
};

}  // namespace strop
