#include "candidate/solution_claim.hpp"

#include "candidate/casebook.hpp"
#include "candidate/examiner.hpp"
#include "base/errors.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"

namespace everyn::candidate {
namespace {

using counter::Question;

// Below this size a new process costs little, and shows what a function carries between calls.
constexpr std::size_t kReuseProcessFrom = 4096;

struct Prepared {
  explicit Prepared(const Candidate& candidate)
      : solution(candidate.kind == CandidateKind::code
                     ? source_solution(candidate.text, scratch)
                     : command_solution(candidate.text, scratch)) {}

  process::ScratchFolder scratch;
  process::OrphanKeeper orphans;
  Solution solution;
  StartTime start_time;
  Casebook casebook;
};

[[noreturn]] void refuse_unsteady(u64 n) {
  throw RunError(
      "the solution went wrong near N = {} but not when asked again; its answers vary from run to "
      "run",
      n);
}

class SolutionChecker final : public Checker {
 public:
  SolutionChecker(Prepared& prepared, const counter::Kernel& kernel)
      : group_(kernel, Question::winner),
        casebook_(prepared.casebook),
        examiner_(prepared.solution, prepared.start_time) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    const Batch batch{values.first, {}, static_cast<std::size_t>(values.size())};
    judge(batch, simulate(values, batch, findings.tally), findings, stop);
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    judge(Batch::of(values), simulate(values, Batch::of(values), findings.tally), findings, stop);
  }

 private:
  template <class Values>
  Winners simulate(Values values, const Batch& batch, Tally& tally) {
    Winners winners(batch.size);
    std::size_t done = 0;
    group_.play(values, tally, [&] {
      const counter::LaneValues& played = group_.trace().simulated;
      if (group_.lanes().size() == counter::kGroupSize && done % 64 == 0) {
        std::ranges::copy(played.planes[0], &winners.words()[done / 64]);
        done += counter::kGroupSize;
      } else {
        for_each_value(group_.lanes(), [&](u64 lane) { winners.set(done++, played.at(lane)); });
      }
    });
    for (u64 sample = 0; sample < 8; ++sample)
      replay(batch, winners, mix(batch.at(0) + sample) % batch.size);
    return winners;
  }

  static void replay(const Batch& batch, const Winners& expected, std::size_t i) {
    if (expected.at(i) != true_winner(batch.at(i))) {
      throw RunError(
          "a replay on the plain simulator disagrees at N = {}; nothing of that block was "
          "recorded. Suspect the hardware",
          batch.at(i));
    }
  }

  [[noreturn]] void narrow_down(const std::optional<Mismatch>& fault) {
    if (fault) casebook_.keep(*fault);
    throw SplitBatch();
  }

  void judge(const Batch& batch, const Winners& expected, Findings& findings,
             const StopToken& stop) {
    if (batch.size == 1) {
      casebook_.inquire([&] { judge_one(batch.at(0), findings, stop); });
      return;
    }
    if (casebook_.keeps_any_of(batch)) throw SplitBatch();
    Answers answers = examiner_.run(batch, batch.size < kReuseProcessFrom, stop);
    const auto all_right = [&] {
      return !answers.breakdown && std::ranges::equal(answers.winners.words(), expected.words());
    };
    // A used process may just have run out of memory that the function never frees.
    if (!all_right() && answers.from_used_process) answers = examiner_.run(batch, true, stop);
    if (!all_right())
      casebook_.inquire([&] { judge_faults(batch, expected, answers, findings, stop); });
  }

  void judge_faults(const Batch& batch, const Winners& expected, const Answers& answers,
                    Findings& findings, const StopToken& stop) {
    if (answers.breakdown) {
      const auto fault = examiner_.pin_breakdown(batch, *answers.breakdown, stop);
      if (!fault && answers.breakdown->kind != MismatchKind::hang)
        refuse_unsteady(batch.at(answers.breakdown->suspect));
      narrow_down(fault);
    }
    for (std::size_t i = 0; i < batch.size; ++i) {
      if (answers.winners.at(i) == expected.at(i)) continue;
      if (findings.listed.wants(batch.at(i)))
        confirm_wrong(batch, expected, i, findings.listed.capacity(), stop);
      findings.wrong(batch.at(i), expected.at(i), answers.winners.at(i));
    }
  }

  void confirm_wrong(const Batch& batch, const Winners& expected, std::size_t i, std::size_t listed,
                     const StopToken& stop) {
    replay(batch, expected, i);
    if (!casebook_.enters_list(batch.at(i), listed) || examiner_.alone(batch.at(i), stop)) return;
    const auto fault = examiner_.pin_to_earlier(batch.part(0, i + 1), stop);
    if (!fault) refuse_unsteady(batch.at(i));
    narrow_down(fault);
  }

  void judge_one(u64 n, Findings& findings, const StopToken& stop) {
    auto fault = casebook_.take(n);
    if (!fault) fault = examiner_.alone(n, stop);
    if (!fault && n == 1) fault = one_among_others(stop);
    if (fault) findings.mismatch(n, [&] { return *fault; });
  }

  // N = 1 comes first in any ascending order, but some faults show only with others around it.
  std::optional<Mismatch> one_among_others(const StopToken& stop) {
    static constexpr std::array<u64, 5> kWithOne{2, 3, 1, 2, 3};
    static constexpr std::array<u64, 4> kWithout{2, 3, 2, 3};
    const auto fault = examiner_.first_fault(Batch::of(kWithOne), stop);
    if (!fault || examiner_.first_fault(Batch::of(kWithout), stop)) return std::nullopt;
    return Mismatch{
        .n = 1,
        .expected = true_winner(1),
        .kind = fault->kind,
        .detail = fmt::format("{}: in 2 3 1 2 3, {}", kOnlyInBatch, symptom_of(*fault))};
  }

  counter::Group group_;
  Casebook& casebook_;
  Examiner examiner_;
};

class PreparedClaim final : public SolutionClaim {
 public:
  PreparedClaim(ClaimInfo info, std::unique_ptr<Prepared> prepared, const counter::Kernel& kernel)
      : SolutionClaim(std::move(info)), prepared_(std::move(prepared)), kernel_(kernel) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return std::make_unique<SolutionChecker>(*prepared_, kernel_);
  }
  [[nodiscard]] std::unique_ptr<Checker> auditor() const override { return nullptr; }
  void self_check() const override { counter::quick_self_check(kernel_, Question::winner); }
  [[nodiscard]] std::string kernel() const override { return std::string(kernel_.name); }
  [[nodiscard]] bool has_open_case() const override { return prepared_->casebook.has_open_case(); }

  [[nodiscard]] Seconds batch_overhead() const override { return prepared_->start_time.get(); }

  // Long enough that starting the process is a small part of it.
  [[nodiscard]] Seconds block_time() const override {
    const Seconds start = prepared_->start_time.get();
    return std::clamp(20 * start, Seconds(0.1), std::max(Seconds(0.5), 4 * start));
  }

 private:
  std::unique_ptr<Prepared> prepared_;
  counter::Kernel kernel_;
};

}  // namespace

std::shared_ptr<const SolutionClaim> make_solution_claim(const Candidate& candidate,
                                                         const counter::Kernel& kernel) {
  auto prepared = std::make_unique<Prepared>(candidate);
  ClaimInfo info = counter::claim_info(Question::winner);
  info.candidate = {candidate.kind, candidate.text, prepared->solution.fingerprint};
  return std::make_shared<PreparedClaim>(std::move(info), std::move(prepared), kernel);
}

}  // namespace everyn::candidate
