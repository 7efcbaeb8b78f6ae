// What each instruction that does not end a block computes. Constant expressions share this code.
#include <ranges>

#include "interpreter/arithmetic.hpp"
#include "interpreter/machine.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::string_view kFloatingPoint = "floating-point arithmetic";

// Half of the usual limit, as frames hold more than their variables.
constexpr u64 kMaxStackBytes = u64{1} << 22U;

bool is_structure(IrType type) { return LLVMGetTypeKind(type) == LLVMStructTypeKind; }

Access access_of(IrValue instruction) {
  return {.alignment = LLVMGetAlignment(instruction), .type = AccessType::of(instruction)};
}

Datum advanced(Datum pointer, u64 bytes) {
  pointer.bits = pointer.bits + Value(64, bytes);
  return pointer;
}

Datum& field_of(Datum& structure, IrValue instruction) {
  Datum* field = &structure;
  for (const unsigned i : std::span(LLVMGetIndices(instruction), LLVMGetNumIndices(instruction)))
    field = &field->fields.at(i);
  return *field;
}

}  // namespace

unsigned Machine::width_of(IrType type) const {
  switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
      if (LLVMGetIntTypeWidth(type) > kMaxWidth) flow_.refuse("an integer of more than 128 bits");
      return LLVMGetIntTypeWidth(type);
    case LLVMPointerTypeKind:
    case LLVMDoubleTypeKind: return 64;
    case LLVMFloatTypeKind: return 32;
    case LLVMVectorTypeKind: flow_.refuse("a vector type");
    case LLVMArrayTypeKind:
    case LLVMStructTypeKind: flow_.refuse("an aggregate that is passed in registers");
    default: flow_.refuse(kFloatingPoint);
  }
}

Datum Machine::new_variable(IrType type, const Value& count) {
  flow_.refuse_if(~less(count, count.like(u64{1} << 32U)), "an array of 2^32 elements or more");
  const ObjectId id =
      memory_.allocate(Storage::stack, count * Value(64, size_of(type)), Datum::uninitialised(8));
  frame().variables.push_back(id);
  frame().stack_bytes += memory_.edit(id).capacity;
  if (frame().stack_bytes > kMaxStackBytes) flow_.refuse("a stack of more than 4 MiB");
  return Datum::pointer(id);
}

Datum Machine::load(IrType type, const Datum& pointer, Access access) {
  if (is_structure(type)) {
    Datum structure;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); ++i) {
      structure.fields.push_back(load(LLVMStructGetTypeAtIndex(type, i),
                                      advanced(pointer, LLVMOffsetOfElement(ir_.layout(), type, i)),
                                      {}));
    }
    return structure;
  }
  const unsigned width = width_of(type);
  access.size = (width + 7) / 8;
  return extract(memory_.load(pointer, access), 0, width);
}

void Machine::store(IrType type, const Datum& pointer, const Datum& datum, Access access) {
  if (is_structure(type)) {
    for (unsigned i = 0; i < datum.fields.size(); ++i) {
      store(LLVMStructGetTypeAtIndex(type, i),
            advanced(pointer, LLVMOffsetOfElement(ir_.layout(), type, i)), datum.fields[i], {});
    }
    return;
  }
  const unsigned bytes = (width_of(type) + 7) / 8;
  access.size = bytes;
  memory_.store(pointer, zero_extended(datum, 8 * bytes), access);
}

