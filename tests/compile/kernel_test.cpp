#include "core/compile/kernel.h"

#include <gmock/gmock.h>

#include <array>
#include <fstream>
#include <memory>

#include "core/codegen/llvm/loader.h"
#include "core/frontend/notation.h"
#include "core/runtime/abi.h"
#include "core/support/error.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string object_of(const std::string& expression) {
  const std::string text = "def f(float(N) X) -> (Y) { Y(i) = " + expression + " }";
  return compile_object(parse_notation({"test.tc", text}).at(0), {}, parse_target("cpu", 1));
}

float apply(const Kernel& kernel, float x) {
  float y = 0;
  const std::array<void*, 2> arguments{&x, &y};
  EXPECT_EQ(kernel(arguments, std::array<int64_t, 1>{1}), STROP_OK);
  return y;
}

bool is_executable(const void* address) {
  std::ifstream maps("/proc/self/maps");
  uintptr_t begin = 0;
  uintptr_t end = 0;
  char dash = 0;
  for (std::string rest; std::getline(maps >> std::hex >> begin >> dash >> end, rest);) {
    const auto wanted = reinterpret_cast<uintptr_t>(address);
    if (begin <= wanted && wanted < end) return rest.starts_with(" r-x");
  }
  return false;
}

TEST(LoadedKernel, LivesBesideOthersAndSurvivesAMove) {
  Kernel twice(object_of("2 * X(i)"));
  Kernel kept(object_of("X(i) + 1"));
  EXPECT_EQ(apply(twice, 5), 10);
  EXPECT_EQ(apply(kept, 5), 6);
  kept = std::move(twice);
  EXPECT_EQ(apply(kept, 5), 10);
}

TEST(LoadedKernel, CallsTheMathLibrary) {
  EXPECT_FLOAT_EQ(apply(Kernel(object_of("tgamma(X(i))")), 5), 24);
}

TEST(LoadedKernel, FreesItsCode) {
  auto object = std::make_unique<LoadedObject>(object_of("X(i)"), "strop_kernel");
  const void* code = object->entry_address();
  EXPECT_TRUE(is_executable(code));
  object.reset();
  EXPECT_FALSE(is_executable(code));
}

TEST(LoadedKernel, RefusesADamagedObject) {
  for (const std::string& object : {std::string(), object_of("X(i)").substr(0, 100)}) {
    EXPECT_THAT([&] { const Kernel kernel(object); },
                ThrowsMessage<Error>(HasSubstr("cannot load a kernel")));
  }
}

}  // namespace
}  // namespace strop
