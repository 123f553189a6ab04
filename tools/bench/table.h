#pragma once

#include <string>
#include <vector>

#include "tools/bench/cases.h"
#include "tools/bench/comparison.h"

namespace strop::bench {

struct Row {
  Case item;
  Comparison comparison;
  Work work;
  double least_seconds = 0;  ///< What the machine's measured limits allow.
};

std::string format_seconds(double seconds);

/// Markdown: a line for each case, then a table of each group's geometric means.
std::string format_tables(const std::vector<Row>& rows, const std::vector<std::string>& peers);

}  // namespace strop::bench
