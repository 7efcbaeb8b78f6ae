#include "interpreter/text_order.hpp"

#include <fmt/format.h>

#include <set>

#include "interpreter/refusals.hpp"

namespace everyn::interpreter {
namespace {

bool is_call_of(IrValue user, IrValue function) {
  return (LLVMIsACallInst(user) != nullptr || LLVMIsAInvokeInst(user) != nullptr) &&
         LLVMGetCalledValue(user) == function;
}

// Nothing if the function's address is taken, as its callers are then not known.
std::optional<std::vector<IrValue>> calls_of(IrValue function) {
  std::vector<IrValue> users = users_of(function);
  const auto is_call = [&](IrValue user) { return is_call_of(user, function); };
  return std::ranges::all_of(users, is_call) ? std::optional{std::move(users)} : std::nullopt;
}

// The parameters that take `value` in a call of a function with a body.
std::vector<IrValue> parameters_for(IrValue value, IrValue call) {
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  std::vector<IrValue> parameters;
  if (callee == nullptr || LLVMIsDeclaration(callee) != 0 ||
      LLVMCountParams(callee) != LLVMGetNumArgOperands(call)) {
    return parameters;
  }
  for (unsigned i = 0; i < LLVMCountParams(callee); ++i) {
    if (LLVMGetOperand(call, i) == value) parameters.push_back(LLVMGetParam(callee, i));
  }
  return parameters;
}

// Where `user` passes the value on unchanged. Empty if it does anything else with it.
std::vector<IrValue> passed_on(IrValue value, IrValue user) {
  switch (LLVMGetInstructionOpcode(user)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMSExt: return {user};
    case LLVMRet: return calls_of(function_of(user)).value_or(std::vector<IrValue>());
    case LLVMCall:
    case LLVMInvoke: return parameters_for(value, user);
    default: return {};
  }
}

bool tests_sign(IrValue user) {
  return LLVMIsAICmpInst(user) != nullptr &&
         (LLVMIsNull(LLVMGetOperand(user, 0)) != 0 || LLVMIsNull(LLVMGetOperand(user, 1)) != 0);
}

}  // namespace

void refuse_sizes_of_orders(LLVMModuleRef module, LLVMBuilderRef builder) {
  for (const char* name : {"memcmp", "strcmp", "strncmp"}) {
    IrValue function = LLVMGetNamedFunction(module, name);
    if (function == nullptr || LLVMIsDeclaration(function) == 0) continue;
    auto open = calls_of(function);
    if (!open) throw NotModelled(fmt::format("a pointer to {}", name));
    const std::string construct = fmt::format("using more than the sign of {}'s result", name);
    for (std::set<IrValue> seen; !open->empty();) {
      IrValue value = open->back();
      open->pop_back();
      if (!seen.insert(value).second) continue;
      for (IrValue user : users_of(value)) {
        const std::vector<IrValue> next = passed_on(value, user);
        if (next.empty() && !tests_sign(user)) refuse_at(user, construct, builder);
        open->insert(open->end(), next.begin(), next.end());
      }
    }
  }
}

}  // namespace everyn::interpreter
