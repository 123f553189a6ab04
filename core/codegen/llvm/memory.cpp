#include "core/codegen/llvm/memory.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include "core/codegen/llvm/control_flow.h"

namespace strop {
namespace {

using llvm::Value;

/// One access to a buffer, in memory types. Tensors have only their element's alignment.
class Access {
 public:
  Access(const Scope& scope, TensorId buffer, const Index& offset, Value* displacement = nullptr)
      : scope_(scope),
        b_(scope.builder),
        id_(buffer),
        buffer_(scope.function.buffer(buffer)),
        offset_(offset),
        displacement_(displacement),
        element_(memory_type(b_, buffer_.type)),
        align_(buffer_.type.bytes()) {}

  Value* read(Value* guard) const {
    if (!scope_.varies(offset_) && !is_scattered()) return read_uniform(guard);
    const Lanes& lanes = *scope_.lanes;
    const bool masked = guard != nullptr || lanes.mask != nullptr;
    if (!is_contiguous()) {
      if (!masked && is_alternating()) return read_alternate_elements();
      if (masked && is_alternating() && has_masked_loads()) return read_alternate_lanes(guard);
      if (!masked) return read_each_lane([&](int lane) { return address(lane); });
      if (scope_.isa.masking != Masking::Full) return read_active_lanes(guard);
      return b_.CreateMaskedGather(vector(lanes.width), addresses(), align_,
                                   scope_.active_lanes(guard), zeros());
    }
    const bool padded = buffer_.padding != Padding::None && displacement_ == nullptr;
    if (padded || (!masked && lanes.count == lanes.width)) {
      return b_.CreateAlignedLoad(vector(lanes.width), address(0), align_);
    }
    if (!masked && scope_.isa.masking == Masking::None) {
      Value* part = b_.CreateAlignedLoad(vector(lanes.count), address(0), align_);
      return resize(part, lanes.count, lanes.width);
    }
    if (masked && lacks_masks()) {
      Value* staged = stage(zeros());
      copy_lanes(staged, address(0), scope_.active_lanes(guard));
      return b_.CreateLoad(vector(lanes.width), staged);
    }
    return b_.CreateMaskedLoad(vector(lanes.width), address(0), align_, scope_.active_lanes(guard),
                               zeros());
  }

  void write(Value* value) const {
    if (!scope_.lanes) {
      b_.CreateAlignedStore(value, address(0), align_);
      return;
    }
    const Lanes& lanes = *scope_.lanes;
    const bool masked = lanes.mask != nullptr;
    if (!is_vector(value)) value = b_.CreateVectorSplat(lanes.width, value);

    if (!is_contiguous()) {
      write_each_lane(value);
    } else if (buffer_.padding == Padding::Scratch || (!masked && lanes.count == lanes.width)) {
      b_.CreateAlignedStore(value, address(0), align_);
    } else if (buffer_.padding == Padding::Kept) {
      // A blend, as a masked store would keep the accumulator out of registers.
      Value* blend = b_.CreateSelect(scope_.active_lanes(nullptr), value, read(nullptr));
      b_.CreateAlignedStore(blend, address(0), align_);
    } else if (!masked && scope_.isa.masking != Masking::Full) {
      b_.CreateAlignedStore(resize(value, lanes.width, lanes.count), address(0), align_);
    } else if (masked && lacks_masks()) {
      copy_lanes(address(0), stage(value), scope_.active_lanes(nullptr));
    } else {
      b_.CreateMaskedStore(value, address(0), align_, scope_.active_lanes(nullptr));
    }
  }

 private:
  bool is_scattered() const { return displacement_ != nullptr && is_vector(displacement_); }
  bool is_contiguous() const { return !is_scattered() && offset_.stride(scope_.lanes->var) == 1; }
  bool is_alternating() const {
    const Lanes& lanes = *scope_.lanes;
    return !is_scattered() && offset_.stride(lanes.var) == 2 && 2 * lanes.count > lanes.width;
  }
  llvm::Type* vector(int width) const { return llvm::FixedVectorType::get(element_, width); }
  Value* zeros() const { return llvm::Constant::getNullValue(vector(scope_.lanes->width)); }
  Value* address(int lane) const { return address(scope_.index_at(offset_, lane)); }

  Value* address(Value* offset) const {
    if (displacement_ == nullptr) return scope_.address(id_, offset);
    return scope_.address(id_, emit_operation(b_, Op::Add, Type::int64(), {offset, displacement_}));
  }

