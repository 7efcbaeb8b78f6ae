#include "functions/pair.hpp"

#include "base/errors.hpp"
#include "inputs/input_text.hpp"
#include "text/text.hpp"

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
    throw BadInput("{} has a tolerance, but its functions return integers, which must be equal",
                   quote(info.name));
  }
  if (!std::isfinite(tolerance.limit) || tolerance.limit < 0) {
    throw BadInput("the tolerance of {} is {}, but it must be a finite number from 0 up",
                   quote(info.name), tolerance.limit);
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

FunctionPair pair_of(ClaimInfo info, LoadedFunction reference, LoadedFunction candidate) {
  const ValueFormat actual = shown_as(candidate.result.format);
  info.value_format = is_float(actual) ? actual : shown_as(reference.result.format);
  if (actual != info.value_format) info.actual_format = actual;
  info.candidate.kind = CandidateKind::function;
  info.default_count = kWholeDomain;
  const bool has_sum = info.value_format == ValueFormat::number && info.value_names.empty();
  if (has_sum) info.totals = {"sum"};
  if (info.tolerance) {
    require_sound(*info.tolerance, info);
    info.totals = {"misrounded"};
  }
  FunctionPair pair{std::move(info), std::move(reference), std::move(candidate)};
  pair.has_sum = has_sum;
  pair.axes = pair.info.axes.empty() ? Axes{{.keys = pair.info.domain}} : pair.info.axes;
  require_fit(pair.reference, "reference", pair);
  require_fit(pair.candidate, "candidate", pair);
  return pair;
}

}  // namespace everyn
