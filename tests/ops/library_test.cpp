#include "core/frontend/ops.h"
#include "core/ir/serialize.h"
#include "tests/kernels.h"
#include "tests/ops/calls.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string refusal(const std::string& op, const Defines& parameters) {
  try {
    op_program(op, parameters);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(OpLibrary, EachOpIsOneDefOfItsOwnName) {
  const std::vector<std::string> names = op_names();
  EXPECT_EQ(std::ranges::adjacent_find(names, std::greater_equal()), names.end());
  for (const std::string& name : names) {
    const std::vector<Program> programs = parse_notation(find_op(name).value());
    ASSERT_EQ(programs.size(), 1);
    EXPECT_EQ(programs[0].name, name);
    // `argmax` refuses an empty row, and `avg_pool2d` uses a position as an int32.
    EXPECT_EQ(!programs[0].requirements.empty(), name == "argmax" || name == "avg_pool2d") << name;
  }
  EXPECT_FALSE(find_op("matmul.tc"));
}

TEST(OpLibrary, ATypeThatAParameterTakesMakesAValidProgram) {
  for (const LibraryOp& op : library_ops()) {
    for (const OpParameter& parameter : op.parameters) {
      for (const std::string type :
           {"bool", "uint1", "int8", "uint32", "int33", "uint64", "fixed24_24", "ufixed64_20",
            "float16", "bfloat16", "float64"}) {
        const std::string outcome = refusal(op.name, {{parameter.name, type}});
        if (outcome == "accepted") continue;
        EXPECT_THAT(outcome, HasSubstr(" takes " + parameter.values)) << op.name << " " << type;
      }
    }
  }
}

/// The database knows a workload by its program, so the two share their tuning records.
TEST(OpLibrary, AnOpIsTheSameProgramAsItsExample) {
  for (const std::string name : {"matmul", "matmul_transposed", "layernorm", "softmax"}) {
    EXPECT_EQ(serialize(op_program(name)), serialize(example(name))) << name;
  }
}

TEST(OpLibrary, SaysWhatAParameterTakes) {
  EXPECT_THAT(refusal("convolve", {}), AllOf(HasSubstr("no op `convolve`"), HasSubstr("`conv2d`")));
  EXPECT_EQ(refusal("layernorm", {{"epsilon", "1"}}),
            "the op `layernorm` has no parameter `epsilon`; it has `type` and `eps`");
  for (const std::string stride : {"0", "-1", "1.5", "", "2x", "{stride}", "99999999999"}) {
    EXPECT_EQ(refusal("conv2d", {{"stride", stride}}),
              "`stride` of the op `conv2d` takes a whole number from 1 to a million, not `" +
                  stride + "`");
  }
  for (const std::string eps : {"-1", "nan", "inf", "1e999", "small"}) {
    EXPECT_THAT(refusal("rms_norm", {{"eps", eps}}), HasSubstr("takes a finite number"));
  }
  EXPECT_THAT(refusal("linear", {{"activation", "floor"}}), HasSubstr("one of `gelu`, "));
  EXPECT_THAT(refusal("attention", {{"causal", "maybe"}}), HasSubstr("`true` or `false`"));
  EXPECT_THAT(refusal("matmul", {{"type", "float16"}, {"tf32", "true"}}),
              HasSubstr("only for `float32`"));
  EXPECT_THAT(refusal("exp", {{"type", "int8"}}), HasSubstr("or `float64`, not `int8`"));
  EXPECT_THAT(refusal("cast", {{"to", "int65"}}), HasSubstr("takes a type"));
  EXPECT_THAT(refusal("max_pool2d", {{"padding", "2"}}),
              HasSubstr("less than `window_h`, not `2`"));
}

}  // namespace
}  // namespace strop