  Value* addresses() const {
    Value* at = address(scope_.index(offset_));
    return is_vector(at) ? at : b_.CreateVectorSplat(scope_.lanes->width, at);
  }

  bool has_masked_loads() const {
    const Masking masking = scope_.isa.masking;
    return masking == Masking::Full || (masking == Masking::Loads && buffer_.type.bytes() >= 4);
  }

  /// Without an instruction for it, LLVM writes a branch for each lane of a masked access. For the
  /// many lanes of narrow types that takes it minutes, so they go through a loop.
  bool lacks_masks() const { return scope_.lanes->width > 8 && !has_masked_loads(); }

  /// A copy of the value on the stack.
  Value* stage(Value* value) const {
    Value* slot = stack_slot(b_, value->getType(), "lanes");
    b_.CreateStore(value, slot);
    return slot;
  }

  /// Copies the active lanes. The others are copied from a spare element to itself.
  void copy_lanes(Value* to, Value* from, Value* active) const {
    Value* flags = stage(b_.CreateZExt(active, active->getType()->getWithNewBitWidth(8)));
    Value* spare = stage(llvm::Constant::getNullValue(element_));
    emit_loop(b_, "lane", b_.getInt64(0), b_.getInt64(scope_.lanes->count), 1, [&](Value* lane) {
      Value* on = b_.CreateIsNotNull(b_.CreateLoad(b_.getInt8Ty(), b_.CreatePtrAdd(flags, lane)));
      const auto at = [&](Value* base) {
        return b_.CreateSelect(on, b_.CreateGEP(element_, base, lane), spare);
      };
      Value* element = b_.CreateAlignedLoad(element_, at(from), align_);
      b_.CreateAlignedStore(element, at(to), align_);
    });
  }

  /// Keeps the first lanes, and fills any new ones with zeros.
  Value* resize(Value* value, int from, int to) const {
    std::vector<int> picks(to);
    for (int lane = 0; lane < to; ++lane) picks[lane] = std::min(lane, from);
    return b_.CreateShuffleVector(value, llvm::Constant::getNullValue(value->getType()), picks);
  }

  /// Where the guard fails it reads a harmless constant, which saves a branch.
  Value* read_uniform(Value* guard) const {
    Value* at = address(0);
    if (guard != nullptr) {
      if (is_vector(guard)) guard = b_.CreateOrReduce(scope_.active_lanes(guard));
      at = b_.CreateSelect(guard, at, harmless_memory());
    }
    return b_.CreateAlignedLoad(element_, at, align_);
  }

  Value* harmless_memory() const {
    llvm::Module& module = *b_.GetInsertBlock()->getModule();
    auto* zero =
        llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("zero", b_.getInt64Ty()));
    zero->setInitializer(b_.getInt64(0));
    zero->setConstant(true);
    zero->setLinkage(llvm::GlobalValue::PrivateLinkage);
    return zero;
  }

  /// With no instruction for a masked gather, LLVM would branch for each lane.
  Value* read_active_lanes(Value* guard) const {
    Value* harmless = b_.CreateVectorSplat(scope_.lanes->width, harmless_memory());
    Value* at = b_.CreateSelect(scope_.active_lanes(guard), addresses(), harmless);
    return read_each_lane([&](int lane) { return b_.CreateExtractElement(at, lane); });
  }

  /// Two vectors and a shuffle. The second ends at the last lane's element, so as not to overrun.
  Value* read_alternate_elements() const {
    const Lanes& lanes = *scope_.lanes;
    const int overlap = (2 * (lanes.width - lanes.count)) + 1;
    Value* second = b_.CreateGEP(element_, address(0), b_.getInt64(lanes.width - overlap));
    std::vector<int> picks(lanes.width);
    for (int lane = 0; lane < lanes.count; ++lane) {
      picks[lane] = (2 * lane) + (2 * lane < lanes.width ? 0 : overlap);
    }
    return b_.CreateShuffleVector(b_.CreateAlignedLoad(vector(lanes.width), address(0), align_),
                                  b_.CreateAlignedLoad(vector(lanes.width), second, align_), picks);
  }

  /// The same under a mask, which also leaves out the elements in between.
  Value* read_alternate_lanes(Value* guard) const {
    const int width = scope_.lanes->width;
    Value* active = scope_.active_lanes(guard);
    Value* spread = b_.CreateShuffleVector(active, llvm::Constant::getNullValue(active->getType()),
                                           llvm::createInterleaveMask(width, 2));
    Value* both = b_.CreateMaskedLoad(vector(2 * width), address(0), align_, spread,
                                      llvm::Constant::getNullValue(vector(2 * width)));
    return b_.CreateShuffleVector(both, llvm::createStrideMask(0, 2, width));
  }

