// Reading a database that must not change, and naming its damage.
#pragma once

#include <string>
#include <vector>

#include "db/database.h"
#include "ui/json.h"

namespace strop::cli {

/// Throws InputError if there is none.
Database open_source(const std::string& path);

/// `trial 17: CAUSE`.
std::string damage_text(const Damage& damage);

Json damage_json(const std::vector<Damage>& damage);

/// Prints an error for each record that a merge from `source` left out.
void note_left_out(const std::string& source, const std::vector<Damage>& damage);

}  // namespace strop::cli
