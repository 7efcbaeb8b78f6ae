#include "cli/ledgers.hpp"

#include "ledger/join.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "report/sweep_summary.hpp"
#include "report/values.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

void add_ledgers_in(const Path& folder, std::vector<Path>& paths) {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".ledger") paths.push_back(entry.path());
  }
  if (error) throw BadInput("cannot read folder {}: {}", quote(folder.string()), error.message());
  // The folder of a Slurm campaign, which keeps its shards' ledgers one level down.
  if (std::filesystem::exists(folder / "sweep-options", error) &&
      std::filesystem::is_directory(folder / "shards", error)) {
    add_ledgers_in(folder / "shards", paths);
  }
}

// A folder stands for its *.ledger files, as a campaign can have more than a command line holds.
std::vector<Path> ledger_paths(const Arguments& arguments) {
  std::vector<Path> paths;
  for (const std::string& name : arguments.all("LEDGER")) {
    if (std::error_code ignored; !std::filesystem::is_directory(name, ignored)) {
      paths.emplace_back(name);
      continue;
    }
    const std::size_t before = paths.size();
    add_ledgers_in(name, paths);
    if (paths.size() == before)
      throw BadInput("folder {} holds no *.ledger file; name the ledgers", quote(name));
  }
  std::ranges::sort(paths);
  return paths;
}

// A sweep goes on with one file that speaks for the whole job. Anything else is merged first.
Resumption resumption_of(const Arguments& arguments, const Job& job, std::string whole_job_file) {
  Resumption resumption{.ledger = std::move(whole_job_file)};
  if (job.claim.candidate.kind == CandidateKind::function)
    resumption.command = "YOUR_PROGRAM sweep";
  if (!resumption.ledger.empty()) return resumption;
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> names = arguments.all("LEDGER");
  std::ranges::transform(names, names.begin(), shell_word);
  resumption.ledger = "all.ledger";
  resumption.first_step = fmt::format("everyn merge {} -o all.ledger",
                                      names.size() > kMostNamed ? "LEDGER..." : joined(names, " "));
  return resumption;
}

void name_disagreeing_files(Summary& summary, const LedgerJoin& join) {
  constexpr std::size_t kMostNamed = 8;
  const auto& disputes = std::get<SweepEvidence>(summary.evidence).history.disputes;
  const auto open = std::ranges::find(disputes, false, &Dispute::settled);
  if (open == disputes.end() || join.sources().size() == 1) return;
  std::vector<std::string> names;
  for (const LedgerJoin::Source& source : join.sources()) {
    const HostSet hosts = source.hosts.within(open->hosts);
    if (source.covered.overlaps(open->indices) && !hosts.empty())
      names.push_back(fmt::format("{} for {}", quote(source.name), hosts_text(hosts)));
  }
  if (names.size() > kMostNamed) {
    names.resize(kMostNamed);
    names.emplace_back("more");
  }
  summary.error += "; see " + joined(names, ", ");
}

}  // namespace

std::vector<Option> ledger_options() {
  return {{"LEDGER", "", "Ledgers of one job, or folders of *.ledger files", true, true},
          {"--shards", "N",
           "Name the unfinished shards of a cut into N (default: the ledgers' own cut)"},
          max_listed_option(),
          json_option()};
}

JoinedLedgers join_named_ledgers(const Arguments& arguments, const std::string& saved_as) {
  const std::size_t max_listed = read_max_listed(arguments);
  const auto shards = arguments.number("--shards", {1, kMaxU64});
  const std::vector<Path> paths = ledger_paths(arguments);
  std::string whole_job_file = saved_as;
  LedgerJoin join;
  for (const Path& path : paths) {
    Ledger ledger = read_ledger(path, warn);
    if (saved_as.empty() && paths.size() == 1 && !ledger.part) whole_job_file = path.string();
    join.add(path.string(), std::move(ledger));
  }
  Ledger whole = join.finish();
  whole.shards = shards.value_or(whole.shards);
  Summary summary =
      summarise(whole, max_listed, resumption_of(arguments, whole.job, std::move(whole_job_file)));
  name_disagreeing_files(summary, join);
  return {std::move(whole), std::move(summary)};
}

}  // namespace everyn::cli
