// What must hold of the parsers for any bytes: they give a sound result or refuse with BadInput.
#pragma once

#include <cmath>
#include <stdexcept>

#include "base/errors.hpp"
#include "formula/formula.hpp"
#include "text/duration.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::test {

/// Throws anything but BadInput if a property is broken. Returns how many parsers accepted it.
inline int exercise_parsers(std::string_view text) {
  int accepted = 0;
  const auto require = [&](const char* property, auto check) {
    try {
      if (!check()) throw std::logic_error(property);
      ++accepted;
    } catch (const BadInput& refusal) {
      for (const std::string_view line : split(refusal.what(), '\n')) {
        if (printable(line) != line) throw std::logic_error("a message holds control characters");
      }
    }
  };
  require("a number reads back", [&] {
    const u64 value = parse_number(text, "N");
    return parse_number(bound_text(value), "N") == value;
  });
  require("a duration is positive and finite",
          [&] { return std::isnormal(parse_duration(text, "T").count()); });
  require("both evaluators agree", [&] {
    const formula::Formula formula{std::string(text)};
    const std::array<u64, 3> values{0, 12345, kMaxU64};
    return std::ranges::equal(formula.evaluator()->values(values), values, {}, {},
                              [&](u64 n) { return formula.value({&n, 1}); });
  });
  return accepted;
}

}  // namespace everyn::test
