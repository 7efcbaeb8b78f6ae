#include "compare/results.hpp"

#include "base/errors.hpp"
#include "compare/formats.hpp"
#include "compare/loose_json.hpp"
#include "compare/statistics.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::compare {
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
    throw BadInput("it is not the JSON of Google Benchmark, hyperfine or `everyn sweep --json`");
  return std::move(*found);
}

// Two benchmarks may share a name. They are told apart by their order.
void number_namesakes(std::vector<Benchmark>& benchmarks) {
  std::map<std::string, std::size_t> uses;
  for (const Benchmark& benchmark : benchmarks) uses[benchmark.name] = 0;
  for (Benchmark& benchmark : benchmarks) {
    const std::string shared = benchmark.name;
    std::size_t& number = uses[shared];
    if (++number == 1) continue;
    while (!uses.try_emplace(benchmark.name = fmt::format("{} #{}", shared, number), 0).second)
      ++number;
  }
}

std::string change_text(const std::string& key, std::string_view before, std::string_view after) {
  if (key == "caches") return "the CPU's caches";
  return fmt::format("{} {}, then {}", key, quote(before), quote(after));
}

}  // namespace

std::optional<double> Benchmark::typical() const {
  if (!seconds.empty()) return median(seconds);
  return aggregates.median ? aggregates.median : aggregates.mean;
}

void Benchmark::add_run(const Benchmark& run) {
  if (const auto time = run.typical(); time && !run.failure) seconds.push_back(*time);
  if (!run.cpu_seconds.empty()) cpu_seconds.push_back(median(run.cpu_seconds));
  if (run.failure) failure = run.failure;
  skipped |= run.skipped;
}

Results read_results(std::string_view bytes, const std::string& source, bool cpu_time) {
  try {
    Results results = read_only_document(decoded_text(bytes), cpu_time);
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

std::vector<std::string> setting_differences(const Results& before, const Results& after) {
  std::vector<std::string> differences;
  const auto add = [&](const Settings& old_side, const Settings& new_side) {
    for (const auto& [key, value] : old_side) {
      const auto other = new_side.find(key);
      if (other != new_side.end() && other->second != value)
        differences.push_back(change_text(key, value, other->second));
    }
  };
  if (before.sweep && after.sweep) add(before.sweep->job, after.sweep->job);
  add(before.context, after.context);
  return differences;
}

std::optional<std::string> sweep_disagreement(const Results& before, const Results& after) {
  if (!before.sweep || !after.sweep || before.sweep->job != after.sweep->job ||
      before.sweep->outcome == after.sweep->outcome) {
    return std::nullopt;
  }
  return fmt::format("the results differ: {}, then {}", before.sweep->outcome,
                     after.sweep->outcome);
}

}  // namespace everyn::compare
