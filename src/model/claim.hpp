// The boundary between the driver, which knows no game, and a claim, which knows no thread,
// file or terminal. Calls are virtual per batch and inlined per N.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "text/duration.hpp"
#include "model/job.hpp"
#include "model/mismatch.hpp"
#include "base/stop.hpp"
#include "model/tally.hpp"

namespace everyn {

struct Findings {
  explicit Findings(std::size_t capacity) : listed(capacity) {}

  /// Counts a mismatch. `describe` runs only if it is small enough to be listed.
  template <class Describe>
  void mismatch(u64 n, Describe describe) {
    ++tally.mismatches;
    if (listed.wants(n)) listed.add(describe());
  }

  void wrong(u64 n, u64 expected, u64 actual) {
    mismatch(n, [&] { return Mismatch{.n = n, .expected = expected, .actual = actual}; });
  }

  Tally tally;
  MismatchList listed;
};

/// One worker's means of checking values. It may keep scratch space, but no results.
class Checker {
 public:
  virtual ~Checker() = default;

  /// `values` lies within one page.
  virtual void check(Range values, Findings& findings, const StopToken& stop) = 0;
  virtual void check(std::span<const u64> values, Findings& findings, const StopToken& stop) = 0;
};

/// Thrown by a checker for a batch of several values that would take too long as a whole. The
/// driver comes back with smaller ones, so that each costly value is recorded on its own.
class SplitBatch : public std::exception {};

class Claim {
 public:
  explicit Claim(ClaimInfo info) : info_(std::move(info)) {}
  virtual ~Claim() = default;

  [[nodiscard]] const ClaimInfo& info() const { return info_; }
  [[nodiscard]] virtual std::unique_ptr<Checker> checker() const = 0;

  /// The plainest way to the same findings, on which the driver replays samples and mismatches.
  /// Null if the checker does its own replays.
  [[nodiscard]] virtual std::unique_ptr<Checker> auditor() const { return checker(); }

  /// A few milliseconds of known answers. Throws RunError.
  virtual void self_check() const {}

  [[nodiscard]] virtual std::string kernel() const { return "scalar"; }

  /// What a batch costs however small it is, such as starting a process.
  [[nodiscard]] virtual Seconds batch_overhead() const { return {}; }

  /// How long the driver lets a block grow.
  [[nodiscard]] virtual Seconds block_time() const { return Seconds(0.05); }

 private:
  ClaimInfo info_;
};

struct ClaimRequest {
  std::string name{};  ///< Empty for the program's default.
  Parameters parameters{};
  Candidate candidate{};
  std::string kernel = "auto";
};

/// Throws BadInput.
using ClaimFactory = std::function<std::shared_ptr<const Claim>(const ClaimRequest&)>;

/// A checker that takes one N at a time. `Check` is called as check(n, findings, stop), adds to
/// the totals and mismatches, and returns the simulator's value.
template <class Check>
class SerialChecker final : public Checker {
 public:
  explicit SerialChecker(Check check) : check_(std::move(check)) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    u128 sum = 0;
    for_each_value(values, [&](u64 n) {
      stop.poll();
      sum += check_(n, findings, stop);
    });
    findings.tally.digest += Digest::of(values.first, values.size(), sum);
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    for (const u64 n : values) check(Range{n, n}, findings, stop);
  }

 private:
  Check check_;
};

template <class Check>
std::unique_ptr<Checker> serial_checker(Check check) {
  return std::make_unique<SerialChecker<Check>>(std::move(check));
}

}  // namespace everyn
