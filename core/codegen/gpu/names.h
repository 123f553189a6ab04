#pragma once

#include <set>
#include <string>
#include <string_view>

namespace strop::gpu_source {

/// The name's ASCII letters and digits, from its first letter on, with one `_` for each gap.
std::string stem_of(std::string_view name);

/// The identifiers of tensors and variables in one scope.
///
/// No list of reserved words is complete, as every vendor's compiler adds macros. But none reserves
/// a name that ends in one `_`, so all do except the shortest: `A`, `ko` and `x12`, but `bias_`.
/// That also leaves every other word to the emitter.
class Names {
 public:
  /// An identifier like `name`, which no earlier call gave.
  std::string declare(std::string_view name);

 private:
  std::set<std::string> taken_;
};

}  // namespace strop::gpu_source
