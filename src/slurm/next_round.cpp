#include "slurm/next_round.hpp"

#include "ledger/history.hpp"

namespace everyn::slurm {
namespace {

// With any dispute in its part, a re-check this small runs nothing else.
constexpr const char* kDisputesOnly = "0.000001%";

class Planner {
 public:
  Planner(const Campaign& campaign, const Results& results, const Ledger& ledger)
      : campaign_(campaign), results_(results), ledger_(ledger), consensus_(ledger.coverage) {}

  [[nodiscard]] std::optional<RoundPlan> plan() const {
    RangeSet disputed;
    for (const Dispute& dispute : consensus_.disputes()) {
      if (!dispute.settled) disputed.add(dispute.indices);
    }
    const RangeSet gaps = results_.summary.extent.gaps.without(disputed);
    if (!gaps.empty()) return is_plain() ? shards() : fill(gaps);
    if (!disputed.empty()) return settle();
    if (campaign_.recheck && results_.recheck_left > 0) return recheck(*campaign_.recheck);
    return std::nullopt;
  }

 private:
  // Whether each shard's own ledger still knows all that it needs to.
  [[nodiscard]] bool is_plain() const {
    return campaign_.last_series == 0 && consensus_.distrusted().empty() &&
           consensus_.disputes().empty() && !std::filesystem::exists(campaign_.orders_ledger());
  }

  [[nodiscard]] RoundPlan later(RoundKind kind, u64 cut, Words options) const {
    return {.round = {.kind = kind,
                      .cut = cut,
                      .series = campaign_.last_series + 1,
                      .options = std::move(options)},
            .distrusted = consensus_.distrusted().names()};
  }

  [[nodiscard]] Words distrusted_and(HostSet hosts) const {
    hosts.add(consensus_.distrusted());
    return hosts.names();
  }

  [[nodiscard]] u64 tasks_for(Count tiles) const {
    return static_cast<u64>(std::clamp<Count>(tiles, 1, campaign_.shards));
  }

  [[nodiscard]] RoundPlan shards() const {
    return {.round = {.cut = campaign_.shards},
            .tasks = {{Exclusions(1), results_.unfinished_shards}}};
  }

  [[nodiscard]] RoundPlan fill(const RangeSet& gaps) const {
    const RangeSet to_redo = gaps.within(ever_run(ledger_.legs));
    const bool redo = !to_redo.empty() && !consensus_.distrusted().empty();
    // Tasks smaller than a tile would spread one tile over several hosts, and so blur the blame.
    RoundPlan plan =
        later(redo ? RoundKind::redo : RoundKind::gaps,
              tasks_for((redo ? to_redo : gaps).count() >> ledger_.level_of_tiles()), {});
    if (redo) {
      for (const std::string& host : plan.distrusted)
        plan.round.options.push_back("--redo-host=" + host);
    }
    plan.tasks[{plan.distrusted}] = RangeSet({1, plan.round.cut});
    return plan;
  }

  [[nodiscard]] RoundPlan settle() const {
    RoundPlan plan = later(RoundKind::dispute, campaign_.shards, {"--recheck", kDisputesOnly});
    std::map<u64, std::vector<HostSet>> parties_by_task;
    for (const Dispute& dispute : consensus_.disputes()) {
      if (dispute.settled) continue;
      const RangeSet start({dispute.indices.first, dispute.indices.first});

      parties_by_task[shards_holding(start, ledger_.job.inputs.indices, plan.round.cut).at(0)]
          .push_back(dispute.barred);
    }
    for (const auto& [task, parties] : parties_by_task) {
      HostSet all;
      for (const HostSet& hosts : parties) all.add(hosts);
      plan.tasks[{distrusted_and(all), distrusted_and(parties.front())}].add(Range{task, task});
    }
    return plan;
  }

  [[nodiscard]] RoundPlan recheck(const Recheck& asked) const {
    // A task rounds its share up to whole tiles, so many small tasks would cost far more than it.
    constexpr double kLeastTilesInTask = 4;
    const double tiles =
        static_cast<double>(consensus_.counted().size()) * recheck_share(asked.share);
    RoundPlan plan =
        later(RoundKind::recheck, tasks_for(static_cast<Count>(tiles / kLeastTilesInTask)),
              {"--recheck", asked.share});
    RangeSet tasks({1, plan.round.cut});
    if (asked.series != 0) {
      plan.round.series = asked.series;
      plan.round.cut = asked.cut;
      tasks = results_.unfinished_recheck;
    }
    for (const Range span : tasks.ranges()) {
      for_each_value(span, [&](u64 task) {
        plan.tasks[away_from_own_hosts({task, plan.round.cut})].add(Range{task, task});
      });
    }
    return plan;
  }

  // Where every node had a hand in the part, each task keeps off a different one. Wherever it
  // lands, it takes other hosts' tiles first.
  [[nodiscard]] Exclusions away_from_own_hosts(Shard task) const {
    const auto part = task.share_of(RangeSet(ledger_.job.inputs.indices));
    HostSet hosts;
    for (const CountedTile& counted : consensus_.counted()) {
      if (part && part->contains(counted.tile->block.first)) hosts.add(counted.tile->hosts);
    }
    Exclusions choices{distrusted_and(hosts)};
    if (hosts.size() > 1)
      choices.push_back(distrusted_and(HostSet(Host(hosts.names()[task.number % hosts.size()]))));
    choices.push_back(distrusted_and({}));
    return choices;
  }

  const Campaign& campaign_;
  const Results& results_;
  const Ledger& ledger_;
  const Consensus consensus_;
};

}  // namespace

std::optional<RoundPlan> next_round(const Campaign& campaign, const Results& results) {
  if (!results.ledger) {
    return RoundPlan{.round = {.cut = campaign.shards},
                     .tasks = {{Exclusions(1), results.unfinished_shards}}};
  }
  std::optional<RoundPlan> plan = Planner(campaign, results, *results.ledger).plan();
  if (plan) plan->round.work_before = results.work();
  return plan;
}

}  // namespace everyn::slurm
