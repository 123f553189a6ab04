#pragma once

#include "search/space/row_group.h"

namespace strop {

/// Gives each of a processor's threads a few rows at a time, and sweeps them in vectors.
void draft_rows(Draft& draft, const RowGroup& group);

}  // namespace strop
