#include "core/codegen/llvm/control_flow.h"

namespace strop {
namespace {

llvm::BasicBlock* new_block(Builder& builder, const std::string& name) {
  return llvm::BasicBlock::Create(builder.getContext(), name,
                                  builder.GetInsertBlock()->getParent());
}

/// Keeps the blocks in the order of the source.
void continue_in(Builder& builder, llvm::BasicBlock* next) {
  next->moveAfter(builder.GetInsertBlock());
  builder.SetInsertPoint(next);
}

llvm::MDNode* unroll_hint(Builder& builder, int64_t count) {
  llvm::LLVMContext& context = builder.getContext();
  std::vector<llvm::Metadata*> hint{llvm::MDString::get(context, "llvm.loop.unroll.disable")};
  if (count > 1) {
    hint = {llvm::MDString::get(context, "llvm.loop.unroll.count"),
            llvm::ConstantAsMetadata::get(builder.getInt32(count))};
  }
  llvm::MDNode* id =
      llvm::MDNode::getDistinct(context, {nullptr, llvm::MDNode::get(context, hint)});
  id->replaceOperandWith(0, id);
  return id;
}

}  // namespace

void emit_branch(Builder& builder, llvm::Value* condition, const std::function<void()>& then,
                 const std::function<void()>& otherwise) {
  llvm::BasicBlock* then_block = new_block(builder, "then");
  llvm::BasicBlock* else_block = new_block(builder, "else");
  llvm::BasicBlock* after = new_block(builder, "endif");
  builder.CreateCondBr(condition, then_block, else_block);
  continue_in(builder, then_block);
  then();
  builder.CreateBr(after);
  continue_in(builder, else_block);
  otherwise();
  builder.CreateBr(after);
  continue_in(builder, after);
}

void emit_loop(Builder& builder, const std::string& name, llvm::Value* begin, llvm::Value* end,
               int64_t unroll, const std::function<void(llvm::Value*)>& body) {
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* head = new_block(builder, name + ".loop");
  llvm::BasicBlock* after = new_block(builder, name + ".done");
  builder.CreateCondBr(builder.CreateICmpSLT(begin, end), head, after);

  continue_in(builder, head);
  llvm::PHINode* counter = builder.CreatePHI(builder.getInt64Ty(), 2, name);
  counter->addIncoming(begin, before);
  body(counter);
  llvm::Value* next = builder.CreateNSWAdd(counter, builder.getInt64(1));
  counter->addIncoming(next, builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateICmpSLT(next, end), head, after)
      ->setMetadata(llvm::LLVMContext::MD_loop, unroll_hint(builder, unroll));
  continue_in(builder, after);
}

void emit_while(Builder& builder, const std::function<llvm::Value*()>& condition,
                const std::function<void()>& body) {
  llvm::BasicBlock* test = new_block(builder, "while");
  llvm::BasicBlock* trip = new_block(builder, "do");
  llvm::BasicBlock* after = new_block(builder, "endwhile");
  builder.CreateBr(test);
  continue_in(builder, test);
  builder.CreateCondBr(condition(), trip, after);
  continue_in(builder, trip);
  body();
  builder.CreateBr(test);
  continue_in(builder, after);
}

llvm::AllocaInst* stack_slot(Builder& builder, llvm::Type* type, const std::string& name) {
  llvm::BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

}  // namespace strop
