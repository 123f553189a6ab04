#pragma once

#include <gmock/gmock.h>

#include <span>
#include <string>

#include "core/frontend/notation.h"
#include "measure/checker.h"

namespace strop {

inline Program parse(const std::string& text) { return parse_notation({"test.tc", text}).at(0); }

/// What a candidate written in C++ is called with.
struct Call {
  std::span<void* const> pointers;
  std::span<const int64_t> sizes;

  template <typename Element = float>
  Element* tensor(size_t position) const {
    return static_cast<Element*>(pointers[position]);
  }
};

template <typename Body>
KernelCall candidate(Body body) {
  return [body](std::span<void* const> pointers, std::span<const int64_t> sizes) {
    body(Call{pointers, sizes});
    return 0;
  };
}

MATCHER(passes, "") {
  *result_listener << arg.message;
  return arg.ok;
}

MATCHER_P(fails_with, text, "") {
  *result_listener << arg.message;
  return !arg.ok && arg.message.find(text) != std::string::npos;
}

}  // namespace strop
