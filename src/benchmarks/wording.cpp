#include "benchmarks/wording.hpp"

#include <set>

#include "benchmarks/advice.hpp"
#include "benchmarks/cells.hpp"
#include "text/names.hpp"

namespace everyn::benchmarks {
namespace {

std::optional<std::string> explanation_of(Basis basis, const Rules& rules) {
  switch (basis) {
    case Basis::files: return "Each file of a folder counts as one repetition.";
    case Basis::history:
      return "A single run is judged by how the folder's files vary, which is taken to be normal.";
    case Basis::aggregates:
      return "Aggregates are judged by their mean, deviation and count; the noise is taken to be "
             "normal.";
    case Basis::noise:
      return fmt::format(
          "The stated noise is your word that two runs of the same code differ by at most {:g}%.",
          100 * rules.noise.value_or(0));
    default: return std::nullopt;
  }
}

std::string ignoring_text(const Comparison& c, const NamePattern& pattern) {
  const auto matched = std::ranges::count_if(c.rows, [&](const Row& row) {
    return row.finding == Finding::ignored && pattern.matches(row.name);
  });
  return fmt::format("--ignore {} set aside {}.", quote(pattern.text()),
                     counted(static_cast<Count>(matched), "benchmark"));
}

}  // namespace

std::string headline_of(const Comparison& comparison) {
  const std::string threshold = fmt::format("{:g}%", 100 * comparison.rules.threshold);
  if (comparison.has(Finding::failed)) return "Regression: something newly fails.";
  if (comparison.exit_code() == ExitCode::fails)
    return fmt::format("Regression: slower by more than {}.", threshold);
  if (comparison.exit_code() == ExitCode::holds) {
    return fmt::format("No regression: nothing {}is slower by more than {}.",
                       comparison.passed() < comparison.rows.size() ? "that was judged " : "",
                       threshold);
  }
  return "No decision.";
}

std::string counts_text(const Comparison& comparison) {
  if (comparison.rows.empty()) return "Nothing was compared.";
  return fmt::format("{}: {}.", counted(comparison.rows.size(), "benchmark"),
                     verdict_counts<Finding>(comparison));
}

std::vector<std::string> obstacles_of(const Comparison& comparison) {
  std::vector<std::string> lines;
  if (const auto& suite = comparison.suite; suite && suite->finding == Finding::slower) {
    lines.push_back(fmt::format("The suite as a whole is slower: its median change is {} ({}).",
                                change_text(suite->change), interval_text(suite->interval)));
  }
  for (const std::string& difference : comparison.context_differences)
    lines.push_back(fmt::format("The set-ups differ: {}.", difference));
  if (const auto advice = advice_on(comparison)) lines.push_back(*advice);
  return lines;
}

std::vector<std::string> remarks_on(const Comparison& c) {
  std::vector<std::string> remarks = c.notes;
  if (c.mode == Mode::pairs)
    remarks.push_back(fmt::format("{} in {}.", counted(c.pairs, "pair"), duration_text(c.seconds)));
  if (c.rules.cpu_time) {
    remarks.emplace_back(
        std::ranges::any_of(c.rows, keeps_own_clock, &Row::name)
            ? "The times are CPU times, except where the name has /real_time or /manual_time."
            : "The times are CPU times.");
  }
  std::set<Basis> bases;
  for (const Row& row : c.rows) {
    if (row.evidence) bases.insert(row.evidence->basis);
  }
  for (const Basis basis : bases) {
    if (const auto explanation = explanation_of(basis, c.rules)) remarks.push_back(*explanation);
  }
  for (const NamePattern& pattern : c.rules.ignored) remarks.push_back(ignoring_text(c, pattern));
  return remarks;
}

std::string evidence_text(const Evidence& evidence) {
  const std::string counts = fmt::format("{} + {}", evidence.before, evidence.after);
  switch (evidence.basis) {
    case Basis::repetitions: return counts + " repetitions";
    case Basis::files:
    case Basis::history: return counts + " files";
    case Basis::aggregates: return "aggregates of " + counts;
    case Basis::noise: return "stated noise";
    case Basis::pairs: return counted(evidence.before, "pair");
    case Basis::instructions: break;
  }
  return "Valgrind's count";
}

std::vector<Row> worst_first(const Comparison& comparison) {
  std::vector<Row> rows = comparison.rows;
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    const double change = row.change.value_or(0);
    return std::pair{row.finding, row.finding == Finding::faster ? change : -change};
  });
  return rows;
}

std::size_t count_of_worst(const Comparison& comparison) {
  const auto troubled = std::ranges::count_if(
      comparison.rows, [](const Row& row) { return row.finding <= Finding::inconclusive; });
  return std::min(static_cast<std::size_t>(troubled), kWorstRows);
}

}  // namespace everyn::benchmarks
