// A user's closed form, as the claims see it.
#pragma once

#include <memory>
#include <span>

#include "model/job.hpp"

namespace everyn {

class UserFormula {
 public:
  /// One worker's fast path for formulas in one variable.
  class Evaluator {
   public:
    static constexpr std::size_t kMaxSize = 1024;
    virtual ~Evaluator() = default;

    /// The result is valid until the next call.
    virtual std::span<const u64> values(std::span<const u64> n) = 0;
  };

  virtual ~UserFormula() = default;
  [[nodiscard]] virtual Candidate candidate() const = 0;

  /// `variables` is N, then the heaps if the game has several.
  [[nodiscard]] virtual u64 value(std::span<const u64> variables) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator() const = 0;
};

}  // namespace everyn
