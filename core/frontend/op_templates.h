// Reads the files of the folder `ops`. Each is a template under lines that describe it:
//
//   #@ parameter NAME | DEFAULT | KIND | SUMMARY     for the ops below it, in place of any namesake
//   #@ op NAME | SUMMARY [| FORMULA]                 fills `{op}` and `{formula}`
//   #@ activation NAME | SUMMARY | FORMULA           an op whose formula of `x` others may apply
#pragma once

#include <string>
#include <vector>

namespace strop::notation {

struct Hole {
  std::string name;
  std::string default_value;
  std::string kind;  ///< One that `op_values.cpp` knows.
  std::string summary;
};

struct OpTemplate {
  std::string name;
  std::string summary;
  std::string formula;
  bool is_activation = false;
  std::vector<Hole> holes;
  std::string text;
};

/// Sorted by name.
std::vector<OpTemplate> op_templates();

}  // namespace strop::notation
