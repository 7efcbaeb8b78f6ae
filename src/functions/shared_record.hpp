// What has gone wrong at a few N, for all the workers of a run to see.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "base/types.hpp"

namespace everyn {

template <class Entry>
class SharedRecord {
 public:
  /// It takes no lock, so a run in which nothing goes wrong pays nothing.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// False, with nothing added, if it already has `most` other entries.
  bool add(u64 n, Entry entry, std::size_t most = SIZE_MAX) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= most) return entries_.contains(n);
    entries_.emplace(n, std::move(entry));
    size_ = entries_.size();
    return true;
  }

  [[nodiscard]] std::optional<Entry> first_in(Range range) const {
    if (size_ == 0) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.lower_bound(range.first);
    if (found == entries_.end() || found->first > range.last) return std::nullopt;
    return found->second;
  }

  [[nodiscard]] std::optional<Entry> at(u64 n) const { return first_in({n, n}); }
  [[nodiscard]] bool has_any_in(Range range) const { return first_in(range).has_value(); }

 private:
  mutable std::mutex mutex_;
  std::map<u64, Entry> entries_;
  std::atomic<std::size_t> size_{0};
};

}  // namespace everyn
