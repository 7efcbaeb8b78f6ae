// `everyn report`: what ledgers hold together, without changing them.
#include "cli/commands.hpp"
#include "cli/ledgers.hpp"
#include "cli/output_file.hpp"
#include "html/html_report.hpp"
#include "os/replace_file.hpp"
#include "report/text_report.hpp"

namespace everyn::cli {

Command report_command() {
  std::vector<Option> options = ledger_options();
  options.push_back(html_option());
  return {"report",
          "Show what ledgers hold of their whole job, while it runs or after",
          std::move(options),
          {"everyn report night.ledger", "everyn report shards/ --html coverage.html"},
          [](const Arguments& arguments) {
            const auto page = output_path(arguments, "--html");
            const auto [ledger, summary] = join_named_ledgers(arguments);
            if (page) replace_file(*page, html_report(summary, ledger.coverage));
            return print_summary(summary, arguments.has("--json"));
          }};
}

}  // namespace everyn::cli
