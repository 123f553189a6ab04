#include "core/codegen/llvm/lane_groups.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include <utility>

#include "core/codegen/llvm/casts.h"
#include "core/codegen/llvm/expressions.h"
#include "core/codegen/llvm/memory.h"
#include "core/target/dot_product.h"

namespace strop {
namespace {

using llvm::Value;

class GroupEmitter {
 public:
  GroupEmitter(const Scope& scope, const For& loop)
      : scope_(scope),
        b_(scope.builder),
        lanes_(scope.lanes.value()),
        var_(loop.var),
        size_(static_cast<int>(loop.capacity)) {}

  bool emit_sum(const Store& store) const {
    const Expr& value = store.value;
    if (value->op != Op::Add || store.offset.uses(var_)) return false;
    const Expr& earlier = value->operands[0];
    const Expr& term = value->operands[1];
    const std::optional<DotProduct> dot = as_dot_product(term, scope_.isa, size_);
    if (!dot || reads(term, store.buffer) || earlier->op != Op::Load ||
        !same_element(earlier, load(value->type, store.buffer, {store.offset}))) {
      return false;
    }
    const DotInstruction& instruction = *dot->instruction;
    Value* left = in_every_lane(groups_of(cast(instruction.left, dot->left)));
    Value* right = in_every_lane(groups_of(cast(instruction.right, dot->right)));
    Value* sum = as_vector(emit_expression(scope_, earlier));
    emit_store(scope_, store.buffer, store.offset,
               lanes_.width * value->type.bytes() == instruction.vector_bytes
                   ? by_instruction(instruction, sum, left, right)
                   : by_definition(instruction, value->type, sum, left, right));
    return true;
  }

  bool emit_interleaving(const Store& store) const {
    const Buffer& buffer = scope_.function.buffer(store.buffer);
    if (buffer.type.is_bool() || !is_dense(store.offset) || reads(store.value, store.buffer) ||
        !(is_full() || buffer.padding == Padding::Scratch)) {
      return false;
    }
    b_.CreateAlignedStore(in_every_lane(groups_of(store.value)),
                          group_address(store.buffer, store.offset, 0),
                          llvm::Align(buffer.type.bytes()));
    return true;
  }

 private:
  bool is_full() const { return lanes_.mask == nullptr && lanes_.count == lanes_.width; }

  /// Whether the groups of all lanes lie one after another.
  bool is_dense(const Index& offset) const {
    return offset.stride(var_) == 1 && offset.stride(lanes_.var) == size_;
  }

  Value* group_address(TensorId buffer, const Index& offset, int lane) const {
    return scope_.address(buffer, scope_.index_at(substitute(offset, {{var_, 0}}), lane));
  }

  Value* as_vector(Value* value) const {
    return is_vector(value) ? value : b_.CreateVectorSplat(lanes_.width, value);
  }

  /// A vector of each lane's group in turn, or of just one group if the lanes all have the same.
  Value* groups_of(const Expr& expr) const {
    if (expr->op == Op::Cast && expr->type.is_fixed() && expr->operands[0]->type.is_fixed()) {
      const Expr& narrow = expr->operands[0];
      return emit_cast(b_, scope_.isa, narrow->type, expr->type, groups_of(narrow));
    }
    if (Value* loaded = expr->op == Op::Load ? load_groups(*expr) : nullptr) return loaded;
    std::vector<Value*> members;
    for (int i = 0; i < size_; ++i) {
      members.push_back(as_vector(emit_expression(scope_, substitute(expr, {{var_, i}}))));
    }
    return b_.CreateShuffleVector(llvm::concatenateVectors(b_, members),
                                  llvm::createInterleaveMask(lanes_.width, size_));
  }

  /// Null unless whole groups can be loaded.
  Value* load_groups(const ExprNode& read) const {
    const Index& offset = read.indices[0];
    const auto load_from = [&](int lane, llvm::Type* type) {
      return b_.CreateAlignedLoad(type, group_address(read.tensor, offset, lane),
                                  llvm::Align(read.type.bytes()));
    };
    const auto groups = [&](int count) {
      return llvm::FixedVectorType::get(memory_type(b_, read.type), count * size_);
    };
    if (offset.stride(var_) != 1) return nullptr;
    if (!scope_.varies(offset)) return load_from(0, groups(1));
    const bool padded = scope_.function.buffer(read.tensor).padding != Padding::None;
    if (is_dense(offset) && (is_full() || padded)) return load_from(0, groups(lanes_.width));
    if (lanes_.mask != nullptr) return nullptr;

    llvm::Type* word = b_.getIntNTy(8 * read.type.bytes() * size_);
    Value* words = llvm::Constant::getNullValue(llvm::FixedVectorType::get(word, lanes_.width));
    for (int lane = 0; lane < lanes_.count; ++lane) {
      words = b_.CreateInsertElement(words, load_from(lane, word), lane);
    }
    return b_.CreateBitCast(words, groups(lanes_.width));
  }

  /// A single group is broadcast as one word, which processors can do as they load it.
  Value* in_every_lane(Value* groups) const {
    const auto* type = llvm::cast<llvm::FixedVectorType>(groups->getType());
    if (std::cmp_not_equal(type->getNumElements(), size_)) return groups;
    Value* word = b_.CreateBitCast(groups, b_.getIntNTy(type->getPrimitiveSizeInBits()));
    return b_.CreateBitCast(
        b_.CreateVectorSplat(lanes_.width, word),
        llvm::FixedVectorType::get(type->getElementType(), lanes_.width * size_));
  }

  Value* by_instruction(const DotInstruction& instruction, Value* sum, Value* left,
                        Value* right) const {
    const llvm::Intrinsic::ID id = llvm::Function::lookupIntrinsicID(instruction.intrinsic);
    std::vector arguments{left, right};
    if (instruction.accumulates) arguments.insert(arguments.begin(), sum);
    if (!llvm::Intrinsic::isOverloaded(id)) {
      const llvm::FunctionType* type = llvm::Intrinsic::getType(b_.getContext(), id);
      for (unsigned i = 0; i < arguments.size(); ++i) {
        arguments[i] = b_.CreateBitCast(arguments[i], type->getParamType(i));
      }
    }
    Value* result = b_.CreateIntrinsic(sum->getType(), id, arguments);
    return instruction.accumulates ? result : b_.CreateAdd(sum, result);
  }

  /// What the instruction does, for vectors of another length than its own.
  Value* by_definition(const DotInstruction& instruction, Type type, Value* sum, Value* left,
                       Value* right) const {
    for (int i = 0; i < size_; ++i) {
      const auto member = [&](Value* groups, Type narrow) {
        Value* picked =
            b_.CreateShuffleVector(groups, llvm::createStrideMask(i, size_, lanes_.width));
        return emit_cast(b_, scope_.isa, narrow, type, picked);
      };
      Value* product = emit_operation(
          b_, Op::Mul, type, {member(left, instruction.left), member(right, instruction.right)});
      sum = emit_operation(b_, Op::Add, type, {sum, product});
    }
    return sum;
  }

  const Scope& scope_;
  Builder& b_;
  const Lanes& lanes_;
  Var var_;
  int size_;
};

}  // namespace

bool emit_lane_group(const Scope& scope, const For& loop) {
  const auto* store = as<Store>(loop.body);
  // A vector loop of one iteration is gone by now, and has left its group behind.
  if (!scope.lanes || store == nullptr || (loop.capacity != 2 && loop.capacity != 4)) return false;
  const GroupEmitter emitter(scope, loop);
  return emitter.emit_sum(*store) || emitter.emit_interleaving(*store);
}

}  // namespace strop
