#include "compare/results.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::compare {
namespace {

using Document = nlohmann::json;

// Google Benchmark writes NaN and Infinity bare, which JSON forbids. This makes them null, and
// bounds the nesting on the way.
std::string strict_json(std::string_view text) {
  constexpr auto kNotNumbers = std::to_array<std::string_view>(
      {"-NaN", "NaN", "-nan", "nan", "-Infinity", "Infinity", "-inf", "inf"});
  std::string strict;
  std::size_t depth = 0;
  bool in_string = false;
  while (!text.empty()) {
    const char c = text.front();
    const auto* const word =
        in_string ? kNotNumbers.end() : std::ranges::find_if(kNotNumbers, [&](std::string_view w) {
          return text.starts_with(w);
        });
    if (word != kNotNumbers.end()) {
      strict += "null";
      text.remove_prefix(word->size());
      continue;
    }
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '[' || c == '{') && ++depth > kMaxJsonDepth)
      throw BadInput("it nests more than {} deep", kMaxJsonDepth);
    if (!in_string && (c == ']' || c == '}') && depth > 0) --depth;
    const std::string_view piece = text.substr(0, in_string && c == '\\' ? 2 : 1);
    strict += piece;
    text.remove_prefix(piece.size());
  }
  return strict;
}

std::optional<double> seconds_of(const Document& row, bool cpu_time) {
  const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const std::string unit = row.value("time_unit", "ns");
  if (!units.contains(unit))
    throw BadInput("time_unit {} is none of ns, us, ms and s", quote(unit));
  const Document& time = row.at(cpu_time ? "cpu_time" : "real_time");
  if (time.is_null()) return std::nullopt;
  if (time.get<double>() < 0)
    throw BadInput("{} has a negative time", quote(row.value("name", "")));
  return time.get<double>() > 0 ? std::optional{time.get<double>() * units.at(unit)} : std::nullopt;
}

void add_row(Benchmark& benchmark, const Document& row, bool cpu_time) {
  if (row.value("error_occurred", false)) {
    benchmark.failure = row.value("error_message", "");
  } else if (row.value("skipped", false)) {
    benchmark.skipped = true;
  } else if (row.value("run_type", "iteration") == "aggregate") {
    if (row.value("aggregate_name", "") == "median")
      benchmark.aggregate_median = seconds_of(row, cpu_time);
  } else if (const auto seconds = seconds_of(row, cpu_time)) {
    if (benchmark.seconds.size() == kMaxRepetitions) {
      throw BadInput("{} has more than {} repetitions", quote(benchmark.name), kMaxRepetitions);
    }
    benchmark.seconds.push_back(*seconds);
    benchmark.iterations += row.value("iterations", 0.0);
  }
}

void copy_context(Results& results, const Document& from) {
  for (const char* key : {"cpu", "cpu_model", "num_cpus", "caches", "build_type",
                          "library_build_type", "kernel", "threads"}) {
    if (from.contains(key))
      results.context[key] =
          from[key].is_string() ? from[key].get<std::string>() : from[key].dump();
  }
}

Results read_benchmarks(const Document& document, bool cpu_time) {
  Results results;
  if (document.contains("context")) copy_context(results, document["context"]);
  std::map<std::string, std::size_t> places;
  for (const Document& row : document.at("benchmarks").get_ref<const Document::array_t&>()) {
    const std::string aggregate = row.value("aggregate_name", "");
    if (aggregate == "BigO" || aggregate == "RMS") continue;  // fits over a family, not times
    const auto name = row.at(row.contains("run_name") ? "run_name" : "name").get<std::string>();
    const auto [place, fresh] = places.try_emplace(name, results.benchmarks.size());
    if (fresh) results.benchmarks.push_back({name});
    add_row(results.benchmarks[place->second], row, cpu_time);
  }
  if (results.benchmarks.empty()) throw BadInput("its list of benchmarks is empty");
  return results;
}

Results read_sweep(const Document& document) {
  const auto text = [&](const char* key) { return document.at(key).get<std::string>(); };
  if (text("verdict") == "incomplete")
    throw BadInput("the sweep did not finish; give it a range and no time limit");
  Benchmark sweep{"sweep"};
  if (const double rate = document.at("per_second").get<double>(); rate > 0)
    sweep.seconds = {1 / rate};
  if (text("verdict") != "holds") sweep.failure = "its verdict is " + text("verdict");
  Results results{
      {sweep}, {}, fmt::format("digest {} over {} values", text("digest"), text("checked"))};
  copy_context(results, document);
  return results;
}

}  // namespace

Results read_results(std::string_view bytes, const std::string& source, bool cpu_time) {
  const auto refusal = [&](std::string_view cause) {
    return BadInput("{} is not Google Benchmark JSON or `everyn sweep --json`: {}", source,
                    printable(cause.substr(0, 300)));
  };
  try {
    const Document document = Document::parse(strict_json(decoded_text(bytes)));
    return document.contains("digest") ? read_sweep(document) : read_benchmarks(document, cpu_time);
  } catch (const Document::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find("] ") + 2));
  } catch (const BadInput& error) {
    throw BadInput("{}: {}", source, error.what());
  }
}

}  // namespace everyn::compare
