#include "counter/claim.hpp"

#include "base/errors.hpp"
#include "counter/faster_scan.hpp"
#include "counter/formula_checker.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"

namespace everyn::counter {
namespace {

class ClosedFormChecker final : public Checker {
 public:
  ClosedFormChecker(const Kernel& kernel, Question question, InjectedFault fault)
      : group_(kernel, question, fault),
        scan_(kernel.functions(question)),
        question_(question),
        fault_(fault) {}

  // A scan says only whether all lanes agree. Ragged ends and mismatches need lane by lane.
  void check(Range values, Findings& findings, const StopToken& /*stop*/) override {
    const auto lane_by_lane = [&] {
      group_.play(values, findings.tally, [&] { compare(findings); });
    };
    if (values.first % kGroupSize == 0 && (values.last + 1) % kGroupSize == 0) {
      scan_or_replay(values, findings, [&] { return scan(values, findings); }, lane_by_lane);
    } else {
      lane_by_lane();
    }
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& /*stop*/) override {
    group_.play(values, findings.tally, [&] { compare(findings); });
  }

 private:
  bool scan(Range values, Findings& findings) {
    const Scan result = scan_(values, fault_, last_group_);
    if (!result.all_agree) return false;
    add_sums(findings.tally, question_, values.first, static_cast<u64>(values.size()), result);
    for (std::size_t lane = 0; findings.keeps_values && lane < kGroupSize; ++lane)
      findings.note_value(last_group_.at(lane));
    return true;
  }

  void compare(Findings& findings) const {
    group_.note_values(findings);
    const LaneValues& simulated = group_.simulated();
    const LaneValues& closed_form = group_.closed_form();
    group_.for_each_lane(differing_lanes(simulated, closed_form), [&](std::size_t lane) {
      findings.wrong(group_.n_at(lane), simulated.at(lane), closed_form.at(lane));
    });
  }

  Group group_;
  LaneValues last_group_;
  FasterScan scan_;
  Question question_;
  InjectedFault fault_;
};

ClaimInfo info_with(Question question, const UserFormula* user_formula) {
  ClaimInfo info = claim_info(question);
  if (user_formula != nullptr) info.candidate = user_formula->candidate();
  return info;
}

class CounterClaim final : public AuditedClaim {
 public:
  CounterClaim(Question question, const Kernel& kernel,
               std::shared_ptr<const UserFormula> user_formula, InjectedFault fault)
      : AuditedClaim(info_with(question, user_formula.get())),
        question_(question),
        kernel_(kernel),
        user_formula_(std::move(user_formula)),
        fault_(fault) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    if (user_formula_) return formula_checker(kernel_, question_, fault_, *user_formula_);
    return std::make_unique<ClosedFormChecker>(kernel_, question_, fault_);
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return serial_checker([this](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const u64 expected = answer(question_, simulate(n));
      const u64 actual = user_formula_ ? formula_answer(question_, user_formula_->value({&n, 1}))
                                       : answer(question_, closed_form(n));
      if (actual != expected) findings.wrong(n, expected, actual);
      findings.tally.totals[0] += expected;
      if (question_ == Question::moves) findings.tally.totals[1] += expected & 1U;
      return expected;
    });
  }

  void self_check() const override { quick_self_check(kernel_, question_); }
  [[nodiscard]] std::string kernel() const override { return std::string(kernel_.name); }

 private:
  Question question_;
  Kernel kernel_;
  std::shared_ptr<const UserFormula> user_formula_;
  InjectedFault fault_;
};

}  // namespace

std::optional<Question> question_named(std::string_view claim) {
  for (const Question question : {Question::moves, Question::winner}) {
    if (claim == claim_info(question).name) return question;
  }
  return std::nullopt;
}

std::shared_ptr<const AuditedClaim> make_claim(Question question, const Kernel& kernel,
                                               std::shared_ptr<const UserFormula> user_formula,
                                               InjectedFault fault) {
  return std::make_shared<CounterClaim>(question, kernel, std::move(user_formula), fault);
}

}  // namespace everyn::counter
