// For this folder alone.
#pragma once

#include <cstdint>
#include <vector>

#include "db/sqlite.h"

namespace strop {

/// Entry N is the SQL that takes a file from version N to N + 1. Only a test changes the list as it
/// runs, to play a later Strop.
std::vector<const char*>& migrations();

inline int64_t latest_schema_version() { return std::ssize(migrations()); }

/// The version of the schema in the file, which is 0 if the file is empty. Writes nothing.
/// Throws InputError if the file belongs to another application or to a newer Strop.
int64_t schema_version(const sqlite::Connection& connection);

/// Runs the migrations that the file has not had, all or none. It refuses what schema_version does.
/// If there are any, it leaves foreign keys unenforced.
void upgrade_schema(const sqlite::Connection& connection, int64_t wanted = latest_schema_version());

}  // namespace strop
