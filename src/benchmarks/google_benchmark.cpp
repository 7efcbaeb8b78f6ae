// Google Benchmark's JSON is a flat list of rows: repetitions, their aggregates, and fits of
// complexity. Old versions label none of these, and users' counters share the rows' keys.
#include <charconv>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "benchmarks/formats.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

// A counter of the same name is a number, and so is not taken for the flag.
bool flag_in(const Document& row, const char* key) { return row.contains(key) && row[key] == true; }

std::optional<double> number_in(const Document& row, const char* key) {
  return row.contains(key) && row[key].is_number() ? std::optional{row[key].get<double>()}
                                                   : std::nullopt;
}

// The number that follows `label`, as in "sort/threads:4".
std::optional<unsigned> number_after(std::string_view label, std::string_view text) {
  const std::size_t place = text.find(label);
  if (place == std::string_view::npos) return std::nullopt;
  text.remove_prefix(place + label.size());
  unsigned number = 0;
  const auto read =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  return read.ec == std::errc() ? std::optional{number} : std::nullopt;
}

double unit_of(const Document& row) {
  static const std::map<std::string, double> units{
      {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const std::string unit = row.value("time_unit", "ns");
  if (!units.contains(unit))
    throw BadInput("time_unit {} is none of ns, us, ms and s", quote(unit));
  return units.at(unit);
}

// Until 1.9.0 the wall time of a threaded benchmark was divided by its threads once more than
// since. The versions that write no library_version are all older.
std::string era_of(const Document& context) {
  const std::string version = context.value("library_version", "v1.0");
  const auto major =
      number_after("", std::string_view(version).substr(version.starts_with('v') ? 1 : 0));
  const auto minor = number_after(".", version);
  if (major.value_or(0) == 0 || !minor) return "Google Benchmark " + quote(version);
  return major == 1U && minor < 9U ? "Google Benchmark before 1.9.0"
                                   : "Google Benchmark since 1.9.0";
}

std::string name_in(const Document& row) {
  return row.at(!row.contains("name") && row.contains("run_name") ? "run_name" : "name")
      .get<std::string>();
}

struct Label {
  std::string benchmark;
  std::optional<std::string> aggregate{};  ///< Nothing for a repetition.
};

Label label_of(const Document& row, const std::set<std::string>& names) {
  const auto name = name_in(row);
  const std::size_t cut = std::min(name.rfind('_'), name.size());
  const std::string stem = name.substr(0, cut);
  const std::string suffix = name.substr(std::min(cut + 1, name.size()));
  if (row.contains("run_type")) {
    if (row["run_type"] != "aggregate") return {row.value("run_name", name)};
    return {row.value("run_name", stem), row.value("aggregate_name", suffix)};
  }
  if (row.contains("real_coefficient") || (suffix == "RMS" && names.contains(stem + "_BigO")) ||
      suffix == "BigO") {
    return {stem, suffix};
  }
  // A benchmark may be called "rolling_mean", but then it has no "rolling_stddev" beside it, or has
  // aggregates of its own.
  const bool summarised = names.contains(stem + "_mean") && names.contains(stem + "_stddev") &&
                          !names.contains(name + "_mean");
  if (summarised &&
      (suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv"))
    return {stem, suffix};
  return {row.value("run_name", name)};
}

// Some versions write 0 repetitions when a flag has set them. All that have the field at all put
// the count into an aggregate's `iterations`; older ones put iterations there.
std::size_t count_behind(const Document& aggregate, const std::string& name) {
  double count = number_after("/repeats:", name).value_or(0);
  if (const auto repetitions = number_in(aggregate, "repetitions"))
    count = *repetitions > 0 ? *repetitions : number_in(aggregate, "iterations").value_or(0);
  return static_cast<std::size_t>(std::clamp(count, 2.0, 1e6));
}

void add_row(Benchmark& benchmark, const Document& row, const Label& label, bool cpu_time) {
  const bool own_clock = keeps_own_clock(benchmark.name);
  const char* const clock = cpu_time && !own_clock ? "cpu_time" : "real_time";
  const auto time = [&](const char* key) {
    return seconds_in(row.at(key), unit_of(row), benchmark);
  };
  if (flag_in(row, "error_occurred")) {
    benchmark.failures.push_back(row.value("error_message", "no message"));
  } else if (flag_in(row, "skipped")) {
    benchmark.skipped = true;
  } else if (!label.aggregate) {
    add_repetition(benchmark, time(clock));
    // Old versions round their times. A doubling is worth a look even if that may be its cause.
    if (const double value = number_in(row, clock).value_or(0);
        value > 2 && value == std::floor(value))
      benchmark.tick = unit_of(row);
    benchmark.iterations += number_in(row, "iterations").value_or(0);
    if (!own_clock && number_in(row, "cpu_time") > 0.0) {
      if (const auto cpu = time("cpu_time")) benchmark.cpu_seconds.push_back(*cpu);
    }
  } else if (label.aggregate == "mean") {
    benchmark.aggregates.mean = time(clock);
    benchmark.aggregates.count = count_behind(row, benchmark.name);
  } else if (label.aggregate == "median") {
    benchmark.aggregates.median = time(clock);
  } else if (label.aggregate == "stddev" && !row.at(clock).is_null()) {
    benchmark.aggregates.deviation = time(clock).value_or(0);
  }
}

// Which family, and which of its instances. Rows may be shuffled, but these numbers keep the order
// in which the benchmarks were registered.
using Place = std::pair<double, double>;
using Namesakes = std::map<Place, Benchmark>;

Place place_of(const Document& row, const Label& label, const Namesakes& known) {
  if (const auto family = number_in(row, "family_index"))
    return {*family, number_in(row, "per_family_instance_index").value_or(0)};
  if (known.empty()) return {};
  // Without them, a namesake shows only by starting again.
  const auto& [place, last] = *known.rbegin();
  const bool again = label.aggregate
                         ? label.aggregate == "mean" && last.aggregates.mean
                         : last.aggregates.mean || number_in(row, "repetition_index") == 0.0;
  return {place.first, place.second + (again ? 1 : 0)};
}

}  // namespace

Results read_google_benchmark(const Document& document, bool cpu_time) {
  const auto& rows = document.at("benchmarks").get_ref<const Document::array_t&>();
  std::set<std::string> names;
  for (const Document& row : rows) names.insert(name_in(row));

  std::vector<std::string> order;
  std::map<std::string, Namesakes> by_name;
  for (const Document& row : rows) {
    const Label label = label_of(row, names);
    if (label.aggregate == "BigO" || label.aggregate == "RMS") continue;  // fits, not times
    Namesakes& namesakes = by_name[label.benchmark];
    if (namesakes.empty()) order.push_back(label.benchmark);
    Benchmark& benchmark = namesakes[place_of(row, label, namesakes)];
    benchmark.name = label.benchmark;
    add_row(benchmark, row, label, cpu_time);
  }

  const Document context = document.value("context", Document::object());
  Results results = described_by(context);
  for (const std::string& name : order) {
    const bool redefined =
        number_after("/threads:", name) > 1U &&
        (!cpu_time || keeps_own_clock(name) || name.find("/process_time") != std::string::npos);
    for (auto& [place, benchmark] : by_name[name]) {
      if (redefined) benchmark.definition = era_of(context);
      results.benchmarks.push_back(std::move(benchmark));
    }
  }
  return results;
}

}  // namespace everyn::benchmarks
