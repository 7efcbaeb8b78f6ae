// `everyn merge`: the same join as `report` makes, saved as one ledger.
#include "cli/commands.hpp"
#include "cli/ledgers.hpp"
#include "os/console.hpp"
#include "report/text_report.hpp"

namespace everyn::cli {
namespace {

ExitCode run_merge(const Arguments& arguments) {
  const std::string output = arguments.text("--output").value_or("");
  LedgerFile file(output, warn);
  // What the output already holds is joined in, so that merging can never lose work.
  Arguments with_output = arguments;
  if (file.load()) {
    std::vector<std::string> names = arguments.all("LEDGER");
    names.push_back(output);
    with_output.set("LEDGER", std::move(names));
  }
  auto [ledger, summary] = join_named_ledgers(with_output, output);
  // Also after a disagreement, because the merged ledger is where a third host settles it.
  file.save(std::move(ledger));
  return print_summary(summary, arguments.has("--json"));
}

}  // namespace

Command merge_command() {
  std::vector<Option> options = ledger_options();
  options.push_back({.name = "-o,--output",
                     .value = "FILE",
                     .help = "The joined ledger; what it already holds is kept",
                     .required = true});
  return {"merge",
          "Join the ledgers of one job into one",
          std::move(options),
          {"everyn merge shard-*.ledger -o all.ledger"},
          run_merge};
}

}  // namespace everyn::cli
