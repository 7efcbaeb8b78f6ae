#include "benchmarks/output.hpp"

#include <cmath>
#include <span>

#include "benchmarks/advice.hpp"
#include "benchmarks/cells.hpp"
#include "benchmarks/wording.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/names.hpp"

namespace everyn::benchmarks {
namespace {

constexpr std::ptrdiff_t kDrawingColumn = 5;

std::string amount_text(std::optional<double> amount, Mode mode) {
  return amount && mode == Mode::instructions ? grouped(static_cast<Count>(*amount))
                                              : time_text(amount);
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

std::string_view sample_noun(const Row& row) {
  const Basis basis = row.evidence.value_or(Evidence()).basis;
  if (basis == Basis::pairs) return "pair";
  return basis == Basis::files ? "file" : "repetition";
}

TextTable table_of(const Comparison& c) {
  const double reach = reach_of(c);
  TextTable table{{"benchmark", "baseline", "new", "change", "interval",
                   fmt::format("{:<12}0{:>12}", change_text(-reach), change_text(reach)), "verdict",
                   "rests on", ""}};
  for (const Row& row : worst_first(c)) {
    std::vector<std::string> notes;
    if (!row.note.empty()) notes.push_back(printable(row.note));
    if (row.samples_needed) {
      notes.push_back(fmt::format("needs {} {}", row.interval ? "about" : "at least",
                                  counted(*row.samples_needed, sample_noun(row))));
    }
    table.push_back({printable(row.name), amount_text(row.before, c.mode),
                     amount_text(row.after, c.mode), change_text(row.change),
                     interval_text(row.interval), drawing_of(row, c.rules.threshold, reach),
                     std::string(name_of(row.finding)),
                     row.evidence ? evidence_text(*row.evidence) : "", joined(notes, "; ")});
  }
  return table;
}

Json row_json(const Row& row) {
  const auto& evidence = row.evidence;
  return {{"name", row.name},
          {"verdict", name_of(row.finding)},
          {"baseline", time_json(row.before)},
          {"new", time_json(row.after)},
          {"change_percent", percent_json(row.change)},
          {"interval_percent", percent_json(row.interval)},
          {"basis", evidence ? Json(name_of(evidence->basis)) : Json()},
          {"samples",
           evidence ? Json::array({decimal(evidence->before), decimal(evidence->after)}) : Json()},
          {"samples_needed", decimal_or_null(row.samples_needed)},
          {"note", row.note}};
}

Json rows_json(std::span<const Row> rows) {
  Json list = Json::array();
  for (const Row& row : rows) list.push_back(row_json(row));
  return list;
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  const std::string summary = headline_of(comparison) + '\n' + counts_text(comparison) + '\n';
  std::string text = summary;
  for (const std::string& obstacle : obstacles_of(comparison)) text += obstacle + '\n';
  if (!comparison.rows.empty()) text += '\n' + aligned_text(table_of(comparison));
  if (const auto remarks = remarks_on(comparison); !remarks.empty())
    text += '\n' + joined(remarks, "\n") + '\n';
  // A long table pushes the first lines off a terminal.
  return comparison.rows.size() > 2 * kWorstRows ? text + '\n' + summary : text;
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string text =
      fmt::format("**{}**\n\n{}\n", headline_of(comparison), counts_text(comparison));
  const auto add_paragraphs = [&](const std::vector<std::string>& lines) {
    for (const std::string& line : lines) text += fmt::format("\n{}\n", markdown_text(line));
  };
  add_paragraphs(obstacles_of(comparison));
  TextTable table = table_of(comparison);
  for (Words& cells : table) cells.erase(cells.begin() + kDrawingColumn);
  const bool is_short = comparison.rows.size() <= kWorstRows;
  text += markdown_table(table, is_short ? kWorstRows : count_of_worst(comparison), "benchmark");
  add_paragraphs(remarks_on(comparison));
  return text;
}

std::string comparison_json(const Comparison& c) {
  Json counts = Json::object();
  for (const std::string_view name : names_of(Finding{}))
    counts[std::string(name)] = decimal(c.count(parse_name<Finding>(name, "finding")));
  const std::vector<Row> sorted = worst_first(c);
  const auto advice = advice_on(c);
  return json_document({{"schema", kJsonSchema},
                        {"method", "compare"},
                        {"mode", name_of(c.mode)},
                        {"verdict", verdict_name(c.exit_code())},
                        {"counts", counts},
                        {"advice", advice ? Json(*advice) : Json()},
                        {"worst", rows_json(std::span(sorted).first(count_of_worst(c)))},
                        {"suite", c.suite ? row_json(*c.suite) : Json()},
                        {"threshold_percent", 100 * c.rules.threshold},
                        {"noise_percent", percent_json(c.rules.noise)},
                        {"confidence", 1 - kAlpha},
                        {"unit", c.mode == Mode::instructions ? "instructions" : "seconds"},
                        {"benchmarks", rows_json(c.rows)},
                        {"context_differences", c.context_differences},
                        {"notes", remarks_on(c)},
                        {"pairs", decimal(c.pairs)},
                        {"seconds", c.seconds.count()}});
}

}  // namespace everyn::benchmarks
