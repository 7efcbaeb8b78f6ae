#include "code_proofs/findings.hpp"

#include <fmt/ranges.h>

#include "inputs/input_text.hpp"
#include "report/code_report.hpp"
#include "text/number.hpp"

namespace everyn::code_proofs {
namespace {

Count count_in(const std::string& digits) { return read_decimal(digits).value_or(~Count{0}); }

Mismatch mismatch_of(const FailingInput& input, const ClaimInfo& claim) {
  Mismatch mismatch{.n = input.keys.at(input.game), .kind = input.kind, .detail = input.detail};
  if (claim.axes.empty() && input.keys.size() > 1) {
    mismatch.detail +=
        fmt::format("{}only in a batch, of the games {} and {}", input.detail.empty() ? "" : "; ",
                    fmt::join(input.keys.begin(), input.keys.end() - 1, ", "), input.keys.back());
  }
  if (input.kind == MismatchKind::wrong) {
    mismatch.expected = input.expected;
    mismatch.actual = input.actual;
  }
  return claim.axes.empty() ? mismatch : placed_at(keys_of(input.keys), mismatch, claim);
}

std::vector<Statement> statements_of(const Answer& answer, Subject subject, bool has_source) {
  // A run is followed only to its first fault, so that leaves the later statements open.
  bool all_were_followed = answer.exact;
  const auto statement = [&](std::string text, std::initializer_list<MismatchKind> kinds) {
    const bool refuted = std::ranges::any_of(answer.causes, [&](const Cause& cause) {
      return std::ranges::count(kinds, cause.first.kind) > 0;
    });
    const Verdict otherwise = all_were_followed ? Verdict::holds : Verdict::incomplete;
    all_were_followed &= !refuted;
    return Statement{std::move(text), refuted ? Verdict::fails : otherwise};
  };
  using enum MismatchKind;
  std::vector<Statement> all;
  if (has_source)
    all = {statement("no run has undefined behaviour of the kinds that are checked", {undefined})};
  all.insert(all.end(),
             {statement("every run ends, without a crash", {hang, crash, exception}),
              statement(subject == Subject::pair ? "the two results are equal"
                                                 : "the answer is the winner",
                        {wrong, output}),
              // Once a single call or game fails, this is not looked into.
              {subject == Subject::program ? "all this is so with any count of games from 1 to 10"
                                           : "all this is so whatever calls came before",
               answer.causes.empty() ? Verdict::holds : Verdict::incomplete}});
  return all;
}

void enter_trial(Summary& summary, const Trial& trial, std::size_t max_listed) {
  summary.scope = Scope::sample;
  summary.evidence = SampleEvidence();
  summary.extent.checked = trial.tried;
  summary.failures.count = trial.failed.size() + trial.unlisted;
  for (const FailingInput& input :
       std::span(trial.failed).first(std::min(max_listed, trial.failed.size())))
    summary.failures.smallest.push_back(mismatch_of(input, summary.job.claim));
}

}  // namespace

Summary open_summary(const ClaimInfo& claim, std::optional<Range> range) {
  return {.job = Job{claim, {InputKind::range, range.value_or(Range()), range.value_or(Range())}},
          .scope = Scope::exhaustive,
          .extent = Extent{range, range ? RangeSet(*range) : RangeSet()},
          .evidence = CodeEvidence(),
          .origin = current_origin()};
}

void enter_decision(Summary& summary, const Decision& decision, const Question& question,
                    const std::vector<Code>& code) {
  const Answer& answer = decision.answer;
  summary.notes = decision.notes;
  if (!answer.decided) {
    if (!decision.trial.failed.empty()) enter_trial(summary, decision.trial, question.max_listed);
    return;
  }
  bool has_source = false;
  for (const auto& [build, recipe] : code) {
    if (build.is_condition) continue;
    has_source |= recipe.has_value();
    if (!recipe)
      summary.notes.push_back(
          fmt::format("{} has no source here, so only its behaviour is proved. Undefined behaviour "
                      "in it was not looked for.",
                      quote(build.title)));
  }
  if (!answer.obstacle.empty())
    summary.notes.push_back(
        fmt::format("Other inputs may fail too: {}.", printable(answer.obstacle)));
  const ClaimInfo& claim = summary.job.claim;
  auto& evidence = std::get<CodeEvidence>(summary.evidence);
  evidence.statements = statements_of(answer, question.subject, has_source);
  evidence.replayed = answer.holds() ? decision.trial.tried : 0;
  // With no input to run, as when the condition is never true, nothing has been shown.
  if (answer.holds() && evidence.replayed == 0) {
    for (Statement& statement : evidence.statements) statement.verdict = Verdict::incomplete;
  }
  summary.excluded = answer.excluded;
  evidence.solver = decision.solver;
  evidence.counts_are_exact = answer.exact;
  for (const Cause& cause : answer.causes) {
    evidence.causes.push_back(
        {cause.what, cause.file, cause.line, cause.count, mismatch_of(cause.first, claim)});
  }
  Failures& failures = summary.failures;
  failures.count = count_in(total_mismatches(evidence));
  for (const FailingInput& input : answer.smallest)
    failures.smallest.push_back(mismatch_of(input, claim));
  for (const FailingRegion& region : answer.regions) {
    const Mismatch first = mismatch_of(region.first, claim);
    failures.regions.push_back({{first.n, region.last}, count_in(region.count), first});
  }
  if (!answer.exact) return;
  summary.extent.gaps = {};
  summary.extent.checked = summary.extent.asked();
}

}  // namespace everyn::code_proofs
