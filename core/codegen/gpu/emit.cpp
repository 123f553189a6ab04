#include "core/codegen/gpu/emit.h"

#include <algorithm>
#include <set>

#include "core/codegen/gpu/statements.h"
#include "core/support/error.h"
#include "core/support/integers.h"
#include "core/support/text.h"

namespace strop {
namespace gpu_source {
namespace {

/// What a statement does, with all that is nested in it.
struct Effects {
  std::set<TensorId> used;
  std::set<TensorId> written;
  bool faults = false;
  bool has_while = false;
};

Effects effects_of(const Stmt& body) {
  Effects effects;
  const auto note = [&](const Expr& node) {
    if (is_access(node)) effects.used.insert(node->tensor);
    effects.faults |= node->op == Op::Gather || node->op == Op::Fault;
  };
  visit(body, [&](const Stmt& stmt) {
    for (const Expr& expr : own_expressions(stmt)) visit(expr, note);
    effects.has_while |= as<While>(stmt) != nullptr;
    if (const auto* store = as<Store>(stmt)) effects.written.insert(store->buffer);
    if (const auto* intrinsic = as<Intrinsic>(stmt)) {
      for (const auto& address : intrinsic->addresses) effects.used.insert(address.buffer);
      if (!intrinsic->addresses.empty()) effects.written.insert(intrinsic->addresses[0].buffer);
    }
  });
  effects.used.insert(effects.written.begin(), effects.written.end());
  return effects;
}

Facts given(Facts facts, const Index& slack) {
  facts.assume(slack);
  return facts;
}

std::string buffer_parameter(Scope& scope, TensorId id, bool is_written) {
  const Dialect& dialect = scope.library.dialect();
  const Buffer& buffer = scope.function.buffer(id);
  const std::string type = scope.library.memory_type(buffer.type);
  const std::string& name = scope.declare(id);
  if (buffer.memory == Memory::Argument) return fmt::format("{} {}", type, name);
  if (is_written) return fmt::format("{}{}* {}", dialect.device_space, type, name);
  return fmt::format("{}const {}* {} {}", dialect.device_space, type, dialect.restrict, name);
}

std::vector<std::string> declare_parameters(Scope& scope, const GpuEntry& entry,
                                            const Effects& effects) {
  std::vector<std::string> parameters;
  for (const TensorId id : entry.buffers) {
    parameters.push_back(buffer_parameter(scope, id, effects.written.contains(id)));
  }
  for (const Var size : scope.function.sizes) {
    parameters.push_back(scope.library.type(Type::int64()) + " " +
                         scope.declare(size, Type::int64()));
  }
  if (entry.may_fault) parameters.push_back(scope.library.status_parameter());
  return parameters;
}

Lines declare_shared_buffers(Scope& scope) {
  const Dialect& dialect = scope.library.dialect();
  Lines lines;
  if (!scope.launch.shared.empty() && !dialect.shared_in_kernel.empty()) {
    lines.push_back(fmt::format(fmt::runtime(dialect.shared_in_kernel),
                                std::max<int64_t>(scope.launch.shared_bytes, 1)));
  }
  for (const auto& [id, start] : scope.launch.shared) {
    lines.push_back(fmt::format(
        "{0}{1}* const {2} = ({0}{1}*)(shared_memory + {3});", dialect.shared_space,
        scope.library.memory_type(scope.function.buffer(id).type), scope.declare(id), start));
  }
  return lines;
}

/// The most that a thread's arrays hold at one time.
int64_t private_bytes(const Function& function, const Stmt& stmt) {
  int64_t bytes = 0;
  for_each_child(
      stmt, [&](const Stmt& child) { bytes = std::max(bytes, private_bytes(function, child)); });
  const auto* allocate = as<Allocate>(stmt);
  if (allocate == nullptr) return bytes;
  const Buffer& buffer = function.buffer(allocate->buffer);
  return bytes +
         (buffer.memory == Memory::Private ? buffer.size.constant() * buffer.type.bytes() : 0);
}

/// How many blocks with a large register tile a multiprocessor has ample room for. Unless it is
/// told, the assembler may take one register too many for that. It is left alone with the others.
int64_t resident_blocks(const Scope& scope, int64_t threads) {
  constexpr int64_t kLargeTile = 64;
  constexpr int64_t kOtherRegisters = 56;
  const int64_t tile = private_bytes(scope.function, scope.launch.body) / 4;
  if (tile < kLargeTile) return 1;
  const Gpu& gpu = scope.library.gpu();
  return std::min(gpu.registers / (round_up(threads, gpu.subgroup) * (tile + kOtherRegisters)),
                  gpu.shared_bytes / std::max<int64_t>(scope.launch.shared_bytes, 1));
}

std::string print_kernel(Scope scope, const GpuEntry& entry, const Effects& effects) {
  const auto [x, y, z] = scope.launch.block;
  const int64_t blocks = resident_blocks(scope, x * y * z);
  const std::string header =
      fmt::format("{}(\n    {})",
                  fmt::format(fmt::runtime(scope.library.dialect().kernel), entry.symbol, x * y * z,
                              x, y, z, blocks > 1 ? fmt::format(", {}", blocks) : ""),
                  join(declare_parameters(scope, entry, effects), ",\n    "));
  Lines body = declare_shared_buffers(scope);
  append(body, print_body(scope, entry.may_fault));
  return join(braced(header, body), "\n");
}

class SourcePrinter {
 public:
  SourcePrinter(const Function& function, const Gpu& gpu)
      : function_(function), library_(gpu), any_faults_(effects_of(function.body).faults) {}