Datum Machine::element_address(IrValue user) {
  const bool is_checked = LLVMIsAInstruction(user) != nullptr && LLVMIsInBounds(user) != 0;
  Datum address = operand(user, 0);
  IrType type = LLVMGetGEPSourceElementType(user);
  for (unsigned i = 1; std::cmp_less(i, LLVMGetNumOperands(user)); ++i) {
    const Value index = resized(integer(operand(user, i), flow_), 64, true);
    if (i > 1 && is_structure(type)) {
      const auto field = static_cast<unsigned>(index.number());
      address = advanced(address, LLVMOffsetOfElement(ir_.layout(), type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    if (i > 1) type = LLVMGetElementType(type);
    // No object is this large, and the offset must not wrap around into one.
    if (is_checked) {
      flow_.undefined(~equal(index, resized(extract(index, 0, 32), 64, true)),
                      "pointer or index out of bounds");
    }
    address.bits = address.bits + index * Value(64, size_of(type));
  }
  if (is_checked) {
    require_usable(address, flow_);
    memory_.require_within_object(address);
  }
  return address;
}

// The sanitizer lets a[n] pass wherever only its address is taken, which includes binding a
// reference. If the array is part of a larger object, the memory there is valid too. So an address
// that is read, written or bound is traced back to the subscripts that made it.
void Machine::require_element(IrValue pointer) {
  for (;; pointer = LLVMGetOperand(pointer, 0)) {
    if (LLVMIsABitCastInst(pointer) != nullptr) continue;
    if (LLVMIsAGetElementPtrInst(pointer) == nullptr) return;
    if (LLVMIsNull(LLVMGetOperand(pointer, 1)) == 0) return;
    IrType type = LLVMGetGEPSourceElementType(pointer);
    // A last member of length 0 or 1 often stands for an array of any length.
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || LLVMGetArrayLength(type) < 2 ||
        LLVMGetNumOperands(pointer) != 3) {
      continue;
    }
    const Value index = resized(integer(operand(pointer, 2), flow_), 64, true);
    flow_.undefined(~less(index, index.like(LLVMGetArrayLength(type))), "index out of bounds");
  }
}

// Compilers remove a test of `this` or of a reference for null, even if nothing is read there.
void Machine::require_referent(IrValue reference) {
  require_element(reference);
  const Datum& address = get(reference);
  const Value is_number = ~nonzero(address.object) & ~nonzero(address.unset);
  if (!ever(is_number) || !place_of(frame().instruction)) return;
  constexpr u64 kNullPage = 4096;  // a member of the object at null lies here too
  flow_.undefined(is_number & less(address.bits, address.bits.like(kNullPage)),
                  "a reference or `this` that is null");
}

Datum Machine::converted(IrValue user, LLVMOpcode opcode) {
  const Datum& from = operand(user, 0);
  const unsigned width = width_of(LLVMTypeOf(user));
  if (opcode == LLVMTrunc && is_shift_count(user)) require_shift(from, width, flow_);
  if (width <= from.width()) return extract(from, 0, width);
  if (opcode != LLVMSExt) return zero_extended(from, width);
  return Datum(resized(integer(from, flow_), width, true));
}

// std::string asks whether a source lies in its own buffer, and any order of objects answers that.
bool Machine::may_order_addresses() const {
  return std::ranges::any_of(
      frames_ | std::views::reverse | std::views::take(2), [](const Frame& f) {
        const std::string_view name = ir_name(f.function);
        return name.starts_with("_ZNKSt") && name.find("11_M_disjunct") != std::string_view::npos;
      });
}

Datum Machine::compute(IrValue user, LLVMOpcode opcode) {
  if (LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMVectorTypeKind) flow_.refuse("a vector type");
  switch (opcode) {
    case LLVMSub:
      if (is_negation_in_abs(user)) return checked_negation(operand(user, 1), flow_);
      [[fallthrough]];
    case LLVMAdd:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return binary(opcode, operand(user, 0), operand(user, 1), flow_);
    case LLVMICmp: {
      const Datum& a = operand(user, 0);
      const Datum& b = operand(user, 1);
      const LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);
      Datum result =
          comparison(predicate, a, b, !a.object.is(kNoObject) && may_order_addresses(), flow_);
      if (predicate == LLVMIntEQ || predicate == LLVMIntNE) memory_.require_comparable(a, b);
      return result;
    }
    case LLVMSelect:
      return choose(integer(operand(user, 0), flow_), operand(user, 1), operand(user, 2));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast: return converted(user, opcode);
    case LLVMFreeze: return operand(user, 0);
    case LLVMGetElementPtr: return element_address(user);
    case LLVMAlloca:
      return new_variable(LLVMGetAllocatedType(user),
                          resized(integer(operand(user, 0), flow_), 64));
    case LLVMLoad:
      require_element(LLVMGetOperand(user, 0));
      return load(LLVMTypeOf(user), operand(user, 0), access_of(user));
    case LLVMStore:
      require_element(LLVMGetOperand(user, 1));
      store(LLVMTypeOf(LLVMGetOperand(user, 0)), operand(user, 1), operand(user, 0),
            access_of(user));
      return {};
    case LLVMExtractValue: {
      Datum structure = operand(user, 0);
      return field_of(structure, user);
    }
    case LLVMInsertValue: {
      Datum structure = operand(user, 0);
      field_of(structure, user) = operand(user, 1);
      return structure;
    }
    case LLVMCall: return call_from(user);
    case LLVMFence:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: flow_.refuse("an atomic operation");
    case LLVMExtractElement: flow_.refuse("a vector type");
    case LLVMVAArg: flow_.refuse("a function with a variable number of arguments");
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt: flow_.refuse(kFloatingPoint);
    default: flow_.refuse("an instruction that is not known");
  }
}

}  // namespace everyn::interpreter
