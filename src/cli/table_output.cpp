#include "cli/table_output.hpp"

#include <fmt/ranges.h>

#include "games/engine/sequence.hpp"
#include "os/console.hpp"
#include "os/files.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

using games::Table;

std::string heaps_text(const Table& table, u64 n, std::string_view separator) {
  const games::Heaps position = table.box.position(n);
  return fmt::to_string(fmt::join(table.box.used(position), separator));
}

std::string values_section(const TextTable& cells, bool has_more) {
  return fmt::format("\nValues{}:\n{}", has_more ? " (the first; --csv has them all)" : "",
                     aligned_text(cells));
}

std::string value_list(const Table& table) {
  constexpr u64 kMostRows = 24;
  return values_section(listed_rows(table, kMostRows),
                        table.values.size() - table.first > kMostRows);
}

std::string value_grid(const Table& table) {
  const bool two_heaps = table.box.heaps == 2;
  const u64 columns = std::min<u64>(table.box.size, 24);
  const u64 stride = two_heaps ? table.box.size : columns;
  const u64 rows = std::min<u64>(24, (table.values.size() + stride - 1) / stride);
  TextTable grid{{two_heaps ? "b\\a" : "N"}};
  for (u64 column = 0; column < columns; ++column)
    grid[0].push_back(fmt::format("{}{}", two_heaps ? "" : "+", column));
  for (u64 row = 0; row < rows; ++row) {
    auto& cells = grid.emplace_back(1, std::to_string(two_heaps ? row : row * stride));
    for (u64 n = row * stride; n < std::min<u64>(row * stride + columns, table.values.size());
         ++n) {
      cells.push_back(value_text(table, n));
    }
  }
  return values_section(grid, rows * columns < table.values.size());
}

// Prints line(n) for each position, a buffer at a time.
template <class Line>
void stream_positions(const Table& table, Line line) {
  std::string buffer;
  for (u64 n = table.first; n < table.values.size(); ++n) {
    buffer += line(n);
    if (buffer.size() >= kReadBufferSize && !print(std::exchange(buffer, {}))) return;
  }
  print(buffer);
}

}  // namespace

std::vector<Fact> table_facts(const Table& table) {
  std::vector<Fact> facts{{"positions", grouped(table.values.size() - table.first)}};
  for (const auto& [name, total] : table.totals) facts.push_back({name, grouped(total)});
  if (table.cycle) {
    facts.push_back({"preperiod", grouped(table.cycle->preperiod)});
    facts.push_back({"period", grouped(table.cycle->period)});
  } else if (table.seeks_cycle) {
    facts.push_back(
        {"period", fmt::format("none found within {} heaps", grouped(games::kMaxPeriodSteps))});
  }
  return facts;
}

std::string value_text(const Table& table, u64 n) {
  if (!table.is_position(n)) return "-";
  return table.fractions ? games::fraction_text(table.at(n)) : std::to_string(table.at(n));
}

TextTable listed_rows(const Table& table, u64 most) {
  TextTable rows{{"N", "value"}};
  for (const games::Column& column : table.columns) rows[0].push_back(column.name);
  for (u64 n = table.first; n < table.values.size() && rows.size() <= most; ++n) {
    rows.push_back({std::to_string(n), value_text(table, n)});
    for (const games::Column& column : table.columns) rows.back().push_back(column.text(n));
  }
  return rows;
}

std::string marked_text(const Table& table, std::size_t most) {
  std::vector<std::string> shown;
  for (u64 n = table.first; n < table.values.size() && shown.size() <= most; ++n) {
    if (!table.is_marked(n)) continue;
    const std::string heaps =
        table.box.heaps > 1 ? fmt::format("({})", heaps_text(table, n, ",")) : std::to_string(n);
    shown.push_back(shown.size() < most ? heaps : "... (--json has them all)");
  }
  return joined(shown, " ");
}

std::string table_text(const SolvedTable& solved) {
  const Table& table = solved.table;
  TextTable rows;
  for (const Fact& fact : table_facts(table)) rows.push_back({fact.label, fact.text});
  std::string text =
      fmt::format("{}: solved by search\n\n{}", claim_title(solved.claim), aligned_text(rows));
  if (!table.columns.empty()) {
    text += value_list(table);
  } else if (!table.yes_or_no && table.box.heaps <= 2) {
    text += value_grid(table);
  }
  if (table.marked != nullptr)
    text += fmt::format("\n{}:\n  {}\n", table.totals.front().first, marked_text(table, 150));
  return text;
}

void print_table_json(const SolvedTable& solved) {
  const Table& table = solved.table;
  Json head{{"schema", kJsonSchema},
            {"claim", solved.claim.name},
            {"method", "table"},
            {"parameters", solved.claim.parameters},
            {"from", decimal(table.first)},
            {"to", decimal(table.values.size() - 1)}};
  for (const auto& [name, total] : table.totals) head["totals"][name] = decimal(total);
  if (table.seeks_cycle) {
    head["preperiod"] = table.cycle ? decimal(table.cycle->preperiod) : Json();
    head["period"] = table.cycle ? decimal(table.cycle->period) : Json();
  }
  // The lists can be far larger than the table if built in memory, so they are written by hand.
  std::string text = json_line(head);
  text.pop_back();
  print(text + ",\n\"values\":[");
  const char* comma = "";
  stream_positions(table, [&](u64 n) {
    return fmt::format("{}\"{}\"", std::exchange(comma, ","), table.at(n));
  });
  for (const games::Column& column : table.columns) {
    print(fmt::format("],\n\"{}\":[", column.name));
    comma = "";
    stream_positions(table, [&](u64 n) {
      return fmt::format("{}\"{}\"", std::exchange(comma, ","), column.text(n));
    });
  }
  if (table.marked != nullptr) {
    print(fmt::format("],\n\"{}\":[", table.totals.front().first));
    comma = "";
    stream_positions(table, [&](u64 n) {
      return table.is_marked(n) ? fmt::format("{}[\"{}\"]", std::exchange(comma, ","),
                                              heaps_text(table, n, "\",\""))
                                : "";
    });
  }
  print("]}\n");
}

void print_table_csv(const Table& table) {
  const bool several = table.box.heaps > 1;
  std::string header = "n,";
  for (std::size_t heap = 0; several && heap < table.box.heaps; ++heap)
    header += fmt::format("{},", static_cast<char>('a' + heap));
  header += "value";
  for (const games::Column& column : table.columns) header += ',' + column.name;
  print(header + '\n');
  stream_positions(table, [&](u64 n) {
    std::string line =
        fmt::format("{},{}{}", n, several ? heaps_text(table, n, ",") + ',' : "", table.at(n));
    for (const games::Column& column : table.columns) line += ',' + column.text(n);
    return line + '\n';
  });
}

}  // namespace everyn::cli
