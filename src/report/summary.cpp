#include "report/summary.hpp"

#include "text/text.hpp"

namespace everyn {
namespace {

bool all_hold(const std::vector<Statement>& statements) {
  return !statements.empty() && std::ranges::all_of(statements, [](const Statement& s) {
    return s.verdict == Verdict::holds;
  });
}

bool is_sufficient(const Evidence& evidence, const Extent& extent) {
  return std::visit(
      ForEachKind{
          [](std::monostate /*none*/) { return false; },
          [&](const SweepEvidence& sweep) {
            return (extent.indices || sweep.shard) && sweep.recheck_left == 0 &&
                   !sweep.history.has_open_dispute() && sweep.history.unsteady.empty();
          },
          [&](const ProofEvidence& proof) { return extent.indices && all_hold(proof.statements); },
          [&](const CodeEvidence& code) { return all_hold(code.statements) && code.replayed > 0; },
          [&](const SampleEvidence& sample) {
            return sample.is_all_that_was_asked && extent.checked > 0;
          },
          [&](const CheckEvidence& check) {
            return extent.indices && !check.stages.empty() && !check.in_doubt &&
                   check.stages.front().checked == extent.asked();
          }},
      evidence);
}

}  // namespace

Verdict Summary::verdict() const {
  if (!error.empty()) return Verdict::error;
  if (failures.count > 0 || !failures.smallest.empty()) return Verdict::fails;
  return extent.finished() && is_sufficient(evidence, extent) && !is_only_consistent() &&
                 !is_vacuous()
             ? Verdict::holds
             : Verdict::incomplete;
}

// A shard may pass on consistency, because with the others it makes up a job that is settled.
bool Summary::is_only_consistent() const {
  const auto* const sweep = std::get_if<SweepEvidence>(&evidence);
  const bool is_whole = counts_in_n() || job.inputs.kind == InputKind::spread;
  const bool is_part_of_settled = sweep != nullptr && sweep->shard && is_whole &&
                                  scope_of(job.claim, job.inputs.range) == Scope::exhaustive;
  return scope == Scope::consistency && !is_part_of_settled;
}

// A part of a job may be, as the rest need not.
bool Summary::is_vacuous() const {
  const auto* const sweep = std::get_if<SweepEvidence>(&evidence);
  const bool is_part = sweep != nullptr && sweep->shard && extent.indices != job.inputs.indices;
  return extent.checked > 0 && excluded == fmt::to_string(extent.checked) && !is_part;
}

const Tally* Summary::tally() const {
  if (const auto* const sweep = std::get_if<SweepEvidence>(&evidence)) return &sweep->played.tally;
  const auto* const sample = std::get_if<SampleEvidence>(&evidence);
  return sample != nullptr && sample->tally ? &*sample->tally : nullptr;
}

std::vector<std::string> Summary::all_notes() const {
  std::vector<std::string> all = notes;
  for (const Judged& judged : job.claim.judged) {
    for (const std::string& note : judged.notes) {
      if (std::ranges::count(all, printable(note)) == 0) all.push_back(printable(note));
    }
  }
  return all;
}

}  // namespace everyn
