#include "cli/bench_report.hpp"

#include <cmath>

#include "benchmarks/cells.hpp"
#include "os/origin.hpp"
#include "os/resources.hpp"
#include "report/text_report.hpp"
#include "text/names.hpp"

namespace everyn::cli {
namespace {

using benchmarks::Finding;

// N a second, in each repetition.
template <class Speed>
std::vector<double> rates_of(const Speed& speed) {
  std::vector<double> rates;
  for (const counter::Repetition& one : speed.repetitions)
    rates.push_back(static_cast<double>(speed.values) / one.wall.count());
  return rates;
}

std::string machine_text(std::string_view kernel) {
  const Origin origin = current_origin();
  return fmt::format("counter on {}: {}, kernel {}, {}\n", printable(origin.host),
                     printable(origin.cpu), kernel, origin.compiler);
}

Json empty_document(std::string_view kernel) {
  const Origin origin = current_origin();
  Json context{{"date", origin.started},
               {"host_name", origin.host},
               {"kernel", kernel},
               {"num_cpus", usable_threads()},
               {"signature", fmt::format("{:016x}", counter::kSignature)}};
  add_origin(context, origin);
  return {{"context", context}, {"benchmarks", Json::array()}};
}

// An iteration is one N, so runs of different lengths can be compared.
template <class Speed>
void add_rows(Json& document, const std::string& name, std::size_t instance, const Speed& speed) {
  const auto count = static_cast<double>(speed.values);
  for (std::size_t index = 0; index < speed.repetitions.size(); ++index) {
    const auto [wall, cpu] = speed.repetitions[index];
    document["benchmarks"].push_back({{"name", name},
                                      {"family_index", 0},
                                      {"per_family_instance_index", instance},
                                      {"run_name", name},
                                      {"run_type", "iteration"},
                                      {"repetitions", speed.repetitions.size()},
                                      {"repetition_index", index},
                                      {"iterations", speed.values},
                                      {"real_time", 1e9 * wall.count() / count},
                                      {"cpu_time", 1e9 * cpu.count() / count},
                                      {"time_unit", "ns"},
                                      {"items_per_second", count / wall.count()}});
  }
}

std::string headline_of(const JudgedCores& cores) {
  const auto named = [&](Finding finding) {
    Words numbers;
    for (std::size_t i = 0; i < cores.rows.size(); ++i) {
      if (cores.rows[i].finding == finding) numbers.push_back(std::to_string(cores.speeds[i].core));
    }
    return (numbers.size() == 1 ? "core " : "cores ") + joined(numbers, ", ");
  };
  const double percent = 100 * cores.threshold;
  switch (cores.exit_code()) {
    case ExitCode::error: return fmt::format("Wrong answers from {}.", named(Finding::failed));
    case ExitCode::fails:
      return fmt::format("Slower than the others by more than {:g}%: {}.", percent,
                         named(Finding::slower));
    case ExitCode::holds:
      return fmt::format(
          "Every core gave the signature {:016x}, and none is slower than the others by more than "
          "{:g}%.",
          counter::kSignature, percent);
    default:
      return fmt::format("Every core gave the signature {:016x}. No decision on the speed of {}.",
                         counter::kSignature, named(Finding::inconclusive));
  }
}

}  // namespace

std::string node_text(const counter::NodeSpeed& node, std::string_view kernel) {
  const auto rate_at = [](const counter::ThreadsSpeed& speed, double share) {
    return benchmarks::quantile_of(rates_of(speed), share);
  };
  const counter::ThreadsSpeed& fewest = node.speeds.front();
  TextTable rows{{"threads", "median N/s", "middle half", "best", "scaling"}};
  for (const counter::ThreadsSpeed& speed : node.speeds) {
    const double scaling = rate_at(speed, 0.5) / rate_at(fewest, 0.5);
    rows.push_back(
        {std::to_string(speed.threads), rate_text(rate_at(speed, 0.5)),
         fmt::format("{} .. {}", rate_text(rate_at(speed, 0.25)), rate_text(rate_at(speed, 0.75))),
         rate_text(rate_at(speed, 1)),
         &speed == &fewest ? "1"
                           : fmt::format("{:.2f}, {:.0f}% of linear", scaling,
                                         100 * scaling * fewest.threads / speed.threads)});
  }
  return fmt::format("{}\n{}\n{} each. Signature {:016x}, as every build must give.\n",
                     machine_text(kernel), aligned_text(rows),
                     counted(fewest.repetitions.size(), "repetition"), node.signature);
}

std::string node_json(const counter::NodeSpeed& node, std::string_view kernel) {
  Json document = empty_document(kernel);
  for (std::size_t i = 0; i < node.speeds.size(); ++i)
    add_rows(document, fmt::format("counter/workers:{}", node.speeds[i].threads), i,
             node.speeds[i]);
  return json_document(document);
}

ExitCode JudgedCores::exit_code() const {
  const auto has = [&](Finding finding) {
    return std::ranges::count(rows, finding, &benchmarks::Row::finding) > 0;
  };
  if (has(Finding::failed)) return ExitCode::error;
  if (has(Finding::slower)) return ExitCode::fails;
  return has(Finding::inconclusive) ? ExitCode::incomplete : ExitCode::holds;
}

JudgedCores judge_cores(std::vector<counter::CoreSpeed> speeds, const benchmarks::Rules& rules) {
  JudgedCores cores{std::move(speeds), {}, rules.threshold};
  const double alpha = benchmarks::alpha_for_each(std::ssize(cores.speeds));
  for (const counter::CoreSpeed& speed : cores.speeds) {
    benchmarks::Row& row =
        cores.rows.emplace_back(benchmarks::Row{fmt::format("counter/core:{}", speed.core)});
    std::vector<double> others;
    for (const counter::CoreSpeed& other : cores.speeds) {
      if (&other != &speed && !other.fault)
        std::ranges::copy(rates_of(other), back_inserter(others));
    }
    if (speed.fault) {
      row.finding = Finding::failed;
      row.note = *speed.fault;
    } else if (others.empty()) {
      row.note = "there is no other core to compare it with";
    } else {
      // As much as the others' rates lie above its own, its time lies above theirs.
      const auto [size, interval] = benchmarks::shift_between(
          benchmarks::logarithms(rates_of(speed)), benchmarks::logarithms(others), alpha);
      row.change = std::expm1(size);
      judge(row, {.log_interval = interval}, rules);
      if (row.finding == Finding::inconclusive) row.note = "raise --time-limit, or stop other work";
    }
  }
  return cores;
}

std::string cores_text(const JudgedCores& cores, std::string_view kernel) {
  TextTable table{{"core", "median N/s", "time against the others", "interval", "verdict", ""}};
  for (std::size_t i = 0; i < cores.rows.size(); ++i) {
    const counter::CoreSpeed& speed = cores.speeds[i];
    const benchmarks::Row& row = cores.rows[i];
    table.push_back({std::to_string(speed.core),
                     speed.fault ? "-" : rate_text(benchmarks::median(rates_of(speed))),
                     benchmarks::change_text(row.change), benchmarks::interval_text(row.interval),
                     std::string(name_of(row.finding)), row.note});
  }
  return fmt::format("{}\n{}\n{}\n", machine_text(kernel), aligned_text(table), headline_of(cores));
}

std::string cores_json(const JudgedCores& cores, std::string_view kernel) {
  Json document = empty_document(kernel);
  for (std::size_t i = 0; i < cores.rows.size(); ++i) {
    const counter::CoreSpeed& speed = cores.speeds[i];
    const benchmarks::Row& row = cores.rows[i];
    add_rows(document, row.name, i, speed);
    if (speed.fault) {
      document["benchmarks"].push_back({{"name", row.name},
                                        {"family_index", 0},
                                        {"per_family_instance_index", i},
                                        {"error_occurred", true},
                                        {"error_message", row.note}});
    }
    document["cores"].push_back({{"core", speed.core},
                                 {"verdict", name_of(row.finding)},
                                 {"percent", benchmarks::percent_json(row.change)},
                                 {"interval_percent", benchmarks::percent_json(row.interval)},
                                 {"note", row.note}});
  }
  return json_document(document);
}

}  // namespace everyn::cli
