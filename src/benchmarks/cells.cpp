#include "benchmarks/cells.hpp"

#include "benchmarks/results.hpp"

namespace everyn::benchmarks {
namespace {

std::string markdown_rows(const Words& headings, std::span<const Words> rows) {
  const auto line = [](const Words& cells) {
    std::string text;
    for (const std::string& cell : cells) text += fmt::format("| {} ", markdown_text(cell));
    return text + "|\n";
  };
  if (rows.empty()) return "";
  std::string text = '\n' + line(headings) + line(Words(headings.size(), "---"));
  for (const Words& cells : rows) text += line(cells);
  return text;
}

}  // namespace

std::string time_text(std::optional<double> seconds) {
  if (!seconds) return "-";
  if (is_zero(*seconds)) return "0";
  for (const auto& [unit, size] : {std::pair{"s", 1.0}, {"ms", 1e-3}, {"us", 1e-6}}) {
    if (*seconds >= size) return fmt::format("{:.4g} {}", *seconds / size, unit);
  }
  return fmt::format("{:.4g} ns", *seconds * 1e9);
}

std::string change_text(std::optional<double> change) {
  if (!change) return "-";
  constexpr double kOnlyFromZero = 1e15;
  if (*change > kOnlyFromZero) return "+inf%";
  return *change < 1e4 ? fmt::format("{:+.1f}%", 100 * *change)
                       : fmt::format("{:+.1e}%", 100 * *change);
}

std::string interval_text(std::optional<Interval> changes) {
  return changes ? change_text(changes->low) + " .. " + change_text(changes->high) : "-";
}

Json time_json(std::optional<double> seconds) {
  return seconds ? Json(is_zero(*seconds) ? 0 : *seconds) : Json();
}

Json percent_json(std::optional<double> change) { return change ? Json(100 * *change) : Json(); }

Json percent_json(std::optional<Interval> changes) {
  return changes ? Json::array({100 * changes->low, 100 * changes->high}) : Json();
}

std::string_view verdict_name(ExitCode code) {
  if (code == ExitCode::holds) return "holds";
  return code == ExitCode::fails ? "fails" : "incomplete";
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

std::string markdown_table(std::span<const Words> table, std::size_t shown, std::string_view noun) {
  const auto rows = table.subspan(1);
  if (shown >= rows.size()) return markdown_rows(table.front(), rows);
  return fmt::format("{}\n<details><summary>{}</summary>\n{}\n</details>\n",
                     markdown_rows(table.front(), rows.first(shown)),
                     counted(rows.size() - shown, (shown > 0 ? "more " : "") + std::string(noun)),
                     markdown_rows(table.front(), rows.subspan(shown)));
}

}  // namespace everyn::benchmarks
