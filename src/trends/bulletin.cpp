#include "trends/bulletin.hpp"

#include "benchmarks/cells.hpp"
#include "html/html.hpp"
#include "report/text_report.hpp"

namespace everyn::trends {
namespace {

constexpr std::size_t kRowsShown = 10;

// Without the columns that no row fills.
std::vector<Section> shown_sections(const Bulletin& bulletin) {
  std::vector<Section> sections;
  for (const auto& [title, table, noun] : bulletin.sections) {
    if (table.size() < 2) continue;
    TextTable shown(table.size());
    for (std::size_t column = 0; column < table.front().size(); ++column) {
      const auto lacks_it = [&](const Words& row) { return row[column].empty(); };
      if (std::all_of(table.begin() + 1, table.end(), lacks_it)) continue;
      for (std::size_t row = 0; row < table.size(); ++row)
        shown[row].push_back(printable(table[row][column]));
    }
    sections.push_back({title, std::move(shown), noun});
  }
  return sections;
}

std::string folded(std::string_view summary, std::string_view markup) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", summary, markup);
}

std::string section_markup(Section section) {
  const std::string heading = fmt::format("<h2>{}</h2>\n", html_text(section.title));
  TextTable& table = section.table;
  if (table.size() <= 1 + kRowsShown) return heading + html_table(table);
  TextTable rest{table.front()};
  rest.insert(rest.end(), table.begin() + 1 + kRowsShown, table.end());
  table.resize(1 + kRowsShown);
  return heading + html_table(table) +
         folded(counted(rest.size() - 1, "more " + section.noun), html_table(rest));
}

std::string chart_markup(const Chart& chart) {
  return fmt::format(
      R"(<figure><figcaption><b>{0}</b> {1}</figcaption>
<svg viewBox="0 0 {2} {3}" role="img" aria-label="{0}">
{4}</svg></figure>
)",
      html_text(chart.title), html_text(chart.caption), kChartWidth, chart.height, chart.drawing);
}

}  // namespace

std::string bulletin_text(const Bulletin& bulletin) {
  std::string text = bulletin.headline + '\n';
  for (const std::string& line : bulletin.summary) text += printable(line) + '\n';
  for (const Section& section : shown_sections(bulletin))
    text += fmt::format("\n{}:\n{}", section.title, aligned_text(section.table));
  if (!bulletin.remarks.empty()) text += '\n';
  for (const std::string& line : bulletin.remarks) text += printable(line) + '\n';
  return text;
}

std::string bulletin_markdown(const Bulletin& bulletin) {
  std::string text = fmt::format("**{}**\n", bulletin.headline);
  const auto add_paragraphs = [&](const Words& lines) {
    for (const std::string& line : lines)
      text += fmt::format("\n{}\n", benchmarks::markdown_text(printable(line)));
  };
  add_paragraphs(bulletin.summary);
  for (const Section& section : shown_sections(bulletin)) {
    text += fmt::format("\n{}:\n{}", section.title,
                        benchmarks::markdown_table(section.table, kRowsShown, section.noun));
  }
  add_paragraphs(bulletin.remarks);
  return text;
}

std::string bulletin_page(const Bulletin& bulletin, std::string_view legend,
                          const std::vector<Chart>& charts) {
  std::string body =
      fmt::format("<h1 class=\"{}\">{}</h1>\n", benchmarks::verdict_name(bulletin.verdict),
                  html_text(bulletin.headline));
  for (const std::string& line : bulletin.summary + bulletin.remarks)
    body += fmt::format("<p>{}</p>\n", html_text(line));
  for (Section& section : shown_sections(bulletin)) body += section_markup(std::move(section));
  if (!charts.empty()) body += fmt::format("<h2>Charts</h2>\n<p>{}</p>\n", html_text(legend));
  std::string rest;
  std::size_t hidden = 0;
  for (const Chart& chart : charts) {
    const bool folds = chart.is_folded && charts.size() > kRowsShown;
    (folds ? rest : body) += chart_markup(chart);
    hidden += folds ? 1 : 0;
  }
  if (hidden > 0) body += folded(counted(hidden, "benchmark") + " with nothing to report", rest);
  return html_page(bulletin.headline, body);
}

}  // namespace everyn::trends
