// `everyn compare`: its options. src/compare does the work.
#include <charconv>

#include "cli/commands.hpp"
#include "compare/folder.hpp"
#include "compare/gate.hpp"
#include "compare/output.hpp"
#include "compare/saved.hpp"
#include "os/console.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kDefaultGateTime{110};

std::optional<double> read_gate_percentage(const Arguments& arguments, const std::string& option) {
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

compare::Rules read_gate_rules(const Arguments& arguments) {
  compare::Rules rules;
  rules.threshold = read_gate_percentage(arguments, "--threshold").value_or(rules.threshold);
  rules.noise = read_gate_percentage(arguments, "--noise");
  for (const std::string& pattern : arguments.all("--ignore")) rules.ignored.emplace_back(pattern);
  rules.cpu_time = arguments.has("--cpu-time") && !arguments.has("--instructions");
  rules.allow_missing = arguments.has("--allow-missing");
  rules.allow_other_context = arguments.has("--allow-different-context");
  return rules;
}

compare::Comparison make_comparison(const Arguments& arguments) {
  const compare::Rules rules = read_gate_rules(arguments);
  const compare::Commands sides{arguments.text("BASELINE").value_or(""),
                                arguments.text("NEW").value_or("")};
  const auto limit = arguments.duration("--time-limit");
  if (!arguments.has("--run")) {
    if (limit || arguments.has("--instructions"))
      throw BadInput("--time-limit and --instructions apply to commands; add --run");
    const compare::Results before = compare::read_side(sides.before, rules.cpu_time);
    compare::Comparison comparison =
        compare::compare_results(before, compare::read_side(sides.after, rules.cpu_time), rules);
    if (std::error_code ignored; std::filesystem::equivalent(sides.before, sides.after, ignored))
      comparison.notes.emplace_back("The two sides are one and the same, so nothing can differ.");
    return comparison;
  }
  if (rules.noise) throw BadInput("--noise applies to saved results; --run measures the noise");
  if (trimmed(sides.before).empty() || trimmed(sides.after).empty())
    throw BadInput("--run needs two commands, and one is empty");
  if (!arguments.has("--instructions"))
    return compare::run_pairs(sides, rules, Deadline(limit.value_or(kDefaultGateTime)));
  if (!rules.ignored.empty())
    throw BadInput("--instructions counts the whole command, so --ignore cannot set a part aside");
  return compare::count_instructions(sides, rules, Deadline(limit));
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
          "Decide whether benchmarks got slower, from saved results or by running two commands",
          {{.name = "BASELINE",
            .value = "",
            .help = "JSON of Google Benchmark, hyperfine or a sweep, or a folder of such files; "
                    "with --run, a command",
            .required = true},
           {.name = "NEW", .value = "", .help = "The same for the new version", .required = true},
           {"--run", "", "Run the two commands in alternating pairs until the answer is clear"},
           {"--instructions", "", "With --run: count instructions under Valgrind, not time"},
           {"--threshold", "PERCENT", "The slowdown that counts as a regression (default: 3)"},
           {"--noise", "PERCENT",
            "How far two runs of the same code can differ; single repetitions need it"},
           {.name = "--ignore",
            .value = "REGEX",
            .help = "Set aside the benchmarks whose names match",
            .repeats = true},
           {"--time-limit", "DURATION", "With --run: give up after this long (default: 110s)"},
           {"--cpu-time", "", "Compare CPU time and not wall time"},
           {"--allow-missing", "", "Accept that a benchmark has vanished"},
           {"--allow-different-context", "", "Accept another CPU, build type, kernel or job"},
           {"--markdown", "", "Print the result for a pull request"},
           json_option()},
          {"everyn compare baseline.json new.json",
           "everyn compare history/ new.json --noise 2 --ignore '^flaky'",
           "everyn compare --run 'old/everyn sweep --count 1e8 --json' 'new/everyn sweep --count "
           "1e8 --json'"},
          run_compare,
          "0 nothing got slower, 1 a regression, 2 bad input, 3 no decision, 4 an error"};
}

}  // namespace everyn::cli
