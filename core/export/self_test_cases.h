// Which calls a library's self-test makes, as the tables that `core/self_test` reads.
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "core/export/c_api.h"
#include "core/interp/spot_check.h"
#include "core/self_test/self_test.h"

namespace strop {

struct TestShape {
  Sizes sizes;
  int threads = 1;
  bool is_tuned = false;
  double seconds = 0;  ///< As tuned, at these sizes or beside them. Zero if that is not known.
};

/// Each tuned shape, a neighbour of one for each open variant, and a small ragged one.
std::vector<TestShape> choose_test_shapes(const Program& program, std::span<const CpuCode> codes);

/// Owns a TestFunction. How to call it is left to be filled in.
class FunctionTable {
 public:
  /// `kernel` must outlive it.
  FunctionTable(const LibraryKernel& kernel, const LibraryNames& names);
  FunctionTable(const FunctionTable&) = delete;

  TestFunction function{};

 private:
  std::string name_;
  std::vector<TestParameter> parameters_;
};

/// Owns a TestCase, whose expected values come from the reference interpreter.
class CaseTable {
 public:
  CaseTable(const LibraryKernel& kernel, const TestFunction& function, const TestShape& shape);
  CaseTable(const CaseTable&) = delete;

  const TestCase& test() const { return test_; }

 private:
  void add_round(const Program& program, const SpotCheck& check);

  std::string shape_;
  std::vector<int64_t> sizes_;
  std::vector<int64_t> elements_;
  std::list<SpotCheck> checks_;
  std::list<std::vector<TestSample>> samples_;
  std::list<std::vector<TestData>> data_;
  std::list<std::string> round_names_;
  std::vector<TestRound> rounds_;
  TestCase test_{};
};

}  // namespace strop
