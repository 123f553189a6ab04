#include <filesystem>

#include "core/frontend/limits.h"
#include "core/ir/serialize.h"
#include "tests/frontend/kernels.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

double value_of(const std::string& expression) {
  return run("def f() -> (y) { y = " + expression + " }", {}).at(0);
}

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Syntax, OperatorsBindAsInC) {
  EXPECT_EQ(value_of("2 + 3 * 4"), 14);
  EXPECT_EQ(value_of("20 - 4 - 3"), 13);
  EXPECT_EQ(value_of("40 / 4 / 2 % 3"), 2);
  EXPECT_EQ(value_of("-2 * -(1 + 2)"), 6);
  EXPECT_EQ(value_of("1 < 2 || 1 > 2 && 1 > 2"), 1);
  EXPECT_EQ(value_of("!(1 + 1 == 2)"), 0);
  EXPECT_EQ(value_of("1 > 2 ? 10 : 2 >= 2 ? 20 : 30"), 20);
}

TEST(Syntax, ReadsEveryFormOfNumber) {
  EXPECT_EQ(value_of("7. + .25 + 5e-01 + 1E2 + 010"), 117.75);
  EXPECT_EQ(value_of("5000000000"), 5e9);
}

TEST(Syntax, LayoutCommentsAndHintsChangeNothing) {
  const std::string plain = serialize(parse("def f(float(N) X)->(Y){T(i)=X(i) Y(i)=T(i)+1}"));
  EXPECT_EQ(plain, serialize(parse("# größe {x}\r\ndef\tf(float32(N) X)\n->(Y){\r\n T(i) = X(\ni); "
                                   "Y(i) = T(i)\n + 1 <=> add(T, 1);} # end")));
}

TEST(Syntax, ABomAndAnyLineEndsLeaveErrorsWhereTheyAre) {
  const auto saved_with = [](const std::string& start, const std::string& line_end) {
    return error_of(start + "def f(float(N) X) -> (Y) { # größe" + line_end + "\tY(i) = X(i) + $" +
                    line_end + "}");
  };
  EXPECT_THAT(saved_with("", "\n"), StartsWith("k.tc:2:16: error: unexpected character `$`"));
  EXPECT_EQ(saved_with("\xEF\xBB\xBF", "\r\n"), saved_with("", "\n"));
  EXPECT_EQ(saved_with("", "\r"), saved_with("", "\n"));
  EXPECT_EQ(error_of("\xEF\xBB\xBF"
                     "def f() -> (y) { y = 1 }"),
            "accepted");
  EXPECT_THAT(error_of("\xEF\xBB\xBF"
                       "def $"),
              StartsWith("k.tc:1:5: error"));
}

TEST(Syntax, TakesTheSpellingsOfTheOriginalManual) {
  EXPECT_THAT(run("def f(byte(N) X, int k) -> Y { Y(i) = int(X(i)) * X.0 + k }", {{"N", 3}}),
              ElementsAre(4, 7, 10));
  EXPECT_THAT(run(over_vectors("T(i) = X(2*i) Y +=! k where k in 0:T.0"), {{"N", 7}, {"K", 0}}),
              ElementsAre(6));
}

TEST(Syntax, SaysWhatToWriteForAHabitOfAnotherLanguage) {
  const std::map<std::string, std::string> advice = {
      {"Y(i) = X(i) ** 2", "pow(x, y)"},
      {"Y(i) = X(i) if X(i) > 0 else 0", "2:13: error: the notation has no `if`"},
      {"Y(i) = (X(i) if i > 0 else 0)", "condition ? a : b"},
      {"Y(i) = X(i) > 0 and i > 1", "write `&&`"},
      {"Y(i) = X(i) return Y", "after `->`"},
      {"Y(i) = X(i) Y(i) /= 2", "`Y(i) = Y(i) / X(i)`"},
      {"Y +=! X(k) where k in 0..3", "`k in 0:3`"},
      {"Y = sum(X(i))", "+=! X(i,k)"},
      {"Y = max(X(i))", "max=! X(i,k)"},
      {"Y(i) = silu(X(i))", "`x * sigmoid(x)`"},
      {"Y(i) = expf(X(i))", "write `exp`"},
      {"Y(i) = i > 2 ? -inf : X(i)", "`1.0 / 0`"},
      {"Y(i) = X(i) * eps", "declare it as a scalar"}};
  for (const auto& [body, part] : advice)
    EXPECT_THAT(error_of(over_vectors(body)), HasSubstr(part));
  EXPECT_EQ(error_of(over_vectors("sum +=! X(if) Y(pi) = X(pi) / sum")), "accepted");
}

