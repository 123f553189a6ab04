#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace strop {

/// A file's bytes, up to a limit. Throws InputError, with the path and the cause, if it cannot.
std::string read_file(const std::string& path, size_t most_bytes = SIZE_MAX);

/// Replaces a file as a whole: a reader sees the old bytes or the new, and a failure keeps the old.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace strop
