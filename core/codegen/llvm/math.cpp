#include "core/codegen/llvm/math.h"

#include <llvm/IR/Module.h>

#include <array>

#include "core/codegen/llvm/math_functions.h"

namespace strop {
namespace {

using llvm::Value;
using math::Term;

Value* call_libm(llvm::IRBuilderBase& b, std::string_view name,
                 const std::vector<Value*>& arguments) {
  llvm::Type* type = arguments.front()->getType();
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    Value* result = llvm::PoisonValue::get(vector);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      std::vector<Value*> scalars = arguments;
      for (Value*& scalar : scalars) scalar = b.CreateExtractElement(scalar, lane);
      result = b.CreateInsertElement(result, call_libm(b, name, scalars), lane);
    }
    return result;
  }
  const std::vector<llvm::Type*> parameters(arguments.size(), type);
  llvm::CallInst* call = b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                                          std::string(name) + (type->isFloatTy() ? "f" : ""),
                                          llvm::FunctionType::get(type, parameters, false)),
                                      arguments);
  // No kernel reads errno, so the call may be hoisted or dropped.
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

Term rsqrt(const Term& x) { return 1 / math::intrinsic("sqrt", std::array{x}); }

/// Takes exp of -|x| alone, which cannot overflow.
Term sigmoid(const Term& x) {
  const Term exponent = -fabs(x);
  const Term small =
      x.is_float32() ? exp(exponent) : x.with(call_libm(x.builder(), "exp", {exponent.value()}));
  return select(x < 0, small, 1) / (small + 1);
}

/// Built-ins that LLVM knows, with its names for them.
constexpr auto kIntrinsics = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"copysign", "copysign"},
    {"fabs", "fabs"},
    {"fma", "fma"},
    {"fmax", "maxnum"},
    {"fmin", "minnum"},
    {"sqrt", "sqrt"},
});

using Formula = std::pair<std::string_view, Term (*)(const Term&)>;

constexpr auto kFormulas = std::to_array<Formula>({
    {"ceil", math::ceil},
    {"floor", math::floor},
    {"rint", math::rint},
    {"round", math::round},
    {"rsqrt", rsqrt},
    {"sigmoid", sigmoid},
    {"sign", math::sign},
    {"tf32", math::tf32},
    {"trunc", math::trunc},
});

constexpr auto kFloat32Formulas = std::to_array<Formula>({
    {"cos", math::cos},
    {"erf", math::erf},
    {"exp", math::exp},
    {"exp10", math::exp10},
    {"exp2", math::exp2},
    {"expm1", math::expm1},
    {"log", math::log},
    {"log10", math::log10},
    {"log1p", math::log1p},
    {"log2", math::log2},
    {"sin", math::sin},
    {"tan", math::tan},
    {"tanh", math::tanh},
});

}  // namespace

llvm::Value* emit_builtin(Builder& builder, const Isa& isa, const Builtin& builtin,
                          std::vector<llvm::Value*> arguments) {
  match_shapes(builder, arguments);
  std::vector<Term> terms;
  for (Value* argument : arguments) terms.emplace_back(builder, isa, argument);
  const Term& x = terms.front();

  for (const auto& [name, llvm_name] : kIntrinsics) {
    if (name == builtin.name) return math::intrinsic(llvm_name, terms).value();
  }
  for (const auto& [name, formula] : kFormulas) {
    if (name == builtin.name) return formula(x).value();
  }
  if (x.is_float32()) {
    if (builtin.name == "pow") return pow(x, terms.back()).value();
    for (const auto& [name, formula] : kFloat32Formulas) {
      if (name == builtin.name) return formula(x).value();
    }
  }
  return call_libm(builder, builtin.name, arguments);
}

}  // namespace strop
