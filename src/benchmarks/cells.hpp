// Times, changes and tables, as every report on benchmarks writes them.
#pragma once

#include <span>

#include "base/errors.hpp"
#include "benchmarks/statistics.hpp"
#include "text/json.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {

/// "565.8 ns", "+14.4%" and "+9.1% .. +22.2%". Each is "-" for nothing.
std::string time_text(std::optional<double> seconds);
std::string change_text(std::optional<double> change);
std::string interval_text(std::optional<Interval> changes);

/// Null for nothing.
Json time_json(std::optional<double> seconds);
Json percent_json(std::optional<double> change);
Json percent_json(std::optional<Interval> changes);

std::string_view verdict_name(ExitCode code);

/// "1 slower, 199 same": each verdict of which `report` counts any.
template <class Verdict>
std::string verdict_counts(const auto& report) {
  Words parts;
  for (const std::string_view name : names_of(Verdict{})) {
    if (const std::size_t count = report.count(parse_name<Verdict>(name, "verdict")); count > 0)
      parts.push_back(fmt::format("{} {}", grouped(count), name));
  }
  return joined(parts, ", ");
}

/// Text that stays text in Markdown.
std::string markdown_text(std::string_view text);

/// The first row holds the headings. The rows after the first `shown` are folded away, and counted
/// as `noun`s.
std::string markdown_table(std::span<const Words> table, std::size_t shown, std::string_view noun);

}  // namespace everyn::benchmarks
