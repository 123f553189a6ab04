// For this folder alone.
#pragma once

#include <cstdint>

#include "db/sqlite.h"

namespace strop {

int64_t latest_schema_version();

/// The version of the schema in the file, which is 0 if the file is empty. Writes nothing.
/// Throws InputError if the file belongs to another application or to a newer Strop.
int64_t schema_version(const sqlite::Connection& connection);

/// Runs the migrations that the file has not had, all or none. It refuses what schema_version does.
void upgrade_schema(const sqlite::Connection& connection);

}  // namespace strop
