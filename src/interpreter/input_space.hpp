// The arguments as variables of decision diagrams. The most significant bits come first, and the
// bits of several arguments are interleaved: in any other order a mere sum outgrows the cap.
// A program's games do not meet in a sum, and there one follows the other.
#pragma once

#include "interpreter/value.hpp"
#include "proofs/diagrams.hpp"
#include "source_proofs/protocol.hpp"

namespace everyn::interpreter {

/// One key for each argument.
using Input = std::vector<u64>;

class InputSpace {
 public:
  explicit InputSpace(const source_proofs::Question& question);

  /// Outside the ranges they repeat values from inside, so code never sees any other.
  [[nodiscard]] const std::vector<Value>& arguments() const { return arguments_; }

  /// The inputs within the ranges for which a condition holds.
  [[nodiscard]] proofs::Bit set_of(const Value& condition) const;

  /// Exact, in decimal.
  [[nodiscard]] std::string count(const proofs::Bit& set) const;

  /// Ordered by the first argument, then by the second, and so on.
  [[nodiscard]] std::vector<Input> smallest(const proofs::Bit& set, std::size_t most) const;

  /// The low 64 bits of a value at one input.
  [[nodiscard]] u64 at(const Value& value, const Input& input) const;

 private:
  struct Position {
    std::size_t argument;
    unsigned place;
    unsigned variable;
  };

  void collect(const proofs::Bit& set, std::size_t next, Input& prefix, std::size_t most,
               std::vector<Input>& found) const;

  std::vector<Position> positions_;  ///< In the order of significance.
  proofs::Diagrams diagrams_;
  proofs::Bit in_ranges_{true};
  std::vector<Value> arguments_;
};

}  // namespace everyn::interpreter
