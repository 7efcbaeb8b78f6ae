#include "counter/claim.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "base/tuning.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"

namespace everyn::counter {
namespace {

class ClosedFormChecker final : public Checker {
 public:
  ClosedFormChecker(const Kernel& kernel, Question question, Fault fault)
      : group_(kernel, question, fault),
        scan_(kernel.functions(question).scan),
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
    add_scan(findings.tally, question_, values.first, static_cast<u64>(values.size()), result);
    for (std::size_t lane = 0; findings.keeps_values && lane < kGroupSize; ++lane)
      findings.note_value(last_group_.at(lane));
    return true;
  }

  void compare(Findings& findings) const {
    group_.note_values(findings);
    const Trace& trace = group_.trace();
    GroupBits differ{};
    for (std::size_t k = 0; k < kCountPlanes; ++k) {
      for (std::size_t word = 0; word < kGroupWords; ++word) {
        differ[word] |= trace.simulated.planes[k][word] ^ trace.closed_form.planes[k][word];
      }
    }
    group_.for_each_lane(differ, [&](std::size_t lane) {
      findings.wrong(group_.n_at(lane), trace.simulated.at(lane), trace.closed_form.at(lane));
    });
  }

  Group group_;
  LaneValues last_group_;
  decltype(KernelFunctions::scan) scan_;
  Question question_;
  Fault fault_;
};

using LaneBytes = std::array<std::uint8_t, kGroupSize>;

// Eight lanes at a time: a table spreads the eight bits of a plane over eight bytes.
void unpack(const LaneValues& values, LaneBytes& bytes) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr auto kSpread = [] {
    std::array<u64, 256> table{};
    for (u64 byte = 0; byte < table.size(); ++byte) {
      for (u64 bit = 0; bit < 8; ++bit) table[byte] |= (byte >> bit & 1U) << (8 * bit);
    }
    return table;
  }();
  for (std::size_t octet = 0; octet < kGroupSize / 8; ++octet) {
    u64 eight = 0;
    for (std::size_t k = kCountPlanes; k-- > 0;) {
      eight =
          2 * eight +
          kSpread[std::to_integer<std::size_t>(std::as_bytes(std::span(values.planes[k]))[octet])];
    }
    std::memcpy(&bytes[8 * octet], &eight, sizeof eight);
  }
}

EVERYN_FOR_EACH_CPU bool all_agree(Question question, std::span<const std::uint8_t> expected,
                                   std::span<const u64> claimed) {
  u64 differ = 0;
  for (std::size_t i = 0; i < claimed.size(); ++i)
    differ |= expected[i] ^ formula_answer(question, claimed[i]);
  return differ == 0;
}

EVERYN_FOR_EACH_CPU void count_up(std::span<u64> values, u64 first) {
  for (u64& value : values) value = first++;
}

class FormulaChecker final : public Checker {
 public:
  FormulaChecker(const Kernel& kernel, Question question, Fault fault,
                 const UserFormula& user_formula)
      : group_(kernel, question, fault),
        question_(question),
        evaluator_(user_formula.evaluator()) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    group_.play(values, findings.tally, [&] {
      stop.poll();
      const std::span<u64> inputs(inputs_.data(), static_cast<std::size_t>(group_.lanes().size()));
      count_up(inputs, group_.n_at(group_.lanes().first));
      compare(inputs, findings);
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    group_.play(values, findings.tally, [&] {
      stop.poll();
      const auto size = static_cast<std::size_t>(group_.lanes().size());
      for (std::size_t lane = 0; lane < size; ++lane) inputs_[lane] = group_.n_at(lane);
      compare({inputs_.data(), size}, findings);
    });
  }

 private:
  void compare(std::span<const u64> inputs, Findings& findings) {
    const std::span<const u64> claimed = evaluator_->values(inputs);
    group_.note_values(findings);
    unpack(group_.trace().simulated, expected_);
    const auto expected = std::span(expected_).subspan(group_.lanes().first);
    if (all_agree(question_, expected, claimed)) return;
    // A wrong formula can fail at every N. Local copies keep the counting in registers.
    FailingValues failing = findings.tally.failing;
    u64 mismatches = 0;
    u64 smallest = kMaxU64;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (formula_answer(question_, claimed[i]) == expected[i]) continue;
      failing.add(inputs[i]);
      smallest = std::min(smallest, inputs[i]);
      ++mismatches;
    }
    findings.tally.failing = failing;
    findings.tally.mismatches += mismatches;
    for (std::size_t i = 0; i < inputs.size() && findings.listed.wants(smallest); ++i) {
      const u64 actual = formula_answer(question_, claimed[i]);
      if (actual != expected[i] && findings.listed.wants(inputs[i]))
        findings.listed.add({.n = inputs[i], .expected = expected[i], .actual = actual});
    }
  }

  static_assert(kGroupSize <= UserFormula::Evaluator::kMaxSize);
  Group group_;
  alignas(64) std::array<u64, kGroupSize> inputs_{};
  LaneBytes expected_{};
  Question question_;
  std::unique_ptr<UserFormula::Evaluator> evaluator_;
};

ClaimInfo info_with(Question question, const UserFormula* user_formula) {
  ClaimInfo info = claim_info(question);
  if (user_formula != nullptr) info.candidate = user_formula->candidate();
  return info;
}

class CounterClaim final : public AuditedClaim {
 public:
  CounterClaim(Question question, const Kernel& kernel,
               std::shared_ptr<const UserFormula> user_formula, Fault fault)
      : AuditedClaim(info_with(question, user_formula.get())),
        question_(question),
        kernel_(kernel),
        user_formula_(std::move(user_formula)),
        fault_(fault) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    if (user_formula_)
      return std::make_unique<FormulaChecker>(kernel_, question_, fault_, *user_formula_);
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
  Fault fault_;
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
                                               Fault fault) {
  return std::make_shared<CounterClaim>(question, kernel, std::move(user_formula), fault);
}

}  // namespace everyn::counter
