#include "functions/pair.hpp"

#include "base/errors.hpp"
#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

using detail::Format;

static_assert(detail::kMaxArguments == kMaxAxes, "each argument of a check is an axis");

ValueFormat shown_as(Format format) {
  constexpr std::array kFormats{ValueFormat::number, ValueFormat::signed_number,
                                ValueFormat::float16, ValueFormat::float32, ValueFormat::float64};
  return kFormats.at(static_cast<std::size_t>(format));
}

// Whether a parameter can hold an integer exactly, and all those between it and zero.
bool holds_integer(detail::Type parameter, const Axis& axis, u64 key) {
  const u64 bits = axis.bits_at(key);
  const bool negative = axis.format == ValueFormat::signed_number && bits >> 63U == 1;
  const u64 size = negative ? -bits : bits;
  switch (parameter.format) {
    case Format::unsigned_integer: return !negative && size <= low_mask(parameter.bits);
    case Format::signed_integer: return size - (negative ? 1 : 0) <= low_mask(parameter.bits - 1);
    case Format::long_double:
    case Format::float128: return true;
    default: return size <= 2 * FloatFormat(parameter.bits).smallest_normal();
  }
}

// A parameter that changed its argument would leave values untried that the report counts.
void require_fit(const LoadedFunction& function, std::string_view role, const FunctionPair& pair) {
  for (std::size_t place = 0; place < pair.axes.size(); ++place) {
    const Axis& axis = pair.axes[place];
    for (const u64 key : {axis.keys.first, axis.keys.last}) {
      if (is_float(axis.format) || holds_integer(function.parameters[place], axis, key)) continue;
      throw BadInput(
          "the domain of {} reaches {}, which parameter {} of the {} cannot hold exactly; give it "
          "the domain's type, or narrow the domain",
          quote(pair.info.name), value_text(axis.bits_at(key), axis.format), place + 1, role);
    }
  }
}

void require_sound(Tolerance tolerance, const ClaimInfo& info) {
  if (!is_float(info.value_format)) {
    throw BadInput(
        "{} has a tolerance, but its functions return integers, which must be equal; a tolerance "
        "is for functions that return floats",
        quote(info.name));
  }
  if (!std::isfinite(tolerance.limit) || tolerance.limit < 0) {
    throw BadInput("the tolerance of {} is {}, but it must be a finite number from 0 up",
                   quote(info.name), tolerance.limit);
  }
}

// A reference that is no wider gives exact distances between two floats, and all digits count.
int known_digits(const FunctionPair& pair) {
  const int spare_bits = static_cast<int>(detail::quiet_bit_of(pair.reference.result.format)) -
                         static_cast<int>(detail::quiet_bit_of(pair.candidate.result.format));
  return spare_bits == 0 ? 8 : std::min(8, 1 + spare_bits * 3 / 10);
}

void set_rounding(FunctionPair& pair, Rounding rounding) {
  pair.rounding = rounding;
  pair.rounding_modes = FloatModes::standard().rounding(mode_of(rounding));
  pair.candidate_modes = pair.candidate_modes.rounding(mode_of(rounding));
  if (rounding != Rounding::nearest) pair.info.parameters["rounding"] = name_of(rounding);
}

void set_also(FunctionPair& pair, Also also) {
  pair.also = also;
  if (also.any()) pair.info.parameters["also"] = also.text();
  if (also.effects() && (pair.reference.is_batched || pair.candidate.is_batched)) {
    throw BadInput("{} has a batched function, whose flags and errno belong to no one input",
                   quote(pair.info.name));
  }
}

}  // namespace

Axis axis_of(detail::Type type) {
  return {shown_as(type.format), type.bits, {0, low_mask(type.bits)}};
}

std::string type_text(detail::Type type) {
  constexpr std::array kFloats{"_Float16", "float", "double", "long double", "__float128"};
  if (is_float(type))
    return kFloats.at(static_cast<std::size_t>(type.format) -
                      static_cast<std::size_t>(Format::float16));
  if (type.bits == 1) return "bool";
  return fmt::format("{}int{}_t", type.format == Format::unsigned_integer ? "u" : "", type.bits);
}

FunctionPair completed(FunctionPair pair, const FunctionRequest& request) {
  ClaimInfo& info = pair.info;
  const ValueFormat actual = shown_as(pair.candidate.result.format);
  info.value_format = is_float(actual) ? actual : shown_as(pair.reference.result.format);
  if (actual != info.value_format) info.actual_format = actual;
  info.candidate.kind = CandidateKind::function;
  info.default_count = kWholeDomain;
  pair.has_sum = info.value_format == ValueFormat::number && info.value_names.empty();
  if (pair.has_sum) info.totals = {"sum"};
  info.tolerance = request.tolerance;
  if (info.tolerance) {
    require_sound(*info.tolerance, info);
    info.tolerance->digits = known_digits(pair);
    info.totals = {"misrounded"};
  }
  if (pair.condition) info.totals.emplace_back("excluded");
  if (!request.ranges.empty()) narrow_domain(info, request.ranges);
  pair.axes = info.arguments();
  require_fit(pair.reference, "reference", pair);
  require_fit(pair.candidate, "candidate", pair);
  if (pair.condition) require_fit(*pair.condition, "condition", pair);
  set_rounding(pair, request.rounding.value_or(Rounding::nearest));
  set_also(pair, request.also.value_or(Also()));
  if (info.tolerance || pair.condition || pair.also.any() || pair.rounding != Rounding::nearest)
    pair.scan = nullptr;
  return pair;
}

}  // namespace everyn
