// What a built-in claim or a library function implements: a way to check values, in which calls are
// virtual for each batch and inlined for each N. A checker knows no thread, file or terminal.
#pragma once

#include <memory>
#include <span>

#include "base/errors.hpp"
#include "base/stop.hpp"
#include "coverage/mismatch.hpp"
#include "coverage/tally.hpp"

namespace everyn {

/// Where a checker writes what it finds.
struct Findings {
  /// Lists the smallest mismatch even if `capacity` is 0, because every tile keeps its own.
  explicit Findings(std::size_t capacity) : listed(std::max<std::size_t>(capacity, 1)) {}

  /// Counts a mismatch. `describe` runs only if it is small enough to be listed.
  template <class Describe>
  void mismatch(u64 n, Describe describe) {
    tally.count_mismatch(n);
    if (listed.wants(n)) listed.add(describe());
  }

  void wrong(u64 n, u64 expected, u64 actual) {
    mismatch(n, [&] { return Mismatch{.n = n, .expected = expected, .actual = actual}; });
  }

  /// Notes the simulator's value for the next N, if an audit has asked for the values.
  void note_value(u64 value) {
    if (keeps_values) [[unlikely]] {
      values.push_back(value);
    }
  }

  Tally tally;
  MismatchList listed;
  bool keeps_values = false;
  std::vector<u64> values;
};

/// One worker's means of checking values. It may keep scratch space, but no results.
class Checker {
 public:
  virtual ~Checker() = default;

  /// `values` lies within one page.
  virtual void check(Range values, Findings& findings, const StopToken& stop) = 0;
  virtual void check(std::span<const u64> values, Findings& findings, const StopToken& stop) = 0;

  /// What it has to add to the report since it was last asked. See WorkDone::remarks.
  virtual std::vector<std::string> take_remarks() { return {}; }
};

/// The fast way to check values that nearly always agree. `scan` says only whether they all do, and
/// adds to the findings only then. Otherwise `one_by_one` finds the mismatches. If it finds none,
/// the same values have given two results, and `suspect` names the likely cause.
template <class Scan, class OneByOne>
void scan_or_replay(Range values, Findings& findings, Scan scan, OneByOne one_by_one,
                    std::string_view suspect = "suspect the hardware") {
  if (scan()) return;
  const Count before = findings.tally.mismatches;
  one_by_one();
  if (findings.tally.mismatches == before) {
    throw AuditFailure("a mismatch in {}..{} was gone when checked again; {}", values.first,
                       values.last, suspect);
  }
}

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
      const u64 value = check_(n, findings, stop);
      findings.note_value(value);
      sum += value;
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
