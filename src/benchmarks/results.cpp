#include "benchmarks/results.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "benchmarks/formats.hpp"
#include "benchmarks/loose_json.hpp"
#include "benchmarks/statistics.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

std::optional<Results> read_document(const Document& document, bool cpu_time) {
  if (document.contains("digest")) return read_sweep(document, cpu_time);
  if (document.contains("benchmarks")) return read_google_benchmark(document, cpu_time);
  if (document.contains("results")) return read_hyperfine(document, cpu_time);
  return std::nullopt;
}

// Other objects may be lines of a log, so they are passed over.
Results read_only_document(std::string_view text, bool cpu_time) {
  std::optional<Results> found;
  while (const auto object = next_object(text)) {
    if (!mentions_results(*object)) continue;
    auto results = read_document(Document::parse(*object), cpu_time);
    if (results && found)
      throw BadInput("it holds more than one set of results; give each a file in a folder");
    if (results) found = std::move(results);
  }
  if (!found)
    throw BadInput(
        "it is not the JSON of Google Benchmark, hyperfine, `everyn bench` or `everyn sweep`");
  return std::move(*found);
}

// Benchmarks that share a name are told apart by their order. That means nothing once one is added
// or removed, so the name holds their count too, and then they find no partners.
void number_namesakes(std::vector<Benchmark>& benchmarks) {
  std::map<std::string, std::size_t> totals;
  std::map<std::string, std::size_t> numbers;
  for (const Benchmark& benchmark : benchmarks) ++totals[benchmark.name];
  for (Benchmark& benchmark : benchmarks) {
    std::string& name = benchmark.name;
    const std::size_t total = totals.at(name);
    if (total == 1) continue;
    name += fmt::format(" #{} of {}", ++numbers[name], total);
    while (!totals.try_emplace(name, 1).second) name += '\'';
  }
}

std::string difference_text(const std::string& key, std::string_view before,
                            std::string_view after) {
  if (key == "caches") return "the CPU's caches";
  return fmt::format("{} {}, then {}", key, quote(before), quote(after));
}

}  // namespace

std::optional<double> Benchmark::typical() const {
  if (!seconds.empty()) return median(seconds);
  return aggregates.median ? aggregates.median : aggregates.mean;
}

bool Benchmark::within_a_tick_of(double other) const {
  return std::abs(typical().value_or(other) - other) < 1.5 * tick;
}

Attempts Benchmark::attempts() const {
  if (counted.all > 0) return counted;
  const std::size_t worked = seconds.empty() && typical() ? aggregates.count : seconds.size();
  return {.all = worked + failures.size(), .failed = failures.size()};
}

double Benchmark::failure_rate() const {
  const auto [all, failed] = attempts();
  return failed == 0 ? 0 : static_cast<double>(failed) / static_cast<double>(all);
}

void Benchmark::add_run(const Benchmark& run) {
  counted.all += run.attempts().all;
  counted.failed += run.attempts().failed;
  if (const auto time = run.typical()) {
    seconds.push_back(*time);
    holds_medians |= run.holds_medians || run.seconds.size() != 1;
  }
  if (!run.cpu_seconds.empty()) cpu_seconds.push_back(median(run.cpu_seconds));
  if (!run.failures.empty()) failures.push_back(run.failures.back());
  tick = std::max(tick, run.tick);
  untimed += run.untimed;
  skipped |= run.skipped;
}

bool keeps_own_clock(std::string_view name) {
  const auto parts = split(name, '/');
  const auto has = [&](std::string_view part) { return std::ranges::count(parts, part) > 0; };
  return has("manual_time") || (has("real_time") && !has("process_time"));
}

Results read_results(std::string bytes, const std::string& source, bool cpu_time) {
  try {
    Results results = read_only_document(decoded_text(std::move(bytes), "it"), cpu_time);
    if (results.benchmarks.empty()) throw BadInput("its list of benchmarks is empty");
    number_namesakes(results.benchmarks);
    return results;
  } catch (const Document::exception& error) {
    const std::string_view message = error.what();
    throw BadInput("{} holds broken results: {}", source,
                   printable(message.substr(message.find("] ") + 2, 300)));
  } catch (const BadInput& error) {
    throw BadInput("{}: {}", source, error.what());
  }
}

std::vector<std::string> setting_differences(const Settings& before, const Settings& after) {
  std::vector<std::string> differences;
  for (const auto& [key, value] : before) {
    const auto other = after.find(key);
    if (other != after.end() && other->second != value)
      differences.push_back(difference_text(key, value, other->second));
  }
  return differences;
}

std::vector<std::string> setting_differences(const Results& before, const Results& after) {
  const Words of_jobs = before.sweep && after.sweep
                            ? setting_differences(before.sweep->job, after.sweep->job)
                            : Words();
  return of_jobs + setting_differences(before.context, after.context);
}

std::optional<std::string> sweep_disagreement(const Results& before, const Results& after) {
  if (!before.sweep || !after.sweep || before.sweep->job != after.sweep->job ||
      before.sweep->outcome == after.sweep->outcome) {
    return std::nullopt;
  }
  return fmt::format("the results differ: {}, then {}", before.sweep->outcome,
                     after.sweep->outcome);
}

}  // namespace everyn::benchmarks
