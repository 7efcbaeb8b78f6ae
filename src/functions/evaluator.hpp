// Gets one function's results for a column of inputs.
#pragma once

#include <memory>

#include "functions/column.hpp"
#include "functions/effects.hpp"
#include "functions/pair.hpp"
#include "functions/shared_record.hpp"
#include "guard/caller.hpp"

namespace everyn {

/// One of the functions of a check, with what all workers share about it.
struct Side {
  const FunctionPair& pair;
  const LoadedFunction& function;
  std::string role;
  FloatModes modes;
  Watchdog& watchdog;

  /// The inputs that crash or hang a batched function, whichever batch they are in.
  SharedRecord<CallFailure> culprits{};

  std::unique_ptr<Evaluator> make_evaluator() { return function.make_evaluator(*this); }
};

/// How far an evaluator got. There are results up to `end`, and any failure is at `end` itself.
struct Reach {
  std::size_t end = 0;
  std::optional<CallFailure> failure{};
};

class Evaluator {
 public:
  explicit Evaluator(Side& side) : side_(side), caller_(side.role, side.modes, side.watchdog) {}
  virtual ~Evaluator() = default;

  /// Works from `from` up to, but not including, `to`, and stops at the first failure.
  virtual Reach run(const Column& column, std::size_t from, std::size_t to) = 0;

  /// The next columns count up through these values, so it may work ahead. Nothing that it has
  /// worked out before is used again.
  virtual void expect(std::optional<Range> /*values*/) {}

  /// In how many ways each input should be tried. They are numbered from 0.
  [[nodiscard]] virtual unsigned layouts() const { return 1; }
  virtual void use_layout(unsigned /*layout*/) {}

  [[nodiscard]] virtual bool changes_modes() const { return caller_.changes_modes(); }

  /// What the report should say of the function, if anything.
  [[nodiscard]] std::optional<std::string> remark() const;

  /// What else a reader needs to know to reproduce the call for N.
  [[nodiscard]] virtual std::string circumstances(u64 /*n*/) const { return ""; }

  /// By place in the column.
  [[nodiscard]] Results results() const { return {side_.function.result, results_.data()}; }

  /// Only if the check compares effects.
  [[nodiscard]] Effects effects(std::size_t place) const { return effects_[place]; }

  /// For a function that returns an integer.
  [[nodiscard]] bool is_true_at(std::size_t place) const;

 protected:
  [[nodiscard]] Side& side() const { return side_; }
  Caller& caller() { return caller_; }
  Effects* effects_at(std::size_t place) { return &effects_[place]; }

  /// Calls `body`, which works from `from` on and keeps Caller::in_hand() current.
  Reach call_for(const Column& column, std::size_t from, std::size_t to,
                 const std::function<void()>& body);

  std::byte* result_at(std::size_t place) {
    return &results_[place * Results::bytes_of(side_.function.result)];
  }

 private:
  Side& side_;
  Caller caller_;
  alignas(64) std::array<std::byte, Column::kSize * Results::kMostBytes> results_{};
  std::array<Effects, Column::kSize> effects_{};
};

/// For a function that is inlined into `map`, and takes one input at a time.
std::unique_ptr<Evaluator> make_scalar_evaluator(Side& side, detail::Map map);

}  // namespace everyn
