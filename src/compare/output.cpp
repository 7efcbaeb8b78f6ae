#include "compare/output.hpp"

#include <cmath>
#include <span>

#include "compare/advice.hpp"
#include "compare/wording.hpp"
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

std::string_view sample_noun(const Row& row) {
  const Basis basis = row.evidence.value_or(Evidence()).basis;
  if (basis == Basis::pairs) return "pair";
  return basis == Basis::files ? "file" : "repetition";
}

TextTable table_of(const Comparison& c) {
  const double reach = reach_of(c);
  const auto percent = [](double change) {
    return change < 1e4 ? fmt::format("{:+.1f}%", 100 * change)
                        : fmt::format("{:+.1e}%", 100 * change);
  };
  TextTable table{{"benchmark", "baseline", "new", "change", "interval",
                   fmt::format("{:<12}0{:>12}", percent(-reach), percent(reach)), "verdict",
                   "rests on", ""}};
  for (const Row& row : worst_first(c)) {
    std::vector<std::string> notes;
    if (!row.note.empty()) notes.push_back(printable(row.note));
    if (row.samples_needed) {
      notes.push_back(fmt::format("needs {} {}", row.interval ? "about" : "at least",
                                  counted(*row.samples_needed, sample_noun(row))));
    }
    table.push_back({printable(row.name), amount_text(row.before, c.mode),
                     amount_text(row.after, c.mode), row.change ? percent(*row.change) : "-",
                     row.interval ? fmt::format("{} .. {}", percent(row.interval->low),
                                                percent(row.interval->high))
                                  : "-",
                     drawing_of(row, c.rules.threshold, reach), std::string(name_of(row.finding)),
                     row.evidence ? evidence_text(*row.evidence) : "", joined(notes, "; ")});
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

using Cells = std::vector<std::string>;

std::string markdown_table(const Cells& heading, std::span<const Cells> rows) {
  const auto line = [](const Cells& cells) {
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i != kDrawingColumn) text += fmt::format("| {} ", markdown_text(cells[i]));
    }
    return text + "|\n";
  };
  if (rows.empty()) return "";
  std::string text = '\n' + line(heading) + line(Cells(heading.size(), "---"));
  for (const Cells& cells : rows) text += line(cells);
  return text;
}

Json row_json(const Row& row) {
  const auto number = [](std::optional<double> value, double scale = 1) {
    return value ? Json(*value * scale) : Json();
  };
  const auto& evidence = row.evidence;
  return {
      {"name", row.name},
      {"verdict", name_of(row.finding)},
      {"baseline", number(row.before)},
      {"new", number(row.after)},
      {"change_percent", number(row.change, 100)},
      {"interval_percent",
       row.interval ? Json::array({100 * row.interval->low, 100 * row.interval->high}) : Json()},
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
  const TextTable table = table_of(comparison);
  const std::span<const Cells> rows = std::span(table).subspan(1);
  const std::size_t shown = rows.size() <= kWorstRows ? rows.size() : count_of_worst(comparison);
  text += markdown_table(table.front(), rows.first(shown));
  if (shown < rows.size()) {
    text += fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n",
                        counted(rows.size() - shown, shown > 0 ? "more benchmark" : "benchmark"),
                        markdown_table(table.front(), rows.subspan(shown)));
  }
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
                        {"verdict", verdict_of(c)},
                        {"counts", counts},
                        {"advice", advice ? Json(*advice) : Json()},
                        {"worst", rows_json(std::span(sorted).first(count_of_worst(c)))},
                        {"threshold_percent", 100 * c.rules.threshold},
                        {"noise_percent", c.rules.noise ? Json(100 * *c.rules.noise) : Json()},
                        {"confidence", 1 - kAlpha},
                        {"unit", c.mode == Mode::instructions ? "instructions" : "seconds"},
                        {"benchmarks", rows_json(c.rows)},
                        {"context_differences", c.context_differences},
                        {"notes", remarks_on(c)},
                        {"pairs", decimal(c.pairs)},
                        {"seconds", c.seconds.count()}});
}

}  // namespace everyn::compare
