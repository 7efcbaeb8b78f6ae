// `everyn compare`: its options. src/benchmarks does the work.
#include "benchmarks/folder.hpp"
#include "benchmarks/gate.hpp"
#include "benchmarks/output.hpp"
#include "benchmarks/saved.hpp"
#include "cli/benchmark_options.hpp"
#include "cli/commands.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kDefaultGateTime{110};

benchmarks::Rules read_gate_rules(const Arguments& arguments) {
  benchmarks::Rules rules = read_benchmark_rules(arguments);
  rules.noise = read_percentage(arguments, "--noise");
  rules.cpu_time &= !arguments.has("--instructions");
  rules.allow_missing = arguments.has("--allow-missing");
  rules.allow_other_context = arguments.has("--allow-different-context");
  return rules;
}

benchmarks::Comparison make_comparison(const Arguments& arguments) {
  const benchmarks::Rules rules = read_gate_rules(arguments);
  const benchmarks::Commands sides{arguments.text("BASELINE").value_or(""),
                                   arguments.text("NEW").value_or("")};
  const auto limit = arguments.duration("--time-limit");
  if (!arguments.has("--run")) {
    if (limit || arguments.has("--instructions"))
      throw BadInput("--time-limit and --instructions apply to commands; add --run");
    const benchmarks::Results before = benchmarks::read_side(sides.before, rules.cpu_time);
    benchmarks::Comparison comparison = benchmarks::compare_results(
        before, benchmarks::read_side(sides.after, rules.cpu_time), rules);
    if (std::error_code ignored; std::filesystem::equivalent(sides.before, sides.after, ignored))
      comparison.notes.emplace_back("The two sides are one and the same, so nothing can differ.");
    return comparison;
  }
  if (rules.noise) throw BadInput("--noise applies to saved results; --run measures the noise");
  if (trimmed(sides.before).empty() || trimmed(sides.after).empty())
    throw BadInput("--run needs two commands, and one is empty");
  if (!arguments.has("--instructions"))
    return benchmarks::run_pairs(sides, rules, Deadline(limit.value_or(kDefaultGateTime)));
  if (!rules.ignored.empty())
    throw BadInput("--instructions counts the whole command, so --ignore cannot set a part aside");
  return benchmarks::count_instructions(sides, rules, Deadline(limit));
}

ExitCode run_compare(const Arguments& arguments) {
  exit_when_out_of_memory();
  const benchmarks::Comparison comparison = make_comparison(arguments);
  if (arguments.has("--json")) {
    print(benchmarks::comparison_json(comparison));
  } else {
    print(arguments.has("--markdown") ? benchmarks::comparison_markdown(comparison)
                                      : benchmarks::comparison_text(comparison));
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
           threshold_option(),
           {"--noise", "PERCENT",
            "How far two runs of the same code can differ, in place of what is assumed"},
           ignore_option(),
           {"--time-limit", "DURATION", "With --run: give up after this long (default: 110s)"},
           cpu_time_option(),
           {"--allow-missing", "", "Accept that a benchmark has vanished"},
           {"--allow-different-context", "", "Accept another CPU, build type, kernel or job"},
           markdown_option(),
           json_option()},
          {"everyn compare baseline.json new.json",
           "everyn compare history/ new.json --noise 2 --ignore '^flaky'",
           "everyn compare --run 'old/everyn sweep --count 1e8 --json' 'new/everyn sweep --count "
           "1e8 --json'"},
          run_compare,
          "0 nothing got slower, 1 a regression, 2 bad input, 3 no decision, 4 an error"};
}

}  // namespace everyn::cli
