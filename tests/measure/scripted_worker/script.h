#pragma once

#include <string>

#include "core/support/files.h"
#include "measure/worker.h"
#include "scripted_worker_path.h"
#include "tests/temp_folder.h"

namespace strop {

/// A temporary folder that holds a script for the scripted worker.
class WorkerScript {
 public:
  WorkerScript() { set("ok"); }

  /// What becomes of the kernels that are compiled from now on: `ok crash ok`.
  void set(const std::string& words) const { write_file(path(), words); }

  WorkerCommand command() const { return {SCRIPTED_WORKER, path()}; }
  const std::string& folder() const { return folder_.path(); }

 private:
  std::string path() const { return folder_ / "script"; }

  TempFolder folder_;
};

}  // namespace strop
