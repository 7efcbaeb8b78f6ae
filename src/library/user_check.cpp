#include "library/user_check.hpp"

#include "base/errors.hpp"
#include "model/input_text.hpp"
#include "os/guard.hpp"
#include "os/origin.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

using detail::Format;

static_assert(detail::kMaxArguments == kMaxAxes, "each argument of a check is an axis");

constexpr std::array kRoundingModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

ValueFormat shown_as(Format format) {
  constexpr std::array kFormats{ValueFormat::number, ValueFormat::signed_number,
                                ValueFormat::float16, ValueFormat::float32, ValueFormat::float64};
  return kFormats.at(static_cast<std::size_t>(format));
}

Axis axis_of(const detail::Interval& interval, const std::string& name) {
  Axis axis{shown_as(interval.type.format), interval.type.bits, {0, low_mask(interval.type.bits)}};
  if (interval.whole) return axis;
  const bool has_nan = is_float(axis.format) && (FloatFormat(axis.bits).is_nan(interval.first) ||
                                                 FloatFormat(axis.bits).is_nan(interval.last));
  axis.keys = axis.with_both_zeros({axis.key_of(interval.first), axis.key_of(interval.last)});
  if (has_nan || axis.keys.first > axis.keys.last) {
    throw BadInput("the domain of {} is between({}, {}), but its ends must be numbers that ascend",
                   quote(name), value_text(interval.first, axis.format),
                   value_text(interval.last, axis.format));
  }
  return axis;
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
void require_fit(const detail::Function& function, std::string_view role, const ClaimInfo& info) {
  for (std::size_t place = 0; place < info.axes.size(); ++place) {
    const Axis& axis = info.axes[place];
    for (const u64 key : {axis.keys.first, axis.keys.last}) {
      if (is_float(axis.format) || holds_integer(function.parameters[place], axis, key)) continue;
      throw BadInput(
          "the domain of {} reaches {}, which parameter {} of the {} cannot hold exactly; give it "
          "the domain's type",
          quote(info.name), value_text(axis.bits_at(key), axis.format), place + 1, role);
    }
  }
}

void set_typed_domain(ClaimInfo& info, const std::vector<detail::Interval>& intervals,
                      const detail::Functions& functions) {
  for (const detail::Interval& interval : intervals)
    info.axes.push_back(axis_of(interval, info.name));
  const auto domain = domain_of(info.axes);
  if (!domain) {
    throw BadInput("the domain of {} has more than 2^64 combinations; narrow it with between()",
                   quote(info.name));
  }
  info.domain = *domain;
  require_fit(functions.reference, "reference", info);
  require_fit(functions.candidate, "candidate", info);
}

void set_plain_domain(ClaimInfo& info, Domain domain, const detail::PlainInput& input) {
  if (domain.first > domain.last || domain.last > input.largest) {
    throw BadInput(
        "the domain of {} is {}..{}, but it must ascend and fit the functions' parameters, which "
        "hold at most {}",
        quote(info.name), domain.first, domain.last, input.largest);
  }
  info.domain = {domain.first, domain.last};
  info.input_format = shown_as(input.type.format);
  info.input_bits = std::max(input.type.bits, 8U);
}

void set_tolerance(ClaimInfo& info, Tolerance tolerance) {
  if (!is_float(info.value_format)) {
    throw BadInput("{} has a tolerance, but its functions return integers, which must be equal",
                   quote(info.name));
  }
  if (!std::isfinite(tolerance.limit) || tolerance.limit < 0) {
    throw BadInput("the tolerance of {} is {}, but it must be a finite number from 0 up",
                   quote(info.name), tolerance.limit);
  }
  info.tolerance = tolerance;
  info.totals = {"misrounded"};
}

Rounding rounding_of(int mode, const std::string& name) {
  const auto* const found = std::ranges::find(kRoundingModes, mode);
  if (found == kRoundingModes.end()) {
    throw BadInput(
        "the rounding of {} is {}; give FE_TONEAREST, FE_UPWARD, FE_DOWNWARD or FE_TOWARDZERO",
        quote(name), mode);
  }
  return static_cast<Rounding>(found - kRoundingModes.begin());
}

}  // namespace

struct detail::Access {
  static const std::string& name(const Check& check) { return check.name_; }

  static ClaimInfo info(const Check& check) {
    const Functions& functions = check.functions_;
    const Format result = functions.reference.result.format;
    ClaimInfo info{
        .name = check.name_,
        .revision = check.revision_ ? *check.revision_ : "executable " + current_origin().build,
        .candidate = {.kind = CandidateKind::function},
        .value_format =
            shown_as(result >= Format::float16 ? functions.candidate.result.format : result),
        .default_count = kWholeDomain};
    if (const ValueFormat own = shown_as(functions.candidate.result.format);
        own != info.value_format)
      info.actual_format = own;
    if (check.intervals_.empty()) {
      set_plain_domain(info, check.domain_, functions.plain);
    } else {
      set_typed_domain(info, check.intervals_, functions);
    }
    // Ledgers from before a wider parameter got the narrower one's value are of other inputs.
    if (const auto from = functions.plain.converted_from;
        check.revision_ && from && info.domain.last >= *from) {
      info.revision += " (arguments by value)";
    }
    if (check.is_property_) info.value_names = {"false", "true"};
    if (check.ulps_) set_tolerance(info, {ErrorUnit::ulp, *check.ulps_});
    if (check.relative_) set_tolerance(info, {ErrorUnit::relative, *check.relative_});
    return info;
  }

  static UserCheck examined(const Check& check, const FloatModes& program) {
    UserCheck user{.info = info(check), .functions = check.functions_};
    const int mode = check.rounding_.value_or(FE_TONEAREST);
    user.rounding = rounding_of(mode, check.name_);
    user.rounding_modes = FloatModes::standard().rounding(mode);
    if (user.rounding != Rounding::nearest)
      user.info.parameters["rounding"] = name_of(user.rounding);
    user.has_sum = user.info.value_format == ValueFormat::number && !check.is_property_;
    if (user.has_sum) user.info.totals = {"sum"};
    user.axes = user.info.axes.empty() ? Axes{{.keys = user.info.domain}} : user.info.axes;

    // An exact check of plain N runs both functions in the program's own modes.
    const bool exact = user.functions.scan && !user.info.tolerance;
    const bool plain = exact && user.info.axes.empty() && !check.rounding_;
    user.reference_modes = plain ? program : FloatModes::standard();
    user.candidate_modes = plain ? program : program.rounding(mode);
    const bool same_modes =
        plain || (user.rounding == Rounding::nearest && !program.flushes_subnormals());
    // A scan cannot say which input was in hand, and after ASan's report it cannot be replayed.
    user.may_scan = exact && same_modes && !has_one_report_sanitizer();
    return user;
  }
};

const std::string& name_of_check(const Check& check) { return detail::Access::name(check); }

UserCheck examine(const Check& check, const FloatModes& program) {
  return detail::Access::examined(check, program);
}

}  // namespace everyn
