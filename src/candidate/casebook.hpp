// What the workers of one solution share about its faults.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "candidate/runner.hpp"
#include "model/claim.hpp"

namespace everyn::candidate {

/// A fault that costs seconds to find is kept here while the driver narrows its blocks down to
/// that one N, which is then recorded without being run again.
class Casebook {
 public:
  /// Runs work that pins a fault down, and remembers if it was cut short.
  template <class Work>
  void inquire(Work work) {
    ++inquiries_;
    try {
      work();
    } catch (const SplitBatch&) {
      --inquiries_;
      throw;
    }
    --inquiries_;  // not after Abandoned, so that the case stays open
  }

  void keep(const Mismatch& fault) {
    const std::scoped_lock lock(mutex_);
    kept_.emplace(fault.n, fault);
  }

  std::optional<Mismatch> take(u64 n) {
    const std::scoped_lock lock(mutex_);
    auto node = kept_.extract(n);
    return node ? std::optional{std::move(node.mapped())} : std::nullopt;
  }

  [[nodiscard]] bool keeps_any_of(const Batch& batch) const {
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; !kept_.empty() && i < batch.size; ++i) {
      if (kept_.contains(batch.at(i))) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_open_case() const {
    const std::scoped_lock lock(mutex_);
    return inquiries_ > 0 || !kept_.empty();
  }

  /// Whether N is among the `listed` smallest wrong answers so far. Only those are worth a process
  /// of their own to confirm.
  bool enters_list(u64 n, std::size_t listed) {
    const std::scoped_lock lock(mutex_);
    smallest_wrong_.insert(n);
    if (smallest_wrong_.size() > listed) smallest_wrong_.erase(std::prev(smallest_wrong_.end()));
    return smallest_wrong_.contains(n);
  }

 private:
  mutable std::mutex mutex_;
  std::map<u64, Mismatch> kept_;
  std::set<u64> smallest_wrong_;
  std::atomic<int> inquiries_{0};
};

}  // namespace everyn::candidate
