// The quick, repeatable form of `tools/fuzz`.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>
#include <set>

#include "core/support/error.h"
#include "core/support/files.h"
#include "tests/fuzz/parsers.h"

namespace strop::fuzz {
namespace {

std::vector<std::string> seeds_of(const std::string& parser) {
  std::set<std::string> seeds;
  for (const auto& file :
       std::filesystem::directory_iterator(STROP_SOURCE_DIR "/tests/fuzz/seeds/" + parser)) {
    seeds.insert(read_file(file.path()));
  }
  return {seeds.begin(), seeds.end()};
}

class Mutator {
 public:
  explicit Mutator(std::vector<std::string> seeds) : seeds_(std::move(seeds)) {}

  std::string next() {
    std::string text = seeds_[below(seeds_.size())];
    for (size_t edits = 1 + below(2); edits > 0; --edits) {
      const size_t at = below(text.size() + 1);
      const size_t digit = text.find_first_of("0123456789", at);
      if (digit != std::string::npos && below(3) == 0) {
        text.replace(digit, 1, number());
      } else {
        const size_t dropped = below(4);
        text.replace(at, dropped, piece());
      }
    }
    return text;
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  std::string number() {
    return below(2) == 0 ? std::to_string(below(10))
                         : std::to_string((uint64_t{1} << below(64)) - 1);
  }

  std::string piece() {
    if (below(4) == 0) return {static_cast<char>(below(256))};
    const std::string& seed = seeds_[below(seeds_.size())];
    const size_t begin = below(seed.size());
    return seed.substr(begin, below(6));
  }

  std::vector<std::string> seeds_;
  std::mt19937_64 random_{1};
};

TEST(Fuzz, EachParserReadsItsSeedsAndReadsOrRefusesTheirMutations) {
  constexpr int kMutations = 600;
  for (const auto& [name, parser] : parsers()) {
    SCOPED_TRACE(name);
    const std::vector<std::string> seeds = seeds_of(name);
    for (const std::string& seed : seeds) EXPECT_NO_THROW(parser(seed)) << seed;

    Mutator mutator(seeds);
    int refused = 0;
    for (int i = 0; i < kMutations; ++i) {
      const std::string text = mutator.next();
      try {
        parser(text);
      } catch (const InputError&) {
        ++refused;
      } catch (const std::exception& fault) {
        ADD_FAILURE() << fault.what() << "\nfor " << testing::PrintToString(text);
      }
    }
    EXPECT_GT(refused, kMutations / 20);
    EXPECT_LT(refused, kMutations - (kMutations / 20));
  }
}

}  // namespace
}  // namespace strop::fuzz
