#include "model/job.hpp"

#include "model/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::string parameters_text(const Parameters& parameters) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : parameters) pairs.push_back(fmt::format("{}={}", key, value));
  return pairs.empty() ? "none" : printable(joined(pairs, " "));
}

std::string tolerance_text(const std::optional<Tolerance>& tolerance) {
  return tolerance ? error_text(tolerance->limit, tolerance->unit) : "none";
}

}  // namespace

std::optional<std::string> claim_difference(const ClaimInfo& held, const ClaimInfo& asked) {
  if (held.name != asked.name) {
    return fmt::format("claim {}, not {}", quote(held.name), quote(asked.name));
  }
  if (held.parameters != asked.parameters) {
    return fmt::format("parameters {}, not {}", parameters_text(held.parameters),
                       parameters_text(asked.parameters));
  }
  if (held.candidate.kind != asked.candidate.kind ||
      held.candidate.fingerprint != asked.candidate.fingerprint) {
    const std::string before = candidate_title(held.candidate);
    const std::string now = candidate_title(asked.candidate);
    if (before != now) return fmt::format("{}, not {}", before, now);
    return fmt::format("another version of {} (its files, compiler or flags differ)", now);
  }
  if (held.revision != asked.revision && held.revision.starts_with("executable "))
    return "the results of another build of the program (Check::revision allows rebuilds)";
  if (held.revision != asked.revision) {
    return fmt::format("revision {} of the claim, not {}", quote(held.revision),
                       quote(asked.revision));
  }
  if (held.tolerance != asked.tolerance) {
    return fmt::format("tolerance {}, not {}", tolerance_text(held.tolerance),
                       tolerance_text(asked.tolerance));
  }
  if (held.domain != asked.domain || held.axes != asked.axes ||
      held.scope_rule != asked.scope_rule || held.totals != asked.totals ||
      held.input_format != asked.input_format || held.value_format != asked.value_format) {
    return "another domain or type of value for the claim";
  }
  return std::nullopt;
}

Scope scope_of(const ClaimInfo& claim, Range range) {
  const bool from_start = range.first == claim.domain.first;
  const bool settled = claim.scope_rule == ScopeRule::any_range || range == claim.domain ||
                       (claim.scope_rule == ScopeRule::prefix && from_start) ||
                       (claim.scope_rule == ScopeRule::power_of_two_prefix && from_start &&
                        (range.last & (range.last + 1)) == 0);
  return settled ? Scope::exhaustive : Scope::consistency;
}

std::optional<std::string> difference(const Job& held, const Job& asked) {
  if (auto found = claim_difference(held.claim, asked.claim)) return found;
  const InputSpec& a = held.inputs;
  const InputSpec& b = asked.inputs;
  if (a.kind != b.kind) return fmt::format("inputs {}, not {}", name_of(a.kind), name_of(b.kind));
  if (a.range != b.range) {
    return fmt::format("range {}, not {}", inputs_range_text(a.range, held.claim),
                       inputs_range_text(b.range, held.claim));
  }
  if (a.by_type != b.by_type)
    return fmt::format("the {} inputs of {} release", name_of(a.kind),
                       a.by_type ? "a later" : "an earlier");
  if (a.fingerprint != b.fingerprint)
    return fmt::format("other inputs, from {}, than {} holds now", quote(a.file), quote(b.file));
  if (a.seed != b.seed) return fmt::format("seed {}, not {}", a.seed, b.seed);
  if (a.indices != b.indices) {
    return fmt::format("{} samples, not {}", grouped(a.indices.size()), grouped(b.indices.size()));
  }
  return std::nullopt;
}

std::string claim_title(const ClaimInfo& claim) {
  if (claim.parameters.empty()) return printable(claim.name);
  return fmt::format("{} ({})", printable(claim.name), parameters_text(claim.parameters));
}

std::string candidate_title(const Candidate& candidate) {
  if (candidate.kind == CandidateKind::built_in) return "the built-in closed form";
  if (candidate.kind == CandidateKind::function) return "the candidate function";
  return fmt::format("{} {}", name_of(candidate.kind), quote(candidate.text));
}

}  // namespace everyn
