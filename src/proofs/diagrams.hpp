// Binary decision diagrams on BuDDy. Their variables are the bits of the input, the most
// significant first. The members that speak of N are for diagrams of 64 variables.
#pragma once

#include <bdd.h>

// In C++ the header turns these names into functions on its own class.
#undef bdd_ithvar
#undef bdd_nithvar

#include <utility>
#include <vector>

#include "base/types.hpp"
#include "proofs/proof.hpp"

namespace everyn::proofs {

/// BuDDy keeps global state: one of these must outlive every Bit, and they run one at a time.
class Diagrams {
 public:
  explicit Diagrams(int max_nodes, unsigned variables = 64);
  Diagrams(const Diagrams&) = delete;
  Diagrams& operator=(const Diagrams&) = delete;
  ~Diagrams();
};

/// A bit that depends on N; equally, the set of N for which it is 1. Operations throw TooHard.
class Bit {
 public:
  Bit() = default;
  explicit Bit(bool value) : node_(value ? 1 : 0) {}
  Bit(const Bit& other) : Bit(other.node_, Counted()) {}
  Bit(Bit&& other) noexcept : node_(std::exchange(other.node_, 0)) {}
  Bit& operator=(Bit other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Bit() {
    if (!is_constant()) bdd_delref(node_);
  }

  static Bit variable(unsigned number);

  friend Bit operator&(const Bit& a, const Bit& b);
  friend Bit operator|(const Bit& a, const Bit& b);
  friend Bit operator^(const Bit& a, const Bit& b);
  friend Bit operator~(const Bit& a);
  friend Bit and_not(const Bit& a, const Bit& b);
  friend Bit choose(const Bit& condition, const Bit& yes, const Bit& no);
  friend Bit operator&&(const Bit& a, const Bit& b) { return a & b; }
  friend Bit operator||(const Bit& a, const Bit& b) { return a | b; }
  friend bool operator==(const Bit& a, const Bit& b) { return a.node_ == b.node_; }
  friend bool ever(const Bit& bit) { return bit.node_ != 0; }

  /// The same on `care`; elsewhere, its value at the nearest N in `care`, which is not empty.
  [[nodiscard]] Bit constrained_to(const Bit& care) const;

  /// The same on `care`, and elsewhere whatever tends to make the diagram small.
  [[nodiscard]] Bit simplified_for(const Bit& care) const;

  /// With one variable fixed.
  [[nodiscard]] Bit given(unsigned variable, bool value) const;

  /// Its value when each variable has the value at its number.
  [[nodiscard]] bool at(const std::vector<bool>& variables) const;
  [[nodiscard]] bool at(u64 n) const;

  [[nodiscard]] bool is_constant() const { return node_ < 2; }

  /// BuDDy's number for it: 0 and 1 are the constants.
  [[nodiscard]] BDD node() const { return node_; }

  /// Exact. BuDDy's own count is a double.
  [[nodiscard]] Count count() const;
  [[nodiscard]] std::vector<u64> smallest(std::size_t most) const;

  /// Its members in each aligned block of `level` that has any, ascending.
  [[nodiscard]] std::vector<FailingTile> by_tile(unsigned level) const;

 private:
  struct Counted {};

  // BuDDy's own class calls the library for each copy of a constant, and most bits are constants.
  Bit(BDD node, Counted /*tag*/) : node_(node) {
    if (!is_constant()) bdd_addref(node_);
  }
  static Bit of(BDD node) { return {node, Counted()}; }

  BDD node_ = 0;
};

/// The count, the smallest and the regions of the N in `failing`, which lie in the request's range.
Result result_of(std::vector<Conclusion> conclusions, const Bit& failing, const Request& request,
                 const Describe& describe);

}  // namespace everyn::proofs
