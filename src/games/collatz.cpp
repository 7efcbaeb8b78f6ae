// Odd: 3x+1; even: x/2; stop at 1. After O odd steps, the number of even ones is conjectured to be
// bit_width(3^O * N - 1). A direct simulation: each N is settled on its own.
#include <numeric>

#include "games/collatz_steps.hpp"
#include "games/engine/game.hpp"

namespace everyn::games {
namespace {

// A formula sees the number of odd steps as `a`.
u64 record_trajectory(u64 n, CollatzSteps steps, const UserFormula* user_formula,
                      u64 (*closed_form)(u64, u64), Findings& findings) {
  const u64 actual = user_formula != nullptr ? user_formula->value(std::array{n, steps.odd})
                                             : closed_form(n, steps.odd);
  if (actual != steps.even) findings.wrong(n, steps.even, actual);
  findings.tally.totals[0] += steps.odd + steps.even;
  findings.tally.totals[1] += steps.odd;
  return steps.even;
}

class CollatzChecker final : public Checker {
 public:
  explicit CollatzChecker(const UserFormula* user_formula) : user_formula_(user_formula) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    for_each_aligned_piece(values, kBatchBits, [&](Range piece) {
      const auto starts = std::span(starts_).first(static_cast<std::size_t>(piece.size()));
      std::iota(starts.begin(), starts.end(), piece.first);
      check(starts, findings, stop);
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    for (std::size_t done = 0; done < values.size(); done += steps_.size()) {
      stop.poll();
      const auto starts = values.subspan(done, std::min(steps_.size(), values.size() - done));
      collatz_many(starts, steps_);
      for (std::size_t i = 0; i < starts.size(); ++i) {
        const u64 value =
            record_trajectory(starts[i], steps_[i], user_formula_, collatz_closed_form, findings);
        findings.note_value(value);
        findings.tally.digest += Digest::of(starts[i], 1, value);
      }
    }
  }

 private:
  static constexpr unsigned kBatchBits = 8;
  const UserFormula* user_formula_;
  std::array<u64, std::size_t{1} << kBatchBits> starts_{};
  std::array<CollatzSteps, std::size_t{1} << kBatchBits> steps_{};
};

class Collatz final : public Game {
 public:
  explicit Collatz(ParameterReader& /*parameters*/) {}

  [[nodiscard]] ClaimInfo info() const override {
    return {.domain = {1, kMaxU64}, .totals = {"steps", "odd_steps"}};
  }

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    return std::make_unique<CollatzChecker>(user_formula);
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor(const UserFormula* user_formula) const override {
    return serial_checker([user_formula](u64 n, Findings& findings, const StopToken& /*stop*/) {
      return record_trajectory(n, collatz_plain(n), user_formula, collatz_closed_form_plain,
                               findings);
    });
  }

  // Each N is played until it falls below itself; the rest is in the table.
  [[nodiscard]] Table solve(const TableRequest& request) const override {
    Table table = blank_table({1, request.size}, sizeof(std::uint32_t), request);
    table.first = 1;
    std::vector<std::uint32_t> odd(table.values.size());
    for (u64 n = 2; n < odd.size(); ++n) {
      u128 x = n;  // ample for any start that a table can hold
      for (; x >= n; x = x % 2 == 1 ? 3 * x + 1 : x / 2) ++(x % 2 == 1 ? odd : table.values)[n];
      odd[n] += odd[static_cast<u64>(x)];
      table.values[n] += table.values[static_cast<u64>(x)];
    }
    const Count odd_steps = std::accumulate(odd.begin(), odd.end(), Count{0});
    table.totals = {{"steps", std::accumulate(table.values.begin(), table.values.end(), odd_steps)},
                    {"odd_steps", odd_steps}};
    return table;
  }
};

}  // namespace

GameEntry collatz() {
  return {"collatz", "The even steps of 3x+1 follow from N and the odd steps",
          "A step takes an odd x to 3x+1 and an even x to x/2, from N down to 1. The value is the "
          "number of even steps. After O odd steps it is conjectured to be bit_width(3^O * N - 1). "
          "A formula sees O as `a`.",
          "arXiv 2506.23070", make_game<Collatz>};
}

}  // namespace everyn::games
