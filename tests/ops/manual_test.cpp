// Runs the examples of the manual, as they stand on its pages.

#include <regex>
#include <sstream>

#include "core/frontend/ops.h"
#include "tests/kernels.h"
#include "tests/manual.h"
#include "tests/ops/calls.h"

namespace strop {
namespace {

using testing::HasSubstr;

/// The first two groups of each match.
std::map<std::string, std::string> pairs_in(const std::string& text, const std::string& pattern) {
  std::map<std::string, std::string> pairs;
  const std::regex expression(pattern);
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end;
       ++match) {
    pairs[match->str(1)] = match->str(2);
  }
  return pairs;
}

/// A number, or a list that may nest: `[[1, 2], [3, 4]]`.
void read_list(std::istream& stream, size_t depth, Data& data) {
  if ((stream >> std::ws).peek() != '[') {
    ASSERT_TRUE(stream >> data.values.emplace_back());
    return;
  }
  int64_t count = 0;
  for (char mark = 0; stream >> mark && mark != ']'; ++count) read_list(stream, depth + 1, data);
  data.shape.resize(std::max(data.shape.size(), depth + 1));
  data.shape[depth] = count;
}

/// The comments of the form `# WORD X = [1, 2]`.
NamedData stated(const std::string& word, const std::string& example) {
  NamedData tensors;
  for (const auto& [name, list] : pairs_in(example, "# " + word + R"( +(\w+) = (.*))")) {
    std::istringstream stream(list);
    read_list(stream, 0, tensors[name]);
  }
  return tensors;
}

void expect_stated_result(const std::string& example) {
  const Defines defines = pairs_in(example, R"(--define (\w+)=(\S+))");
  const Program program = parse_notation({"kernel.tc", example}, defines).at(0);
  const Outcome outcome = call(program, stated("given", example), Build::ForTheseSizes);
  if (example.find("# fails with STROP_OUT_OF_RANGE") != std::string::npos) {
    EXPECT_EQ(outcome.status, STROP_OUT_OF_RANGE);
    return;
  }
  ASSERT_EQ(outcome.status, STROP_OK);
  const NamedData expected = stated("gives", example);
  ASSERT_EQ(expected.size(), outcome.outputs.size());
  for (const auto& [name, data] : expected) expect_close(outcome.outputs.at(name), data, 1e-6);
}

void expect_stated_error(const std::string& example, const std::string& message) {
  try {
    kernel(example);
    ADD_FAILURE() << "it was accepted";
  } catch (const SourceError& error) {
    EXPECT_EQ(error.what() + std::string("\n"), message);
  }
}

TEST(NotationPage, EveryExampleDoesWhatItSays) {
  std::vector<FencedBlock> blocks = fenced_blocks(page("notation.md"));
  std::erase_if(blocks, [](const FencedBlock& block) { return block.language == "ebnf"; });
  EXPECT_GE(blocks.size(), 10);
  for (size_t i = 0; i < blocks.size(); ++i) {
    const std::string& example = blocks[i].text;
    SCOPED_TRACE(example);
    if (i + 1 < blocks.size() && blocks[i + 1].language == "text") {
      expect_stated_error(example, blocks[++i].text);
    } else {
      expect_stated_result(example);
    }
  }
}

TEST(NotationPage, TheTableOfRangesIsRight) {
  const auto rows = pairs_in(page("notation.md"), R"(\| `(Y\(i\) [^`]*)` \| `([^`]*:[^`]*)`)");
  EXPECT_GE(rows.size(), 5);
  const NamedData inputs{{"X", random_data({11})}, {"W", random_data({4})}};
  const auto indices_after = [&](const std::string& statement) {
    const Program program = kernel("def f(float(N) X, float(K) W) -> (Z) { " + statement +
                                   " Z(i) = i where exists Y(i) }");
    return call(program, inputs, Build::ForTheseSizes).outputs.at("Z").values;
  };
  for (const auto& [statement, range] : rows) {
    EXPECT_EQ(indices_after(statement), indices_after("Y(i) = 0 where i in " + range)) << statement;
  }
}

TEST(OpsPage, NamesEveryOpAndParameter) {
  const std::string text = page("ops.md");
  for (const LibraryOp& op : library_ops()) {
    EXPECT_THAT(text, HasSubstr("`" + op.name + "`"));
    for (const OpParameter& each : op.parameters)
      EXPECT_THAT(text, HasSubstr("`" + each.name + "`"));
  }
}

}  // namespace
}  // namespace strop