TEST(Syntax, KeepsSeveralDefsInOrder) {
  const auto programs = parse_notation(
      {"k.tc", "def abs(float(N) X) -> (Y) { Y(i) = fabs(X(i)) } def one() -> (y) { y() = 1 }"});
  ASSERT_EQ(programs.size(), 2);
  EXPECT_EQ(programs[0].name, "abs");
  EXPECT_EQ(programs[1].name, "one");
}

TEST(Syntax, AnErrorShowsThePlaceTheCauseAndAHint) {
  EXPECT_EQ(error_of(over_vectors("  Y(i) +=! X(i + k)")),
            "k.tc:2:14: error: cannot infer the range of `k`: it only appears beside `i`\n"
            "    Y(i) +=! X(i + k)\n"
            "               ^~~~~\n"
            "  give it one, as in `where k in 0:3`");
}

TEST(Syntax, NamesTheCauseOfEachMistake) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"", "1:1: error: the file has no `def`"},
      {"def f(float(N) X) -> (Y) { Y(i) = X(i)", "1:39: error: expected a statement or `}`"},
      {"def f(real(N) X) -> (Y) {}", "1:7: error: expected a type, found `real`"},
      {"def f(int65(N) X) -> (Y) {}", "1:7: error: int65 has 65 bits"},
      {"def f() -> (real(N) Y) {}", "1:13: error: expected a type, found `real`"},
      {over_vectors("Y(i) = float(X(i), 2)"), "2:8: error: a cast takes 1 argument, not 2"},
      {over_vectors("Y(i) = X(i) / X.1"), "2:15: error: there is no tensor `X` with a dimension 1"},
      {"def f(float(N) in) -> (Y) {}", "`in` is a reserved word"},
      {"def f(float(N+1) X) -> (Y) {}", "1:14: error: expected `,` or `)`, found `+`"},
      {"def f() -> (y) { y = 1 } def f() -> (y) { y = 2 }", "1:30: error: there is already a def"},
      {over_vectors("Y(i+1) = X(i)"), "2:4: error: expected `,` or `)`, found `+`"},
      {over_vectors("Y(i) -= X(i)"), "2:6: error: expected an assignment"},
      {over_vectors("Y(i) = X[i]"), "2:9: error: unexpected character `[`"},
      {over_vectors("Y(i) = X(i) − 1"), "2:13: error: unexpected non-ASCII character"},
      {over_vectors("Y(i) = X(i) // half"), "a comment starts with `#`"},
      {over_vectors("Y(i) = X(i) * 1.0f"), "2:15: error: `1.0f` is not a number"},
      {over_vectors("Y(i) = X(i) * 1e999"), "2:15: error: this number is out of range"},
      {over_vectors("Y(i) = X(i) * 99999999999999999999"), "this number is out of range"},
      {over_vectors("Y(i) = X(i) +"), "3:1: error: expected a value, found `}`"},
      {over_vectors("Y(i) = X(i) where i"), "expected `in` or `=`"},
  };
  for (const auto& [text, cause] : mistakes) EXPECT_THAT(error_of(text), HasSubstr(cause));
}

TEST(Syntax, EveryTruncationIsASourceError) {
  const std::string text = over_vectors(
      "T(i) max=! t > 0 ? float(-t) : 1e-3 <=> g(X) where k in 0:K, t = X(i + k), exists W(k); "
      "Y(i) = T(i)");
  ASSERT_EQ(error_of(text), "accepted");
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(error_of(text.substr(0, length)), StartsWith("k.tc:")) << length;
  }
}

TEST(Template, FillsHolesAndHalvesDoubledBraces) {
  const Program filled = parse("def add{n}(float{bits}(N) X) -> (Y) {{ Y(i) = X(i) + {n}.5 }}",
                               {{"n", "2"}, {"bits", "64"}});
  EXPECT_EQ(serialize(filled), serialize(parse("def add2(double(N) X) -> (Y) {Y(i) = X(i)+2.5}")));
}

