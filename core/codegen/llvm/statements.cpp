#include "core/codegen/llvm/statements.h"

#include <llvm/IR/Module.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "core/codegen/llvm/control_flow.h"
#include "core/codegen/llvm/expressions.h"
#include "core/codegen/llvm/lane_groups.h"
#include "core/codegen/llvm/memory.h"
#include "core/codegen/llvm/workspace.h"
#include "core/runtime/abi.h"
#include "core/support/error.h"

namespace strop {
namespace {

using llvm::Value;

/// LLVM's time for a loop grows with all else in its function. So more than this many in a row are
/// shared out among several functions.
constexpr int kMostLoopsInARow = 32;

/// Adds the loops that run one after another, but not those inside them. It stops past the most.
int count_loops(const Stmt& stmt, int count = 0) {
  if (count > kMostLoopsInARow) return count;
  if (const auto* loop = as<For>(stmt)) return count + (is_static(loop->kind) ? 0 : 1);
  if (const auto* branch = as<If>(stmt)) {
    return std::max(count_loops(branch->then, count), count_loops(branch->otherwise, count));
  }
  for_each_child(stmt, [&](const Stmt& child) { count = count_loops(child, count); });
  return count;
}

/// The same scope, with only the buffers that the statement touches.
Scope narrowed(Scope scope, const Stmt& body) {
  std::set<TensorId> used;
  visit(body, [&](const Stmt& stmt) {
    if (const auto* store = as<Store>(stmt)) used.insert(store->buffer);
    if (const auto* hint = as<Prefetch>(stmt)) used.insert(hint->buffer);
    if (const auto* copy = as<Transpose>(stmt)) used.insert({copy->to.buffer, copy->from.buffer});
    for (const Expr& expr : own_expressions(stmt)) {
      visit(expr, [&](const Expr& node) {
        if (is_access(node)) used.insert(node->tensor);
      });
    }
  });
  std::erase_if(scope.buffers, [&](const auto& entry) { return !used.contains(entry.first); });
  return scope;
}

/// Like `emit_body`. Unless `workspace` is null, the function takes its scratch memory from there.
Value* emit_call(const Scope& outer, Value* runtime, Value* workspace, const Stmt& body);

/// Every value that crosses into another function: variables, buffers, then the runtime.
std::vector<Value*> captures(const Scope& scope, Value* runtime) {
  std::vector<Value*> values;
  values.reserve(scope.vars.size() + scope.buffers.size() + 1);
  for (const auto& [var, value] : scope.vars) values.push_back(value);
  for (const auto& [buffer, value] : scope.buffers) values.push_back(value);
  values.push_back(runtime);
  return values;
}

/// The same scope, with `values` in the places of its captures.
Scope rebind(Scope scope, const std::vector<Value*>& values) {
  auto next = values.begin();
  for (auto& [var, value] : scope.vars) value = *next++;
  for (auto& [buffer, value] : scope.buffers) value = *next++;
  return scope;
}

std::vector<llvm::Type*> types_of(const std::vector<Value*>& values) {
  std::vector<llvm::Type*> types;
  types.reserve(values.size());
  for (const Value* value : values) types.push_back(value->getType());
  return types;
}

/// Emits the statements of one LLVM function. After a failure it carries on, and reports it at the
/// end, so that every path gives its scratch memory back.
class StatementEmitter {
 public:
  StatementEmitter(Scope scope, Value* runtime, Value* workspace)
      : scope_(std::move(scope)), b_(scope_.builder), runtime_(runtime), workspace_(workspace) {
    scope_.status = stack_slot(b_, b_.getInt32Ty(), "status");
  }

  /// Returns the StropStatus.
  Value* run(const Stmt& body) {
    b_.CreateStore(b_.getInt32(STROP_OK), scope_.status);
    emit(body);
    return status();
  }

 private:
  Value* status() const { return b_.CreateLoad(b_.getInt32Ty(), scope_.status); }

  void emit(const Stmt& stmt) {
    const auto emit_itself = [&] { std::visit([&](const auto& node) { emit(node); }, stmt->node); };
    const bool takes_workspace =
        workspace_ == nullptr && (as<For>(stmt) != nullptr || as<Allocate>(stmt) != nullptr);
    const Index bytes = takes_workspace ? workspace_bytes(stmt, scope_.function) : 0;
    if (bytes == 0) {
      emit_itself();
      return;
    }
    llvm::CallInst* memory =
        call_runtime(offsetof(StropRuntime, acquire), b_.getPtrTy(), {scope_.index(bytes)});
    memory->addRetAttr(llvm::Attribute::NoAlias);
    emit_branch(
        b_, b_.CreateIsNotNull(memory),
        [&] {
          workspace_ = memory;
          emit_itself();
          workspace_ = nullptr;
          call_runtime(offsetof(StropRuntime, release), b_.getVoidTy(), {memory});
        },
        [&] { b_.CreateStore(b_.getInt32(STROP_OUT_OF_MEMORY), scope_.status); });
  }

