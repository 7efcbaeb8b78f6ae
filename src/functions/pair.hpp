// Two functions that should agree, ready to run. The library's templates and `everyn equal` both
// make one of these, and from here on nothing knows which of them did.
#pragma once

#include <memory>

#include "claim/function_request.hpp"
#include "everyn/detail/functions.hpp"
#include "guard/float_modes.hpp"

namespace everyn {

class Evaluator;
struct Side;

/// A function's types, and the means to run it over a batch of inputs.
struct LoadedFunction {
  std::vector<detail::Type> parameters{};
  detail::Type result{};
  std::function<std::unique_ptr<Evaluator>(Side&)> make_evaluator{};
  bool is_batched = false;
};

struct FunctionPair {
  ClaimInfo info;
  LoadedFunction reference;
  LoadedFunction candidate;

  /// Only the inputs for which it is not 0 count. The other two are not called for the rest.
  std::optional<LoadedFunction> condition{};

  /// The axes that give the functions' arguments. A plain N is one unsigned argument.
  Axes axes{};

  /// Both in one loop, which only says if all of their results agree. Empty if that cannot be.
  detail::Scan scan{};

  Also also{};
  Rounding rounding = Rounding::nearest;
  FloatModes rounding_modes = FloatModes::standard();  ///< With that rounding.
  FloatModes candidate_modes = FloatModes::standard();

  /// Unsigned results are summed, unless they are those of a property.
  bool has_sum = false;

  std::string kernel{};
  std::function<std::vector<CodeFile>()> loaded_code{};  ///< See Claim::loaded_code().
};

/// `pair` has its functions, and its `info` a name and a domain or axes. This adds what follows
/// from those and the request. Throws BadInput if they do not fit each other.
FunctionPair completed(FunctionPair pair, const FunctionRequest& request);

/// FE_TONEAREST and its like, in the order of Rounding.
inline constexpr std::array kRoundingModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

constexpr int mode_of(Rounding rounding) {
  return kRoundingModes.at(static_cast<std::size_t>(rounding));
}

/// Every value of a type of up to 64 bits.
Axis axis_of(detail::Type type);

/// As C spells it with <stdint.h>.
std::string type_text(detail::Type type);

constexpr bool is_float(detail::Type type) { return type.format >= detail::Format::float16; }

constexpr u128 total_of(detail::Sums sums) {
  return (u128{sums.high} << 32U) + (sums.wrapped - (sums.high << 32U));
}

}  // namespace everyn
