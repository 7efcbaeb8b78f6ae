#include "report/code_report.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "report/values.hpp"
#include "text/duration.hpp"
#include "text/json.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

using WideCount = boost::multiprecision::uint1024_t;

WideCount inputs_asked(const Summary& s) {
  if (s.extent.indices) return s.extent.asked();
  WideCount count = 1;
  for (const Axis& axis : s.job.claim.axes) count *= axis.keys.size();
  return count;
}

std::string count_text(const std::string& digits, const CodeEvidence& code) {
  return (code.counts_are_exact ? "" : "at least ") + grouped_digits(digits);
}

std::string domain_text(const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  if (claim.is_narrowed && claim.axes.size() > 1)
    return fmt::format("all {} inputs in the ranges", grouped_digits(inputs_asked(s).str()));
  if (claim.axes.size() > 1) return fmt::format("all 2^{} inputs", msb(inputs_asked(s)));
  return fmt::format("every {} in {}", claim.axes.empty() ? "N" : "input",
                     inputs_range_text(s.job.inputs.range, claim));
}

std::string kind_text(MismatchKind kind) {
  switch (kind) {
    case MismatchKind::hang: return "never ends";
    case MismatchKind::crash: return "crashes";
    case MismatchKind::output: return "bad output";
    case MismatchKind::undefined: return "undefined behaviour";
    default: return std::string(name_of(kind));
  }
}

}  // namespace

std::string grouped_digits(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string mismatch_input_text(const Mismatch& mismatch, const ClaimInfo& claim) {
  if (claim.has_numbered_inputs()) return input_text(mismatch.n, claim);
  const auto found = std::ranges::find(mismatch.annotations, kArgumentsKey, &Annotation::key);
  return found == mismatch.annotations.end() ? "-"
                                             : fmt::format("({})", joined(found->values, ", "));
}

std::string total_mismatches(const CodeEvidence& code) {
  WideCount total;
  for (const FailureCause& cause : code.causes) total += WideCount(cause.count);
  return total.str();
}

std::string code_headline(const Summary& s, const CodeEvidence& code) {
  if (s.excluded == inputs_asked(s).str())
    return "no decision, as the condition is true of no input";
  if (s.verdict() == Verdict::incomplete) return "no decision";
  if (s.verdict() == Verdict::holds) return "proved for " + domain_text(s);
  const std::string total = total_mismatches(code);
  return fmt::format(
      "{} {} in {} {}", count_text(total, code), total == "1" ? "mismatch" : "mismatches",
      grouped_digits(inputs_asked(s).str()), inputs_asked(s) == 1 ? "value" : "values");
}

std::vector<Fact> code_facts(const Summary& s, const CodeEvidence& code) {
  std::vector<Fact> facts;
  if (!code.statements.empty()) {
    facts.push_back({"method", code.solver.empty() ? "a proof, on decision diagrams"
                                                   : "a proof, by the solver " + code.solver});
  }
  std::ranges::copy(statement_facts(code.statements), std::back_inserter(facts));
  if (code.replayed > 0)
    facts.push_back(
        {"replayed", counted(code.replayed, "input") + " on your own build, which agrees"});
  facts.push_back({"time", duration_text(s.seconds)});
  return facts;
}

TextTable cause_table(const Summary& s, const CodeEvidence& code) {
  TextTable table{{"kind", "count", code.counts_are_exact ? "smallest" : "smallest found", ""}};
  for (const FailureCause& cause : code.causes) {
    table.push_back({kind_text(cause.first.kind), count_text(cause.count, code),
                     mismatch_input_text(cause.first, s.job.claim), printable(cause.first.detail)});
  }
  return table;
}

void add_code_counts(Json& json, const Summary& s, const CodeEvidence& code) {
  json["method"] = "proof";
  if (code.statements.empty()) return;
  json["prover"] = code.solver.empty() ? "diagrams" : code.solver;
  if (code.counts_are_exact) json["checked"] = inputs_asked(s).str();
  json["mismatches"] = total_mismatches(code);
  json["mismatches_exact"] = code.counts_are_exact;
  std::map<MismatchKind, WideCount> by_kind;
  for (const FailureCause& cause : code.causes) by_kind[cause.first.kind] += WideCount(cause.count);
  Json& counts = json["mismatches_by_kind"] = Json::object();
  for (const auto& [kind, count] : by_kind) counts[name_of(kind)] = count.str();
  json["replayed"] = decimal(code.replayed);
}

}  // namespace everyn
