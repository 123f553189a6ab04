#pragma once

#include <cstdio>
#include <string>

#include "core/support/files.h"
#include "measure/compile_pool.h"
#include "scripted_worker_path.h"
#include "tests/temp_folder.h"

namespace strop {

/// A temporary folder that holds a script for the scripted worker.
class WorkerScript {
 public:
  WorkerScript() { set("ok"); }

  /// What becomes of the kernels that are compiled from now on: `ok crash ok`.
  void set(const std::string& words) const { write_file(path(), words); }

  /// The words that no compile has struck off yet.
  std::string rest() const { return read_file(path()); }

  /// Whether kernels that are `slow_while_busy` take 10 ms more.
  void set_busy(bool busy) const {
    if (busy) write_file(path() + ".busy", "");
    if (!busy) std::remove((path() + ".busy").c_str());
  }

  /// The steps' code, spoilt as the word says. Throws CandidateFailure.
  CandidateCode compile(const std::string& word, const WorkerTask& task,
                        const Steps& steps = {}) const {
    set(word);
    CompilePool pool(command(), task, 1, 60);
    pool.submit(steps);
    const Build build = pool.take();
    if (build.failure) throw CandidateFailure(*build.failure);
    return build.code.value();
  }

  WorkerCommand command() const { return {SCRIPTED_WORKER, path()}; }
  const std::string& folder() const { return folder_.path(); }

 private:
  std::string path() const { return folder_ / "script"; }

  TempFolder folder_;
};

}  // namespace strop