  GpuSource print() && {
    Facts facts;
    for (const Var size : function_.sizes) facts.assume(size);
    for (const Index& slack : function_.requirements) facts.assume(slack);
    add_launches(function_.body, facts);

    std::vector<std::string> paragraphs = library_.prelude();
    const std::string_view shared_memory = library_.dialect().shared_in_file;
    if (any_shares_ && !shared_memory.empty()) paragraphs.emplace_back(shared_memory);
    append(paragraphs, kernels_);
    return {join(paragraphs, "\n\n") + "\n", std::move(entries_)};
  }

 private:
  void add_launches(const Stmt& stmt, const Facts& facts) {
    if (const auto* launch = as<Launch>(stmt)) {
      add_launch(*launch, facts);
    } else if (const auto* choice = as<If>(stmt)) {
      add_launches(choice->then, given(facts, choice->slack));
      add_launches(choice->otherwise, given(facts, -choice->slack - 1));
    } else {
      for_each_child(stmt, [&](const Stmt& child) { add_launches(child, facts); });
    }
  }

  void add_launch(const Launch& launch, const Facts& facts) {
    const Effects effects = effects_of(launch.body);
    // A While must also stop if it was an earlier launch that faulted.
    GpuEntry entry{.symbol = fmt::format("{}_launch{}", stem_of(launch.name), entries_.size()),
                   .may_fault = effects.faults || (effects.has_while && any_faults_)};
    for (const TensorId id : effects.used) {
      const Memory memory = function_.buffer(id).memory;
      if (memory == Memory::Device || memory == Memory::Argument) entry.buffers.push_back(id);
    }
    int temporaries = 0;
    try {
      kernels_.push_back(
          print_kernel({function_, launch, library_, temporaries, facts}, entry, effects));
    } catch (const InputError& error) {
      throw InputError("cannot compile `{}` for {}: {}", launch.name, library_.dialect().name,
                       error.what());
    }
    entries_.push_back(std::move(entry));
    any_shares_ |= !launch.shared.empty();
  }

  const Function& function_;
  Library library_;
  bool any_faults_;
  bool any_shares_ = false;
  std::vector<std::string> kernels_;
  std::vector<GpuEntry> entries_;
};

}  // namespace
}  // namespace gpu_source

GpuSource emit_gpu_source(const Function& function, const Gpu& gpu) {
  return gpu_source::SourcePrinter(function, gpu).print();
}

}  // namespace strop
