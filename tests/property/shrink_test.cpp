#include <gmock/gmock.h>

#include <csignal>

#include "core/frontend/ops.h"
#include "core/schedule/text.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

PropertyCase large_matmul(bool symbolic) {
  const Program general = op_program("matmul", {});
  PropertyCase subject{.sizes = {{"M", 31}, {"K", 17}, {"N", 33}},
                       .symbolic = symbolic,
                       .target = parse_target("cpu", 3),
                       .general = general};
  subject.program = symbolic ? general : specialize(general, subject.sizes);
  subject.steps = parse_schedule({"steps",
                                  "C: split m by 2 into mo mi\nC: split n by 4 into no ni\n"
                                  "C: parallel mo\nC: unroll ni\nC: unroll mi"},
                                 subject.program);
  return subject;
}

TEST(Shrinking, LeavesOnlyWhatAFaultNeeds) {
  const Trial planted = [](const PropertyCase& subject) {
    const bool shows = subject.sizes.at("N") > 4 &&
                       to_string(subject.steps).find("unroll ni") != std::string::npos;
    return shows ? "planted" : "";
  };
  for (const bool symbolic : {false, true}) {
    const std::string report = find_fault(large_matmul(symbolic), planted);
    EXPECT_THAT(report, HasSubstr("planted"));
    EXPECT_THAT(report, HasSubstr("sizes K=1 M=1 N=5; 1 threads"));
    EXPECT_THAT(report, HasSubstr("\nC: split n by 4 into no ni\nC: unroll ni\n"));
    EXPECT_THAT(report, EndsWith("C: unroll ni\n"));
  }
}

TEST(Shrinking, CompilesForTheSmallerSizes) {
  const Trial planted = [](const PropertyCase& subject) {
    const Tensor& a = subject.program.tensor(subject.program.parameters[0].tensor());
    return a.shape[0].as_constant() >= 7 ? "planted" : "";
  };
  EXPECT_THAT(find_fault(large_matmul(false), planted), HasSubstr("K=1 M=7 N=1"));
}

TEST(Shrinking, TreatsACrashAsAFault) {
  const Trial planted = [](const PropertyCase& subject) {
    if (subject.sizes.at("K") > 2) std::raise(SIGKILL);
    return "";
  };
  EXPECT_THAT(find_fault(large_matmul(true), planted),
              testing::AllOf(HasSubstr("it died"), HasSubstr("K=3 M=1 N=1")));
}

}  // namespace
}  // namespace strop
