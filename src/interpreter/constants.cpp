// Constants, and the global variables and functions that they can point to.
#include "interpreter/machine.hpp"

namespace everyn::interpreter {
namespace {

u128 number_in(IrValue constant) {
  IrType type = LLVMTypeOf(constant);
  if (LLVMGetIntTypeWidth(type) <= 64) return LLVMConstIntGetZExtValue(constant);
  const auto low_half = [](IrValue wide) {
    return LLVMConstIntGetZExtValue(LLVMConstTrunc(wide, LLVMInt64Type()));
  };
  return u128{low_half(LLVMConstLShr(constant, LLVMConstInt(type, 64, 0)))} << 64U |
         low_half(constant);
}

}  // namespace

Machine::Machine(const Ir& ir, Flow& flow) : ir_(ir), flow_(flow), memory_(flow) {
  take_over();
  // Constants are made when they are needed. Variables must be there to be compared with later.
  for (IrValue variable : ir.variables()) {
    if (LLVMIsGlobalConstant(variable) == 0 && !ir_name(variable).starts_with("llvm."))
      get(variable);
  }
}

void Machine::run_constructors() {
  if (ir_.variable("llvm.global_dtors") != nullptr)
    flow_.refuse("a function marked as a destructor");
  IrValue list = ir_.variable("llvm.global_ctors");
  if (list == nullptr) return;
  std::multimap<u64, IrValue> by_priority;
  for (IrValue entry : operands_of(LLVMGetInitializer(list)))
    by_priority.emplace(LLVMConstIntGetZExtValue(LLVMGetOperand(entry, 0)),
                        LLVMGetOperand(entry, 1));
  for (const auto& [priority, function] : by_priority) {
    if (LLVMIsAFunction(function) == nullptr) flow_.refuse("a constructor with parameters");
    call_resolved(function, {});
  }
}

std::optional<Value> Machine::variable(const std::string& name) {
  IrValue global = ir_.variable(name);
  if (global == nullptr) return std::nullopt;
  const auto id = static_cast<ObjectId>(get(global).object.number());
  return memory_.edit(id).contents.read(0, size_of(LLVMGlobalGetValueType(global))).bits;
}

const Datum& Machine::get(IrValue value) {
  if (LLVMIsConstant(value) == 0) {
    const auto found = frame().registers.find(value);
    if (found == frame().registers.end()) flow_.refuse("an operand that is not known");
    return found->second;
  }
  if (const auto known = constants_.find(value); known != constants_.end()) return known->second;

  // A constant is the same for all inputs, so it cannot be allowed to fail for some.
  const Value guard = std::exchange(flow_.guard, Value::truth(true));
  Datum datum = constant(value);
  if (!flow_.guard.is(1)) flow_.refuse("a constant whose value is undefined");
  flow_.guard = guard;
  return constants_[value] = std::move(datum);
}

Datum Machine::uninitialised(IrType type) {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return Datum::uninitialised(width_of(type));
  Datum structure;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); ++i)
    structure.fields.push_back(uninitialised(LLVMStructGetTypeAtIndex(type, i)));
  return structure;
}

Datum Machine::constant(IrValue value) {
  IrType type = LLVMTypeOf(value);
  if (LLVMIsUndef(value) != 0) return uninitialised(type);
  if (LLVMIsAGlobalAlias(value) != nullptr) return get(LLVMAliasGetAliasee(value));
  if (LLVMIsAFunction(value) != nullptr || LLVMIsAGlobalVariable(value) != nullptr) {
    IrValue global = ir_.resolved(value);
    return global == value ? address_of(value) : get(global);
  }
  if (LLVMIsAConstantExpr(value) != nullptr) return compute(value, LLVMGetConstOpcode(value));
  const unsigned width = width_of(type);
  if (LLVMIsAConstantPointerNull(value) != nullptr) return Datum::pointer(kNoObject);
  if (LLVMIsAConstantFP(value) != nullptr) value = LLVMConstBitCast(value, LLVMIntType(width));
  if (LLVMIsAConstantInt(value) == nullptr) flow_.refuse("a constant that is not known");
  return Datum(Value(width, number_in(value)));
}

Datum Machine::address_of(IrValue global) {
  const Datum zero(Value(8, 0));
  if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage) return Datum(Value(64, 0), kUnknown);
  if (LLVMIsAFunction(global) != nullptr || LLVMIsDeclaration(global) != 0) {
    const ObjectId id = memory_.allocate(Storage::external, Value(64, 0), zero);
    if (LLVMIsAFunction(global) != nullptr) functions_[id] = global;
    return Datum::pointer(id);
  }
  // The model's streams: their first word is public, and the rest stands for what is not modelled.
  const bool is_stream = ir_.is_model(global) && ir_name(global).starts_with("_ZSt");
  Storage storage = LLVMIsGlobalConstant(global) != 0 ? Storage::constant : Storage::global;
  if (is_stream) storage = Storage::library;
  const ObjectId id = memory_.allocate(storage, Value(64, size_of(LLVMGlobalGetValueType(global))),
                                       is_stream ? Datum(Value(8, 0), kUnknown) : zero);
  constants_[global] = Datum::pointer(id);  // Its value may point back to it.
  initialise(id, 0, LLVMGetInitializer(global));
  return Datum::pointer(id);
}

void Machine::initialise(ObjectId object, u64 offset, IrValue value) {
  if (LLVMIsNull(value) != 0 || LLVMIsUndef(value) != 0) return;
  IrType type = LLVMTypeOf(value);
  const auto write = [&](u64 place, const Datum& datum) {
    memory_.edit(object).contents.write(place, datum, Value::truth(true));
  };
  switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
      for (unsigned i = 0; IrValue field : operands_of(value))
        initialise(object, offset + LLVMOffsetOfElement(ir_.layout(), type, i++), field);
      break;
    case LLVMArrayTypeKind:
      for (unsigned i = 0; i < LLVMGetArrayLength(type); ++i) {
        initialise(object, offset + i * size_of(LLVMGetElementType(type)),
                   LLVMIsAConstantDataSequential(value) != nullptr
                       ? LLVMGetElementAsConstant(value, i)
                       : LLVMGetOperand(value, i));
      }
      break;
    case LLVMIntegerTypeKind:
    case LLVMPointerTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
      write(offset, zero_extended(get(value), (width_of(type) + 7) / 8 * 8));
      break;
    default:
      for (u64 i = 0; i < size_of(type); ++i) write(offset + i, Datum(Value(8, 0), kUnknown));
  }
}

}  // namespace everyn::interpreter
