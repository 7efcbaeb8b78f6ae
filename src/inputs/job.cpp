#include "inputs/job.hpp"

#include "inputs/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::string parameters_text(const Parameters& parameters) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : parameters) pairs.push_back(fmt::format("{}={}", key, value));
  return pairs.empty() ? "none" : printable(joined(pairs, " "));
}

std::string tolerance_text(const std::optional<Tolerance>& tolerance) {
  if (!tolerance) return "none";
  return error_text(tolerance->limit, tolerance->unit) +
         (tolerance->by_older_rules ? " by the rules of an earlier release" : "");
}

bool has_bytes_of(const std::vector<CodeFile>& files, const CodeFile& file) {
  return std::ranges::count(files, file.fingerprint, &CodeFile::fingerprint) > 0;
}

// A late file counts only if both have loaded one at its path.
std::vector<std::string> differing_files(const std::vector<CodeFile>& held,
                                         const std::vector<CodeFile>& asked) {
  std::vector<std::string> names;
  for (const auto& [these, others] : {std::pair{&asked, &held}, std::pair{&held, &asked}}) {
    for (const CodeFile& file : *these) {
      const bool counts = !file.late || std::ranges::count(*others, file.path, &CodeFile::path) > 0;
      const std::string name = shell_word(file.path);
      if (counts && !has_bytes_of(*others, file) && std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
  }
  return names;
}

std::string revision_text(const std::string& revision) {
  return revision.empty() ? "code without a revision" : "revision " + quote(revision);
}

std::optional<std::string> code_difference(const ClaimInfo& held, const ClaimInfo& asked) {
  if (held.revision != asked.revision)
    return fmt::format("{}, not {}", revision_text(held.revision), revision_text(asked.revision));
  std::vector<std::string> files = differing_files(held.code, asked.code);
  if (files.empty()) return std::nullopt;
  if (held.candidate.kind == CandidateKind::program)
    return "the results of a command without --revision, which may have changed since";
  if (constexpr std::size_t kMostNamed = 4; files.size() > kMostNamed + 1) {
    files[kMostNamed] = fmt::format("and {} other files", files.size() - kMostNamed);
    files.resize(kMostNamed + 1);
  }
  return "the results of another version of " + joined(files, ", ");
}

}  // namespace

void add_late_code(std::vector<CodeFile>& known, const std::vector<CodeFile>& more) {
  for (const CodeFile& file : more) {
    if (!has_bytes_of(known, file))
      known.push_back({file.late ? file.path : late_path(file.path), file.fingerprint, true});
  }
}

ClaimInfo with_late_code_of(const ClaimInfo& held, ClaimInfo asked) {
  for (const CodeFile& file : held.code) {
    if (file.late) add_late_code(asked.code, {found_now(file)});
  }
  return asked;
}

std::optional<std::string> claim_difference(const ClaimInfo& held, const ClaimInfo& asked) {
  if (held.name != asked.name) {
    return fmt::format("claim {}, not {}", quote(held.name), quote(asked.name));
  }
  if (held.parameters != asked.parameters) {
    return fmt::format("parameters {}, not {}", parameters_text(held.parameters),
                       parameters_text(asked.parameters));
  }
  if (held.candidate.kind != asked.candidate.kind ||
      held.candidate.fingerprint != asked.candidate.fingerprint ||
      (held.candidate.kind == CandidateKind::program &&
       held.candidate.text != asked.candidate.text)) {
    return fmt::format("{}, not {}", candidate_title(held.candidate),
                       candidate_title(asked.candidate));
  }
  if (auto found = code_difference(held, asked)) return found;
  if (tolerance_text(held.tolerance) != tolerance_text(asked.tolerance)) {
    return fmt::format("tolerance {}, not {}", tolerance_text(held.tolerance),
                       tolerance_text(asked.tolerance));
  }
  if (held.domain != asked.domain || held.axes != asked.axes ||
      held.scope_rule != asked.scope_rule || held.totals != asked.totals ||
      is_float(held.input_format) != is_float(asked.input_format) ||
      held.value_format != asked.value_format) {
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
