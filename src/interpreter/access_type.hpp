// The type through which memory is accessed. An optimiser takes two accesses of different types to
// be of different memory, so a proof must not read what another type has written.
#pragma once

#include <llvm-c/Types.h>

#include <array>
#include <cstdint>

namespace everyn::interpreter {

struct AccessType {
  /// The scalar type, the structure of which it is a member, and what it points to. Each is 0 where
  /// the access does not say, and then fits any.
  std::array<std::uintptr_t, 3> parts{};

  /// That of a load or a store.
  static AccessType of(LLVMValueRef instruction);

  [[nodiscard]] bool clashes_with(const AccessType& other) const;

  /// For memory that has this type for some inputs, and `earlier` for the others.
  [[nodiscard]] AccessType mixed_with(const AccessType& earlier) const;

  friend bool operator==(const AccessType&, const AccessType&) = default;
};

inline constexpr AccessType kAnyType{};

}  // namespace everyn::interpreter
