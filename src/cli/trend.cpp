// `everyn trend` and `everyn outliers`: their options. src/trends does the work.
#include "cli/benchmark_options.hpp"
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "text/text.hpp"
#include "trends/outliers_report.hpp"
#include "trends/trend_report.hpp"

namespace everyn::cli {
namespace {

std::vector<Option> folder_options(const std::string& each_file) {
  return {{.name = "FOLDER",
           .value = "",
           .help = "Results in any format that compare reads, with one file for each " + each_file,
           .required = true},
          threshold_option(),
          ignore_option(),
          cpu_time_option(),
          html_option(),
          markdown_option(),
          json_option()};
}

template <class Study>
ExitCode report_on_folder(const Arguments& arguments, const Study& study) {
  exit_when_out_of_memory();
  const benchmarks::Rules rules = read_benchmark_rules(arguments);
  const auto page = output_path(arguments, "--html");
  const auto found =
      study(benchmarks::read_folder(arguments.text("FOLDER").value_or(""), rules.cpu_time), rules);
  if (page) replace_file(*page, page_of(found));
  if (arguments.has("--json")) {
    print(json_of(found));
  } else {
    print((arguments.has("--markdown") ? trends::bulletin_markdown
                                       : trends::bulletin_text)(bulletin_of(found)));
  }
  return found.exit_code();
}

ExitCode run_trend(const Arguments& arguments) {
  return report_on_folder(arguments,
                          [&](benchmarks::Folder folder, const benchmarks::Rules& rules) {
                            trends::RunHistory history = trends::history_of(std::move(folder));
                            const auto label = arguments.text("--since");
                            const std::size_t since = label ? history.find(*label) : 0;
                            return trends::find_trend(std::move(history), rules, since);
                          });
}

}  // namespace

Command trend_command() {
  std::vector<Option> options = folder_options("run");
  options.insert(
      options.begin() + 1,
      {"--since", "LABEL", "Accept all before this run: a file's name, a commit or a date"});
  return {
      "trend",
      "Find the steps and the drift in a history of benchmark results",
      std::move(options),
      {"everyn trend nights/ --html trend.html",
       "everyn trend nights/ --since 2026-11-03 --markdown"},
      run_trend,
      "0 nothing is slower than it was, 1 a regression, 2 bad input, 3 no decision, 4 an error"};
}

Command outliers_command() {
  return {
      "outliers",
      "Name the slow machines among many that ran the same benchmarks",
      folder_options("machine"),
      {"everyn outliers nodes/", "everyn outliers nodes/ --threshold 5 --html nodes.html"},
      [](const Arguments& arguments) { return report_on_folder(arguments, trends::find_outliers); },
      "0 no outliers, 1 a machine is slower or fails, 2 bad input, 3 no decision, 4 an error"};
}

}  // namespace everyn::cli
