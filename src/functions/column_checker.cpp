#include "functions/column_checker.hpp"

#include "base/contract.hpp"
#include "functions/judge.hpp"
#include "inputs/input_text.hpp"
#include "os/console.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

class ColumnChecker final : public Checker {
 public:
  ColumnChecker(PairRun& run, Method method)
      : run_(run),
        method_(method),
        column_(run.pair.axes),
        reference_(run.reference.make_evaluator()),
        candidate_(run.candidate.make_evaluator()),
        condition_(run.condition_evaluator()),
        judge_(run.pair, *reference_, *candidate_, method) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    // A function that worked ahead would run into the known incident again.
    expect(run_.incidents.has_any_in(values) ? std::nullopt : std::optional{values});
    for_each_aligned_piece(values, Column::kBits, [&](Range piece) {
      column_.fill(piece);
      check_column(run_.incidents.has_any_in(piece), findings, stop);
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    for (std::size_t at = 0; at < values.size(); at += Column::kSize) {
      fill(values.subspan(at, std::min(Column::kSize, values.size() - at)));
      check_column(run_.incidents.size() > 0, findings, stop);
    }
  }

  std::vector<std::string> take_remarks() override {
    for (const Evaluator* evaluator : {reference_.get(), candidate_.get()}) {
      if (auto remark = evaluator->remark()) remarks_.push_back(std::move(*remark));
    }
    return std::exchange(remarks_, {});
  }

 private:
  // With a condition, only that may work ahead.
  void expect(std::optional<Range> values) {
    if (condition_) condition_->expect(std::exchange(values, std::nullopt));
    reference_->expect(values);
    candidate_->expect(values);
  }

  void fill(std::span<const u64> values) {
    column_.fill(values, [&](std::size_t place) { return keys_at(run_.pair.axes, values[place]); });
  }

  void check_column(bool may_hold_incidents, Findings& findings, const StopToken& stop) {
    const auto take = [&](std::size_t from, std::size_t to) {
      if (condition_) {
        admit(from, to, findings, stop);
      } else {
        check_stretch(from, to, findings, stop);
      }
    };
    const std::size_t values_after = findings.values.size() + column_.size();
    admitted_.clear();
    std::size_t from = 0;
    for (std::size_t place = 0; may_hold_incidents && place < column_.size(); ++place) {
      if (const auto known = run_.incidents.at(column_.n(place))) {
        take(from, place);
        judge_.count_unanswered(*known, findings);
        from = place + 1;
      }
    }
    take(from, column_.size());
    if (condition_) check_admitted(findings, stop);
    // A known incident and a new one come in another order, so with a condition the audit compares
    // only the tallies, which have the digest.
    if (condition_ && findings.keeps_values) findings.values.assign(values_after, 0);
    if (method_ != Method::plain && ubsan_has_reported())
      throw GivenUp(
          "a report of UBSan in this process, which it would not repeat for these inputs");
  }

  void admit(std::size_t from, std::size_t to, Findings& findings, const StopToken& stop) {
    while (from < to) {
      stop.poll();
      const Reach reach = condition_->run(column_, from, to);
      for (; from < reach.end; ++from) {
        if (condition_->is_true_at(from)) {
          admitted_.push_back(column_.n(from));
        } else {
          ++findings.tally.totals[run_.pair.info.totals.size() - 1];
        }
      }
      if (reach.failure) record({.n = column_.n(from++)}, *reach.failure, findings);
    }
  }

  // They are moved together, as a call costs too much for each run of them to have its own.
  void check_admitted(Findings& findings, const StopToken& stop) {
    if (admitted_.size() < column_.size()) fill(admitted_);
    check_stretch(0, admitted_.size(), findings, stop);
  }

  void check_stretch(std::size_t from, std::size_t to, Findings& findings, const StopToken& stop) {
    const unsigned layouts = std::max(reference_->layouts(), candidate_->layouts());
    if (layouts == 1) {
      run_and_judge(from, to, findings, stop);
      return;
    }
    for (std::size_t place = from; place < to; ++place) {
      use_layout(worst_layout(place, layouts, stop));
      run_and_judge(place, place + 1, findings, stop);
    }
  }

  void use_layout(unsigned layout) {
    reference_->use_layout(layout);
    candidate_->use_layout(layout);
  }

  // The first in which the input fails, or else the one with the largest error.
  unsigned worst_layout(std::size_t place, unsigned layouts, const StopToken& stop) {
    std::pair<double, unsigned> worst{0, 0};
    for (unsigned layout = 0; layout < layouts && worst.first < HUGE_VAL; ++layout) {
      stop.poll();
      use_layout(layout);
      const bool troubled = candidate_->run(column_, place, place + 1).failure ||
                            reference_->run(column_, place, place + 1).failure;
      if (!troubled) judge_.measure(place, place + 1);
      const double badness =
          troubled || judge_.fails_at(0) ? HUGE_VAL : judge_.measured().errors[0];
      if (badness > worst.first) worst = {badness, layout};
    }
    return worst.second;
  }

  // Each function runs until it meets failure, and goes on once the other has caught up.
  void run_and_judge(std::size_t from, std::size_t to, Findings& findings, const StopToken& stop) {
    Reach candidate;
    Reach reference;
    while (from < to) {
      stop.poll();
      if (candidate.end <= from && !candidate.failure)
        candidate = candidate_->run(column_, from, to);
      if (candidate.failure && candidate.failure->ends_run)
        record({.n = column_.n(candidate.end)}, *candidate.failure, findings);
      if (reference.end <= from && !reference.failure)
        reference = reference_->run(column_, from, to);
      const std::size_t end = std::min(candidate.end, reference.end);
      judge_.judge(column_, from, end, findings);
      if (end < to) record_failure_at(end, reference, candidate, findings);
      from = end + 1;
    }
  }

  void record_failure_at(std::size_t place, Reach& reference, Reach& candidate,
                         Findings& findings) {
    Mismatch mismatch{.n = column_.n(place)};
    std::optional<CallFailure> worst;
    const auto take = [&](Reach& reach, const Evaluator& evaluator) -> std::optional<u64> {
      if (reach.end > place) return comparable_bits(run_.pair, evaluator.results().from(place));
      if (!worst || (reach.failure && (reach.failure->ends_run ||
                                       (reach.failure->is_incident() && !worst->is_incident()))))
        worst = reach.failure;
      reach.failure.reset();
      return std::nullopt;
    };
    mismatch.expected = take(reference, *reference_);
    mismatch.actual = take(candidate, *candidate_);
    if (!worst) break_contract("a function that stops early says why");
    record(std::move(mismatch), *worst, findings);
  }

  void record(Mismatch mismatch, const CallFailure& failure, Findings& findings) {
    mismatch.kind = failure.kind;
    mismatch.detail = failure.detail;
    const bool is_new = failure.is_incident() && method_ != Method::plain;
    // One that another thread meets at the same moment as the last stays unchecked.
    if (is_new && !run_.incidents.add(mismatch.n, mismatch, kMostIncidents)) give_up(failure);
    judge_.count_unanswered(mismatch, findings);
    if (is_new) {
      // Said at once, because what the call has left behind may yet end the process.
      remarks_.push_back(incident_text(mismatch, run_.pair.info));
      inform(printable(remarks_.back()));
      if (failure.kind == MismatchKind::hang) run_.watchdog.note_hang();
    }
    const bool is_last = failure.left_a_loop || run_.incidents.size() == kMostIncidents;
    if (failure.ends_run || (is_new && is_last)) give_up(failure);
  }

  [[noreturn]] void give_up(const CallFailure& last) {
    run_.watchdog.call_off();
    if (last.left_a_loop) throw GivenUp("a crash or hang in a parallel loop of the function's own");
    throw GivenUp(last.ends_run ? "a sanitizer that cannot go on after its report"
                                : fmt::format("{} crashes or hangs", kMostIncidents));
  }

  PairRun& run_;
  Method method_;
  Column column_;
  std::unique_ptr<Evaluator> reference_;
  std::unique_ptr<Evaluator> candidate_;
  std::unique_ptr<Evaluator> condition_;
  std::vector<u64> admitted_;
  Judge judge_;
  std::vector<std::string> remarks_;
};

}  // namespace

std::unique_ptr<Checker> make_column_checker(PairRun& run, Method method) {
  return std::make_unique<ColumnChecker>(run, method);
}

}  // namespace everyn
