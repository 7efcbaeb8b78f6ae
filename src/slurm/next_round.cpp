#include "slurm/next_round.hpp"

#include "ledger/history.hpp"
#include "run/recheck.hpp"

namespace everyn::slurm {
namespace {

// A re-check this small runs the mismatches and disputes, and next to nothing else.
constexpr const char* kDisputesOnly = "0.000001%";

class Planner {
 public:
  Planner(const Campaign& campaign, const Results& results, const Ledger& ledger)
      : campaign_(campaign), results_(results), ledger_(ledger), consensus_(ledger.coverage) {}

  [[nodiscard]] std::optional<RoundPlan> plan() const {
    const RangeSet& disputed = consensus_.in_open_dispute();
    const RangeSet gaps = results_.summary.extent.gaps.without(disputed);
    const bool has_failed_fast =
        (campaign_.fail_fast || campaign_.gave_up) && results_.summary.failures.count > 0;
    if (!gaps.empty() && !has_failed_fast && !(campaign_.gave_up && !disputed.empty()))
      return is_plain() ? shards() : fill(gaps);
    if (!disputed.empty()) return settle();
    if (campaign_.recheck && results_.recheck_left > 0 && !has_failed_fast)
      return recheck(*campaign_.recheck);
    return confirm();
  }

 private:
  // Whether each shard's own ledger still knows all that it needs to.
  [[nodiscard]] bool is_plain() const {
    return consensus_.distrusted().empty() && consensus_.disputes().empty() && !results_.has_orders;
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
    // A task smaller than a tile is not worth its place in the queue.
    RoundPlan plan =
        later(redo ? RoundKind::redo : RoundKind::gaps,
              tasks_for((redo ? to_redo : gaps).count() >> ledger_.level_of_tiles()), {});
    if (redo) {
      for (const std::string& host : plan.distrusted)
        plan.round.options.push_back("--redo-host=" + host);
    }
    Exclusions choices{plan.distrusted};
    if (!consensus_.suspects().empty())
      choices.insert(choices.begin(), distrusted_and(consensus_.suspects()));
    plan.tasks[choices] = RangeSet({1, plan.round.cut});
    return plan;
  }

  [[nodiscard]] RoundPlan settle() const {
    std::vector<Vote> open;
    for (const Dispute& dispute : consensus_.disputes()) {
      if (!dispute.settled) open.push_back({.indices = dispute.indices, .others = dispute.barred});
    }
    return new_opinions(RoundKind::dispute, open);
  }

  [[nodiscard]] std::optional<RoundPlan> confirm() const {
    std::vector<Vote> lone;
    for (const Witness* witness : unconfirmed_witnesses(consensus_)) lone.push_back(witness->vote);
    return lone.empty() ? std::nullopt : std::optional{new_opinions(RoundKind::confirm, lone)};
  }

  [[nodiscard]] RoundPlan new_opinions(RoundKind kind, const std::vector<Vote>& votes) const {
    RoundPlan plan = later(kind, campaign_.shards, {"--recheck", kDisputesOnly});
    std::map<u64, std::vector<HostSet>> parties_by_task;
    for (const Vote& vote : votes) {
      const RangeSet start({vote.indices.first, vote.indices.first});
      parties_by_task[shards_holding(start, ledger_.job.inputs.indices, plan.round.cut).at(0)]
          .push_back(vote.barred());
    }
    for (const auto& [task, parties] : parties_by_task) {
      HostSet all;
      for (const HostSet& hosts : parties) all.add(hosts);
      plan.tasks[{distrusted_and(all), distrusted_and(parties.front())}].add(Range{task, task});
    }
    return plan;
  }

  [[nodiscard]] RoundPlan recheck(const Recheck& asked) const {
    // A task that runs less is not worth its place in the queue.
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
    for (const Tile* tile : consensus_.counted()) {
      if (part && part->contains(tile->indices.first)) hosts.add(tile->hosts);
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
  std::optional<RoundPlan> plan =
      results.ledger ? Planner(campaign, results, *results.ledger).plan()
                     : RoundPlan{.round = {.cut = campaign.shards},
                                 .tasks = {{Exclusions(1), results.unfinished_shards}}};
  if (!plan) return plan;
  plan->round.work_before = results.work();
  plan->distrusted = plan->distrusted + campaign.bad_nodes;
  for (const auto& [choices, tasks] : std::exchange(plan->tasks, {})) {
    Exclusions wider;
    for (const Words& nodes : choices) wider.push_back(nodes + campaign.bad_nodes);
    plan->tasks[wider] = tasks;
  }
  return plan;
}

std::optional<std::string> reason_to_stop(const Campaign& campaign, const RoundEnd& end) {
  if (end.cancelled || end.unaccounted) return "tasks were cancelled, or stopped by themselves";
  if (end.deaths && !end.any_finished && end.had_bad_nodes)
    return "tasks die on other nodes too, so see their logs";
  if (!end.progress && !end.deaths) return "this round made no progress";
  if (campaign.round.number >= campaign.max_rounds)
    return fmt::format("that was round {} of {}", campaign.round.number, campaign.max_rounds);
  return std::nullopt;
}

}  // namespace everyn::slurm
