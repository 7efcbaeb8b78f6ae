#include "games/engine/direct_game.hpp"

#include "text/text.hpp"

namespace everyn::games {
namespace {

Annotation fraction_annotation(std::string_view side, u64 value) {
  const std::string fraction = fraction_text(value);
  return {
      fmt::format("{}_fraction", side), {fraction}, false, fmt::format("{} {}", side, fraction)};
}

}  // namespace

ClaimInfo DirectGame::info() const {
  const DirectShape own = shape();
  return {.domain = own.open_domain.value_or(box().range()),
          .scope_rule = ScopeRule::any_range,
          .totals = own.totals,
          .default_count = own.open_domain ? kUsualCount : kWholeDomain};
}

std::unique_ptr<Checker> DirectGame::checker(const UserFormula* user_formula) const {
  const auto by_formula = [user_formula, whole = box(), yes_or_no = shape().yes_or_no](
                              u64 n, const Played& played) {
    const u64 value = formula_at(*user_formula, n,
                                 played.formula_a ? Heaps{*played.formula_a} : whole.position(n));
    return yes_or_no ? static_cast<u64>(value != 0) : value;
  };
  return serial_checker([this, user_formula, by_formula, fractions = shape().fractions](
                            u64 n, Findings& findings, const StopToken& stop) {
    const Played played = play(n, stop);
    const u64 actual = user_formula != nullptr ? by_formula(n, played) : closed_form(n, stop);
    if (actual != played.value) {
      findings.mismatch(n, [&] {
        Mismatch mismatch{.n = n, .expected = played.value, .actual = actual};
        if (auto annotation = describe(n)) mismatch.annotations.push_back(std::move(*annotation));
        if (fractions) {
          mismatch.annotations.push_back(fraction_annotation("expected", played.value));
          mismatch.annotations.push_back(fraction_annotation("actual", actual));
        }
        return mismatch;
      });
    }
    for (std::size_t i = 0; i < kMaxTotals; ++i) findings.tally.totals[i] += played.totals[i];
    return played.value;
  });
}

Table DirectGame::solve(const TableRequest& request) const {
  const DirectShape own = shape();
  if (own.open_domain && !own.open_domain->contains(request.size - 1)) {
    throw BadInput("-p size={}: the table's last N, size-1, must lie in {}", request.size,
                   range_text(*own.open_domain));
  }
  TableRequest rest = request;
  rest.memory -= std::min(rest.memory, own.solver_bytes);
  Table table = blank_table({box().heaps, request.size}, sizeof(std::uint32_t), rest);
  table.high_halves.resize(table.values.size());
  table.first = own.open_domain ? own.open_domain->first : 0;
  table.marked = own.marked;
  table.yes_or_no = own.yes_or_no && own.marked != nullptr;  // else its values are all it shows
  table.fractions = own.fractions;
  table.columns = columns();

  // Each slice keeps its own totals, so that threads share none.
  constexpr u64 kSlices = 1024;
  std::vector<std::array<Count, kMaxTotals>> totals(kSlices);
  const StopToken never;
  in_parallel(request, kSlices, [&](u64 slice) {
    const auto start = [&](u64 s) {
      return std::max(table.first, table.values.size() * s / kSlices);
    };
    for (u64 n = start(slice); n < start(slice + 1); ++n) {
      const Played played = play(n, never);
      table.values[n] = static_cast<std::uint32_t>(played.value);
      table.high_halves[n] = static_cast<std::uint32_t>(played.value >> 32U);
      for (std::size_t i = 0; i < kMaxTotals; ++i) totals[slice][i] += played.totals[i];
    }
  });
  for (std::size_t i = 0; i < own.totals.size(); ++i) {
    Count& total = table.totals.emplace_back(own.totals[i], 0).second;
    for (const auto& of_slice : totals) total += of_slice[i];
  }
  return table;
}

}  // namespace everyn::games
