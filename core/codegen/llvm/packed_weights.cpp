#include "core/codegen/llvm/packed_weights.h"

#include <algorithm>

#include "core/codegen/llvm/control_flow.h"
#include "core/codegen/llvm/dispatch.h"
#include "core/codegen/llvm/workspace.h"
#include "core/ir/constant_inputs.h"
#include "core/support/integers.h"

namespace strop {
namespace {

using llvm::Value;

/// The words that start the header, as the function's arguments call for them.
std::vector<Value*> identity(PublicFunction& function, const EntryPoint& entry) {
  std::vector<Value*> words{function.builder().getInt64(entry.weights->tag)};
  for (const Var size : entry.program.sizes) {
    if (shapes_constant_input(entry.program, size)) words.push_back(function.size(size));
  }
  return words;
}

Value* word_address(Builder& b, Value* weights, size_t position) {
  return b.CreateConstGEP1_64(b.getInt64Ty(), weights, position);
}

Value* read_word(Builder& b, Value* weights, size_t position) {
  return b.CreateLoad(b.getInt64Ty(), word_address(b, weights, position));
}

/// For each of the entry point's sets, whether it is this processor's. Returns an error from the
/// function if none is.
std::vector<Value*> choose_set(PublicFunction& pack, const EntryPoint& entry) {
  Builder& b = pack.builder();
  std::vector<Value*> chosen;
  Value* none = b.getTrue();
  for (const KernelSet& set : entry.sets) {
    Value* runs = pack.processor_runs(set.isa);
    chosen.push_back(b.CreateAnd(none, runs));
    none = b.CreateAnd(none, b.CreateNot(runs));
  }
  pack.fail_when(none, STROP_UNSUPPORTED_CPU);
  return chosen;
}

/// Whether some call with weights of these sizes would run one of the packer's kernels.
Value* is_needed(PublicFunction& pack, const EntryPoint& entry, const std::vector<Value*>& chosen,
                 const Packer& packer) {
  Builder& b = pack.builder();
  Value* needed = b.getFalse();
  for (size_t i = 0; i < chosen.size(); ++i) {
    Value* reached = may_dispatch_to(pack, entry.program, entry.sets[i], packer.kernels);
    needed = b.CreateOr(needed, b.CreateAnd(chosen[i], reached));
  }
  return needed;
}

llvm::FunctionCallee free_function(llvm::Module& module, Builder& b) {
  return module.getOrInsertFunction("free", b.getVoidTy(), b.getPtrTy());
}

Value* allocate(llvm::Module& module, Builder& b, Value* bytes) {
  return b.CreateCall(
      module.getOrInsertFunction("aligned_alloc", b.getPtrTy(), b.getInt64Ty(), b.getInt64Ty()),
      {b.getInt64(kBufferAlignment), bytes});
}

void emit_pack(llvm::Module& module, const EntryPoint& entry) {
  const std::vector<Packer>& packers = entry.weights->packers;
  PublicFunction pack(module, entry.program, entry.weights->pack, Signature::Packing);
  Builder& b = pack.builder();
  pack.fail_when(b.CreateIsNull(pack.handle()), STROP_NULL_POINTER);
  b.CreateStore(llvm::ConstantPointerNull::get(b.getPtrTy()), pack.handle());
  pack.check_arguments();
  const std::vector<Value*> chosen = choose_set(pack, entry);

  std::vector<Value*> header = identity(pack, entry);
  const size_t first_offset = header.size();
  const auto header_bytes = static_cast<int64_t>((first_offset + packers.size()) * sizeof(int64_t));
  Value* end = b.getInt64(round_up(header_bytes, kBufferAlignment));
  std::vector<Value*> needed;
  CheckedArithmetic checked = pack.arithmetic();
  for (const Packer& packer : packers) {
    header.push_back(end);
    needed.push_back(is_needed(pack, entry, chosen, packer));
    end = b.CreateSelect(needed.back(), checked.add(end, checked.evaluate(packer.bytes)), end);
  }
  pack.fail_when(checked.overflowed(), STROP_BAD_SIZE);

  Value* weights = allocate(module, b, end);
  pack.fail_when(b.CreateIsNull(weights), STROP_OUT_OF_MEMORY);
  for (size_t i = 0; i < header.size(); ++i) b.CreateStore(header[i], word_address(b, weights, i));
  for (size_t i = 0; i < packers.size(); ++i) {
    // A packer takes no scratch memory and checks no subscript, so it cannot fail.
    emit_branch(b, needed[i], [&] {
      pack.call_kernel(packers[i].symbol, b.CreatePtrAdd(weights, header[first_offset + i]));
    });
  }
  b.CreateStore(weights, pack.handle());
  b.CreateRet(b.getInt32(STROP_OK));
}

void emit_free(llvm::Module& module, const std::string& symbol) {
  require_unused(module, symbol);
  Builder b(module.getContext());
  llvm::FunctionCallee free = free_function(module, b);
  llvm::Function* function = llvm::Function::Create(
      free.getFunctionType(), llvm::GlobalValue::ExternalLinkage, symbol, module);
  b.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  b.CreateCall(free, {function->getArg(0)});
  b.CreateRetVoid();
}

}  // namespace

void emit_pack_and_free(llvm::Module& module, const EntryPoint& entry) {
  emit_pack(module, entry);
  emit_free(module, entry.weights->free);
}

void check_weights(PublicFunction& function, const EntryPoint& entry) {
  Builder& b = function.builder();
  function.fail_when(b.CreateIsNull(function.handle()), STROP_NULL_POINTER);
  // One at a time, as only the tag tells how long the header is.
  for (size_t position = 0; Value * expected : identity(function, entry)) {
    function.fail_when(b.CreateICmpNE(read_word(b, function.handle(), position++), expected),
                       STROP_WRONG_WEIGHTS);
  }
}

Value* packed_block(PublicFunction& function, const EntryPoint& entry, const std::string& kernel) {
  const std::vector<Packer>& packers = entry.weights->packers;
  const auto packer = std::ranges::find_if(
      packers, [&](const Packer& each) { return std::ranges::count(each.kernels, kernel) > 0; });
  const size_t position = identity(function, entry).size() + (packer - packers.begin());
  Builder& b = function.builder();
  return b.CreatePtrAdd(function.handle(), read_word(b, function.handle(), position));
}

}  // namespace strop
