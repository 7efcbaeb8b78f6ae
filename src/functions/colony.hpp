// Differential evolution among the close neighbours of one float. Over some millions of them, each
// rounding error inside a function is a sawtooth of the input, with a steady slope. So if the
// errors line up at a, b and c, they are likely to line up at a + b - c too, and may line up
// better.
//
// The reference is all but a parabola there. So a colony tries many children on the candidate
// alone, and hands on only those that lie farthest from the parabola. That only chooses inputs:
// each error that is reported was measured against the reference itself.
#pragma once

#include "functions/trial.hpp"
#include "inputs/typed_samples.hpp"

namespace everyn {

class Colony {
 public:
  /// `axis` is of floats.
  Colony(const Axis& axis, u64 centre);

  [[nodiscard]] bool is_spent() const;

  /// Chooses the inputs of the next round.
  void propose(Draws& draws, const Trial::Preview& preview, std::span<Keys> inputs) const;
  void learn(std::span<const Keys> inputs, std::span<const Outcome> outcomes);

 private:
  /// By the distance from the window's start. `base` is kept apart, so that doubles suffice.
  struct Parabola {
    double base = 0;
    std::array<double, 3> coefficients{};
  };

  [[nodiscard]] u64 child(Draws& draws) const;
  [[nodiscard]] double distance_from_parabola(u64 key, double actual) const;
  void fit_parabola(std::span<const Outcome> outcomes);

  Range nest_;    // of the first members
  Range window_;  // of all
  unsigned age_ = 0;
  unsigned last_record_ = 0;
  Parabola parabola_;
  std::vector<Maximum> members_;
};

}  // namespace everyn
