#include "core/compile/file_set.h"

#include <unistd.h>

#include <filesystem>
#include <list>

#include "core/support/error.h"
#include "core/support/files.h"

namespace strop {
namespace {

namespace fs = std::filesystem;

/// A file's next contents, beside it. They are removed unless they are put in place.
class Draft {
 public:
  Draft(fs::path destination, const std::string& bytes)
      : destination_(std::move(destination)),
        path_(fmt::format("{}.{}.draft", destination_.string(), getpid())) {
    std::error_code error;
    fs::create_directories(destination_.parent_path(), error);
    if (error) {
      throw InputError("cannot make the directory {}: {}", destination_.parent_path().string(),
                       error.message());
    }
    if (fs::is_directory(destination_, error)) {
      throw InputError("cannot write {}: it is a directory", destination_.string());
    }
    write_file(path_, bytes);
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  void put_in_place() const {
    std::error_code error;
    fs::rename(path_, destination_, error);
    if (error) throw Error("cannot replace {}: {}", destination_.string(), error.message());
  }

 private:
  fs::path destination_;
  fs::path path_;
};

}  // namespace

void replace_files(const std::string& directory, const std::vector<OutputFile>& files) {
  std::list<Draft> drafts;
  for (const OutputFile& file : files)
    drafts.emplace_back(fs::path(directory) / file.path, file.bytes);
  for (const Draft& draft : drafts) draft.put_in_place();
}

}  // namespace strop
