// The maps from an index to an N. Work, shards and ledgers all count in indices, so they need not
// know whether the values are a range, a list or random draws. Ledgers hold indices, so these maps
// must never change.
#pragma once

#include <span>

#include "inputs/block.hpp"
#include "inputs/job.hpp"
#include "inputs/value_list.hpp"

namespace everyn {

/// A series of pages. Number j of them is first_page + (position + j * stride) % pages.
struct PageWalk {
  u64 first_page = 0;
  u64 pages = u64{1} << (64 - kPageBits);
  u64 stride = 1;
  u64 position = 0;
};

class Inputs {
 public:
  static Inputs range(Range values);

  /// The range's whole pages in a fixed, evenly scattered order. Ragged ends keep their places.
  static Inputs spread(Range values);

  /// The edge values in the range, ascending.
  static Inputs edges(Range values);

  /// A hand-picked part of them, which no ledger can hold. `list` is not empty.
  static Inputs edges(Range values, std::span<const u64> list);

  /// A bit length drawn evenly, then a value of that length. Draws may repeat.
  static Inputs random(Range values, Count samples, u64 seed);

  /// The values of a file. `list` is not empty.
  static Inputs file(Range values, ValueList list, std::string name);

  /// The inputs that a job names. For edges, its `indices` are not used. A job does not hold the
  /// values of a file, so for one this throws BadInput.
  static Inputs of(const Job& job);

  [[nodiscard]] const InputSpec& spec() const { return spec_; }
  [[nodiscard]] u64 at(u64 index) const;

  /// Whether the indices of one page stand for N that count up by one.
  [[nodiscard]] bool keeps_pages_whole() const {
    return spec_.kind == InputKind::range || spec_.kind == InputKind::spread;
  }

  /// For such inputs: the pages of N from that of `index` on, for as long as they are whole.
  [[nodiscard]] PageWalk walk_from(u64 index) const;

  /// The first of `indices` that stands for N, which one of them must.
  [[nodiscard]] u64 index_of(u64 n, Range indices) const;

  /// How many of `indices` stand for an N up to `last`. Random draws would have to be made one by
  /// one, so this is not for them.
  [[nodiscard]] Count count_up_to(u64 last, Range indices) const;

 private:
  explicit Inputs(InputSpec spec) : spec_(std::move(spec)) {}
  [[nodiscard]] u64 spread_at(u64 index) const;
  [[nodiscard]] u64 random_at(u64 index) const;
  [[nodiscard]] Count spread_up_to(u64 last, Range indices) const;

  InputSpec spec_;
  u64 first_page_ = 0;
  u64 pages_ = 0;
  u64 stride_ = 0;
  ValueList list_;
  Axes axes_;
};

}  // namespace everyn
