// A public Check after it has been found sound, in the terms of the rest of everyn.
#pragma once

#include "everyn/everyn.hpp"
#include "model/floats.hpp"
#include "model/job.hpp"
#include "os/float_modes.hpp"

namespace everyn {

struct UserCheck {
  ClaimInfo info;
  detail::Functions functions;
  Rounding rounding = Rounding::nearest;
  FloatModes rounding_modes{};  ///< The standard ones, with that rounding.
  FloatModes reference_modes{};
  FloatModes candidate_modes{};

  /// Whether the two functions may run in one loop, which only says if all of their results agree.
  bool may_scan = false;

  /// Unsigned results are summed, unless they are those of a property.
  bool has_sum = false;

  /// The axes that give the functions' arguments. A plain N is one unsigned argument.
  Axes axes{};
};

constexpr u128 total_of(detail::Sums sums) {
  return (u128{sums.high} << 32U) + (sums.wrapped - (sums.high << 32U));
}

const std::string& name_of_check(const Check& check);

/// `program` holds the modes in which the user's program called everyn. Throws BadInput.
UserCheck examine(const Check& check, const FloatModes& program);

}  // namespace everyn
