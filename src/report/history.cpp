#include "report/history.hpp"

#include <map>
#include <ranges>

#include "ledger/history.hpp"

namespace everyn {
namespace {

// Twins have the same CPU and kernel. A short run is mostly start-up, and says little.
void mark_slow_hosts(std::vector<HostSummary>& hosts) {
  constexpr double kSlowBelow = 2.0 / 3;
  constexpr Seconds kLongEnough{0.5};
  std::map<std::pair<std::string, std::string>, std::vector<HostSummary*>> twins;
  for (HostSummary& host : hosts) {
    if (host.work.seconds >= kLongEnough) twins[{host.work.cpu, host.work.kernel}].push_back(&host);
  }
  for (auto& [kind, group] : twins) {
    std::ranges::sort(group, {}, &HostSummary::per_thread);
    const double median = group[group.size() / 2]->per_thread();
    for (HostSummary* host : group) host->slow = host->per_thread() < kSlowBelow * median;
  }
}

std::vector<HostSummary> host_summaries(const Ledger& ledger, const Consensus& consensus) {
  std::map<std::string, HostSummary> by_name;
  for (const HostWork& work : work_by_host(ledger.legs)) by_name[work.host].work = work;
  for (const HostFault& fault : ledger.faults) ++by_name[fault.host].faults;
  std::vector<HostSummary> hosts;
  for (auto& [name, host] : by_name) {
    host.work.host = name;
    host.outvoted = consensus.outvoted().contains(Host(name));
    host.dropped = ledger.coverage.dropped_hosts().contains(Host(name));
    hosts.push_back(std::move(host));
  }
  mark_slow_hosts(hosts);
  return hosts;
}

// Only the newest leg of a shard can be running: an older one that never ended was killed.
std::vector<const Leg*> running_legs(const std::vector<Leg>& legs) {
  std::map<std::pair<u64, u64>, const Leg*> newest;
  for (const Leg& leg : legs) {
    const Shard shard = leg.shard.value_or(Shard());
    newest[{shard.number, shard.count}] = &leg;
  }
  std::vector<const Leg*> running;
  for (const auto& [shard, leg] : newest) {
    if (leg->seems_to_run()) running.push_back(leg);
  }
  return running;
}

void add_forecast(History& history, Range whole, const RangeSet& gaps) {
  Seconds slowest_shard{};
  for (const Leg* leg : running_legs(history.legs)) {
    ++history.running_legs;
    history.running_per_second += leg->rate();
    if (!leg->shard || leg->shard->count != history.shards) continue;
    history.running_shards.add(Range{leg->shard->number, leg->shard->number});
    if (const auto share = leg->shard->share_of(RangeSet(whole)); share && leg->rate() > 0) {
      const auto left = static_cast<double>(RangeSet(*share).within(gaps).count());
      slowest_shard = std::max(slowest_shard, Seconds(left / leg->rate()));
    }
  }
  double rate = history.running_per_second;
  for (const Leg& leg : history.legs | std::views::reverse) {
    if (rate == 0) rate = leg.rate();
  }
  if (rate > 0 && !gaps.empty())
    history.time_left = std::max(slowest_shard, Seconds(static_cast<double>(gaps.count()) / rate));
}

}  // namespace

History history_of(const Ledger& ledger, const Consensus& consensus, const RangeSet& indices,
                   const RangeSet& gaps) {
  History history;
  history.legs = ledger.legs;
  history.hosts = host_summaries(ledger, consensus);
  history.faults.assign(ledger.faults.begin(), ledger.faults.end());
  std::ranges::copy_if(consensus.disputes(), std::back_inserter(history.disputes),
                       [&](const Dispute& dispute) { return indices.overlaps(dispute.indices); });
  history.unsteady = ledger.unsteady_hosts(consensus.distrusted());
  if (ledger.recheck || !consensus.compared_hosts().empty() ||
      !consensus.double_checked().empty() || !consensus.uncompared().empty()) {
    HostSet& unchecked = history.unchecked_hosts.emplace();
    for (const Tile* tile : consensus.counted()) {
      for (const Host host : tile->hosts) {
        if (indices.overlaps(tile->indices) && !consensus.compared_hosts().contains(host))
          unchecked.add(host);
      }
    }
  }
  history.double_checked = consensus.double_checked().within(indices).count();
  history.cross_checked = consensus.cross_checked().within(indices).count();
  history.uncompared = consensus.uncompared().within(indices).count();
  history.discounted = consensus.discounted().within(indices).count();
  if (!ledger.part && ledger.shards != 0) {
    history.shards = ledger.shards;
    history.unfinished_shards = shards_holding(gaps, ledger.job.inputs.indices, ledger.shards);
  }
  add_forecast(history, ledger.job.inputs.indices, gaps);
  return history;
}

}  // namespace everyn
