#include "interpreter/unscoped.hpp"

#include <algorithm>
#include <set>

#include "interpreter/refusals.hpp"

namespace everyn::interpreter {
namespace {

struct Uses {
  bool has_markers = false;
  std::vector<IrValue> escapes;
  std::set<IrValue> accesses;
  std::set<IrValue> assignments;  ///< The accesses that set all of it.
};

LLVMTargetDataRef layout_at(IrValue instruction) {
  return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function_of(instruction)));
}

u64 bytes_of(IrValue variable) {
  return LLVMABISizeOfType(layout_at(variable), LLVMGetAllocatedType(variable));
}

u64 bytes_written(IrValue access, IrValue pointer) {
  if (LLVMIsAStoreInst(access) != nullptr)
    return LLVMABISizeOfType(layout_at(access), LLVMTypeOf(LLVMGetOperand(access, 0)));
  if (LLVMIsACallInst(access) == nullptr || LLVMGetOperand(access, 0) != pointer) return 0;
  IrValue size = LLVMIsAConstantInt(LLVMGetOperand(access, 2));
  return size != nullptr ? LLVMConstIntGetZExtValue(size) : 0;
}

void collect(IrValue pointer, u64 size, Uses& uses) {
  for (IrValue user : users_of(pointer)) {
    const std::string_view callee = callee_name(user);
    if (callee.starts_with("llvm.lifetime.")) {
      uses.has_markers = true;
    } else if (LLVMIsABitCastInst(user) != nullptr || LLVMIsAGetElementPtrInst(user) != nullptr) {
      collect(user, size, uses);
    } else if (LLVMIsALoadInst(user) != nullptr || callee.starts_with("llvm.mem") ||
               (LLVMIsAStoreInst(user) != nullptr && LLVMGetOperand(user, 0) != pointer)) {
      uses.accesses.insert(user);
      if (bytes_written(user, pointer) == size) uses.assignments.insert(user);
    } else {
      uses.escapes.push_back(user);
    }
  }
}

// Not a parameter, and none of the temporaries that clang makes, most of which have a dot in their
// names. An empty class has the size 1, and as a parameter it has no argument.
bool is_declared_in_body(IrValue variable, IrValue function) {
  const std::string_view name = ir_name(variable);
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem.empty() || stem.find('.') != std::string_view::npos || name == "retval") return false;
  if (stem == "saved_stack" || stem == "nrvo") return false;
  if (LLVMGetTypeKind(LLVMGetAllocatedType(variable)) == LLVMStructTypeKind &&
      (stem == "coerce" || stem == "tmp" || bytes_of(variable) <= 1)) {
    return false;
  }
  for (IrValue p = LLVMGetFirstParam(function); p != nullptr; p = LLVMGetNextParam(p)) {
    if (ir_name(p).starts_with(std::string(name) + ".coerce")) return false;
  }
  return true;
}

// The blocks that can be reached from `open` along paths that leave only blocks that `passes`.
template <class Passes>
std::set<IrBlock> reached_from(std::vector<IrBlock> open, const Passes& passes) {
  std::set<IrBlock> seen;
  while (!open.empty()) {
    IrBlock block = open.back();
    open.pop_back();
    if (seen.insert(block).second && passes(block))
      std::ranges::copy(successors_of(block), std::back_inserter(open));
  }
  return seen;
}

bool is_in_loop(IrValue instruction) {
  IrBlock block = LLVMGetInstructionParent(instruction);
  return reached_from(successors_of(block), [](IrBlock) { return true; }).contains(block);
}

// The reads that could see what an earlier round of a loop left in the variable.
std::vector<IrValue> stale_reads(const Uses& uses, IrValue function) {
  std::vector<IrValue> reads;
  if (std::ranges::none_of(uses.accesses, is_in_loop)) return reads;
  reached_from({LLVMGetEntryBasicBlock(function)}, [&](IrBlock block) {
    for (IrValue instruction : instructions_of(block)) {
      if (uses.assignments.contains(instruction)) return false;
      if (uses.accesses.contains(instruction) && LLVMIsAStoreInst(instruction) == nullptr)
        reads.push_back(instruction);
    }
    return true;
  });
  return reads;
}

}  // namespace

void refuse_unscoped_uses(IrValue function, LLVMBuilderRef builder) {
  if (!place_of_function(function)) return;
  const std::string passed = "a variable that a jump can pass, or that follows a label,";
  for (IrValue variable : instructions_of(LLVMGetEntryBasicBlock(function))) {
    if (LLVMIsAAllocaInst(variable) == nullptr ||
        LLVMIsAConstantInt(LLVMGetOperand(variable, 0)) == nullptr) {
      continue;
    }
    const bool is_literal = ir_name(variable).starts_with(".compoundliteral");
    if (!is_literal && !is_declared_in_body(variable, function)) continue;
    Uses uses;
    collect(variable, bytes_of(variable), uses);
    if (uses.has_markers) continue;
    for (IrValue escape : uses.escapes)
      refuse_at(escape, "the address of " + (is_literal ? "a compound literal" : passed), builder);
    if (is_literal) continue;
    for (IrValue read : stale_reads(uses, function))
      refuse_at(read, "a loop that reads " + passed, builder);
  }
}

}  // namespace everyn::interpreter
