#include "cli/benchmark_options.hpp"

#include <charconv>

#include "text/text.hpp"

namespace everyn::cli {

Option threshold_option() {
  return {"--threshold", "PERCENT", "The least slowdown that counts (default: 3)"};
}

Option ignore_option() {
  return {.name = "--ignore",
          .value = "REGEX",
          .help = "Set aside the benchmarks whose names match",
          .repeats = true};
}

Option cpu_time_option() { return {"--cpu-time", "", "Compare CPU time and not wall time"}; }

Option markdown_option() {
  return {"--markdown", "", "Print the result for a pull request or a CI summary"};
}

std::optional<double> read_percentage(const Arguments& arguments, const std::string& option) {
  const auto typed = arguments.text(option);
  if (!typed) return std::nullopt;
  std::string_view text = trimmed(*typed);
  if (text.ends_with('%')) text.remove_suffix(1);
  double percent = -1;
  const char* const end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, percent).ptr != end ||
      !(percent >= 0 && percent <= 1000)) {
    throw BadInput("{} {}: write a percentage from 0 to 1000, such as 3 or 2.5%", option,
                   quote(*typed));
  }
  return percent / 100;
}

benchmarks::Rules read_benchmark_rules(const Arguments& arguments) {
  arguments.at_most_one_of({"--json", "--markdown"});
  benchmarks::Rules rules;
  rules.threshold = read_percentage(arguments, "--threshold").value_or(rules.threshold);
  for (const std::string& pattern : arguments.all("--ignore")) rules.ignored.emplace_back(pattern);
  rules.cpu_time = arguments.has("--cpu-time");
  return rules;
}

}  // namespace everyn::cli