  void emit(const Block& list) {
    if (!scope_.lanes && count_loops(make_stmt(list)) > kMostLoopsInARow) {
      emit_in_parts(list.statements);
      return;
    }
    for (const Stmt& stmt : list.statements) emit(stmt);
  }

  void emit_in_parts(const std::vector<Stmt>& statements) {
    std::vector<Stmt> part;
    int loops = 0;
    for (const Stmt& stmt : statements) {
      const int own = count_loops(stmt);
      loops += own;
      if (loops > kMostLoopsInARow) {
        emit_apart(block(std::exchange(part, {})));
        loops = own;
      }
      if (own > kMostLoopsInARow) {
        emit(stmt);
      } else {
        part.push_back(stmt);
      }
    }
    emit_apart(block(part));
  }

  /// After a failure it is skipped, as a `While` in it would not know to stop.
  void emit_apart(const Stmt& part) const {
    if (is_empty(part)) return;
    emit_branch(b_, b_.CreateIsNull(status()), [&] {
      b_.CreateStore(emit_call(scope_, runtime_, workspace_, part), scope_.status);
    });
  }

  void emit(const Store& store) const {
    emit_store(scope_, store.buffer, store.offset, emit_expression(scope_, store.value));
  }

  void emit(const Prefetch& hint) const { emit_prefetch(scope_, hint); }
  void emit(const Transpose& copy) const { emit_transpose(scope_, copy); }

  void emit(const If& choice) { emit_arms(scope_.condition(choice.slack), choice); }
  void emit(const When& choice) { emit_arms(emit_expression(scope_, choice.condition), choice); }

  void emit_arms(Value* holds, const auto& arms) {
    if (is_vector(holds)) {
      emit_masked(holds, arms.then);
      emit_masked(b_.CreateNot(holds), arms.otherwise);
    } else {
      emit_branch(b_, holds, [&] { emit(arms.then); }, [&] { emit(arms.otherwise); });
    }
  }

  /// After a failure the data is meaningless, and might never end the loop.
  void emit(const While& loop) {
    const auto goes_on = [&] {
      Value* holds = emit_expression(scope_, loop.condition);
      return b_.CreateAnd(holds, b_.CreateIsNull(status()));
    };
    emit_while(b_, goes_on, [&] { emit(loop.body); });
  }

  void emit(const Bind& bind) {
    scope_.vars[bind.var] = emit_expression(scope_, bind.value);
    emit(bind.body);
    scope_.vars.erase(bind.var);
  }

  static void emit(const auto& /*other*/) {
    throw InternalError("a processor has no such statement");
  }

  void emit(const Allocate& allocate) {
    const Buffer& buffer = scope_.function.buffer(allocate.buffer);
    if (is_on_stack(buffer)) {
      const int64_t bytes = buffer.size.constant() * buffer.type.bytes();
      llvm::AllocaInst* memory =
          stack_slot(b_, llvm::ArrayType::get(memory_type(b_, buffer.type), buffer.size.constant()),
                     buffer.name);
      memory->setAlignment(llvm::Align(kBufferAlignment));
      scope_.buffers[allocate.buffer] = memory;
      b_.CreateLifetimeStart(memory, b_.getInt64(bytes));
      emit(allocate.body);
      b_.CreateLifetimeEnd(memory, b_.getInt64(bytes));
    } else {
      Value* memory = workspace_;
      scope_.buffers[allocate.buffer] = memory;
      workspace_ = b_.CreatePtrAdd(memory, scope_.index(workspace_bytes(buffer)));
      emit(allocate.body);
      workspace_ = memory;
    }
    scope_.buffers.erase(allocate.buffer);
  }

  void emit(const For& loop) {
    if (loop.kind == LoopKind::Vector) {
      emit_vector(loop);
    } else if (loop.kind == LoopKind::Parallel) {
      emit_parallel(loop);
    } else if (loop.kind == LoopKind::Unrolled) {
      if (emit_lane_group(scope_, loop)) return;
      for (int64_t i = 0; i < loop.capacity; ++i) emit(substitute(loop.body, {{loop.var, i}}));
    } else {
      emit_serial(loop);
    }
  }

  void emit_serial(const For& loop) {
    Value* begin = scope_.index(loop.begin);
    Value* end = scope_.index(loop.end);
    const std::string& name = scope_.function.var_names[static_cast<size_t>(loop.var)];
    emit_loop(b_, name, begin, end, loop.width, [&](Value* counter) {
      scope_.vars[loop.var] = counter;
      emit(loop.body);
      scope_.vars.erase(loop.var);
    });
  }

  void emit_vector(const For& loop) {
    const auto width = static_cast<int>(loop.width);
    scope_.lanes = {loop.var, width, static_cast<int>(loop.end.as_constant().value_or(width))};
    if (loop.end.as_constant()) {
      emit(loop.body);
    } else {
      scope_.lanes->mask = scope_.condition(loop.end - 1 - loop.var);
      emit_branch(b_, scope_.condition(loop.end - 1), [&] { emit(loop.body); });
    }
    scope_.lanes.reset();
  }

