#include "compare/formats.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::compare {
namespace {

// Tools that rewrite JSON turn 2 into 2.0 and reorder keys, so neither may show in this text.
std::string setting_text(const Document& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& item : value.items())
    parts.push_back((value.is_object() ? item.key() + '=' : "") + setting_text(item.value()));
  return '(' + joined(parts, ", ") + ')';
}

// The formula, code or program under test is no part of it: that is what a gate compares.
Settings job_of(const Document& sweep) {
  Settings job;
  for (const char* key : {"claim", "parameters", "inputs", "inputs_from", "from", "to", "seed",
                          "samples", "shard", "tolerance", "rounding"}) {
    job[key] = sweep.contains(key) && !sweep[key].is_null() ? setting_text(sweep[key]) : "none";
  }
  // A list has no bounds that would show its length.
  if (job["inputs"] != "range") job["checked"] = setting_text(sweep.at("checked"));
  return job;
}

std::vector<std::string> failures_in(const Document& exit_codes) {
  std::vector<std::string> failures;
  for (const Document& code : exit_codes) {
    if (code.is_null()) {
      failures.emplace_back("a signal ended it");
    } else if (!code.is_number()) {
      throw BadInput("the exit code {} is not a number", quote(setting_text(code)));
    } else if (code != 0) {
      failures.push_back("exit status " + code.dump());
    }
  }
  return failures;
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

std::optional<double> seconds_in(const Document& time, double unit, const Benchmark& of) {
  // No clock gives a time outside these, and within them every ratio is finite.
  constexpr double kShortest = 1e-30;
  constexpr double kLongest = 1e30;
  if (time.is_null()) return std::nullopt;
  if (!time.is_number())
    throw BadInput("{} has the time {}, which is not a number", quote(of.name),
                   quote(setting_text(time)));
  const double seconds = time.get<double>() * unit;
  if (seconds < 0) throw BadInput("{} has a negative time", quote(of.name));
  if (seconds > kLongest) throw BadInput("{} has a time of {} s", quote(of.name), seconds);
  return seconds >= kShortest ? std::optional{seconds} : std::nullopt;
}

void add_repetition(Benchmark& benchmark, std::optional<double> seconds) {
  if (!seconds) {
    ++benchmark.untimed;
    return;
  }
  if (benchmark.seconds.size() == kMaxRepetitions)
    throw BadInput("{} has more than {} repetitions", quote(benchmark.name), kMaxRepetitions);
  benchmark.seconds.push_back(*seconds);
}

Settings context_in(const Document& from) {
  Settings context;
  for (const char* key : {"cpu", "cpu_model", "num_cpus", "caches", "build_type",
                          "library_build_type", "kernel", "threads", "signature"}) {
    if (from.contains(key)) context[key] = setting_text(from[key]);
  }
  return context;
}

Results read_hyperfine(const Document& document, bool cpu_time) {
  Results results;
  for (const Document& row : document.at("results").get_ref<const Document::array_t&>()) {
    Benchmark benchmark{row.at("command").get<std::string>()};
    const auto field = [&](const char* key) {
      return row.contains(key) ? seconds_in(row[key], 1, benchmark) : std::nullopt;
    };
    const Document codes = row.value("exit_codes", Document::array());
    benchmark.failures = failures_in(codes);
    // A run that failed has a time too, which must count neither alone nor in a mean.
    if (!cpu_time && row.contains("times")) {
      // It runs a quick command thousands of times, so these are thinned and not refused.
      const auto& times = row["times"].get_ref<const Document::array_t&>();
      for (std::size_t i = 0; i < times.size(); ++i) {
        if (i < codes.size() && codes.at(i) != 0) continue;
        if (const auto time = seconds_in(times[i], 1, benchmark)) {
          benchmark.seconds.push_back(*time);
        } else {
          ++benchmark.untimed;
        }
      }
      benchmark.counted = benchmark.attempts();
      benchmark.seconds = thinned(std::move(benchmark.seconds));
    } else if (benchmark.failures.empty() && cpu_time) {
      // Of CPU time hyperfine keeps only the mean, so that is one repetition.
      const double sum = row.at("user").get<double>() + row.at("system").get<double>();
      add_repetition(benchmark, seconds_in(sum, 1, benchmark));
    } else if (benchmark.failures.empty()) {
      benchmark.aggregates = {seconds_in(row.at("mean"), 1, benchmark), field("median"),
                              field("stddev")};
    }
    results.benchmarks.push_back(std::move(benchmark));
  }
  return results;
}

Results read_sweep(const Document& document, bool cpu_time) {
  const auto text = [&](const char* key) { return document.at(key).get<std::string>(); };
  if (text("verdict") == "incomplete")
    throw BadInput("the sweep did not finish; give it a range and no time limit");
  if (document.value("checked_now", "") == "0") {
    throw BadInput("the sweep found its ledger finished, and measured nothing; leave out --ledger");
  }
  Benchmark sweep{"sweep"};
  const auto per_value = [&](double seconds, double values) {
    return values > 0 ? seconds_in(seconds, 1 / values, sweep) : std::nullopt;
  };
  std::optional<double> cpu;
  if (document.contains("cpu_seconds")) {
    cpu = per_value(document["cpu_seconds"].get<double>(),
                    Document::parse(text("checked")).get<double>());
  } else if (cpu_time) {
    throw BadInput(
        "this sweep has no cpu_seconds, so its CPU time is not known; leave out --cpu-time");
  }
  if (text("verdict") == "holds") {
    if (cpu) sweep.cpu_seconds = {*cpu};
    add_repetition(sweep, cpu_time ? cpu : per_value(1, document.at("per_second").get<double>()));
  } else {
    sweep.failures.push_back("its verdict is " + text("verdict"));
  }

  Results results;
  results.benchmarks.push_back(std::move(sweep));
  results.context = context_in(document);
  Settings job = job_of(document);
  results.sweep = Sweep{std::move(job),
                        fmt::format("digest {} over {} values", text("digest"), text("checked"))};
  return results;
}

}  // namespace everyn::compare
