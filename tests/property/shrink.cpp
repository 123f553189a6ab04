#include "tests/property/shrink.h"

#include <set>
#include <utility>

#include "core/schedule/schedule.h"

namespace strop {
namespace {

class Shrinker {
 public:
  Shrinker(PropertyCase failing, const std::function<bool(const PropertyCase&)>& fails)
      : smallest_(std::move(failing)), fails_(fails) {}

  PropertyCase run() {
    // A smaller size can make a step needless, and the reverse.
    do {
      shrank_ = false;
      drop_steps();
      lower_sizes();
      drop_threads();
    } while (shrank_);
    return smallest_;
  }

 private:
  bool adopt(PropertyCase smaller) {
    if (!is_legal(smaller.program, smaller.steps) || !fails_(smaller)) return false;
    smallest_ = std::move(smaller);
    shrank_ = true;
    return true;
  }

  void drop_steps() {
    for (auto position = std::ssize(smallest_.steps); position-- > 0;) {
      PropertyCase smaller = smallest_;
      smaller.steps.erase(smaller.steps.begin() + position);
      adopt(std::move(smaller));
    }
  }

  /// An empty axis takes a path of its own, so sizes stop at 1.
  void lower_sizes() {
    for (const auto& [name, size] : Sizes(smallest_.sizes)) {
      for (const int64_t lower : std::set<int64_t>{1, size / 2, size - 1}) {
        if (lower >= 1 && lower < size && adopt_size(name, lower)) break;
      }
    }
  }

  bool adopt_size(const std::string& name, int64_t size) {
    if (!smallest_.general) return false;
    PropertyCase smaller = smallest_;
    smaller.sizes[name] = size;
    try {
      Program fixed = specialize(*smallest_.general, smaller.sizes);
      if (!smaller.symbolic) smaller.program = std::move(fixed);
    } catch (const InputError&) {
      return false;  // The kernel does not take that size.
    }
    return adopt(std::move(smaller));
  }

  void drop_threads() {
    if (smallest_.target.threads == 1) return;
    PropertyCase smaller = smallest_;
    --smaller.target.threads;
    adopt(std::move(smaller));
  }

  PropertyCase smallest_;
  const std::function<bool(const PropertyCase&)>& fails_;
  bool shrank_ = false;
};

}  // namespace

PropertyCase shrink(PropertyCase failing, const std::function<bool(const PropertyCase&)>& fails) {
  return Shrinker(std::move(failing), fails).run();
}

}  // namespace strop
