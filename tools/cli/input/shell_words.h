#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strop::cli {

/// Splits at blanks, and honours quotes and backslashes as a POSIX shell does. Nothing is expanded,
/// and no other character is special. Throws InputError if a quote is left open.
std::vector<std::string> split_words(std::string_view text);

/// Text that a shell reads as this one word.
std::string quote_word(std::string_view word);

/// Each is quoted if need be.
std::string join_words(const std::vector<std::string>& words);

}  // namespace strop::cli
