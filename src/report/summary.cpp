#include "report/summary.hpp"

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
                   !sweep.history.has_open_dispute();
          },
          [&](const ProofEvidence& proof) { return extent.indices && all_hold(proof.statements); },
          [&](const CodeEvidence& code) { return all_hold(code.statements) && code.replayed > 0; },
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
  return extent.finished() && is_sufficient(evidence, extent) ? Verdict::holds
                                                              : Verdict::incomplete;
}

}  // namespace everyn
