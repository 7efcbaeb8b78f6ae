// `everyn bench`: its options. src/counter measures, and bench_report.cpp reports.
#include <set>

#include "cli/bench_report.hpp"
#include "cli/benchmark_options.hpp"
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "counter/kernel.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "os/resources.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kBenchTime{10};
constexpr std::size_t kMaxThreadCounts = 32;

// Healthy cores of one chip boost to clocks that differ by a few percent.
constexpr double kCoreThreshold = 0.1;

// Ascending, and each once.
std::vector<unsigned> read_thread_counts(const Arguments& arguments, const Claim& claim) {
  if (!claim.uses_cpu()) return {claim.devices()};
  std::set<unsigned> counts{claim.devices() > 0 ? usable_threads() : 1, usable_threads()};
  if (const auto list = arguments.text("--threads")) {
    counts.clear();
    for (const std::string_view count : split(*list, ',')) {
      // As a number, 8-1 would be 7.
      if (count.empty() || count.find('-') != std::string_view::npos)
        throw BadInput("--threads {}: write each count, as in 1,2,4", quote(*list));
      counts.insert(static_cast<unsigned>(parse_number(count, "--threads", {1, max_threads()})));
    }
  }
  if (counts.empty() || counts.size() > kMaxThreadCounts)
    throw BadInput("--threads takes 1 to {} counts, as in 1,2,4", kMaxThreadCounts);
  return {counts.begin(), counts.end()};
}

ExitCode run_bench(const Arguments& arguments) {
  arguments.at_most_one_of({"--each-core", "--threads"});
  arguments.at_most_one_of({"--each-core", "--device"});
  const counter::Kernel& kernel = counter::find_kernel(arguments.text("--kernel").value_or("auto"));
  const Seconds time = arguments.duration("--time-limit").value_or(kBenchTime);
  const auto threshold = read_percentage(arguments, "--threshold");
  const bool json = arguments.has("--json");
  if (arguments.has("--each-core")) {
    const JudgedCores cores = judge_cores(counter::measure_cores(kernel, time),
                                          {.threshold = threshold.value_or(kCoreThreshold)});
    print((json ? cores_json : cores_text)(cores, kernel.name));
    return cores.exit_code();
  }
  if (threshold) throw BadInput("--threshold applies to cores; add --each-core");
  const auto claim = make_claim(
      {.kernel = std::string(kernel.name), .devices = arguments.text("--device").value_or("cpu")});
  const counter::NodeSpeed node =
      counter::measure_node(claim, read_thread_counts(arguments, *claim), time);
  print((json ? node_json : node_text)(node, claim->kernel()));
  return ExitCode::holds;
}

}  // namespace

Command bench_command() {
  return {
      "bench",
      "Measure this machine's speed, in a form that compare reads",
      {{"--threads", "LIST",
        "Counts of threads, such as 1,2,4 (default: one, and all that may be used)"},
       {"--each-core", "", "Measure every core alone, and check its answers"},
       {"--threshold", "PERCENT", "With --each-core: the least slowness that counts (default: 10)"},
       {"--kernel", "NAME", "As for sweep"},
       device_option(),
       {"--time-limit", "DURATION", "Measure for about this long (default: 10s)"},
       json_option()},
      {"everyn bench", "everyn bench --threads 1,8,64 --json > node.json",
       "everyn bench --each-core"},
      run_bench,
      "0 measured, 1 a slow core, 2 bad input, 3 no decision on a core, 4 the results were wrong "
      "or the threads could not start"};
}

}  // namespace everyn::cli
