// Enumerations that users type and ledgers store have one table of names each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn {

/// An enumeration joins in by defining `names_of(Enum)`, which lists its names in order.
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

/// Throws BadInput, naming `what` and the choices.
template <class Enum>
Enum parse_name(std::string_view text, std::string_view what) {
  const auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) {
    throw BadInput("{} {}: choose one of {}", what, quote(text),
                   joined(std::vector<std::string>(names.begin(), names.end()), ", "));
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace everyn
