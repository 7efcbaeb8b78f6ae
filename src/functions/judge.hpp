// Turns the results of both functions into findings: mismatches, the digest, the largest errors and
// the histogram.
#pragma once

#include "claim/checker.hpp"
#include "functions/evaluator.hpp"
#include "functions/measure.hpp"

namespace everyn {

class Judge {
 public:
  /// All three outlive the judge.
  Judge(const FunctionPair& pair, const Evaluator& reference, const Evaluator& candidate,
        Method method)
      : pair_(pair), reference_(reference), candidate_(candidate), method_(method) {}

  /// Both evaluators have results from `from` up to, but not including, `to`.
  void judge(const Column& column, std::size_t from, std::size_t to, Findings& findings);

  /// The same, but it adds to no findings. The functions below then say what it has found, by
  /// places that count from `from`.
  void measure(std::size_t from, std::size_t to);

  [[nodiscard]] const Measurements& measured() const { return measured_; }
  [[nodiscard]] bool fails_at(std::size_t place) const;
  [[nodiscard]] Mismatch mismatch_at(std::size_t place, u64 n) const;

  /// Counts an input for which a function has no result.
  void count_unanswered(const Mismatch& mismatch, Findings& findings) const;

 private:
  /// The part of a column that is being judged. Places count from its start.
  struct Stretch {
    const Column& column;
    std::size_t from;
    std::size_t size;

    [[nodiscard]] u64 n(std::size_t place) const { return column.n(from + place); }
  };

  bool passes_screen(const Stretch& stretch, Results expected, Results actual,
                     Findings& findings) const;
  [[nodiscard]] u64 sign_mask() const;
  [[nodiscard]] std::string other_difference(std::size_t place) const;
  void add_values(const Stretch& stretch, Findings& findings) const;
  double add_errors(const Stretch& stretch, ErrorUnit unit, Tally& tally) const;

  const FunctionPair& pair_;
  const Evaluator& reference_;
  const Evaluator& candidate_;
  Method method_;
  std::size_t from_ = 0;
  Measurements measured_;
};

}  // namespace everyn
