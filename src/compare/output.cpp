#include "compare/output.hpp"

#include <cmath>

#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/names.hpp"

namespace everyn::compare {
namespace {

constexpr std::size_t kDrawingColumn = 5;

std::string_view verdict_of(const Comparison& comparison) {
  if (comparison.exit_code() == ExitCode::holds) return "holds";
  return comparison.exit_code() == ExitCode::fails ? "fails" : "incomplete";
}

std::string headline_of(const Comparison& comparison) {
  const std::string threshold = fmt::format("{:g}%", 100 * comparison.rules.threshold);
  if (comparison.has(Finding::failed)) return "Regression: something newly fails.";
  if (comparison.exit_code() == ExitCode::fails)
    return fmt::format("Regression: slower by more than {}.", threshold);
  if (comparison.exit_code() == ExitCode::holds)
    return fmt::format("No regression: nothing is slower by more than {}.", threshold);
  return "No decision.";
}

std::vector<std::string> remarks_on(const Comparison& c) {
  std::vector<std::string> remarks;
  if (c.mode == Mode::pairs)
    remarks.push_back(fmt::format("{} in {}.", counted(c.pairs, "pair"), duration_text(c.seconds)));
  for (const std::string& difference : c.context_differences)
    remarks.push_back(fmt::format("The set-ups differ: {}.", difference));
  if (c.context_blocks())
    remarks.emplace_back("Add --allow-different-context to compare them all the same.");
  if (c.has(Finding::vanished) && !c.rules.allow_missing)
    remarks.emplace_back("A benchmark has vanished; --allow-missing accepts that.");
  if (c.has(Finding::inconclusive) && !c.context_blocks()) {
    remarks.emplace_back(
        c.mode == Mode::files
            ? "Run both again with more --benchmark_repetitions, and without the flags that keep "
              "only aggregates."
            : "Raise --time-limit, or make each command shorter so that more pairs fit.");
  }
  return remarks;
}

std::string amount_text(std::optional<double> amount, Mode mode) {
  if (!amount) return "-";
  if (mode == Mode::instructions) return grouped(static_cast<Count>(*amount));
  for (const auto& [unit, size] : {std::pair{"s", 1.0}, {"ms", 1e-3}, {"us", 1e-6}}) {
    if (*amount >= size) return fmt::format("{:.4g} {}", *amount / size, unit);
  }
  return fmt::format("{:.4g} ns", *amount * 1e9);
}

// One scale for all rows, with '|' at no change and ':' at the threshold.
std::string drawing_of(const Row& row, double threshold, double reach) {
  if (!row.interval || !row.change) return "";
  constexpr std::size_t kHalf = 12;
  const auto place = [&](double change) {
    return static_cast<std::size_t>(
        std::lround((std::clamp(change / reach, -1.0, 1.0) + 1) * kHalf));
  };
  std::string line(2 * kHalf + 1, ' ');
  for (std::size_t i = place(row.interval->low); i <= place(row.interval->high); ++i) line[i] = '=';
  line[place(threshold)] = ':';
  line[kHalf] = '|';
  line[place(*row.change)] = 'o';
  if (row.interval->low < -reach) line.front() = '<';
  if (row.interval->high > reach) line.back() = '>';
  return line;
}

double reach_of(const Comparison& comparison) {
  const double least = std::max(2 * comparison.rules.threshold, 0.02);
  double reach = least;
  for (const Row& row : comparison.rows) {
    if (row.interval) reach = std::max({reach, -row.interval->low, row.interval->high});
  }
  return std::min(reach, 6 * least);
}

TextTable table_of(const Comparison& c) {
  const double reach = reach_of(c);
  const auto percent = [](double change) { return fmt::format("{:+.1f}%", 100 * change); };
  TextTable table{{"benchmark", "baseline", "new", "change", "interval",
                   fmt::format("{:<12}0{:>12}", percent(-reach), percent(reach)), "verdict", ""}};
  for (const Row& row : c.rows) {
    std::vector<std::string> notes;
    if (!row.note.empty()) notes.push_back(printable(row.note));
    if (row.samples_needed) {
      notes.push_back(
          fmt::format("needs {} {}", row.interval ? "about" : "at least",
                      counted(*row.samples_needed, c.mode == Mode::files ? "repetition" : "pair")));
    }
    table.push_back({printable(row.name), amount_text(row.before, c.mode),
                     amount_text(row.after, c.mode), row.change ? percent(*row.change) : "-",
                     row.interval ? fmt::format("{} .. {}", percent(row.interval->low),
                                                percent(row.interval->high))
                                  : "-",
                     drawing_of(row, c.rules.threshold, reach), std::string(name_of(row.finding)),
                     joined(notes, "; ")});
  }
  return table;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&' || c == '@') {
      escaped += fmt::format("&#{};", int{c});
      continue;
    }
    if (std::string_view("\\`*_[]|~$#!").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::string text = aligned_text(table_of(comparison)) + '\n' + headline_of(comparison) + '\n';
  for (const std::string& remark : remarks_on(comparison)) text += remark + '\n';
  return text;
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string text = fmt::format("**{}**\n\n", headline_of(comparison));
  TextTable table = table_of(comparison);
  table.insert(table.begin() + 1, std::vector<std::string>(table.front().size(), "---"));
  for (std::vector<std::string>& cells : table) {
    cells.erase(cells.begin() + kDrawingColumn);
    for (const std::string& cell : cells) text += fmt::format("| {} ", markdown_text(cell));
    text += "|\n";
  }
  for (const std::string& remark : remarks_on(comparison))
    text += fmt::format("\n{}\n", markdown_text(remark));
  return text;
}

std::string comparison_json(const Comparison& c) {
  const auto number = [](std::optional<double> value, double scale = 1) {
    return value ? Json(*value * scale) : Json();
  };
  Json rows = Json::array();
  for (const Row& row : c.rows) {
    rows.push_back(
        {{"name", row.name},
         {"verdict", name_of(row.finding)},
         {"baseline", number(row.before)},
         {"new", number(row.after)},
         {"change_percent", number(row.change, 100)},
         {"interval_percent",
          row.interval ? Json::array({100 * row.interval->low, 100 * row.interval->high}) : Json()},
         {"samples_needed", decimal_or_null(row.samples_needed)},
         {"note", row.note}});
  }
  return json_document({{"schema", kJsonSchema},
                        {"method", "compare"},
                        {"mode", name_of(c.mode)},
                        {"verdict", verdict_of(c)},
                        {"threshold_percent", 100 * c.rules.threshold},
                        {"confidence", 1 - kAlpha},
                        {"unit", c.mode == Mode::instructions ? "instructions" : "seconds"},
                        {"benchmarks", rows},
                        {"context_differences", c.context_differences},
                        {"pairs", decimal(c.pairs)},
                        {"seconds", c.seconds.count()}});
}

}  // namespace everyn::compare
