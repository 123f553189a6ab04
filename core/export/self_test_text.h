#pragma once

#include <string>

#include "core/export/library.h"

namespace strop {

/// For `test/LIB_test.c`: one file of C99 that checks and times the library beside it. It holds the
/// sources of `core/self_test`, and the tables of this library.
std::string self_test_text(const Library& library);

}  // namespace strop
