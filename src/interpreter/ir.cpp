#include "interpreter/ir.hpp"

#include <cxxabi.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <algorithm>
#include <cstdlib>

#include "base/errors.hpp"
#include "interpreter/definitions.hpp"
#include "interpreter/text_order.hpp"
#include "interpreter/unscoped.hpp"

namespace everyn::interpreter {
namespace {

bool is_scalar_variable(IrValue value) {
  const LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(value));
  return kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind &&
         LLVMIsAConstantInt(LLVMGetOperand(value, 0)) != nullptr;
}

IrValue variable_begun_by(IrValue instruction) {
  if (!callee_name(instruction).starts_with("llvm.lifetime.start")) return instruction;
  IrValue pointer = LLVMGetOperand(instruction, 1);
  return LLVMIsABitCastInst(pointer) != nullptr ? LLVMGetOperand(pointer, 0) : pointer;
}

bool is_address_taken(IrValue pointer) {
  return !std::ranges::all_of(users_of(pointer), [&](IrValue user) {
    return LLVMIsALoadInst(user) != nullptr ||
           (LLVMIsAStoreInst(user) != nullptr && LLVMGetOperand(user, 0) != pointer) ||
           callee_name(user).starts_with("llvm.lifetime.") ||
           (LLVMIsABitCastInst(user) != nullptr && !is_address_taken(user));
  });
}

// mem2reg would give an uninitialised variable whichever value suits it. So each is first set, at
// its declaration, to a value that the pass cannot see through and that is uninitialised here.
// The pass would also follow a pointer to a variable whose block has ended, so a variable whose
// address is taken gets a use that keeps it in memory.
void mark_variables(IrBlock block, LLVMBuilderRef builder) {
  for (IrValue instruction : instructions_of(block)) {
    IrValue variable = variable_begun_by(instruction);
    if (LLVMIsAAllocaInst(variable) == nullptr) continue;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    if (is_scalar_variable(variable) && !is_address_taken(variable)) {
      IrValue mark = LLVMBuildFreeze(builder, LLVMGetUndef(LLVMGetAllocatedType(variable)), "");
      LLVMSetAlignment(LLVMBuildStore(builder, mark, variable), 1);
    } else if (variable == instruction) {
      LLVMBuildFreeze(builder, variable, "");
    }
  }
}

LLVMModuleRef read_module(const std::string& path) {
  LLVMMemoryBufferRef buffer = nullptr;
  LLVMModuleRef module = nullptr;
  char* message = nullptr;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path.c_str(), &buffer, &message) != 0 ||
      LLVMParseBitcode2(buffer, &module) != 0) {
    throw RunError("LLVM cannot read what clang wrote");
  }
  LLVMDisposeMemoryBuffer(buffer);
  refuse_hidden_effects(module);
  LLVMBuilderRef builder = LLVMCreateBuilder();
  for (IrValue f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f)) {
    refuse_unscoped_uses(f, builder);
    for (IrBlock b = LLVMGetFirstBasicBlock(f); b != nullptr; b = LLVMGetNextBasicBlock(b))
      mark_variables(b, builder);
  }

  // With LCSSA, a value leaves a loop only through a phi, which keeps it for the inputs that left.
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  if (LLVMRunPasses(module, "function(mem2reg,lcssa)", nullptr, options) != nullptr)
    throw RunError("LLVM cannot run its passes");
  LLVMDisposePassBuilderOptions(options);
  refuse_sizes_of_orders(module, builder);
  LLVMDisposeBuilder(builder);
  return module;
}

}  // namespace

Ir::Ir(const std::string& code, const std::string& library_model)
    : code_(read_module(code)), model_(read_module(library_model)) {
  if (LLVMPointerSize(layout()) != 8 || LLVMByteOrder(layout()) != LLVMLittleEndian)
    throw NotModelled("code for a machine that is not 64-bit and little-endian");
}

IrValue Ir::function(const std::string& name) const {
  IrValue own = LLVMGetNamedFunction(code_, name.c_str());
  return own != nullptr ? resolved(own) : LLVMGetNamedFunction(model_, name.c_str());
}

