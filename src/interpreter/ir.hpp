// The user's code and the model of the C library, as LLVM's IR. This uses LLVM's C interface, whose
// headers compile in a moment where those of C++ would add a minute to the build.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <string>
#include <vector>

#include "interpreter/flow.hpp"

namespace everyn::interpreter {

using IrValue = LLVMValueRef;
using IrType = LLVMTypeRef;
using IrBlock = LLVMBasicBlockRef;

/// It lives as long as the process does.
class Ir {
 public:
  /// Reads two files of bitcode, and turns local variables into registers. Throws RunError.
  Ir(const std::string& code, const std::string& library_model);

  /// Null if neither has one of that name.
  [[nodiscard]] IrValue function(const std::string& name) const;
  [[nodiscard]] IrValue variable(const std::string& name) const;

  /// What a function or a variable stands for. The model replaces what a header only declares or
  /// offers for inlining, but not what the user defines.
  [[nodiscard]] IrValue resolved(IrValue global) const;

  [[nodiscard]] bool is_model(IrValue global) const {
    return LLVMGetGlobalParent(global) == model_;
  }
  [[nodiscard]] std::vector<IrValue> variables() const;
  [[nodiscard]] LLVMTargetDataRef layout() const { return LLVMGetModuleDataLayout(code_); }

 private:
  LLVMModuleRef code_;
  LLVMModuleRef model_;
};

std::string_view ir_name(IrValue value);

/// As the user would write it, without parameters.
std::string readable_name(IrValue function);

/// Nothing for an instruction that is not in the user's own files.
std::optional<Place> place_of(IrValue instruction);

/// That of its first instruction with a line.
std::optional<Place> place_of_function(IrValue function);

inline IrValue function_of(IrValue instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

std::vector<IrValue> operands_of(IrValue user);
std::vector<IrValue> users_of(IrValue value);
std::vector<IrValue> instructions_of(IrBlock block);
std::vector<IrBlock> successors_of(IrBlock block);

/// The name of the function that an instruction calls directly, or nothing.
std::string_view callee_name(IrValue instruction);

/// clang 14 writes __builtin_abs, and so std::abs, without the sanitizer's check. The C interface
/// does not show that its subtraction must not overflow, but no other is given that name.
inline bool is_negation_in_abs(IrValue subtraction) {
  return ir_name(subtraction).starts_with("neg");
}

/// clang 14 cuts the count of a right shift to the width of the other operand before its sanitizer
/// looks at it. Only the name tells that conversion from others.
inline bool is_shift_count(IrValue conversion) {
  return ir_name(conversion).starts_with("sh_prom");
}

/// The attribute that marks a parameter or a result as a reference.
inline unsigned reference_attribute() {
  static const unsigned kind = LLVMGetEnumAttributeKindForName("dereferenceable", 15);
  return kind;
}

/// The call with which a block reports undefined behaviour, or null.
IrValue trap_in(IrBlock block);

}  // namespace everyn::interpreter
