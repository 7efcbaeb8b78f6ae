// A user's closed form, as the claims see it.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "inputs/job.hpp"

namespace everyn {

class UserFormula {
 public:
  /// One worker's fast path for formulas in one variable.
  class Evaluator {
   public:
    static constexpr std::size_t kMaxSize = 1024;

    /// One bit of each of kMaxSize values.
    using Plane = std::array<u64, kMaxSize / 64>;

    /// As much of each value as it takes to compare it with a small number.
    struct alignas(64) Sliced {
      std::array<Plane, 6> low_bits;
      Plane any_higher_bit;
    };

    virtual ~Evaluator() = default;

    /// The result is valid until the next call.
    virtual std::span<const u64> values(std::span<const u64> n) = 0;

    /// The same for the kMaxSize values from `first`, a multiple of that. It is null for a formula
    /// that is quicker by values().
    virtual const Sliced* sliced_values(u64 /*first*/) { return nullptr; }
  };

  virtual ~UserFormula() = default;
  [[nodiscard]] virtual Candidate candidate() const = 0;

  /// `variables` is N, then the heaps if the game has several.
  [[nodiscard]] virtual u64 value(std::span<const u64> variables) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator() const = 0;
};

}  // namespace everyn