  Value* read_each_lane(const std::function<Value*(int)>& address_of) const {
    Value* result = zeros();
    for (int lane = 0; lane < scope_.lanes->count; ++lane) {
      Value* element = b_.CreateAlignedLoad(element_, address_of(lane), align_);
      result = b_.CreateInsertElement(result, element, lane);
    }
    return result;
  }

  void write_each_lane(Value* value) const {
    if (scope_.lanes->mask != nullptr) {
      b_.CreateMaskedScatter(value, addresses(), align_, scope_.active_lanes(nullptr));
      return;
    }
    for (int lane = 0; lane < scope_.lanes->count; ++lane) {
      b_.CreateAlignedStore(b_.CreateExtractElement(value, lane), address(lane), align_);
    }
  }

  const Scope& scope_;
  Builder& b_;
  TensorId id_;
  const Buffer& buffer_;
  const Index& offset_;
  Value* displacement_;
  llvm::Type* element_;
  llvm::Align align_;
};

/// Interleaves two rows within each group of `group` lanes, taking the low or the high halves.
std::vector<int> interleaving(int size, int group, bool high) {
  std::vector<int> picks(size);
  for (int lane = 0; lane < size; ++lane) {
    const int within = lane % group;
    picks[lane] = (lane - within) + (within / 2) + (high ? group / 2 : 0) + (lane % 2 * size);
  }
  return picks;
}

}  // namespace

llvm::Value* emit_load(const Scope& scope, TensorId buffer, const Index& offset, llvm::Value* guard,
                       llvm::Value* displacement) {
  Value* value = Access(scope, buffer, offset, displacement).read(guard);
  return scope.function.buffer(buffer).type.is_bool() ? scope.builder.CreateIsNotNull(value)
                                                      : value;
}

void emit_store(const Scope& scope, TensorId buffer, const Index& offset, llvm::Value* value) {
  if (scope.function.buffer(buffer).type.is_bool()) {
    value = scope.builder.CreateZExt(value, value->getType()->getWithNewBitWidth(8));
  }
  Access(scope, buffer, offset).write(value);
}

void emit_prefetch(const Scope& scope, const Prefetch& hint) {
  Builder& b = scope.builder;
  Value* read = b.getInt32(0);
  Value* locality = b.getInt32(hint.distant ? 2 : 3);
  Value* data = b.getInt32(1);
  b.CreateIntrinsic(llvm::Intrinsic::prefetch, {b.getPtrTy()},
                    {scope.address(hint.buffer, scope.index(hint.offset)), read, locality, data});
}

/// Shuffles across 16-byte groups are the slow ones, so the loads do that part: each vector is put
/// together from the same 16 bytes of several rows. What is left is a small transpose in each
/// group.
void emit_transpose(const Scope& scope, const Transpose& copy) {
  Builder& b = scope.builder;
  const Type type = scope.function.buffer(copy.to.buffer).type;
  const llvm::Align align(type.bytes());
  const auto size = static_cast<int>(copy.size);
  const int group = std::min(size, 16 / type.bytes());
  const auto address = [&](const Transpose::Rows& rows, int row, int column) {
    return scope.address(rows.buffer, scope.index(rows.offset + (rows.stride * row) + column));
  };

  for (int column = 0; column < size; column += group) {
    std::vector<Value*> vectors;
    for (int first = 0; first < group; ++first) {
      std::vector<Value*> pieces;
      for (int row = first; row < size; row += group) {
        pieces.push_back(
            b.CreateAlignedLoad(llvm::FixedVectorType::get(memory_type(b, type), group),
                                address(copy.from, row, column), align));
      }
      vectors.push_back(pieces.size() == 1 ? pieces[0] : llvm::concatenateVectors(b, pieces));
    }
    for (int done = 1; done < group; done *= 2) {
      const std::vector<Value*> rows = vectors;
      for (int i = 0; i < group; ++i) {
        vectors[i] = b.CreateShuffleVector(rows[i / 2], rows[(i + group) / 2],
                                           interleaving(size, group, i % 2 == 1));
      }
    }
    for (int i = 0; i < group; ++i) {
      b.CreateAlignedStore(vectors[i], address(copy.to, column + i, 0), align);
    }
  }
}

}  // namespace strop