IrValue Ir::variable(const std::string& name) const {
  IrValue own = LLVMGetNamedGlobal(code_, name.c_str());
  return own != nullptr ? resolved(own) : LLVMGetNamedGlobal(model_, name.c_str());
}

IrValue Ir::resolved(IrValue global) const {
  const LLVMLinkage linkage = LLVMGetLinkage(global);
  const std::string name(ir_name(global));
  const bool is_library_template = linkage == LLVMLinkOnceODRLinkage && name.starts_with("_Z");
  if (is_model(global) || (LLVMIsDeclaration(global) == 0 && !is_library_template &&
                           linkage != LLVMAvailableExternallyLinkage)) {
    return global;
  }
  IrValue modelled = LLVMIsAFunction(global) != nullptr ? LLVMGetNamedFunction(model_, name.c_str())
                                                        : LLVMGetNamedGlobal(model_, name.c_str());
  return modelled != nullptr && LLVMGetLinkage(modelled) == LLVMExternalLinkage ? modelled : global;
}

std::vector<IrValue> Ir::variables() const {
  std::vector<IrValue> all;
  for (LLVMModuleRef module : {code_, model_}) {
    for (IrValue v = LLVMGetFirstGlobal(module); v != nullptr; v = LLVMGetNextGlobal(v))
      all.push_back(v);
  }
  return all;
}

std::string_view ir_name(IrValue value) {
  std::size_t length = 0;
  const char* const name = LLVMGetValueName2(value, &length);
  return {name, length};
}

std::string readable_name(IrValue function) {
  std::string name(ir_name(function));
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!plain) return name;
  name = plain.get();
  return name.substr(0, name.find('('));
}

std::optional<Place> place_of(IrValue instruction) {
  const unsigned line = LLVMGetDebugLocLine(instruction);
  if (line == 0) return std::nullopt;
  unsigned length = 0;
  const char* const name = LLVMGetDebugLocFilename(instruction, &length);
  Place place{std::string(name, length), line};
  const bool is_system = place.file.find("include/c++/") != std::string::npos ||
                         place.file.starts_with("/usr/include/") ||
                         place.file.starts_with("/usr/lib/") || place.file.starts_with("everyn's");
  return is_system ? std::nullopt : std::optional{std::move(place)};
}

std::optional<Place> place_of_function(IrValue function) {
  for (IrBlock b = LLVMGetFirstBasicBlock(function); b != nullptr; b = LLVMGetNextBasicBlock(b)) {
    for (IrValue instruction : instructions_of(b)) {
      if (LLVMGetDebugLocLine(instruction) != 0) return place_of(instruction);
    }
  }
  return std::nullopt;
}

std::vector<IrValue> operands_of(IrValue user) {
  std::vector<IrValue> operands(static_cast<std::size_t>(LLVMGetNumOperands(user)));
  for (unsigned i = 0; i < operands.size(); ++i) operands[i] = LLVMGetOperand(user, i);
  return operands;
}

std::vector<IrValue> users_of(IrValue value) {
  std::vector<IrValue> all;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use))
    all.push_back(LLVMGetUser(use));
  return all;
}

std::vector<IrValue> instructions_of(IrBlock block) {
  std::vector<IrValue> all;
  for (IrValue i = LLVMGetFirstInstruction(block); i != nullptr; i = LLVMGetNextInstruction(i))
    all.push_back(i);
  return all;
}

std::vector<IrBlock> successors_of(IrBlock block) {
  IrValue last = LLVMGetBasicBlockTerminator(block);
  std::vector<IrBlock> all(LLVMGetNumSuccessors(last));
  for (unsigned i = 0; i < all.size(); ++i) all[i] = LLVMGetSuccessor(last, i);
  return all;
}

std::string_view callee_name(IrValue instruction) {
  if (LLVMIsACallInst(instruction) == nullptr) return "";
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee != nullptr ? ir_name(callee) : "";
}

IrValue trap_in(IrBlock block) {
  IrValue first = LLVMGetFirstInstruction(block);
  return callee_name(first) == "llvm.ubsantrap" ? first : nullptr;
}

}  // namespace everyn::interpreter
