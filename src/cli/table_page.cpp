// A solved table as one HTML page.
#include <cmath>

#include "cli/table_output.hpp"
#include "html/html.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr u64 kMostCellsASide = 128;
constexpr u64 kMostRows = 720;
constexpr std::size_t kMostLettersInACell = 3;

struct Picture {
  u64 columns;
  u64 rows;
  u64 stride;
};

// One heap is wrapped at a multiple of its period, so that the repeats line up.
Picture picture_of(const games::Table& table) {
  if (table.box.heaps == 2) {
    const u64 side = std::min(table.box.size, kMostCellsASide);
    return {side, side, table.box.size};
  }
  const u64 period =
      table.cycle && table.cycle->period <= kMostCellsASide ? table.cycle->period : 32;
  const u64 columns = period * std::max<u64>(1, 44 / period);
  return {columns, std::min(kMostCellsASide, (table.values.size() + columns - 1) / columns),
          columns};
}

double shade_of(const games::Table& table, u64 n) {
  if (!table.fractions || table.at(n) == 0) return static_cast<double>(table.at(n));
  const auto [numerator, denominator] = games::Fraction::unpacked(table.at(n));
  return static_cast<double>(numerator) / static_cast<double>(denominator);
}

std::string picture_html(const games::Table& table) {
  const auto [columns, rows, stride] = picture_of(table);
  const bool two_heaps = table.box.heaps == 2;
  std::string cells;
  std::vector<u64> shown;
  for (u64 cell = 0; cell < rows * columns; ++cell) {
    const u64 n = cell / columns * stride + cell % columns;
    if (n < table.values.size() && table.is_position(n)) shown.push_back(n);
  }
  double largest = 1;
  for (const u64 n : shown) largest = std::max(largest, shade_of(table, n));
  for (const u64 n : shown) {
    const std::string value = value_text(table, n);
    const bool marked = table.is_marked(n);
    if (table.yes_or_no && !marked) continue;
    const u64 x = 20 * (n % stride);
    const u64 y = 20 * (two_heaps ? rows - 1 - n / stride : n / stride);
    cells += fmt::format(
        R"x(<rect x="{}" y="{}" width="19" height="19" fill="var(--{})" opacity="{:.2f}"><title>{}: {}</title></rect>)x",
        x, y, marked ? "bad" : "blue",
        marked ? 0.8 : 0.08 + 0.6 * std::sqrt(shade_of(table, n) / largest),
        two_heaps ? fmt::format("({}, {})", n % stride, n / stride) : std::to_string(n), value);
    if (!table.yes_or_no && columns <= 48 && value.size() <= kMostLettersInACell) {
      cells += fmt::format(
          R"x(<text x="{}" y="{}" text-anchor="middle" style="fill:var(--ink);font-size:10px">{}</text>)x",
          x + 10, y + 13, value);
    }
    cells += '\n';
  }
  const std::string layout =
      two_heaps
          ? fmt::format("Heap a runs to the right and heap b upward, from 0 to {}.", columns - 1)
          : fmt::format("N runs from 0 in reading order, {} to a row, for {}.", columns,
                        counted(rows, "row"));
  return fmt::format(R"x(<h2>Picture</h2>
<p>{0}{1}{2}</p>
<svg viewBox="0 0 {3} {4}" style="max-width:{5}px" role="img" aria-label="Values">
<rect width="{3}" height="{4}" fill="var(--line)" opacity=".35"/>
{6}</svg>
)x",
                     layout,
                     table.marked != nullptr
                         ? fmt::format(R"( <b class="fails">Red</b> marks the {}.)",
                                       html_text(table.totals.front().first))
                         : "",
                     table.yes_or_no ? "" : " A deeper blue is a larger value.", 20 * columns,
                     20 * rows, two_heaps ? 720 : 30 * columns, cells);
}

}  // namespace

std::string table_page(const SolvedTable& solved) {
  const games::Table& table = solved.table;
  const std::string title = claim_title(solved.claim);
  std::string body = fmt::format("<h1>{}</h1>\n<p>Solved by search, with no closed form.</p>\n{}",
                                 html_text(title), html_facts(table_facts(table)));
  if (table.box.heaps <= 2) body += picture_html(table);
  if (!table.columns.empty()) {
    body +=
        fmt::format("<h2>{}</h2>\n{}",
                    table.values.size() - table.first > kMostRows ? "The first values" : "Values",
                    html_table(listed_rows(table, kMostRows)));
  }
  if (table.marked != nullptr) {
    body += fmt::format("<h2>{}</h2>\n<p>{}</p>\n", html_text(table.totals.front().first),
                        html_text(marked_text(table, 2000)));
  }
  return html_page("everyn: " + title, body);
}

}  // namespace everyn::cli
