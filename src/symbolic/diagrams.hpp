// Binary decision diagrams on BuDDy. Their variables are the bits of the input.
#pragma once

#include EVERYN_BUDDY_HEADER

// In C++ the header turns this name into a function on its own class.
#undef bdd_ithvar

#include <utility>
#include <vector>

#include "base/types.hpp"
#include "symbolic/too_hard.hpp"

namespace everyn::symbolic {

/// A bit that depends on the input; equally, the set of inputs for which it is 1. Operations throw
/// TooHard.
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
  friend bool operator==(const Bit& a, const Bit& b) { return a.node_ == b.node_; }
  friend bool ever(const Bit& bit) { return bit.node_ != 0; }

  /// The same on `care`; elsewhere, its value at the nearest input in `care`, which is not empty.
  [[nodiscard]] Bit constrained_to(const Bit& care) const;

  /// The same on `care`, and elsewhere whatever tends to make the diagram small.
  [[nodiscard]] Bit simplified_for(const Bit& care) const;

  /// With `value` in place of a variable.
  [[nodiscard]] Bit given(unsigned variable, const Bit& value) const;

  /// Whether it is 1 for some values of the variables in a conjunction of them.
  [[nodiscard]] Bit for_some(const Bit& variables) const;

  /// Itself, or the variable that Diagrams::stand_in() has named for it.
  [[nodiscard]] Bit or_stand_in() const;

  /// Its value when each variable has the value at its number.
  [[nodiscard]] bool at(const std::vector<bool>& variables) const;

  [[nodiscard]] bool is_constant() const { return node_ < 2; }

  /// BuDDy's number for it: 0 and 1 are the constants.
  [[nodiscard]] BDD node() const { return node_; }

 private:
  struct Counted {};

  // BuDDy's own class calls the library for each copy of a constant, and most bits are constants.
  Bit(BDD node, Counted /*tag*/) : node_(node) {
    if (!is_constant()) bdd_addref(node_);
  }
  static Bit of(BDD node) { return {node, Counted()}; }

  BDD node_ = 0;
};

/// The function of three bits whose value at (a, b, c) is bit 4a + 2b + c of the table.
template <unsigned kTable>
Bit ternary(const Bit& a, const Bit& b, const Bit& c) {
  const auto from_row = [&](unsigned row) {
    return choose(c, Bit((kTable >> (row + 1) & 1U) == 1), Bit((kTable >> row & 1U) == 1));
  };
  return choose(a, choose(b, from_row(6), from_row(4)), choose(b, from_row(2), from_row(0)));
}

/// BuDDy keeps global state: one of these must outlive every Bit, and they run one at a time.
class Diagrams {
 public:
  /// Each collection empties BuDDy's caches, and a loop's rounds repeat much of each other's work.
  /// So it is quicker for a large proof if its table `starts_full` and does not grow.
  explicit Diagrams(int max_nodes, unsigned variables = 64, bool starts_full = false);
  Diagrams(const Diagrams&) = delete;
  Diagrams& operator=(const Diagrams&) = delete;
  ~Diagrams();

  /// From now on, a word's bit that comes out as `large` or its negation is replaced by `variable`.
  /// That is a cut point: what follows stays small, and covers more than can happen. A set is exact
  /// again once `large` is put back with Bit::given().
  static void stand_in(const Bit& variable, const Bit& large);
};

}  // namespace everyn::symbolic
