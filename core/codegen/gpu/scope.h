#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/codegen/gpu/library.h"
#include "core/codegen/gpu/names.h"
#include "core/ir/facts.h"
#include "core/ir/function.h"

namespace strop::gpu_source {

struct Variable {
  std::string name;
  Type type = Type::int64();  ///< Or int32, if the facts bound it.
  bool is_data = false;       ///< It may then have any value, and arithmetic on it must wrap.
};

/// What is declared and known at one place in a kernel. An inner scope starts as a copy.
struct Scope {
  const Function& function;
  const Launch& launch;
  Library& library;
  int& temporaries;  ///< How many the kernel has so far.

  Facts facts;
  Names names;
  std::map<Var, Variable> variables;
  std::map<TensorId, std::string> buffers;
  std::optional<bool> is_aligned;  ///< How the test of an enclosing loop's vectors came out.

  const std::string& declare(TensorId id) {
    return buffers[id] = names.declare(function.buffer(id).name);
  }

  const std::string& declare(Var var, Type type, bool is_data = false) {
    const std::string& name = function.var_names.at(static_cast<size_t>(var));
    return (variables[var] = {names.declare(name), type, is_data}).name;
  }
};

}  // namespace strop::gpu_source