  void emit_masked(Value* mask, const Stmt& body) {
    if (is_empty(body)) return;
    Value* active = scope_.active_lanes(mask);
    Value* outer = std::exchange(scope_.lanes->mask, active);
    emit_branch(b_, b_.CreateOrReduce(active), [&] { emit(body); });
    scope_.lanes->mask = outer;
  }

  void emit_parallel(const For& loop) {
    const Scope shared = narrowed(scope_, loop.body);
    const std::vector<Value*> values = captures(shared, runtime_);
    auto* layout = llvm::StructType::get(b_.getContext(), types_of(values));
    Value* closure = stack_slot(b_, layout, "closure");
    for (unsigned i = 0; i < values.size(); ++i) {
      b_.CreateStore(values[i], b_.CreateStructGEP(layout, closure, i));
    }
    Value* count = scope_.index(max(loop.end - loop.begin, 0));
    Value* outcome = call_runtime(offsetof(StropRuntime, parallel_for), b_.getInt32Ty(),
                                  {emit_task(loop, shared, layout), closure, count});
    emit_branch(b_, b_.CreateIsNotNull(outcome), [&] { b_.CreateStore(outcome, scope_.status); });
  }

  /// The StropTask that runs a share of the loop.
  llvm::Function* emit_task(const For& loop, const Scope& shared, llvm::StructType* layout) const {
    const Builder::InsertPointGuard resume(b_);
    llvm::Function* task = add_function(b_, *b_.GetInsertBlock()->getModule(), scope_.isa, "task",
                                        {b_.getPtrTy(), b_.getInt64Ty(), b_.getInt64Ty()});
    std::vector<Value*> values;
    for (unsigned i = 0; i < layout->getNumElements(); ++i) {
      Value* field = b_.CreateStructGEP(layout, task->getArg(0), i);
      values.push_back(b_.CreateLoad(layout->getElementType(i), field));
    }

    // The share's ends take ids past the function's own. Parallel loops do not nest.
    const auto first = static_cast<Var>(scope_.function.var_names.size());
    const auto last = static_cast<Var>(scope_.function.var_names.size() + 1);
    Scope inner = rebind(shared, values);
    inner.vars[first] = task->getArg(1);
    inner.vars[last] = task->getArg(2);
    const Stmt share = serial_loop(loop.var, loop.begin + first, loop.begin + last, loop.body);
    b_.CreateRet(emit_body(inner, values.back(), share));
    return task;
  }

  llvm::CallInst* call_runtime(size_t field, llvm::Type* result,
                               const std::vector<Value*>& arguments) const {
    Value* callee = b_.CreateLoad(b_.getPtrTy(), b_.CreatePtrAdd(runtime_, b_.getInt64(field)));
    return b_.CreateCall(llvm::FunctionType::get(result, types_of(arguments), false), callee,
                         arguments);
  }

  Scope scope_;
  Builder& b_;
  Value* runtime_;
  Value* workspace_;  ///< The first free byte of the scratch block, while one is held.
};

Value* emit_call(const Scope& outer, Value* runtime, Value* workspace, const Stmt& body) {
  const Scope scope = narrowed(outer, body);
  Builder& builder = scope.builder;
  std::vector<Value*> values = captures(scope, runtime);
  const size_t runtime_position = values.size() - 1;
  if (workspace != nullptr) values.push_back(workspace);
  llvm::BasicBlock* caller = builder.GetInsertBlock();
  llvm::Function* function = add_function(builder, *caller->getModule(), scope.isa,
                                          scope.function.name + ".loops", types_of(values));
  std::vector<Value*> arguments;
  for (llvm::Argument& argument : function->args()) {
    if (argument.getType()->isPointerTy()) argument.addAttr(llvm::Attribute::NoAlias);
    arguments.push_back(&argument);
  }
  const Scope inner = rebind(scope, arguments);
  for (const auto& [id, pointer] : inner.buffers) pointer->setName(scope.function.buffer(id).name);
  StatementEmitter emitter(inner, arguments[runtime_position],
                           workspace != nullptr ? arguments.back() : nullptr);
  builder.CreateRet(emitter.run(body));

  builder.SetInsertPoint(caller);
  return builder.CreateCall(function, values);
}

}  // namespace

llvm::Function* add_function(Builder& builder, llvm::Module& module, const Isa& isa,
                             const std::string& name, const std::vector<llvm::Type*>& parameters) {
  llvm::Function* function =
      llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), parameters, false),
                             llvm::GlobalValue::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->setUWTableKind(llvm::UWTableKind::Default);
  function->setAlignment(llvm::Align(kBufferAlignment));
  // Without these LLVM splits 512-bit vectors in two.
  const std::string bits = std::to_string(isa.vector_bytes * 8);
  function->addFnAttr("prefer-vector-width", bits);
  function->addFnAttr("min-legal-vector-width", bits);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "entry", function));
  return function;
}

llvm::Value* emit_body(const Scope& scope, llvm::Value* runtime, const Stmt& body) {
  return emit_call(scope, runtime, nullptr, body);
}

}  // namespace strop
