// Calls: of functions with a body, of LLVM's intrinsics, and of the few builtins on which the model
// of the C library (source_proofs/library_model.c) stands.
#include <fmt/format.h>

#include <ranges>

#include "interpreter/arithmetic.hpp"
#include "interpreter/machine.hpp"
#include "interpreter/refusals.hpp"
#include "proofs/proof.hpp"
#include "text/text.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::string_view kBuiltinPrefix = "__everyn_";

// "llvm.memcpy.p0i8.p0i8.i64" is "memcpy": the parts that name types have digits.
std::string_view intrinsic_name(std::string_view full) {
  full.remove_prefix(std::string_view("llvm.").size());
  const std::size_t digit = full.find_first_of("0123456789");
  return digit == std::string_view::npos ? full : full.substr(0, full.rfind('.', digit));
}

bool is_exception(std::string_view name) {
  return name == "__cxa_allocate_exception" || name == "__cxa_throw_bad_array_new_length" ||
         (name.starts_with("_ZSt") && name.find("__throw_") != std::string_view::npos);
}

}  // namespace

Datum Machine::call(const std::string& function, const std::vector<Datum>& arguments) {
  IrValue found = ir_.function(function);
  if (found == nullptr) flow_.refuse(fmt::format("a file without the function {}", function));
  try {
    return call_resolved(found, arguments);
  } catch (const proofs::TooHard& error) {
    throw proofs::TooHard(error.what() + flow_.place().text());
  }
}

Datum Machine::call_from(IrValue instruction) {
  IrValue callee = LLVMGetCalledValue(instruction);
  if (LLVMIsAInlineAsm(callee) != nullptr) flow_.refuse("inline assembly");
  if (callee_name(instruction).starts_with("llvm.dbg.")) return {};
  static const unsigned must_be_set = LLVMGetEnumAttributeKindForName("noundef", 7);
  std::vector<Datum> arguments;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); ++i) {
    arguments.push_back(operand(instruction, i));
    if (LLVMGetCallSiteEnumAttribute(instruction, i + 1, must_be_set) != nullptr)
      flow_.undefined(nonzero(arguments.back().unset), kUninitialised);
    if (LLVMGetCallSiteEnumAttribute(instruction, i + 1, reference_attribute()) != nullptr)
      require_referent(LLVMGetOperand(instruction, i));
  }

  const Datum& pointer = get(callee);
  require_usable(pointer, flow_);
  IrType type = LLVMTypeOf(instruction);
  const bool is_used = LLVMGetFirstUse(instruction) != nullptr;
  Arrivals returns;
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    flow_.guard = target.inputs;
    if (target.number == kNoObject)
      flow_.fail(~nonzero(pointer.bits), MismatchKind::crash, "call through a null pointer");
    const auto function = functions_.find(static_cast<ObjectId>(target.number));
    flow_.refuse_if(function == functions_.end() ? Value::truth(true) : nonzero(pointer.bits),
                    "a call of something that is no function");
    if (!ever(flow_.guard)) continue;
    Datum result = call_resolved(function->second, arguments);
    if (!ever(flow_.guard)) continue;
    if (is_used && !fits(result, type)) {
      flow_.refuse(
          fmt::format("a call that does not fit the type of {}", readable_name(function->second)));
    }
    returns.add(flow_.guard, {is_used ? std::move(result) : Datum()});
  }
  Arrival returned = returns.take();
  flow_.guard = returned.inputs;
  return returned.values.empty() ? Datum() : std::move(returned.values.front());
}

bool Machine::fits(const Datum& datum, IrType type) const {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return datum.fields.empty() && datum.width() == width_of(type);
  if (datum.fields.size() != LLVMCountStructElementTypes(type)) return false;
  for (unsigned i = 0; i < datum.fields.size(); ++i) {
    if (!fits(datum.fields[i], LLVMStructGetTypeAtIndex(type, i))) return false;
  }
  return true;
}

Datum Machine::call_resolved(IrValue function, const std::vector<Datum>& arguments) {
  if (LLVMIsDeclaration(function) == 0) return run_function(function, arguments);
  const std::string_view name = ir_name(function);
  if (name.starts_with("llvm.")) return call_intrinsic(name, arguments);
  if (name.starts_with(kBuiltinPrefix) && ir_.is_model(function))
    return call_builtin(name.substr(kBuiltinPrefix.size()), arguments);
  if (name.starts_with(kRefusalPrefix)) flow_.refuse(name.substr(kRefusalPrefix.size()));
  if (!is_exception(name)) flow_.refuse("a call of " + readable_name(function));
  raise_exception();
  return {};
}

void Machine::raise_exception() {
  for (const Frame& caller : frames_) {
    if (LLVMIsAInvokeInst(caller.instruction) == nullptr) continue;
    for (IrValue pad : instructions_of(LLVMGetUnwindDest(caller.instruction))) {
      if (LLVMIsALandingPadInst(pad) != nullptr && LLVMGetNumClauses(pad) > 0)
        flow_.refuse("an exception that may be caught");
    }
  }
  flow_.fail(Value::truth(true), MismatchKind::crash, "an exception that is not caught");
}

