#include "core/codegen/gpu/statements.h"

#include <algorithm>
#include <numeric>

#include "core/codegen/gpu/alignment.h"
#include "core/codegen/gpu/expressions.h"
#include "core/codegen/gpu/indices.h"
#include "core/codegen/gpu/intrinsics.h"
#include "core/ir/stmt_uses.h"
#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

bool is_bound(const For& loop) {
  return loop.kind == LoopKind::Block || loop.kind == LoopKind::Thread;
}

/// Whether the statement may declare a name, which lasts to the next closing brace.
bool declares(const Stmt& stmt) {
  const auto* loop = as<For>(stmt);
  return (loop != nullptr && is_bound(*loop)) || as<Bind>(stmt) != nullptr ||
         as<Allocate>(stmt) != nullptr;
}

/// The loop's body, for a variable that stops before `end`, which may be past the loop's own.
Stmt enter(Facts& facts, const For& loop, const Index& end) {
  facts.assume_range(loop.var, loop.begin, end);
  const Index slack = loop.end - 1 - loop.var;
  return end == loop.end || facts.proves(slack) ? loop.body : if_then(slack, loop.body);
}

Scope given(Scope scope, const Index& slack) {
  scope.facts.assume(slack);
  return scope;
}

Scope with_alignment(Scope scope, bool is_aligned) {
  scope.is_aligned = is_aligned;
  return scope;
}

/// LLVM leaves no remainder to a loop with an OpenCL call, even to `vload_half`, as that might hold
/// a barrier. Asked for copies that do not divide a constant count, it writes out every iteration.
int64_t safe_unrolling(const Scope& scope, const For& loop) {
  const std::optional<int64_t> trips = (loop.end - loop.begin).as_constant();
  const bool must_divide = scope.library.gpu().api == GpuApi::OpenCl && trips;
  return must_divide ? std::gcd(*trips, loop.width) : loop.width;
}

/// Whether the store adds to the element, in a type where C's `+=` means the same.
bool accumulates(const Store& store) {
  if (store.value->op != Op::Add || !store.value->type.is_float()) return false;
  const Expr& first = store.value->operands[0];
  return first->op == Op::Load && first->tensor == store.buffer &&
         first->indices[0] == store.offset;
}

class StatementPrinter {
 public:
  explicit StatementPrinter(bool has_status) : has_status_(has_status) {}

  Lines print(const Scope& scope, const Stmt& stmt) const {
    return std::visit([&](const auto& node) { return print(scope, node); }, stmt->node);
  }

 private:
  static Lines print(const Scope& /*scope*/, const auto& /*other*/) {
    throw InternalError("a launch has no such statement");
  }

  static Lines print(const Scope& scope, const Intrinsic& intrinsic) {
    return print_intrinsic(scope, intrinsic);
  }

  static Lines print(const Scope& scope, const Store& store) {
    Lines lines;
    const bool adds = accumulates(store);
    const Code value =
        print_expression(scope, adds ? store.value->operands[1] : store.value, lines);
    lines.push_back(fmt::format("{} {} {};", print_element(scope, store.buffer, store.offset).text,
                                adds ? "+=" : "=", value.text));
    return lines;
  }

  Lines print(const Scope& scope, const Block& list) const {
    Lines lines;
    for (const Stmt& stmt : list.statements) {
      const Lines own = print(scope, stmt);
      append(lines, declares(stmt) && &stmt != &list.statements.back() ? braced("", own) : own);
    }
    return lines;
  }

  Lines print(const Scope& scope, const If& choice) const {
    const Code condition = print_condition(scope, choice.slack);
    const Lines then = print(given(scope, choice.slack), choice.then);
    return branch(condition, then, print(given(scope, -choice.slack - 1), choice.otherwise));
  }

  Lines print(const Scope& scope, const When& choice) const {
    Lines lines;
    const Code condition = print_expression(scope, choice.condition, lines);
    const Lines then = print(scope, choice.then);
    append(lines, branch(condition, then, print(scope, choice.otherwise)));
    return lines;
  }

