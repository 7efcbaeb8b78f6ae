// hyperfine's JSON. Version 1 has a list for each quantity, and version 2 an object for each run.
#include <algorithm>

#include "base/errors.hpp"
#include "benchmarks/formats.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

std::optional<std::string> failure_in(const Document& exit_code) {
  if (exit_code.is_null()) return "a signal ended it";
  if (!exit_code.is_number())
    throw BadInput("the exit code {} is not a number", quote(setting_text(exit_code)));
  return exit_code == 0 ? std::nullopt : std::optional{"exit status " + exit_code.dump()};
}

// A run that failed has a time too, which must not count.
void add_measurement(Benchmark& benchmark, std::optional<double> seconds, const Document& code) {
  if (const auto failure = failure_in(code)) {
    benchmark.failures.push_back(*failure);
  } else if (seconds) {
    benchmark.seconds.push_back(*seconds);
  } else {
    ++benchmark.untimed;
  }
}

void read_version_1(Benchmark& benchmark, const Document& row, bool cpu_time) {
  const Document codes = row.value("exit_codes", Document::array());
  if (!cpu_time && row.contains("times")) {
    const auto& times = row["times"].get_ref<const Document::array_t&>();
    for (std::size_t i = 0; i < times.size(); ++i) {
      add_measurement(benchmark, seconds_in(times[i], 1, benchmark),
                      i < codes.size() ? codes.at(i) : Document(0));
    }
    return;
  }
  for (const Document& code : codes) {
    if (const auto failure = failure_in(code)) benchmark.failures.push_back(*failure);
  }
  if (!benchmark.failures.empty()) return;  // the means include the runs that failed
  const auto field = [&](const char* key) {
    return row.contains(key) ? seconds_in(row[key], 1, benchmark) : std::nullopt;
  };
  if (cpu_time) {
    // Of CPU time it keeps only the mean, so that is one repetition.
    const double sum = row.at("user").get<double>() + row.at("system").get<double>();
    add_repetition(benchmark, seconds_in(sum, 1, benchmark));
  } else {
    benchmark.aggregates = {seconds_in(row.at("mean"), 1, benchmark), field("median"),
                            field("stddev")};
  }
}

void read_version_2(Benchmark& benchmark, const Document& row, bool cpu_time) {
  for (const Document& run : row.at("measurements").get_ref<const Document::array_t&>()) {
    const auto time = [&](const char* key) {
      const Document& unit = run.at(key).at("unit");
      if (unit != "second")
        throw BadInput("the unit {} is not 'second'", quote(setting_text(unit)));
      return seconds_in(run[key].at("value"), 1, benchmark);
    };
    std::optional<double> seconds = time(cpu_time ? "time_user" : "time_wall_clock");
    if (cpu_time && seconds) *seconds += time("time_system").value_or(0);
    add_measurement(benchmark, seconds, run.at("exit_code"));
  }
}

// Evenly by rank. Every k-th run in time could miss a slowness that comes with the same period.
std::vector<double> thinned(std::vector<double> times) {
  if (times.size() <= kMaxRepetitions) return times;
  std::ranges::sort(times);
  std::vector<double> kept(kMaxRepetitions);
  for (std::size_t i = 0; i < kept.size(); ++i)
    kept[i] = times[(2 * i + 1) * times.size() / (2 * kept.size())];
  return kept;
}

}  // namespace

Results read_hyperfine(const Document& document, bool cpu_time) {
  const Document version = document.value("schema_version", Document(1));
  if (version != 1 && version != 2)
    throw BadInput("hyperfine's schema_version {} is not known", quote(setting_text(version)));
  Results results = described_by(document);
  for (const Document& row : document.at("results").get_ref<const Document::array_t&>()) {
    const bool is_named = row.contains("name") && row["name"].is_string();
    Benchmark benchmark{row.at(is_named ? "name" : "command").get<std::string>()};
    (version == 1 ? read_version_1 : read_version_2)(benchmark, row, cpu_time);
    // It runs a quick command thousands of times, so these are thinned and not refused.
    benchmark.counted = benchmark.attempts();
    benchmark.seconds = thinned(std::move(benchmark.seconds));
    results.benchmarks.push_back(std::move(benchmark));
  }
  return results;
}

}  // namespace everyn::benchmarks
