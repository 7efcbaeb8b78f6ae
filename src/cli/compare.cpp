// `everyn compare`: its options. src/compare does the work.
#include <charconv>

#include "cli/commands.hpp"
#include "compare/gate.hpp"
#include "compare/output.hpp"
#include "os/console.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kDefaultGateTime{110};

double read_threshold(std::string_view typed) {
  std::string_view text = trimmed(typed);
  if (text.ends_with('%')) text.remove_suffix(1);
  double percent = -1;
  const char* const end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, percent).ptr != end ||
      !(percent >= 0 && percent <= 1000)) {
    throw BadInput("--threshold {}: write a percentage from 0 to 1000, such as 3 or 2.5%",
                   quote(typed));
  }
  return percent / 100;
}

compare::Comparison make_comparison(const Arguments& arguments) {
  const compare::Rules rules{read_threshold(arguments.text("--threshold").value_or("3")),
                             arguments.has("--cpu-time"), arguments.has("--allow-missing"),
                             arguments.has("--allow-different-context")};
  const compare::Commands sides{arguments.text("BASELINE").value_or(""),
                                arguments.text("NEW").value_or("")};
  const auto limit = arguments.duration("--time-limit");
  if (!arguments.has("--run")) {
    if (limit || arguments.has("--instructions"))
      throw BadInput("--time-limit and --instructions apply to commands; add --run");
    const auto read = [&](const std::string& path) {
      return compare::read_results(read_file(path, compare::kMaxResultBytes), quote(path),
                                   rules.cpu_time);
    };
    const compare::Results before = read(sides.before);
    return compare::compare_results(before, read(sides.after), rules);
  }
  if (arguments.has("--instructions"))
    return compare::count_instructions(sides, rules, Deadline(limit));
  return compare::run_pairs(sides, rules, Deadline(limit.value_or(kDefaultGateTime)));
}

ExitCode run_compare(const Arguments& arguments) {
  arguments.at_most_one_of({"--json", "--markdown"});
  const compare::Comparison comparison = make_comparison(arguments);
  if (arguments.has("--json")) {
    print(compare::comparison_json(comparison));
  } else {
    print(arguments.has("--markdown") ? compare::comparison_markdown(comparison)
                                      : compare::comparison_text(comparison));
  }
  return comparison.exit_code();
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Decide whether benchmarks got slower, from two result files or by running two commands",
          {{.name = "BASELINE",
            .value = "",
            .help = "Google Benchmark JSON; with --run, a command that prints it",
            .required = true},
           {.name = "NEW", .value = "", .help = "The same for the new version", .required = true},
           {"--run", "", "Run the two commands in alternating pairs until the answer is clear"},
           {"--instructions", "", "With --run: count instructions under Valgrind, not time"},
           {"--threshold", "PERCENT", "The slowdown that counts as a regression (3)"},
           {"--time-limit", "DURATION", "With --run: give up after this long (110s)"},
           {"--cpu-time", "", "Compare cpu_time and not real_time"},
           {"--allow-missing", "", "Accept that a benchmark has vanished"},
           {"--allow-different-context", "", "Accept another CPU, build type or kernel"},
           {"--markdown", "", "Print the result for a pull request"},
           json_option()},
          {"everyn compare baseline.json new.json",
           "everyn compare --run 'old/everyn sweep --count 1e8 --json' 'new/everyn sweep --count "
           "1e8 --json'"},
          run_compare};
}

}  // namespace everyn::cli