Datum Machine::call_intrinsic(std::string_view full_name, const std::vector<Datum>& arguments) {
  const std::string_view name = intrinsic_name(full_name);
  const auto number = [&](std::size_t i) { return integer(arguments.at(i), flow_); };
  if (name == "lifetime.start" || name == "lifetime.end") {
    memory_.set_in_scope(arguments[1], name == "lifetime.start");
  } else if (name == "memcpy" || name == "memmove") {
    require_not_null(arguments[0], number(2));
    require_not_null(arguments[1], number(2));
    memory_.copy(arguments[0], arguments[1], resized(number(2), 64), name == "memmove");
  } else if (name == "memset") {
    require_not_null(arguments[0], number(2));
    memory_.fill(arguments[0], Datum(number(1)), resized(number(2), 64));
  } else if (name == "assume") {
    flow_.undefined(~number(0), "an assumption that is false");
  } else if (name == "ubsantrap") {
    flow_.undefined(Value::truth(true), trap_text(static_cast<u64>(number(0).number())));
  } else if (name == "trap") {
    flow_.fail(Value::truth(true), MismatchKind::crash, "a trap");
  } else if (name == "expect" || name == "expect.with.probability") {
    return arguments[0];
  } else if (name == "is.constant") {
    return Datum(Value::truth(false));
  } else if (name == "stacksave" || name == "invariant.start") {
    return Datum(Value(64, frame().variables.size()), kUnknown);
  } else if (name == "stackrestore") {
    end_variables_from(simplified(arguments[0].bits, flow_.guard));
  } else if (name != "prefetch") {
    if (auto result = integer_intrinsic(name, arguments, flow_)) return std::move(*result);
    const bool on_floats = full_name.ends_with(".f32") || full_name.ends_with(".f64");
    flow_.refuse(on_floats ? "floating-point arithmetic"
                           : fmt::format("the intrinsic {}", full_name));
  }
  return {};
}

// Compilers infer from the user's call that the pointer is not null, even if the size is 0.
void Machine::require_not_null(const Datum& pointer, const Value& size) {
  const Value is_null = ~nonzero(size) & ~nonzero(pointer.object) & ~nonzero(pointer.bits);
  if (ever(is_null) && place_of(frame().instruction))
    flow_.undefined(is_null, "memcpy, memmove or memset on a null pointer");
}

// The end of a block that has arrays of variable length.
void Machine::end_variables_from(const Value& first) {
  if (!first.is_constant()) flow_.refuse("this use of an array of variable length");
  for (const ObjectId id :
       std::span(frame().variables).subspan(static_cast<std::size_t>(first.number()))) {
    const bool was_alive = ever(memory_.edit(id).alive);
    memory_.set_in_scope(Datum::pointer(id), false);
    if (was_alive && !ever(memory_.edit(id).alive))
      frame().stack_bytes -= memory_.edit(id).capacity;
  }
}

std::string Machine::text_at(const Datum& pointer) {
  const Contents& contents = memory_.edit(static_cast<ObjectId>(pointer.object.number())).contents;
  std::string text;
  for (u64 i = 0; !contents.read(i, 1).bits.is(0); ++i)
    text += static_cast<char>(contents.read(i, 1).bits.number());
  return text;
}

Datum Machine::call_builtin(std::string_view name, const std::vector<Datum>& arguments) {
  const auto number = [&](std::size_t i) { return integer(arguments.at(i), flow_); };
  const Value all = Value::truth(true);
  if (name == "allocate") {
    const Datum fill = number(1).is(0) ? Datum::uninitialised(8) : Datum(Value(8, 0));
    const ObjectId id = memory_.allocate(Storage::heap, number(0), fill);
    memory_.edit(id).family = static_cast<u64>(number(2).number());
    return Datum::pointer(id);
  }
  if (name == "size_of") return Datum(memory_.size_of(arguments[0]));
  if (name == "unknown") return Datum(Value(64, 0), kUnknown);
  if (name == "argument") return extra_argument(number(0));
  if (name == "main") {
    IrValue main = ir_.function("main");
    if (main == nullptr) flow_.refuse("a program without main()");
    if (!fits(Datum(Value(32, 0)), LLVMGetReturnType(LLVMGlobalGetValueType(main))))
      flow_.refuse("a main() that does not return int");
    std::vector<Datum> unknown;
    for (unsigned i = 0; i < LLVMCountParams(main); ++i)
      unknown.emplace_back(Value(width_of(LLVMTypeOf(LLVMGetParam(main, i))), 0), kUnknown);
    return call_resolved(main, unknown);
  }
  if (name == "free") {
    memory_.free(arguments[0], static_cast<u64>(number(1).number()));
  } else if (name == "require_apart") {
    const Datum& a = arguments[0];
    const Datum& b = arguments[2];
    flow_.undefined(equal(a.object, b.object) & less(a.bits, b.bits + number(3)) &
                        less(b.bits, a.bits + number(1)),
                    "a copy between overlapping strings");
  } else if (name == "exit") {
    const std::vector<Datum> results{Datum(number(0)), Datum(number(1))};
    exited_.add(flow_.guard, results);
    flow_.end();
  } else if (name == "crash") {
    flow_.fail(all, MismatchKind::crash, text_at(arguments[0]));
  } else if (name == "bad_output") {
    flow_.fail(all, MismatchKind::output, text_at(arguments[0]));
  } else if (name == "undefined") {
    flow_.undefined(all, text_at(arguments[0]));
  } else {
    flow_.refuse(text_at(arguments.at(0)));
  }
  return {};
}

Datum Machine::extra_argument(const Value& index) {
  for (const Frame& caller : frames_ | std::views::reverse) {
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(caller.function)) == 0) continue;
    const std::vector<Datum>& extra = caller.extra_arguments;
    flow_.undefined(~less(index, index.like(extra.size())), "a format with too few arguments");
    Datum chosen(Value(64, 0));
    for (std::size_t i = 0; i < extra.size(); ++i) {
      if (extra[i].width() > 64) flow_.refuse("a formatted value of more than 64 bits");
      chosen = choose(equal(index, index.like(i)), zero_extended(extra[i], 64), chosen);
    }
    return chosen;
  }
  flow_.refuse("a format without its arguments");
}

}  // namespace everyn::interpreter
