#include "library/check.hpp"

#include <unistd.h>

#include "functions/batch_evaluator.hpp"
#include "functions/pair_claim.hpp"
#include "inputs/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

constexpr std::array kRoundingModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

Axis axis_within(const detail::Interval& interval, const std::string& name) {
  Axis axis = axis_of(interval.type);
  if (interval.whole) return axis;
  if (!interval.first || !interval.last) {
    throw BadInput("the domain of {} has an end that is no value of {}", quote(name),
                   type_text(interval.type));
  }
  const u64 first = *interval.first;
  const u64 last = *interval.last;
  const bool has_nan = is_float(axis.format) && (FloatFormat(axis.bits).is_nan(first) ||
                                                 FloatFormat(axis.bits).is_nan(last));
  axis.keys = axis.with_both_zeros({axis.key_of(first), axis.key_of(last)});
  if (has_nan || axis.keys.first > axis.keys.last) {
    throw BadInput("the domain of {} is between({}, {}), but its ends must be numbers that ascend",
                   quote(name), value_text(first, axis.format), value_text(last, axis.format));
  }
  return axis;
}

void set_domain(ClaimInfo& info, const std::vector<detail::Interval>& intervals, Domain plain) {
  for (const detail::Interval& interval : intervals)
    info.axes.push_back(axis_within(interval, info.name));
  const auto domain = intervals.empty() ? Range{plain.first, plain.last} : domain_of(info.axes);
  if (!domain) {
    throw BadInput("the domain of {} has more than 2^64 combinations; narrow it with between()",
                   quote(info.name));
  }
  if (domain->first > domain->last) {
    throw BadInput("the domain of {} is {}..{}, but it must ascend", quote(info.name),
                   domain->first, domain->last);
  }
  info.domain = *domain;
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

LoadedFunction inlined(const detail::Function& function) {
  return {function.parameters, function.result, [function](Side& side) {
            return function.batched ? make_batch_evaluator(side, function.map)
                                    : make_scalar_evaluator(side, function.map);
          }};
}

Judged judged_as(const char* role, const detail::Function& function) {
  std::vector<std::string> parameters;
  std::ranges::transform(function.parameters, std::back_inserter(parameters), type_text);
  // The library is static, so it lies in the file that the functions were inlined into.
  return {.role = role,
          .signature = fmt::format("{}({})", type_text(function.result), joined(parameters, ", ")),
          .from = file_mapped_at(::getpid(), reinterpret_cast<std::uintptr_t>(&judged_as))};
}

std::vector<CodeFile> code_of_this_process() {
  static LoadedCode code;
  code.add_files(opened_libraries());
  code.add_mapped(::getpid());
  return code.files();
}

}  // namespace

struct detail::Access {
  static const std::string& name(const Check& check) { return check.name_; }

  static ClaimInfo info(const Check& check, const std::vector<CodeFile>& code) {
    if (check.revision_ == "") throw BadInput("the revision of {} is empty", quote(check.name_));
    ClaimInfo info{.name = check.name_, .revision = check.revision_.value_or("")};
    if (!check.revision_) info.code = code;
    set_domain(info, check.intervals_, check.domain_);
    if (check.is_property_) {
      info.value_names = {"false", "true"};
    } else {
      info.judged.push_back(judged_as("reference", check.functions_.reference));
    }
    info.judged.push_back(judged_as("candidate", check.functions_.candidate));
    if (check.ulps_) info.tolerance = {ErrorUnit::ulp, *check.ulps_};
    if (check.relative_) info.tolerance = {ErrorUnit::relative, *check.relative_};
    return info;
  }

  static FunctionPair pair(const Check& check, const FloatModes& program,
                           const std::vector<CodeFile>& code) {
    const Functions& functions = check.functions_;
    FunctionPair pair =
        pair_of(info(check, code), inlined(functions.reference), inlined(functions.candidate));
    pair.kernel = "inlined";
    pair.loaded_code = code_of_this_process;
    const int mode = check.rounding_.value_or(FE_TONEAREST);
    pair.rounding = rounding_of(mode, check.name_);
    pair.rounding_modes = FloatModes::standard().rounding(mode);
    if (pair.rounding != Rounding::nearest)
      pair.info.parameters["rounding"] = name_of(pair.rounding);

    pair.candidate_modes = program.rounding(mode);
    const bool same_modes = pair.rounding == Rounding::nearest && !program.flushes_subnormals();
    // A scan cannot say which input was in hand, and a sanitizer does not repeat its report.
    if (!pair.info.tolerance && same_modes && !has_sanitizer()) pair.scan = functions.scan;
    return pair;
  }
};

FunctionPair pair_in(const Check& check, const FloatModes& program,
                     const std::vector<CodeFile>& code) {
  return detail::Access::pair(check, program, code);
}

NamedClaim user_claim(const Check& check) {
  return {detail::Access::name(check),
          [&check, modes = FloatModes::current(),
           code = code_of_this_process()](const ClaimRequest& request) {
            return pair_claim(pair_in(check, modes, code), request.hang_limit);
          }};
}

}  // namespace everyn
