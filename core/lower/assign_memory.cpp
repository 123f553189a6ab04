#include <map>

#include "core/lower/gpu_passes.h"
#include "core/support/error.h"
#include "core/support/integers.h"

namespace strop {
namespace {

/// Twice what a thread's registers hold.
constexpr int64_t kMostPrivateBytes = 2048;

class LaunchMemory {
 public:
  LaunchMemory(Launch launch, Function& function)
      : launch_(std::move(launch)), function_(function) {}

  Stmt assign(const Gpu& gpu) {
    visit(launch_.body, [&](const Stmt& stmt) {
      if (const auto* allocate = as<Allocate>(stmt)) place(allocate->buffer);
    });
    check_limits(gpu);
    if (spilled_.empty()) return make_stmt(launch_);
    launch_.body = redirect(launch_.body, 0);
    Stmt stmt = make_stmt(launch_);
    for (const auto& [own, all] : spilled_) stmt = make_stmt(Allocate{all, stmt});
    return stmt;
  }

 private:
  /// How many threads of the launch come before the next along a dimension of that kind.
  Index stride(LoopKind kind, int dimension) const {
    Index count = 1;
    for (int d = 0; d < 3; ++d) {
      if (kind == LoopKind::Block || d < dimension) count = count * launch_.block.at(d);
      if (kind == LoopKind::Block && d < dimension) count = count * launch_.grid.at(d);
    }
    return count;
  }

  void place(TensorId id) {
    if (launch_.shared.contains(id) || spilled_.contains(id)) return;
    Buffer& buffer = function_.buffers[static_cast<size_t>(id)];
    const std::optional<int64_t> size = buffer.size.as_constant();
    if (buffer.memory == Memory::Shared) {
      if (!size) {
        throw InputError("`{}` is computed by a whole block, so its part needs a constant bound",
                         buffer.name);
      }
      launch_.shared[id] = launch_.shared_bytes;
      launch_.shared_bytes += round_up(*size * buffer.type.bytes(), 16);
    } else if (size && *size <= kMostPrivateBytes / buffer.type.bytes()) {
      buffer.memory = Memory::Private;
    } else {
      spilled_[id] = function_.add_buffer(
          {buffer.name, buffer.type, buffer.size * stride(LoopKind::Block, 3)});
    }
  }

  void check_limits(const Gpu& gpu) const {
    if (launch_.shared_bytes > gpu.shared_bytes) {
      throw InputError("`{}` needs {} bytes of shared memory, and the device has {}", launch_.name,
                       launch_.shared_bytes, gpu.shared_bytes);
    }
    for (int d = 0; d < 3; ++d) {
      const int64_t blocks = launch_.grid.at(d).as_constant().value_or(0);
      if (blocks > gpu.most_grid.at(d)) {
        throw InputError("`{}` needs {} blocks along {}, and the device allows {}", launch_.name,
                         blocks, "xyz"[d], gpu.most_grid.at(d));
      }
    }
  }

  /// `thread` numbers the thread within the launch, from the bound loops round the statement.
  Stmt redirect(const Stmt& stmt, Index thread) const {
    if (const auto* allocate = as<Allocate>(stmt);
        allocate != nullptr && spilled_.contains(allocate->buffer)) {
      return redirect(allocate->body, thread);
    }
    if (const auto* loop = as<For>(stmt);
        loop != nullptr && (loop->kind == LoopKind::Block || loop->kind == LoopKind::Thread)) {
      thread = thread + (Index(loop->var) * stride(loop->kind, loop->dimension));
    }
    const Stmt head = map_own_addresses(stmt, [&](const Intrinsic::Address& address) {
      if (!spilled_.contains(address.buffer)) return address;
      return Intrinsic::Address{spilled_.at(address.buffer),
                                (thread * function_.buffer(address.buffer).size) + address.offset};
    });
    return map_children(head, [&](const Stmt& child) { return redirect(child, thread); });
  }

  static Stmt map_own_addresses(const Stmt& stmt, const auto& map) {
    if (const auto* call = as<Intrinsic>(stmt)) {
      Intrinsic mapped = *call;
      for (Intrinsic::Address& address : mapped.addresses) address = map(address);
      return make_stmt(mapped);
    }
    const auto map_access = [&](const Expr& node) {
      if (!is_access(node)) return node;
      Indirection at =
          node->op == Op::Gather ? indirection_of(*node) : Indirection{node->indices[0]};
      const auto [buffer, offset] = map({node->tensor, at.offset});
      at.offset = offset;
      return at.terms.empty() ? load(node->type, buffer, {offset})
                              : indirect_load(node->type, buffer, at);
    };
    Stmt head =
        map_own_expressions(stmt, [&](const Expr& expr) { return rewrite(expr, map_access); });
    const auto* store = as<Store>(head);
    if (store == nullptr) return head;
    const auto [buffer, offset] = map({store->buffer, store->offset});
    return make_stmt(Store{buffer, offset, store->value});
  }

  Launch launch_;
  Function& function_;
  std::map<TensorId, TensorId> spilled_;  ///< From a thread's own buffer to that of them all.
};

}  // namespace

Stmt assign_memory(const Stmt& stmt, const Gpu& gpu, Function& function) {
  return map_launches(
      stmt, [&](const Launch& launch) { return LaunchMemory(launch, function).assign(gpu); });
}

}  // namespace strop
