// What a ledger says about how its result came to be: the legs, the hosts, how far they have been
// checked against each other, and when the rest will be done.
#pragma once

#include "coverage/consensus.hpp"
#include "ledger/ledger.hpp"

namespace everyn {

struct HostSummary {
  HostWork work;
  std::size_t faults = 0;
  bool slow = false;  ///< Its threads are much slower than those of hosts with its CPU and kernel.
  bool outvoted = false;
  bool dropped = false;

  [[nodiscard]] bool needs_a_look() const { return faults > 0 || slow || outvoted || dropped; }
  [[nodiscard]] double per_second() const { return rate_over(work.seconds); }
  [[nodiscard]] double per_thread() const { return rate_over(work.thread_seconds); }

 private:
  [[nodiscard]] double rate_over(Seconds time) const {
    return time > Seconds::zero() ? static_cast<double>(work.checked) / time.count() : 0;
  }
};

struct History {
  std::vector<Leg> legs{};
  std::vector<HostSummary> hosts{};
  std::vector<HostFault> faults{};  ///< Oldest first.
  std::vector<Dispute> disputes{};
  HostSet unsteady{};  ///< See Ledger::unsteady_hosts().

  /// Those none of whose work another host has run. Nothing until some work has been run twice.
  std::optional<HostSet> unchecked_hosts{};

  Count double_checked = 0;
  Count cross_checked = 0;
  Count uncompared = 0;  ///< Run a second time, but not in whole tiles.
  Count discounted = 0;  ///< Run only by hosts that are outvoted or dropped.

  u64 shards = 0;  ///< The cut that the next two speak of; 0 for none.
  RangeSet unfinished_shards{};
  RangeSet running_shards{};

  std::size_t running_legs = 0;
  double running_per_second = 0;       ///< Of those legs together.
  std::optional<Seconds> time_left{};  ///< By the clock.

  [[nodiscard]] bool has_open_dispute() const {
    return std::ranges::any_of(disputes, [](const Dispute& dispute) { return !dispute.settled; });
  }
};

/// The history of the ledger's `indices`, of which `gaps` do not count yet.
History history_of(const Ledger& ledger, const Consensus& consensus, const RangeSet& indices,
                   const RangeSet& gaps);

}  // namespace everyn
