// Builds a kernel, tunes it for one shape, and calls it.
#include <strop/strop.h>

#include <iostream>
#include <vector>

using namespace strop::dsl;

namespace {

Function row_norms() {
  Builder k;
  const Expr rows = k.var("rows");
  const Expr columns = k.var("columns");
  const Tensor x = k.placeholder({rows, columns}, "X");
  const Axis c = k.reduce_axis(columns);
  const Tensor norms =
      k.compute({rows}, [&](const Expr& r) { return sqrt(sum(x(r, c) * x(r, c), c)); }, "norms");
  return k.function("row_norms", {x, norms});
}

}  // namespace

int main() try {
  const Buffer x(std::vector<float>{3, 4, 5, 12, 8, 15}, {3, 2});
  const TuneResult tuned = tune(row_norms(), {.inputs = {{"X", x}}, .trials = 3});
  const Kernel kernel = Module({tuned.schedule}).kernel("row_norms");

  const Buffer norms = kernel.run({x}).front();
  std::cout << "norms:";
  for (const float norm : norms.elements<float>()) std::cout << ' ' << norm;
  std::cout << '\n';

  try {
    kernel.run({Buffer(float64, {3, 2})});
  } catch (const Error& error) {
    std::cout << error.what() << '\n';
  }
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
