// What the examples of docs/cpp.md are compiled after.
#pragma once

#include <gtest/gtest.h>
#include <strop/strop.h>

#include <array>
#include <cassert>
#include <filesystem>
#include <iostream>
#include <vector>

#include "tests/emulator/devices.h"
#include "tests/temp_folder.h"

using namespace strop::dsl;

#undef assert
#define assert(...) EXPECT_TRUE((__VA_ARGS__))  // NOLINT(readability-identifier-naming)

/// The files that an example writes go to an empty folder, and its OpenCL device is PoCL.
class CppPage : public testing::Test {
 protected:
  CppPage() {
    std::filesystem::current_path(folder_.path());
    strop::use_pocl();
  }
  ~CppPage() override { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  strop::TempFolder folder_;
};
