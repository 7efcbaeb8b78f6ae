#include "benchmarks/advice.hpp"

#include <cmath>

#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

// What the inconclusive rows have in common.
struct Undecided {
  std::vector<std::string> names{};
  std::size_t steadier_in_cpu_time = 0;
  std::size_t without_interval = 0;
  std::size_t samples_needed = 0;
  bool any_looks_slower = false;
  double widest_change = 0;  ///< The highest upper end of an interval.
  Evidence thinnest{};       ///< That with the fewest samples.
};

Undecided undecided_in(const Comparison& comparison) {
  const auto samples = [](const Evidence& evidence) {
    return std::min(evidence.before, evidence.after);
  };
  Undecided undecided;
  for (const Row& row : comparison.rows) {
    if (row.finding != Finding::inconclusive || !row.evidence) continue;
    if (undecided.names.empty() || samples(*row.evidence) < samples(undecided.thinnest))
      undecided.thinnest = *row.evidence;
    undecided.names.push_back(row.name);
    undecided.steadier_in_cpu_time += row.steadier_in_cpu_time ? 1 : 0;
    undecided.any_looks_slower |= row.change > comparison.rules.threshold;
    undecided.without_interval += row.interval ? 0U : 1U;
    undecided.samples_needed = std::max(undecided.samples_needed, row.samples_needed.value_or(0));
    if (row.interval)
      undecided.widest_change = std::max(undecided.widest_change, row.interval->high);
  }
  return undecided;
}

std::string raise_threshold(const Comparison& c, const Undecided& undecided) {
  return fmt::format("with --threshold {:.0f} {}this passes",
                     std::floor(100 * undecided.widest_change) + 1,
                     c.missing_blocks() ? "--allow-missing " : "");
}

std::string more_time(const Comparison& c, const Undecided& undecided) {
  // The estimate is rough, and a run stops as soon as it can, so a generous limit costs nothing.
  const double seconds = 2 * c.seconds.count() * static_cast<double>(undecided.samples_needed) /
                         static_cast<double>(c.pairs);
  return fmt::format("Allow time for about {}: add --time-limit {:.0f}s.",
                     counted(undecided.samples_needed, "pair"), std::ceil(seconds));
}

std::string more_samples(const Comparison& c, const Undecided& undecided) {
  const Evidence& evidence = undecided.thinnest;
  // One outlier among a few repetitions would call for a threshold that lets anything pass.
  if (evidence.basis == Basis::noise &&
      undecided.widest_change > 3 * (c.rules.threshold + c.rules.noise.value_or(0))) {
    return fmt::format(
        "The times differ by more than the stated noise. Measure both sides again, at least {} "
        "times each.",
        2 * evidence.least);
  }
  if (evidence.basis == Basis::noise)
    return fmt::format("The change is within the noise of the threshold; {}.",
                       raise_threshold(c, undecided));
  if (evidence.basis == Basis::history || evidence.widened_for_runs) {
    return fmt::format(
        "One run cannot settle this. Give each side a folder of at least {}, or use --run.",
        counted(evidence.least, "file"));
  }
  if (std::min(evidence.before, evidence.after) == 1) {
    return "One repetition shows nothing of the noise. State it with --noise PERCENT: how far two "
           "runs of the same code can differ.";
  }
  return fmt::format("Measure both sides again, with {} each.",
                     counted(std::min(undecided.samples_needed, kMaxRepetitions),
                             evidence.basis == Basis::files ? "file" : "repetition"));
}

std::string advice_on_undecided(const Comparison& c) {
  const Undecided undecided = undecided_in(c);
  const std::size_t count = undecided.names.size();
  if (count == 0) return "Allow time for both commands to end: raise --time-limit.";
  if (c.mode == Mode::instructions)
    return fmt::format("The counts vary from run to run; {}.", raise_threshold(c, undecided));
  // No clock makes up for too few samples.
  if (undecided.without_interval == 0) {
    if (2 * undecided.steadier_in_cpu_time >= count)
      return "Add --cpu-time: CPU time varies much less here than wall time, as on a busy machine.";
    // A benchmark that looks slower may be the very regression that the gate is there for.
    if (count <= 3 && 10 * count <= c.passed() && !undecided.any_looks_slower) {
      if (const std::string pattern = pattern_for(undecided.names);
          pattern.size() <= kMaxPatternLength && printable(pattern) == pattern) {
        return fmt::format("All the others are decided. Add --ignore {} to set these aside.",
                           shell_word(pattern));
      }
    }
    const std::size_t samples = std::min(undecided.thinnest.before, undecided.thinnest.after);
    if (undecided.samples_needed > 10 * samples &&
        undecided.widest_change < 1.5 * c.rules.threshold)
      return fmt::format("The change is too near the threshold to settle soon; {}.",
                         raise_threshold(c, undecided));
  }
  return c.mode == Mode::pairs ? more_time(c, undecided) : more_samples(c, undecided);
}

}  // namespace

std::optional<std::string> advice_on(const Comparison& c) {
  if (c.exit_code() != ExitCode::incomplete) return std::nullopt;
  if (c.context_blocks())
    return "Measure both with one set-up, or add --allow-different-context to compare them all the "
           "same.";
  if (c.has(Finding::inconclusive)) return advice_on_undecided(c);
  if (c.failure_blocks())
    return "A benchmark fails on both sides. Mend it, or set it aside with --ignore.";
  if (c.passed() > 0) return "A benchmark has vanished; --allow-missing accepts that.";
  if (c.has(Finding::vanished) && c.has(Finding::added))
    return "No benchmark is on both sides. Give them the same names, as hyperfine's --command-name "
           "does.";
  if (c.has(Finding::ignored)) return "Nothing is left to compare. Narrow --ignore.";
  return "No benchmark has a time on both sides. Mend those that are skipped or take no "
         "time.";
}

}  // namespace everyn::benchmarks
