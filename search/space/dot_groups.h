// Narrow products are summed a few at a time in each lane, where the target has instructions for
// it.
#pragma once

#include <string>
#include <vector>

#include "search/space/draft.h"

namespace strop {

/// How many steps along `depth` one instruction takes. It is 1 for a stage that suits none.
int64_t choose_dot_group(const StageDraft& stage, const Axis& depth);

/// Whether one instruction both multiplies and adds for the stage, with no register between.
bool multiplies_and_adds(const StageDraft& stage);

/// Splits groups of that size off a reduced loop, which it renames to the loop over the groups.
/// Returns the loop inside a group, unrolled, which belongs inside the vector loop. With a size of
/// 1 there is none.
std::vector<std::string> split_dot_group(const StageDraft& stage, std::string& loop, int64_t size);

}  // namespace strop
