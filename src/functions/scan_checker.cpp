#include "functions/scan_checker.hpp"

#include "inputs/input_text.hpp"

namespace everyn {
namespace {

class ScanChecker final : public Checker {
 public:
  explicit ScanChecker(PairRun& run)
      : run_(run),
        caller_("a function", run.pair.candidate_modes, run.watchdog),
        columns_(make_column_checker(run, Method::fastest)) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    for_each_aligned_piece(values, kScanBits, [&](Range piece) {
      stop.poll();
      if (caller_.changes_modes() || run_.incidents.has_any_in(piece)) {
        columns_->check(piece, findings, stop);
      } else if (!scan(piece, findings)) {
        replay(piece, findings, stop);
      }
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    columns_->check(values, findings, stop);
  }

  std::vector<std::string> take_remarks() override {
    std::vector<std::string> remarks = columns_->take_remarks();
    if (unpinned_) remarks.push_back(*unpinned_);
    unpinned_.reset();
    return remarks;
  }

 private:
  static constexpr unsigned kScanBits = 14;

  // The sum of the reference's values. Nothing if any input differs or has failure.
  std::optional<u128> sum_if_all_agree(Range values) {
    const Axes& axes = run_.pair.axes;
    u128 sum = 0;
    bool all_agree = true;
    const auto scan_row = [&](const Keys& keys, u64 count) {
      Keys bits{};
      const std::size_t last = axes.size() - 1;
      for (std::size_t i = 0; i <= last; ++i) bits[i] = axes[i].bits_at(keys[i]);
      // A sum has no order, so negative floats are scanned from their other end.
      const u64 first = bits[last] - (axes[last].runs_backwards(keys[last]) ? count - 1 : 0);
      const detail::Sums sums =
          run_.pair.scan(bits.data(), first, static_cast<std::uint32_t>(count));
      sum += total_of(sums);
      all_agree &= sums.all_agree;
    };
    const auto scan_rows = [&] { for_each_row(axes, values, scan_row); };
    const auto name_inputs = [&](std::size_t /*place*/) {
      return "an input in " + inputs_range_text(values, run_.pair.info);
    };
    failure_ = caller_.call(std::cref(scan_rows), std::cref(name_inputs));
    return all_agree && !failure_ && !caller_.changes_modes() ? std::optional{sum} : std::nullopt;
  }

  bool scan(Range values, Findings& findings) {
    const auto sum = sum_if_all_agree(values);
    if (!sum) return false;
    // The loop gives only a sum, so for an audit it runs once more on each value alone.
    const std::size_t values_before = findings.values.size();
    for (u64 i = 0; findings.keeps_values && i < values.size(); ++i) {
      const auto value = sum_if_all_agree({values.first + i, values.first + i});
      if (!value) {
        findings.values.resize(values_before);
        return false;
      }
      findings.note_value(static_cast<u64>(*value));
    }
    if (run_.pair.has_sum) findings.tally.totals[0] += *sum;
    findings.tally.digest += Digest::of(values.first, values.size(), *sum);
    return true;
  }

  void replay(Range values, Findings& findings, const StopToken& stop) {
    const Count before = findings.tally.mismatches;
    const Seconds hang_limit = run_.watchdog.limit();
    const bool crashed = failure_ && failure_->kind == MismatchKind::crash;
    if (crashed && run_.incidents.size() == 0) {
      // If the call held a lock, the replay will hang at some innocent input.
      unpinned_ = fmt::format(
          "First, {} at an input in {}. What went wrong after that may be its consequence.",
          failure_->detail, inputs_range_text(values, run_.pair.info));
    }
    const Stopwatch watch;
    columns_->check(values, findings, stop);
    const auto pinned = run_.incidents.first_in(values);
    if (crashed && pinned && pinned->kind == MismatchKind::crash) unpinned_.reset();
    // Both functions ran in whatever modes one of them had left, so the loop's result says nothing.
    if (!failure_ && caller_.changes_modes()) return;
    // The loop cannot show its progress, so many slow calls look like one that hangs.
    const bool only_slow =
        failure_ && failure_->kind == MismatchKind::hang && watch.elapsed() > hang_limit / 2;
    const bool vanished =
        failure_ && failure_->is_incident() ? !pinned : findings.tally.mismatches == before;
    if (vanished && !only_slow) {
      throw AuditFailure(
          "a mismatch in {} was gone when checked again{}; the functions must always give the same "
          "answer for the same N",
          inputs_range_text(values, run_.pair.info), failure_ ? " (" + failure_->detail + ")" : "");
    }
  }

  PairRun& run_;
  Caller caller_;
  std::unique_ptr<Checker> columns_;
  std::optional<CallFailure> failure_;   // of the last scan
  std::optional<std::string> unpinned_;  // a crash that the replay has not found again
};

}  // namespace

std::unique_ptr<Checker> make_scan_checker(PairRun& run) {
  return std::make_unique<ScanChecker>(run);
}

}  // namespace everyn
