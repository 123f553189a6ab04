#pragma once

#include <vector>

#include "db/database.h"

namespace strop {

/// What SQLite finds wrong with the file, as damage to the record `file`. If there is nothing:
/// references to nowhere, values of the wrong type, text that does not match its digest, and trials
/// that contradict their run or their status.
std::vector<Damage> find_damage(const Database& database);

}  // namespace strop
