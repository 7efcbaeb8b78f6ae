#include "trends/outliers_report.hpp"

#include <cmath>

#include "benchmarks/cells.hpp"
#include "text/names.hpp"

namespace everyn::trends {
namespace {

std::vector<Machine> worst_first(const Survey& survey) {
  std::vector<Machine> machines = survey.machines;
  std::ranges::stable_sort(machines, {}, [](const Machine& machine) {
    return std::pair{machine.standing, -machine.slowdown.value_or(0)};
  });
  return machines;
}

std::string headline_of(const Survey& survey) {
  const std::string threshold = fmt::format("{:g}%", 100 * survey.rules.threshold);
  if (survey.count(Standing::failed) > 0) return "Outliers: a machine fails where its peers work.";
  if (survey.exit_code() == ExitCode::incomplete) return "No decision.";
  return fmt::format("{} slower than its peers by more than {}.",
                     survey.exit_code() == ExitCode::fails ? "Outliers: a machine is"
                                                           : "No outliers: no machine is",
                     threshold);
}

// The machines run from left to right.
Chart chart_of(const Field& field, const Survey& survey) {
  constexpr double kLeft = 72;
  constexpr double kRight = kChartWidth - 10;
  constexpr double kTop = 20;
  constexpr double kBottom = 110;
  const double threshold = std::log1p(survey.rules.threshold);
  const auto [fastest, slowest] = std::ranges::minmax(field.placings, {}, &Placing::excess);
  const double low = std::min(fastest.excess, -threshold / 2 - 1e-3);
  const double high = std::max(slowest.excess, threshold);
  const auto y = [&](double excess) {
    return std::lerp(kBottom, kTop, (excess - low) / (high - low));
  };
  std::string svg = fmt::format(
      R"x(<path d="M{0} {2:.0f}H{1}" stroke="var(--ink)"/><path d="M{0} {3:.0f}H{1}" stroke="var(--soft)" stroke-dasharray="4 3"/><text x="{4}" y="{5:.0f}" text-anchor="end">{6}</text><text x="{4}" y="{7:.0f}" text-anchor="end">{8}</text>)x",
      kLeft, kRight, y(0), y(threshold), kLeft - 6, y(0) + 4,
      benchmarks::time_text(field.median_seconds), y(high) + 4,
      benchmarks::change_text(std::expm1(high)));
  std::string normal;
  constexpr double kLabelWidth = 80;
  double free_from = 0;
  for (const auto [run, excess, is_rounding, standing] : field.placings) {
    const Machine& machine = survey.machines[run];
    const double x =
        std::lerp(kLeft, kRight,
                  (static_cast<double>(run) + 0.5) / static_cast<double>(survey.machines.size()));
    if (standing == Standing::normal) {
      normal += fmt::format("M{:.0f} {:.0f}h0", x, y(excess));
      continue;
    }
    const std::string name = html_text(machine.host.empty() ? machine.file : machine.host);
    svg += fmt::format(
        R"x(<circle cx="{:.0f}" cy="{:.0f}" r="4" fill="var(--{})"><title>{} {}</title></circle>)x",
        x, y(excess), standing == Standing::slower ? "bad" : "amber", name,
        benchmarks::change_text(std::expm1(excess)));
    if (standing == Standing::slower && x >= free_from) {
      free_from = x + kLabelWidth;
      svg += fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", x,
                         y(excess) - 7, x > kRight - 60 ? "end" : "middle", name);
    }
  }
  svg += fmt::format(
      R"x(<path d="{}" stroke="var(--blue)" opacity=".55" stroke-width="5" stroke-linecap="round"/>)x"
      "\n",
      normal);
  return {field.name, counted(field.placings.size(), "machine"), svg,
          static_cast<int>(kBottom) + 10,
          slowest.standing == Standing::normal && fastest.standing == Standing::normal};
}

}  // namespace

Bulletin bulletin_of(const Survey& survey) {
  TextTable table{{"file", "host", "verdict", "worst benchmark", "against the median", ""}};
  for (const Machine& machine : worst_first(survey)) {
    if (machine.standing == Standing::normal && machine.differences.empty()) continue;
    Words notes = machine.note.empty() ? Words() : Words{machine.note};
    if (machine.slower_in.size() > 1)
      notes.push_back("slower in " + counted(machine.slower_in.size(), "benchmark"));
    table.push_back({machine.file, machine.host, std::string(name_of(machine.standing)),
                     machine.benchmark, benchmarks::change_text(machine.slowdown),
                     joined(notes + machine.differences, "; ")});
  }
  return {survey.exit_code(),
          headline_of(survey),
          {fmt::format("{} in {}: {}.", counted(survey.machines.size(), "machine"),
                       counted(survey.fields.size(), "benchmark"),
                       benchmarks::verdict_counts<Standing>(survey))},
          {{"Machines of note", table, "machine"}},
          survey.doubts + survey.notes};
}

std::string json_of(const Survey& survey) {
  Json outliers = Json::array();
  Json machines = Json::array();
  for (const Machine& machine : worst_first(survey)) {
    machines.push_back({{"file", machine.file},
                        {"host", machine.host.empty() ? Json() : Json(machine.host)},
                        {"verdict", name_of(machine.standing)},
                        {"benchmark", machine.benchmark},
                        {"percent", benchmarks::percent_json(machine.slowdown)},
                        {"slower_in", machine.slower_in},
                        {"differences", machine.differences},
                        {"note", machine.note}});
    if (machine.standing <= Standing::slower) outliers.push_back(machines.back());
  }
  return json_document({{"schema", kJsonSchema},
                        {"method", "outliers"},
                        {"verdict", benchmarks::verdict_name(survey.exit_code())},
                        {"threshold_percent", benchmarks::percent_json(survey.rules.threshold)},
                        {"outliers", outliers},
                        {"machines", machines},
                        {"notes", survey.doubts + survey.notes}});
}

std::string page_of(const Survey& survey) {
  std::vector<const Field*> fields;
  for (const Field& field : survey.fields) fields.push_back(&field);
  std::ranges::stable_sort(fields, {}, [](const Field* field) {
    return -std::ranges::max(field->placings, {}, &Placing::excess).excess;
  });
  std::vector<Chart> charts;
  for (const Field* field : fields) charts.push_back(chart_of(*field, survey));
  return bulletin_page(
      bulletin_of(survey),
      "Each dot is a machine, in the order of the files' names, and higher is slower. The solid "
      "line is the median, and the dashed one the threshold. Red is slower, and amber is "
      "inconclusive.",
      charts);
}

}  // namespace everyn::trends
