// What the compiler has written into a binary: its symbols, and the types in its DWARF.
#pragma once

#include "everyn/detail/types.hpp"
#include "os/files.hpp"
#include "text/text.hpp"

namespace everyn::toolchain {

struct DeclaredType {
  std::string text;                      ///< As the source has it, such as "uint64_t".
  std::optional<detail::Type> number{};  ///< What it is, if an integer of up to 64 bits or a float.
  bool is_pointer = false;               ///< To a constant, which `number` describes.
  std::optional<detail::Type>
      written{};  ///< What it points to, if that is a number and no constant.

  [[nodiscard]] detail::Type type() const { return number.value_or(detail::Type()); }
};

struct Signature {
  std::string name;
  DeclaredType result{};
  std::vector<DeclaredType> parameters{};
  std::string file{};  ///< Of its definition, if that is known.
  bool is_external = false;

  /// "uint64_t mix(uint64_t)".
  [[nodiscard]] std::string text() const;
};

/// The header that defines the function, or else the source as it was named.
Path defining_source(const Signature& function, const Path& source);

struct Symbol {
  std::string name;
  std::string plain_name;  ///< Demangled, without its parameters.
  std::string parameters;  ///< "(unsigned long)", if the name is mangled.
  bool is_defined = false;
  bool is_weak = false;
};

struct ObjectFile {
  bool is_shared = false;
  bool is_by_clang = false;
  std::vector<Symbol> symbols{};  ///< The global ones.

  /// The functions of C and C++, outside any namespace, that DWARF has definitions of.
  std::vector<Signature> functions{};

  /// What the variable everyn_function points to, if there is one. It has no name.
  std::optional<Signature> pointee{};

  [[nodiscard]] bool defines(std::string_view symbol) const;
};

/// Of an object, an archive or a shared library. It is empty for any other file, and has types
/// only if it was compiled with -g.
ObjectFile read_object(const Path& file);

/// Of the sections that are loaded, so it changes only if the code or its data does.
std::string fingerprint_of_code(const Path& executable);

}  // namespace everyn::toolchain
