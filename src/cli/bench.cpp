// `everyn bench`: this machine's speed, for people or as Google Benchmark's JSON for `compare`.
#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.hpp"
#include "counter/node_speed.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "os/origin.hpp"
#include "os/resources.hpp"
#include "report/text_report.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kBenchTime{10};
constexpr std::size_t kMaxThreadCounts = 32;

// Ascending, and each once.
std::vector<unsigned> read_thread_counts(const Arguments& arguments) {
  std::set<unsigned> counts{1, usable_threads()};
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

std::string bench_text(const counter::NodeSpeed& node, std::string_view kernel) {
  const Origin origin = current_origin();
  const counter::ThreadsSpeed& fewest = node.speeds.front();
  TextTable rows{{"threads", "median N/s", "middle half", "best", "scaling"}};
  for (const counter::ThreadsSpeed& speed : node.speeds) {
    const double scaling = speed.rate_at(0.5) / fewest.rate_at(0.5);
    rows.push_back(
        {std::to_string(speed.threads), rate_text(speed.rate_at(0.5)),
         fmt::format("{} .. {}", rate_text(speed.rate_at(0.25)), rate_text(speed.rate_at(0.75))),
         rate_text(speed.rate_at(1)),
         &speed == &fewest ? "1"
                           : fmt::format("{:.2f}, {:.0f}% of linear", scaling,
                                         100 * scaling * fewest.threads / speed.threads)});
  }
  return fmt::format(
      "counter on {}: {}, kernel {}, {}\n\n{}\n{} each. Signature {:016x}, as every build must "
      "give.\n",
      printable(origin.host), printable(origin.cpu), kernel, origin.compiler, aligned_text(rows),
      counted(fewest.repetitions.size(), "repetition"), node.signature);
}

// An iteration is one N, so runs of different lengths can be compared.
std::string bench_json(const counter::NodeSpeed& node, std::string_view kernel) {
  using Object = nlohmann::ordered_json;
  Object context{{"kernel", kernel},
                 {"num_cpus", usable_threads()},
                 {"signature", fmt::format("{:016x}", node.signature)}};
  add_origin(context, current_origin());
  Object rows = Object::array();
  for (std::size_t instance = 0; instance < node.speeds.size(); ++instance) {
    const auto& [threads, values, repetitions] = node.speeds[instance];
    const std::string name = fmt::format("counter/workers:{}", threads);
    const auto count = static_cast<double>(values);
    for (std::size_t index = 0; index < repetitions.size(); ++index) {
      rows.push_back({{"name", name},
                      {"family_index", 0},
                      {"per_family_instance_index", instance},
                      {"run_name", name},
                      {"run_type", "iteration"},
                      {"repetitions", repetitions.size()},
                      {"repetition_index", index},
                      {"iterations", values},
                      {"real_time", 1e9 * repetitions[index].wall.count() / count},
                      {"cpu_time", 1e9 * repetitions[index].cpu.count() / count},
                      {"time_unit", "ns"},
                      {"items_per_second", count / repetitions[index].wall.count()}});
    }
  }
  const Object document{{"context", context}, {"benchmarks", rows}};
  return document.dump(2, ' ', false, Object::error_handler_t::replace) + '\n';
}

ExitCode run_bench(const Arguments& arguments) {
  const counter::Kernel& kernel = counter::find_kernel(arguments.text("--kernel").value_or("auto"));
  const counter::NodeSpeed node =
      counter::measure_node(kernel, read_thread_counts(arguments),
                            arguments.duration("--time-limit").value_or(kBenchTime));
  print(arguments.has("--json") ? bench_json(node, kernel.name) : bench_text(node, kernel.name));
  return ExitCode::holds;
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Measure this machine's speed, in a form that compare reads",
          {{"--threads", "LIST",
            "Counts of threads, such as 1,2,4 (default: one, and all that may be used)"},
           {"--kernel", "NAME", "As for sweep"},
           {"--time-limit", "DURATION", "Measure for about this long (default: 10s)"},
           json_option()},
          {"everyn bench", "everyn bench --threads 1,8,64 --json > node.json"},
          run_bench,
          "0 measured, 2 bad input, 4 the results were wrong or the threads could not start"};
}

}  // namespace everyn::cli
