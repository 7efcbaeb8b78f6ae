// The maps from an index to an N. Ledgers hold indices, so these maps must never change.
#pragma once

#include <vector>

#include "model/claim.hpp"

namespace everyn {

class Inputs {
 public:
  static Inputs range(Range values);

  /// The range's whole pages in a fixed, evenly scattered order. Ragged ends keep their places.
  static Inputs spread(Range values);

  /// The edge values in the range, ascending.
  static Inputs edges(Range values);

  /// A hand-picked part of them, which no ledger can hold. `list` ascends and is not empty.
  static Inputs edges(Range values, std::vector<u64> list);

  /// A bit length drawn evenly, then a value of that length. Draws may repeat.
  static Inputs random(Range values, Count samples, u64 seed);

  [[nodiscard]] const InputSpec& spec() const { return spec_; }
  [[nodiscard]] u64 at(u64 index) const;

  /// Hands the values at `indices` to the checker, a batch at a time.
  void check(Range indices, Checker& checker, Findings& findings, const StopToken& stop) const;

 private:
  explicit Inputs(InputSpec spec) : spec_(spec) {}
  [[nodiscard]] u64 spread_at(u64 index) const;
  [[nodiscard]] u64 random_at(u64 index) const;

  InputSpec spec_;
  u64 first_page_ = 0;
  u64 pages_ = 0;
  u64 stride_ = 0;
  std::vector<u64> list_;
};

}  // namespace everyn
