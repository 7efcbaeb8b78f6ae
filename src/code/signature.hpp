// The types that two functions take and return. The user's compiler is asked, through a small
// program that prints them, so typedefs and headers need no parser here.
#pragma once

#include "candidate/native_source.hpp"
#include "model/axes.hpp"

namespace everyn::code {

struct Type {
  std::string_view name;  ///< As C and C++ both spell it, but for bool.
  ValueFormat format;
  unsigned bits;  ///< 1 for a bool, and 80 for a long double.

  [[nodiscard]] std::string_view spelling(candidate::Language language) const {
    return bits == 1 && language == candidate::Language::c ? "_Bool" : name;
  }
  [[nodiscard]] bool holds_all_of(const Type& other) const;
};

struct Signature {
  std::string function;
  Type result;
  std::vector<Type> parameters;
};

struct Signatures {
  candidate::Unit unit;  ///< The reading of the file that compiles.
  std::string preprocessed;
  Signature reference;
  Signature candidate;

  /// For each argument, the narrower of its two types.
  std::vector<Type> domain;
};

/// Throws BadInput if the file does not compile, or if the two cannot be compared.
Signatures signatures_in(const Path& file, const std::string& reference,
                         const std::string& candidate, const process::ScratchFolder& scratch);

/// What a program that holds the user's code needs at the end of its link line.
candidate::Words link_options(candidate::Language language);

}  // namespace everyn::code
