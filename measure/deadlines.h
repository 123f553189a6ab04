#pragma once

namespace strop {

/// How many seconds a candidate gets before its worker is killed. The limits on running are the
/// least that apply: they grow with the workload.
struct Deadlines {
  double compile = 15;
  double first_run = 10;  ///< While there is no incumbent to say what is slow.
  double run = 1;
};

}  // namespace strop
