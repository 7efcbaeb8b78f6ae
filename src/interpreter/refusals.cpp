#include "interpreter/refusals.hpp"

namespace everyn::interpreter {

void refuse_at(IrValue instruction, const std::string& construct, LLVMBuilderRef builder) {
  while (LLVMIsAPHINode(instruction) != nullptr) instruction = LLVMGetNextInstruction(instruction);
  LLVMModuleRef module = LLVMGetGlobalParent(function_of(instruction));
  const std::string name = std::string(kRefusalPrefix) + construct;
  IrType type = LLVMFunctionType(LLVMVoidType(), nullptr, 0, 0);
  IrValue refusal = LLVMGetNamedFunction(module, name.c_str());
  if (refusal == nullptr) refusal = LLVMAddFunction(module, name.c_str(), type);
  LLVMPositionBuilderBefore(builder, instruction);
  LLVMBuildCall2(builder, type, refusal, nullptr, 0, "");
}

}  // namespace everyn::interpreter
