// Two functions that should agree, ready to run. The library's templates and `everyn equal` both
// make one of these, and from here on nothing knows which of them did.
#pragma once

#include <memory>

#include "everyn/detail/functions.hpp"
#include "guard/float_modes.hpp"
#include "inputs/floats.hpp"
#include "inputs/job.hpp"

namespace everyn {

class Evaluator;
struct Side;

/// A function's types, and the means to run it over a batch of inputs.
struct LoadedFunction {
  std::vector<detail::Type> parameters{};
  detail::Type result{};
  std::function<std::unique_ptr<Evaluator>(Side&)> make_evaluator{};
};

struct FunctionPair {
  ClaimInfo info;
  LoadedFunction reference;
  LoadedFunction candidate;

  /// The axes that give the functions' arguments. A plain N is one unsigned argument.
  Axes axes{};

  /// Both in one loop, which only says if all of their results agree. Empty if that cannot be.
  detail::Scan scan{};

  Rounding rounding = Rounding::nearest;
  FloatModes rounding_modes = FloatModes::standard();  ///< With that rounding.
  FloatModes candidate_modes = FloatModes::standard();

  /// Unsigned results are summed, unless they are those of a property.
  bool has_sum = false;

  std::string kernel{};
  std::function<std::vector<CodeFile>()> loaded_code{};  ///< See Claim::loaded_code().
};

/// `info` has its name, its domain or axes, and any tolerance. This adds what follows from the
/// functions' types. Throws BadInput if they do not fit it.
FunctionPair pair_of(ClaimInfo info, LoadedFunction reference, LoadedFunction candidate);

/// Every value of a type of up to 64 bits.
Axis axis_of(detail::Type type);

/// As C spells it with <stdint.h>.
std::string type_text(detail::Type type);

constexpr bool is_float(detail::Type type) { return type.format >= detail::Format::float16; }

constexpr u128 total_of(detail::Sums sums) {
  return (u128{sums.high} << 32U) + (sums.wrapped - (sums.high << 32U));
}

}  // namespace everyn
