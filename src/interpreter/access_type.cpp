#include "interpreter/access_type.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "interpreter/ir.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::uintptr_t kMixedPart = 1;

bool parts_differ(std::uintptr_t a, std::uintptr_t b) { return a != 0 && b != 0 && a != b; }

std::uintptr_t identity_of(const void* node) { return reinterpret_cast<std::uintptr_t>(node); }

std::vector<IrValue> metadata_operands(IrValue node) {
  std::vector<IrValue> operands(LLVMGetMDNodeNumOperands(node));
  LLVMGetMDNodeOperands(node, operands.data());
  return operands;
}

std::string_view type_name(IrValue type) {
  unsigned length = 0;
  const char* const name = LLVMGetMDString(metadata_operands(type).at(0), &length);
  return {name, length};
}

// A structure's node has its name, and then the type and the offset of each member.
IrValue innermost_structure(IrValue type, IrValue scalar, u64 offset) {
  IrValue structure = nullptr;
  while (type != scalar) {
    const std::vector<IrValue> node = metadata_operands(type);
    if (node.size() < 3) return nullptr;
    std::size_t member = 1;
    while (member + 3 < node.size() && LLVMConstIntGetZExtValue(node[member + 3]) <= offset)
      member += 2;
    offset -= LLVMConstIntGetZExtValue(node[member + 1]);
    structure = std::exchange(type, node[member]);
  }
  return structure;
}

// clang gives all pointers one tag, but GCC tells them apart. Its void* fits any, and that is the
// IR's pointer to bytes.
IrType pointee_of(IrValue instruction) {
  const bool is_store = LLVMIsAStoreInst(instruction) != nullptr;
  IrType type = LLVMTypeOf(is_store ? LLVMGetOperand(instruction, 0) : instruction);
  if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) return nullptr;
  IrType pointee = LLVMGetElementType(type);
  return pointee == LLVMInt8Type() ? nullptr : pointee;
}

}  // namespace

// A tag has the outermost type, the scalar type and the offset. Characters and members of unions
// may alias anything.
AccessType AccessType::of(IrValue instruction) {
  static const unsigned tag_kind = LLVMGetMDKindID("tbaa", 4);
  IrValue found = LLVMGetMetadata(instruction, tag_kind);
  if (found == nullptr) return kAnyType;
  const std::vector<IrValue> tag = metadata_operands(found);
  const std::string_view scalar = type_name(tag.at(1));
  if (scalar == "omnipotent char") return kAnyType;
  return {{identity_of(tag[1]),
           identity_of(innermost_structure(tag[0], tag[1], LLVMConstIntGetZExtValue(tag.at(2)))),
           identity_of(scalar == "any pointer" ? pointee_of(instruction) : nullptr)}};
}

bool AccessType::clashes_with(const AccessType& other) const {
  return !std::ranges::equal(parts, other.parts, std::not_fn(parts_differ));
}

AccessType AccessType::mixed_with(const AccessType& earlier) const {
  AccessType mixed = *this;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts_differ(parts[i], earlier.parts[i])) mixed.parts[i] = kMixedPart;
  }
  return mixed;
}

}  // namespace everyn::interpreter
