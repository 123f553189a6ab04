#include "core/ir/serialize.h"

#include <bit>
#include <functional>
#include <limits>

#include "core/ir/print.h"
#include "core/ir/verify.h"
#include "tests/frontend/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// It has every operation, every kind of atom, a start value and a requirement.
constexpr const char* kEverything = R"(
def everything(float(N) X, int64(N,K) J, double gain) -> (Y, Z) {
  T(i) = i > 0 && !(X(i) == 1) || X(i) != 2 ? fma(X((i+1) % N), 0.1, -X(i/2)) : X(min(i*K, 3))
    where i in 0:N
  Y(i) max= min(T(i), J(i,k) / 3 % 2 - 5000000000) * gain + i
  Z(i) = max(X(i) < 1 ? 1 : 2, X(i+1) <= 2)
})";

TEST(Serialize, RoundTripsEveryConstruct) {
  for (const Program& program :
       {parse(kEverything), specialize(parse(kEverything), {{"N", 7}, {"K", 2}})}) {
    const std::string text = serialize(program);
    const Program copy = deserialize_program(text);
    EXPECT_EQ(to_string(copy), to_string(program));
    EXPECT_EQ(serialize(copy), text);
  }
}

TEST(Serialize, KeepsEveryBitOfAConstant) {
  using Limits = std::numeric_limits<double>;
  Program program = parse("def f() -> (double y) { y = 0 }");
  for (const double value : {0.1, -0.0, Limits::max(), Limits::denorm_min(), Limits::infinity(),
                             -Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN()}) {
    program.stages[0].values[0] = real_constant(Type::float64(), value);
    const double copy = deserialize_program(serialize(program)).stages[0].values[0]->real;
    EXPECT_EQ(std::bit_cast<uint64_t>(copy), std::bit_cast<uint64_t>(value)) << value;
  }
  program = parse("def f() -> (y) { y = uint64(-1) }");
  EXPECT_EQ(deserialize_program(serialize(program)).stages[0].values[0]->integer, -1);
}

TEST(Serialize, DoesNotDependOnSharing) {
  EXPECT_EQ(serialize(parse(over_vectors("Y(i) = t * t where t = X(i) + 1"))),
            serialize(parse(over_vectors("Y(i) = (X(i) + 1) * (X(i) + 1)"))));
}

TEST(Serialize, StillReadsTheFirstFormat) {
  const Program stored = deserialize_program(
      R"({"format":1,"name":"total","variables":["N","i"],"sizes":[0],"requirements":[],)"
      R"("tensors":[{"name":"X","type":"float32","shape":[[0,[1,0]]]},)"
      R"({"name":"y","type":"float32","shape":[]}],)"
      R"("parameters":[{"name":"X","read":0,"scalar":false},{"name":"y","written":1,"scalar":false}],)"
      R"("expressions":[["load","float32",0,[0,[1,1]]],["constant","float32","0"],)"
      R"(["argument","float32",0],["argument","float32",1],["add","float32",2,3]],)"
      R"("stages":[{"results":[1],"axes":[],"values":[0],"reduced":[[1,[0,[1,0]]]],)"
      R"("identities":[1],"step":[4],"merge":[4]}]})");
  EXPECT_EQ(serialize(stored), serialize(parse("def total(float(N) X) -> (y) { y +=! X(i) }")));
}

TEST(Serialize, RefusesANewerFormat) {
  EXPECT_THAT([] { deserialize_program(R"({"format": 2})"); },
              ThrowsMessage<InputError>(HasSubstr("needs a newer Strop")));
}

TEST(Serialize, RefusesTextThatIsCutShortOrNoProgram) {
  const std::string text = serialize(parse(kEverything));
  for (size_t length = 0; length < text.size(); length += 7) {
    EXPECT_THROW(deserialize_program(text.substr(0, length)), InputError) << length;
  }
  for (const std::string& other :
       {std::string("[]"), std::string(R"({"format": 1})"), std::string(100000, '[')}) {
    EXPECT_THROW(deserialize_program(other), InputError);
  }
}

TEST(Serialize, AChangedByteGivesAnInputErrorOrAWellFormedProgram) {
  const std::string text = serialize(parse(kEverything));
  size_t refused = 0;
  for (size_t position = 0; position < text.size(); ++position) {
    std::string damaged = text;
    damaged[position] = damaged[position] == '9' ? '0' : '9';
    try {
      verify(deserialize_program(damaged));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, text.size() / 2);
}

TEST(StructureDigest, IgnoresNamesAndNothingElse) {
  const auto digest_of = [](const std::string& text) { return structure_digest(parse(text)); };
  const std::string digest = digest_of("def f(float(N) X) -> (y) { y +=! X(i) * X(0) * 2 }");
  EXPECT_EQ(digest, digest_of("def g(float(L) A) -> (sum) {\n sum +=! A(k) * A(0) * 2 }"));
  EXPECT_NE(digest, digest_of("def f(float(N) X) -> (y) { y +=! X(i) * X(0) * 3 }"));
  EXPECT_NE(digest, digest_of("def f(float(N) X) -> (y) { y += X(i) * X(0) * 2 }"));
  EXPECT_NE(digest, digest_of("def f(double(N) X) -> (y) { y +=! X(i) * X(0) * 2 }"));
}

TEST(Verify, NamesWhatIsBroken) {
  const std::pair<std::function<void(Program&)>, std::string> faults[] = {
      {[](Program& p) { std::swap(p.stages[0], p.stages[1]); }, "T: is read before it is defined"},
      {[](Program& p) { p.stages.pop_back(); }, "Y: is never computed"},
      {[](Program& p) { p.tensors[2].name = "X"; }, "X: names two tensors"},
      {[](Program& p) { p.tensors[0].type = Type::int32(); }, "X: is read as another type"},
      {[](Program& p) { p.tensors[0].shape.emplace_back(2); }, "X: is read at another rank"},
      {[](Program& p) { p.tensors[0].shape[0] = -1; }, "X: has a negative extent"},
      {[](Program& p) { p.stages[0].axes[0].extent = 3; }, "T: its axes do not match its shape"},
      {[](Program& p) { p.stages[1].values[0] = p.stages[0].values[0]; }, "not in scope"},
      {[](Program& p) { p.stages[1].reduction->start = p.stages[1].values[0]; }, "not in scope"},
      {[](Program& p) { p.stages[1].reduction->axes = p.stages[0].axes; }, "i: is bound twice"},
      {[](Program& p) { p.stages[1].reduction->reducer.step.clear(); }, "misses an accumulator"},
      {[](Program& p) { p.parameters[0].scalar = true; }, "a scalar must be a 0-d input"},
      {[](Program& p) { p.parameters[0].read = TensorId{9}; }, "a tensor id is out of range"},
  };
  for (const auto& [damage, cause] : faults) {
    Program program = parse(over_vectors("T(i) = X(i) Y +=! T(k)"));
    damage(program);
    EXPECT_THAT([&] { verify(program); }, ThrowsMessage<InternalError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace strop