  /// After a fault the data is meaningless, and might never end the loop. The status is not
  /// volatile: a thread sees every fault whose results it can see.
  Lines print(const Scope& scope, const While& loop) const {
    Lines body;
    Code goes_on = print_expression(scope, loop.condition, body);
    if (has_status_) goes_on = infix(goes_on, "&&", {"*status == 0", Binding::Comparison});
    if (body.empty()) return braced("while (" + goes_on.text + ")", print(scope, loop.body));
    body.push_back("if (" + prefix("!", goes_on).text + ") break;");
    append(body, print(scope, loop.body));
    return braced("for (;;)", body);
  }

  Lines print(Scope scope, const Bind& bind) const {
    Lines lines;
    const Code value = print_expression(scope, bind.value, lines);
    lines.push_back(fmt::format("const {} {} = {};", scope.library.type(Type::int64()),
                                scope.declare(bind.var, Type::int64(), true), value.text));
    append(lines, print(scope, bind.body));
    return lines;
  }

  Lines print(Scope scope, const Allocate& allocate) const {
    const Buffer& buffer = scope.function.buffer(allocate.buffer);
    if (buffer.memory == Memory::Shared) return print(scope, allocate.body);
    if (buffer.memory != Memory::Private || !buffer.size.as_constant()) {
      throw InternalError("a thread cannot allocate `{}`", buffer.name);
    }
    Lines lines{fmt::format("{}{} {}[{}];", scope.library.dialect().private_space,
                            scope.library.memory_type(buffer.type), scope.declare(allocate.buffer),
                            std::max<int64_t>(buffer.size.constant(), 1))};
    append(lines, print(scope, allocate.body));
    return lines;
  }

  Lines print(const Scope& scope, const For& loop) const {
    if (const std::optional<Code> test = test_alignment(scope, loop)) {
      const Lines aligned = print(with_alignment(scope, true), loop);
      return branch(*test, aligned, print(with_alignment(scope, false), loop));
    }
    if (is_bound(loop)) return print_bound(scope, loop);
    if (is_static(loop.kind)) {
      return print_counted(scope, loop, loop.end.as_constant().value_or(loop.capacity),
                           {"#pragma unroll"});
    }
    const int64_t copies = safe_unrolling(scope, loop);
    return print_counted(scope, loop, loop.end,
                         copies > 1 ? Lines{fmt::format("#pragma unroll {}", copies)} : Lines{});
  }

  Lines print_bound(Scope scope, const For& loop) const {
    const Dialect& dialect = scope.library.dialect();
    const bool is_block = loop.kind == LoopKind::Block;
    const Index count =
        is_block ? scope.launch.grid.at(loop.dimension) : scope.launch.block.at(loop.dimension);
    const Stmt body = enter(scope.facts, loop, count);
    if (!uses(body, loop.var)) return print(scope, body);
    const Type type = counter_type(scope, 0, count);
    Lines lines{
        fmt::format("const {} {} = {};", scope.library.type(type), scope.declare(loop.var, type),
                    (is_block ? dialect.block_index : dialect.thread_index).at(loop.dimension))};
    append(lines, print(scope, body));
    return lines;
  }

  Lines print_counted(Scope scope, const For& loop, const Index& end, Lines pragma) const {
    const Type type = counter_type(scope, loop.begin, end);
    const Code first = print_index(scope, loop.begin);
    const Code limit = print_index(scope, end);
    const bool is_data = depends_on_data(scope, loop.begin) || depends_on_data(scope, end);
    const std::string name = scope.declare(loop.var, type, is_data);
    const std::string header = fmt::format("for ({} {} = {}; {}; ++{})", scope.library.type(type),
                                           name, first.text, infix({name}, "<", limit).text, name);
    const Stmt body = enter(scope.facts, loop, end);
    append(pragma, braced(header, print(scope, body)));
    return pragma;
  }

  bool has_status_;
};

}  // namespace

Lines print_body(const Scope& scope, bool has_status) {
  return StatementPrinter(has_status).print(scope, scope.launch.body);
}

}  // namespace strop::gpu_source
