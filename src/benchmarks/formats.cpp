#include "benchmarks/formats.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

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

std::string first_text_in(const Document& from, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (from.contains(key) && from[key].is_string()) return from[key].get<std::string>();
  }
  return "";
}

}  // namespace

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

std::optional<double> seconds_in(const Document& time, double unit, const Benchmark& of) {
  // No clock gives a longer time, and below it every ratio is finite.
  constexpr double kLongest = 1e30;
  if (time.is_null()) return std::nullopt;
  if (!time.is_number())
    throw BadInput("{} has the time {}, which is not a number", quote(of.name),
                   quote(setting_text(time)));
  const double seconds = time.get<double>() * unit;
  if (seconds < 0) throw BadInput("{} has a negative time", quote(of.name));
  if (seconds > kLongest) throw BadInput("{} has a time of {} s", quote(of.name), seconds);
  return std::max(seconds, kZeroTime);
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

Results described_by(const Document& from) {
  Results results;
  for (const char* key : {"cpu", "cpu_model", "num_cpus", "caches", "build_type",
                          "library_build_type", "kernel", "threads", "signature"}) {
    if (from.contains(key)) results.context[key] = setting_text(from[key]);
  }
  results.provenance = {
      .date = read_date(first_text_in(from, {"date", "started"})),
      .has_date = from.contains("date") || from.contains("started"),
      .commit = first_text_in(from, {"git_commit", "commit", "git_sha", "git_hash"}),
      .host = first_text_in(from, {"host_name", "host"}),
      .compiler = first_text_in(from, {"compiler"})};
  // That is what everyn writes if it was built outside git.
  if (results.provenance.commit == "unknown") results.provenance.commit.clear();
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

  Results results = described_by(document);
  results.benchmarks.push_back(std::move(sweep));
  Settings job = job_of(document);
  results.sweep = Sweep{std::move(job),
                        fmt::format("digest {} over {} values", text("digest"), text("checked"))};
  return results;
}

}  // namespace everyn::benchmarks
