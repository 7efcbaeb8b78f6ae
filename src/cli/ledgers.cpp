#include "cli/ledgers.hpp"

#include "text/text.hpp"
#include "ledger/join.hpp"
#include "os/console.hpp"
#include "options/sweep_options.hpp"

namespace everyn::cli {
namespace {

// A folder stands for its *.ledger files, as a campaign can have more than a command line holds.
std::vector<Path> ledger_paths(const Arguments& arguments) {
  std::vector<Path> paths;
  for (const std::string& name : arguments.all("LEDGER")) {
    if (std::error_code ignored; !std::filesystem::is_directory(name, ignored)) {
      paths.emplace_back(name);
      continue;
    }
    const std::size_t before = paths.size();
    for (const auto& entry : std::filesystem::directory_iterator(name)) {
      if (entry.path().extension() == ".ledger") paths.push_back(entry.path());
    }
    if (paths.size() == before)
      throw BadInput("folder {} holds no *.ledger file; name the ledgers", quote(name));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<Option> ledger_options() {
  return {{"LEDGER", "", "Ledgers of one job, or folders of *.ledger files", true, true},
          {"--shards", "N", "Name the unfinished shards of a cut into N (the ledgers' own cut)"},
          max_listed_option(),
          json_option()};
}

JoinedLedgers join_named_ledgers(const Arguments& arguments) {
  const std::size_t max_listed = read_max_listed(arguments);
  const auto shards = arguments.number("--shards", {1, kMaxU64});
  std::vector<NamedLedger> ledgers;
  for (const Path& path : ledger_paths(arguments))
    ledgers.push_back({path.string(), read_ledger(path, warn)});

  Ledger whole{.job = ledgers.front().ledger.job};
  std::string error;
  try {
    whole = join_ledgers(std::move(ledgers));
  } catch (const RunError& disagreement) {
    error = disagreement.what();
  }
  whole.shards = shards.value_or(whole.shards);
  Summary summary = summarise(whole, max_listed);
  summary.from_ledger = true;
  summary.error = error;
  return {std::move(whole), std::move(summary)};
}

}  // namespace everyn::cli
