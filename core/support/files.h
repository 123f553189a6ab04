#pragma once

#include <string>
#include <string_view>

namespace strop {

/// All of a file's bytes. Throws InputError, with the path and the cause, if it cannot be read.
std::string read_file(const std::string& path);

/// Replaces a file as a whole: a reader sees the old bytes or the new, and a failure keeps the old.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace strop
