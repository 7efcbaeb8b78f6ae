#include "source_proofs/findings.hpp"

#include <map>

#include "base/contract.hpp"
#include "inputs/input_text.hpp"
#include "report/code_report.hpp"
#include "text/number.hpp"

namespace everyn::source_proofs {
namespace {

Count count_in(const std::string& digits) { return read_decimal(digits).value_or(~Count{0}); }

bool is_wrong(const FailingInput& input) { return input.kind == MismatchKind::wrong; }

Mismatch mismatch_of(const FailingInput& input, const ClaimInfo& claim) {
  Mismatch mismatch{.n = input.keys.at(input.game), .kind = input.kind, .detail = input.detail};
  if (is_wrong(input)) {
    mismatch.expected = input.expected;
    mismatch.actual = input.actual;
  }
  return claim.axes.empty() ? mismatch : placed_at(input.keys, mismatch, claim);
}

std::vector<Statement> statements_of(const Answer& answer, Subject subject) {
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
  return {
      statement("no run has undefined behaviour of the kinds that are checked", {undefined}),
      statement("every run ends, without a crash", {hang, crash}),
      statement(subject == Subject::pair ? "the two results are equal" : "the answer is the winner",
                {wrong, output}),
      // Once a single call or game fails, this is not looked into.
      {subject == Subject::program ? "all this is so with two games as well as with one"
                                   : "all this is so whatever calls came before",
       answer.causes.empty() ? Verdict::holds : Verdict::incomplete}};
}

}  // namespace

Summary open_summary(const ClaimInfo& claim, std::optional<Range> range) {
  return {.job = Job{claim, {InputKind::range, range.value_or(Range()), range.value_or(Range())}},
          .scope = Scope::exhaustive,
          .extent = Extent{range, range ? RangeSet(*range) : RangeSet()},
          .evidence = CodeEvidence(),
          .origin = current_origin()};
}

Mismatch placed_at(const std::vector<u64>& input, Mismatch mismatch, const ClaimInfo& claim) {
  if (has_numbered_inputs(claim)) {
    Keys keys{};
    std::ranges::copy(input, keys.begin());
    mismatch.n = n_at(claim.axes, keys);
    return mismatch;
  }
  std::vector<std::string> texts;
  for (const Axis& axis : claim.axes)
    texts.push_back(exact_text(axis.bits_at(input[texts.size()]), axis.format));
  mismatch.annotations.push_back({std::string(kArgumentsKey), std::move(texts), true, ""});
  return mismatch;
}

void enter_decision(Summary& summary, const Decision& decision, Subject subject) {
  const Answer& answer = decision.answer;
  ensure(answer.decided, "only a decision is entered");
  const ClaimInfo& claim = summary.job.claim;
  auto& evidence = std::get<CodeEvidence>(summary.evidence);
  evidence.statements = statements_of(answer, subject);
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

std::vector<FailingInput> wrong_answers_in(const Answer& answer) {
  std::map<std::vector<u64>, FailingInput> by_input;
  for (const FailingInput& input : answer.smallest) by_input.emplace(input.keys, input);
  for (const Cause& cause : answer.causes) by_input.emplace(cause.first.keys, cause.first);
  for (const FailingRegion& region : answer.regions)
    by_input.emplace(region.first.keys, region.first);
  std::vector<FailingInput> wrong;
  for (auto& [keys, input] : by_input) {
    if (is_wrong(input)) wrong.push_back(std::move(input));
  }
  return wrong;
}

Answer with_only(std::vector<FailingInput> confirmed, const Answer& answer) {
  Answer left{.exact = false};
  std::ranges::remove_copy_if(answer.causes, std::back_inserter(left.causes), is_wrong,
                              &Cause::first);
  if (!confirmed.empty())
    left.causes.push_back({.count = std::to_string(confirmed.size()), .first = confirmed.front()});
  std::ranges::sort(left.causes, {}, [](const Cause& cause) { return cause.first.keys; });
  left.smallest = std::move(confirmed);
  std::ranges::remove_copy_if(answer.smallest, std::back_inserter(left.smallest), is_wrong);
  std::ranges::sort(left.smallest, {}, &FailingInput::keys);
  left.smallest.resize(std::min(left.smallest.size(), answer.smallest.size()));
  left.decided = !left.causes.empty();
  left.obstacle = "the proof finds wrong answers that your own build does not give";
  return left;
}

}  // namespace everyn::source_proofs
