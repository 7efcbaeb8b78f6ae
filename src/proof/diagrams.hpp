// Binary decision diagrams over the 64 bits of N, on BuDDy.
#pragma once

#include <bdd.h>

#include <vector>

#include "base/types.hpp"
#include "proof/proof.hpp"

namespace everyn::proof {

/// BuDDy keeps global state: one of these must outlive every Bit, and they run one at a time.
class Diagrams {
 public:
  explicit Diagrams(int max_nodes);
  Diagrams(const Diagrams&) = delete;
  Diagrams& operator=(const Diagrams&) = delete;
  ~Diagrams();
};

/// A bit that depends on N; equally, the set of N for which it is 1. Operations throw TooHard.
class Bit {
 public:
  Bit() = default;
  explicit Bit(bool value) : node_(value ? bddtrue : bddfalse) {}

  static Bit of_n(unsigned place);

  friend Bit operator&(const Bit& a, const Bit& b);
  friend Bit operator|(const Bit& a, const Bit& b);
  friend Bit operator^(const Bit& a, const Bit& b);
  friend Bit operator~(const Bit& a);
  friend Bit and_not(const Bit& a, const Bit& b);
  friend Bit choose(const Bit& condition, const Bit& yes, const Bit& no);
  friend Bit operator&&(const Bit& a, const Bit& b) { return a & b; }
  friend Bit operator||(const Bit& a, const Bit& b) { return a | b; }
  friend bool ever(const Bit& bit) { return bit.node_.id() != bddfalse.id(); }

  /// The same on `care`; elsewhere, its value at the nearest N in `care`, which is not empty.
  [[nodiscard]] Bit constrained_to(const Bit& care) const;

  [[nodiscard]] bool at(u64 n) const;

  /// Exact. BuDDy's own count is a double.
  [[nodiscard]] Count count() const;
  [[nodiscard]] std::vector<u64> smallest(std::size_t most) const;

  /// Its members in each aligned block of `level` that has any, ascending.
  [[nodiscard]] std::vector<FailingTile> by_tile(unsigned level) const;

 private:
  explicit Bit(const bdd& node) : node_(node) {}

  bdd node_;
};

/// The count, the smallest and the regions of the N in `failing`, which lie in the request's range.
Result result_of(std::vector<Conclusion> conclusions, const Bit& failing, const Request& request,
                 const Describe& describe);

}  // namespace everyn::proof
