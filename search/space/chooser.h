#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace strop {

/// One decision of a sketch.
struct Choice {
  std::string name;              ///< Unique in a sketch, and the same from shape to shape.
  std::vector<int64_t> options;  ///< Ascending, so neighbours behave alike. Never empty.
  int64_t preferred = 0;         ///< The option that the machine's figures suggest.
};

/// Answers a sketch's questions. Later questions and their options may depend on earlier answers.
/// Swapping the chooser turns one sketch into the default schedule, a sample, a replay or a mutant.
class Chooser {
 public:
  virtual ~Chooser() = default;

  /// Returns one of `choice.options`.
  virtual int64_t choose(const Choice& choice) = 0;
};

class PreferredChooser : public Chooser {
 public:
  int64_t choose(const Choice& choice) override { return choice.preferred; }
};

}  // namespace strop
