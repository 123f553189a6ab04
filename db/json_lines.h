// A database as text: a line with the schema's version, a JSON object for each row, and a line that
// counts those.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "db/database.h"

namespace strop {

/// Gives every line to `write`, without its newline, as of one moment.
void write_json_lines(const Database& database,
                      const std::function<void(const std::string&)>& write);

/// The records of such text, in a temporary database that can be merged into another.
/// Throws InputError for the first bad line, with `name` and the line's number, and if the text
/// is cut short.
Database read_json_lines(std::istream& text, const std::string& name);

}  // namespace strop