TEST(Template, BlamesPlacesInTheUnfilledText) {
  const std::string text = "def f() -> (y) {{ y = {eps} + nope(1) }}";
  EXPECT_THAT(error_of(text), AllOf(HasSubstr("1:23: error: the template's `eps` has no value"),
                                    HasSubstr("--define eps=")));
  EXPECT_THAT(error_of(text, {{"eps", "0.000001"}}), HasSubstr("1:31: error: `nope` is neither"));
  EXPECT_THAT(error_of(text, {{"eps", "$"}}), HasSubstr("1:23: error: unexpected character `$`"));
}

TEST(Limits, DeepNestingIsRefusedOfEveryKind) {
  for (const std::string opener : {"(", "-", "!", "abs(", "float(", "1 > 0 ? 1 : "}) {
    EXPECT_THAT(error_of(over_vectors("Y = " + repeated(opener, 50000))),
                HasSubstr("limit of 200 levels"));
  }
  EXPECT_EQ(value_of(repeated("(", 190) + "1" + repeated(")", 190)), 1);
}

TEST(Limits, LongChainsAreRefusedEvenThroughNames) {
  EXPECT_EQ(value_of("1." + repeated(" + 1", 900)), 901);
  EXPECT_THAT(error_of(over_vectors("Y = 1" + repeated("+1", 100000))),
              HasSubstr("limit of 1000 operations"));
  EXPECT_THAT(
      error_of(over_vectors("Y = t" + repeated("+1", 600) + " where t = 1" + repeated("+1", 600))),
      HasSubstr("limit of 1000 operations"));
}

TEST(Limits, AnExpressionThatDoublesIsRefused) {
  std::string clauses = "t0 = X(i) + i";
  for (int i = 1; i <= 60; ++i) clauses += fmt::format(", t{0} = t{1} * t{1}", i, i - 1);
  EXPECT_THAT(error_of(over_vectors("Y(i) = t60 where " + clauses)),
              HasSubstr("limit of 20000 operations"));
}

TEST(Limits, SizeRankAndLengthAreBounded) {
  EXPECT_THAT(error_of(std::string(kMaxSourceBytes + 1, ' ')), HasSubstr("limit of 1048576 bytes"));
  EXPECT_THAT(error_of(repeated("{a}", 2000), {{"a", std::string(1000, ' ')}}),
              HasSubstr("limit of 1048576 bytes"));
  EXPECT_THAT(error_of("def f(float(1" + repeated(",1", kMaxRank) + ") X) -> (y) { y = 1 }"),
              HasSubstr("the limit is 16 dimensions"));
  EXPECT_THAT(error_of(over_vectors(repeated("Y = 1 ", kMaxStatements + 1))),
              HasSubstr("the limit is 1000 statements"));
  EXPECT_THAT(error_of(over_vectors("Y(i) = X(i * 4000000000 * 4000000000 * 4000000000)")),
              HasSubstr("too complex"));
}

TEST(Limits, ListsAndSizesAreBounded) {
  EXPECT_THAT(error_of("def f() -> (y" + repeated(",y", 50000) + ") { y = 1 }"),
              HasSubstr("1:2013: error: the limit is 1000 items in a list"));
  EXPECT_THAT(error_of(over_vectors("Y = 1 where t = 1" + repeated(", exists t", kMaxListItems))),
              HasSubstr("the limit is 1000 items in a list"));
  std::string inputs = "float a";
  for (size_t i = 0; i <= kMaxSizes; ++i) inputs += fmt::format(", float(N{0}) X{0}", i);
  EXPECT_THAT(error_of("def f(" + inputs + ") -> (y) { y = 1 }"), HasSubstr("limit is 256 sizes"));
}

TEST(Limits, AFileWithNoEndIsRefused) { EXPECT_THROW(read_source("/dev/zero"), InputError); }

TEST(Examples, EachNeedsNoRequirement) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(STROP_SOURCE_DIR "/examples")) {
    if (entry.path().extension() != ".tc") continue;
    ++count;
    for (const Program& program : parse_notation(read_source(entry.path()))) {
      EXPECT_TRUE(program.requirements.empty()) << entry.path();
    }
  }
  EXPECT_GE(count, 6);
}

}  // namespace
}  // namespace strop
