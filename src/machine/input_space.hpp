// The inputs as variables of decision diagrams, the most significant bits first. The bits of a
// function's arguments are interleaved: in any other order a mere sum outgrows the cap. A program's
// games do not meet in a sum, and if there are many one follows the other.
#pragma once

#include "machine/subjects.hpp"

namespace everyn::machine {

using code_proofs::Input;
using symbolic::Bit;

class InputSpace {
 public:
  explicit InputSpace(const code_proofs::Question& question);

  /// Outside the ranges they repeat values from inside, so code never sees any other.
  [[nodiscard]] const Givens& givens() const { return givens_; }

  /// The inputs within the ranges for which a condition may hold, whichever way the free choices
  /// go.
  [[nodiscard]] Bit set_of(const Word& condition) const;

  /// Exact, in decimal.
  [[nodiscard]] std::string count(const Bit& set) const;

  /// Ordered by the first parameter, then by the second, and so on.
  [[nodiscard]] std::vector<Input> smallest(const Bit& set, std::size_t most) const;

  /// The low 64 bits of a word at one input.
  [[nodiscard]] u64 at(const Word& word, const Input& input) const;

 private:
  struct Position {
    std::size_t parameter;
    unsigned place;
    unsigned variable;
  };

  Word add_parameter(const Axis& axis, std::size_t parameter);
  GameText text_of(const Word& n, Range range, unsigned length, unsigned variable,
                   bool cuts_at_winner);
  void collect(const Bit& set, std::size_t next, Input& prefix, std::size_t most,
               std::vector<Input>& found) const;

  std::vector<Position> positions_;  // in the order of significance
  unsigned variables_ = 0;
  std::optional<symbolic::Diagrams> diagrams_;
  Bit in_ranges_{true};
  Bit free_{true};                       // the conjunction of the variables that are no input
  std::map<unsigned, Bit> definitions_;  // of the variables that stand in for large diagrams
  Givens givens_;
};

}  // namespace everyn::machine
