#include "slurm/results.hpp"

#include <cmath>

#include "ledger/join.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/json_report.hpp"
#include "report/sweep_summary.hpp"
#include "report/text_report.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

std::optional<Ledger> join_ledgers(const Campaign& campaign, const std::optional<Ledger>& orders) {
  std::vector<Path> paths{campaign.merged_ledger()};
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(campaign.dir / "shards", missing)) {
    if (entry.path().extension() == ".ledger") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  LedgerJoin join;
  for (const Path& path : paths) {
    if (auto ledger = read_ledger_if_any(path, warn)) join.add(path.string(), std::move(*ledger));
  }
  if (orders) join.add(campaign.orders_ledger().string(), *orders);
  if (join.sources().empty()) return std::nullopt;
  return join.finish();
}

void add_recheck(Results& results, const Campaign& campaign, const Recheck& recheck, Range whole) {
  const auto planned = [share = recheck_share(recheck.share)](Range part) {
    return static_cast<Count>(std::ceil(static_cast<double>(part.size()) * share));
  };
  if (recheck.series == 0) results.recheck_left = planned(whole);
  for (u64 task = 1; task <= recheck.cut; ++task) {
    const auto part = Shard{task, recheck.cut}.share_of(RangeSet(whole));
    if (!part) continue;
    const auto own = read_ledger_if_any(campaign.task_ledger(recheck.series, task), warn);
    // A ledger notes its re-check from its first save until that is done.
    if (own && !own->recheck) continue;
    const Count left = own ? own->recheck->left.count() : planned(*part);
    if (left > 0) results.unfinished_recheck.add(Range{task, task});
    results.recheck_left += left;
  }
}

}  // namespace

History Results::history() const {
  return ledger ? std::get<SweepEvidence>(summary.evidence).history : History();
}

Count Results::work() const {
  Count work = 0;
  for (const Leg& leg : history().legs) work += leg.checked;
  return work;
}

Results read_results(const Campaign& campaign, const std::optional<Ledger>& orders) {
  Results results{.ledger = join_ledgers(campaign, orders),
                  .has_orders = orders || std::filesystem::exists(campaign.orders_ledger()),
                  .unfinished_shards = RangeSet({1, campaign.shards})};
  if (!results.ledger) return results;
  Ledger& ledger = *results.ledger;
  ledger.shards = campaign.shards;
  if (campaign.recheck)
    add_recheck(results, campaign, *campaign.recheck, ledger.job.inputs.indices);
  // What is left of an earlier re-check ends with the one that replaced it.
  if (results.recheck_left == 0) ledger.recheck.reset();
  results.summary = summarise(
      ledger, kDefaultListed,
      {shell_word(campaign.program().string()) + " sweep", campaign.merged_ledger().string()});
  auto& sweep = std::get<SweepEvidence>(results.summary.evidence);
  results.unfinished_shards = sweep.history.unfinished_shards;
  sweep.recheck_left = results.recheck_left;
  if (!campaign.bad_nodes.empty()) {
    results.summary.notes.push_back(fmt::format("Tasks died on {}, so later rounds kept off there.",
                                                printable(joined(campaign.bad_nodes, ", "))));
  }
  return results;
}

void save_results(const Campaign& campaign, const Results& results, LedgerFile& merged) {
  if (!results.ledger) return;
  merged.load();  // so that the old file is kept as the previous copy
  merged.save(*results.ledger);
  replace_file(campaign.dir / "report.txt", text_report(results.summary, false));
  replace_file(campaign.dir / "report.json", json_report(results.summary));
}

}  // namespace everyn::slurm
