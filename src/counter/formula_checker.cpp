#include "counter/formula_checker.hpp"

#include <cstring>

#include "base/tuning.hpp"
#include "counter/group.hpp"

namespace everyn::counter {
namespace {

// Eight lanes at a time: a byte from each plane makes a matrix of 8 by 8 bits, which is transposed.
EVERYN_FOR_WIDEST_VECTORS void unpack(const LaneValues& values, std::uint8_t* __restrict bytes) {
  static_assert(std::endian::native == std::endian::little);
  for (std::size_t octet = 0; octet < kGroupSize / 8; ++octet) {
    u64 eight = 0;
    for (std::size_t k = 0; k < kCountPlanes; ++k)
      eight |= std::to_integer<u64>(std::as_bytes(std::span(values.planes[k]))[octet]) << (8 * k);
    const auto swap_across = [&](unsigned distance, u64 mask) {
      const u64 differ = (eight ^ eight >> distance) & mask;
      eight ^= differ ^ differ << distance;
    };
    swap_across(7, 0x00AA00AA00AA00AA);
    swap_across(14, 0x0000CCCC0000CCCC);
    swap_across(28, 0x00000000F0F0F0F0);
    std::memcpy(&bytes[8 * octet], &eight, sizeof eight);
  }
}

EVERYN_FOR_WIDEST_VECTORS bool all_agree(Question question, std::span<const std::uint8_t> expected,
                                         std::span<const u64> claimed) {
  u64 differ = 0;
  for (std::size_t i = 0; i < claimed.size(); ++i)
    differ |= expected[i] ^ formula_answer(question, claimed[i]);
  return differ == 0;
}

EVERYN_FOR_WIDEST_VECTORS bool planes_agree(Question question, const LaneValues& expected,
                                            const UserFormula::Evaluator::Sliced& claimed) {
  static_assert(std::tuple_size_v<decltype(claimed.low_bits)> == kCountPlanes);
  u64 differ = 0;
  for (std::size_t word = 0; word < kGroupWords; ++word) {
    u64 wrong_count = claimed.any_higher_bit[word];
    u64 not_zero = claimed.any_higher_bit[word];
    for (std::size_t k = 0; k < kCountPlanes; ++k) {
      wrong_count |= claimed.low_bits[k][word] ^ expected.planes[k][word];
      not_zero |= claimed.low_bits[k][word];
    }
    differ |= question == Question::moves ? wrong_count : not_zero ^ expected.planes[0][word];
  }
  return differ == 0;
}

EVERYN_FOR_WIDEST_VECTORS void count_up(std::span<u64> values, u64 first) {
  for (u64& value : values) value = first++;
}

class FormulaChecker final : public Checker {
 public:
  FormulaChecker(const Kernel& kernel, Question question, InjectedFault fault,
                 const UserFormula& user_formula)
      : group_(kernel, question, fault),
        question_(question),
        evaluator_(user_formula.evaluator()) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    group_.simulate(values, findings.tally, [&] {
      stop.poll();
      group_.note_values(findings);
      const Range piece{group_.n_at(group_.lanes().first), group_.n_at(group_.lanes().last)};
      const auto by_values = [&] {
        const std::span<u64> inputs(inputs_.data(), static_cast<std::size_t>(piece.size()));
        count_up(inputs, piece.first);
        compare(inputs, findings);
      };
      // Mismatches come in runs, and the planes do not say enough of them.
      const bool wants_planes = piece.size() == kGroupSize && !last_had_mismatches_;
      const auto* const sliced = wants_planes ? evaluator_->sliced_values(piece.first) : nullptr;
      if (sliced == nullptr) {
        by_values();
        return;
      }
      scan_or_replay(
          piece, findings, [&] { return planes_agree(question_, group_.simulated(), *sliced); },
          by_values);
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    group_.play(values, findings.tally, [&] {
      stop.poll();
      group_.note_values(findings);
      compare(group_.list(), findings);
    });
  }

 private:
  void compare(std::span<const u64> inputs, Findings& findings) {
    const std::span<const u64> claimed = evaluator_->values(inputs);
    unpack(group_.simulated(), expected_.data());
    const auto expected = std::span(expected_).subspan(group_.lanes().first);
    last_had_mismatches_ = !all_agree(question_, expected, claimed);
    if (!last_had_mismatches_) return;
    // A wrong formula can fail at every N. Local copies keep the counting in registers.
    FailingValues failing = findings.tally.failing;
    u64 mismatches = 0;
    u64 smallest = kMaxU64;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (formula_answer(question_, claimed[i]) == expected[i]) continue;
      failing.add(inputs[i]);
      smallest = std::min(smallest, inputs[i]);
      ++mismatches;
    }
    findings.tally.failing = failing;
    findings.tally.mismatches += mismatches;
    for (std::size_t i = 0; i < inputs.size() && findings.listed.wants(smallest); ++i) {
      const u64 actual = formula_answer(question_, claimed[i]);
      if (actual != expected[i] && findings.listed.wants(inputs[i]))
        findings.listed.add({.n = inputs[i], .expected = expected[i], .actual = actual});
    }
  }

  static_assert(kGroupSize == UserFormula::Evaluator::kMaxSize);
  Group group_;
  alignas(64) std::array<u64, kGroupSize> inputs_{};
  std::array<std::uint8_t, kGroupSize> expected_{};
  Question question_;
  bool last_had_mismatches_ = false;
  std::unique_ptr<UserFormula::Evaluator> evaluator_;
};

}  // namespace

std::unique_ptr<Checker> formula_checker(const Kernel& kernel, Question question,
                                         InjectedFault fault, const UserFormula& user_formula) {
  return std::make_unique<FormulaChecker>(kernel, question, fault, user_formula);
}

}  // namespace everyn::counter
