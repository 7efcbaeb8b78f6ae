#include "library/check.hpp"

#include <unistd.h>

#include "functions/batch_evaluator.hpp"
#include "functions/mpfr.hpp"
#include "inputs/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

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
  info.domain =
      intervals.empty() ? Range{plain.first, plain.last} : domain_of(info.axes).value_or(Range());
  if (info.domain.first > info.domain.last) {
    throw BadInput("the domain of {} is {}..{}, but it must ascend", quote(info.name), plain.first,
                   plain.last);
  }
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
  return {function.parameters, function.result,
          [function](Side& side) {
            return function.batched ? make_batch_evaluator(side, function.map)
                                    : make_scalar_evaluator(side, function.map);
          },
          function.batched};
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
    if (check.is_property_) info.value_names = {"false", "true"};
    return info;
  }

  static void set_reference(FunctionPair& pair, const Check& check) {
    const Functions& functions = check.functions_;
    if (functions.mpfr) {
      std::vector<Type> domain;
      for (const Interval& interval : check.intervals_) domain.push_back(interval.type);
      const MpfrFunction exact(*functions.mpfr);
      if (exact.results() > 1)
        throw BadInput("{} has two results; check each with a function of its own",
                       quote(*functions.mpfr));
      pair.reference = exact.load(domain, functions.candidate.result);
      pair.info.judged.push_back(exact.judged());
    } else {
      pair.reference = inlined(functions.reference);
      if (!check.is_property_)
        pair.info.judged.push_back(judged_as("reference", functions.reference));
    }
  }

  static void set_condition(FunctionPair& pair, const Check& check, const Function& condition) {
    const bool fits =
        check.intervals_.empty()
            ? condition.parameters.size() == 1 && !is_float(condition.parameters.front())
            : std::ranges::equal(condition.parameters, check.intervals_, {}, {}, &Interval::type);
    if (!fits)
      throw BadInput("the predicate of where() must take the types of the domain of {}",
                     quote(check.name_));
    pair.condition = inlined(condition);
    pair.info.parameters["where"] = "predicate";
    pair.info.judged.push_back(judged_as("condition", condition));
  }

  // What was typed takes the place of what the check says.
  static FunctionRequest with_settings_of(const Check& check, FunctionRequest request) {
    if (!request.tolerance && check.tolerance_)
      request.tolerance = {static_cast<ErrorUnit>(check.tolerance_->first),
                           check.tolerance_->second};
    if (!request.rounding && check.rounding_)
      request.rounding = rounding_of(*check.rounding_, check.name_);
    if (!request.also && check.also_) request.also = Also::parse(*check.also_);
    return request;
  }

  // `program` holds the modes in which the user's program called everyn, and `code` what it had
  // loaded by then.
  static FunctionPair pair(const Check& check, const FunctionRequest& request,
                           const FloatModes& program, const std::vector<CodeFile>& code) {
    const Functions& functions = check.functions_;
    FunctionPair pair{.info = info(check, code),
                      .reference = {},
                      .candidate = inlined(functions.candidate),
                      .candidate_modes = program,
                      .kernel = "inlined",
                      .loaded_code = code_of_this_process};
    set_reference(pair, check);
    pair.info.judged.push_back(judged_as("candidate", functions.candidate));
    if (check.condition_) set_condition(pair, check, *check.condition_);
    // A scan cannot say which input was in hand, and a sanitizer does not repeat its report.
    if (!program.flushes_subnormals() && !has_sanitizer()) pair.scan = functions.scan;
    return completed(std::move(pair), with_settings_of(check, request));
  }
};

NamedClaim user_claim(const Check& check) {
  return {detail::Access::name(check),
          [&check, modes = FloatModes::current(),
           code = code_of_this_process()](const FunctionRequest& request) {
            return detail::Access::pair(check, request, modes, code);
          }};
}

}  // namespace everyn
