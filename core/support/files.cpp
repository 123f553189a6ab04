#include "core/support/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/support/error.h"

namespace strop {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const std::string& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes) {
  const File file = open_file(path, "rb");
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (file && bytes.size() < most_bytes && std::feof(file.get()) == 0 &&
         std::ferror(file.get()) == 0) {
    const size_t wanted = std::min(block.size(), most_bytes - bytes.size());
    bytes.append(block.data(), std::fread(block.data(), 1, wanted, file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError("cannot read {}: {}", path, std::strerror(errno));
  }
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  // Renaming would replace a link, a pipe or a device such as /dev/stdout, so those are written.
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  const bool in_place = exists(status) && !is_regular_file(status);
  const std::string draft = in_place ? path : fmt::format("{}.{}.tmp", path, getpid());

  const File file = open_file(draft, "wb");
  if (!file) throw InputError("cannot write {}: {}", path, std::strerror(errno));
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 ||
      (!in_place && std::rename(draft.c_str(), path.c_str()) != 0)) {
    const int cause = errno;
    if (!in_place) std::filesystem::remove(draft, ignored);
    throw Error("cannot write {}: {}", path, std::strerror(cause));
  }
}

}  // namespace strop
