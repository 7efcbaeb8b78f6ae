#include "solutions/profile.hpp"

namespace everyn::solutions {
namespace {

Seconds batch_time_for(Seconds start) {
  return std::clamp(20 * start, Seconds(0.1), std::max(Seconds(0.5), 3 * start));
}

}  // namespace

std::optional<Seconds> Profile::start_time() const {
  const std::scoped_lock lock(mutex_);
  return start_time_;
}

Seconds Profile::time_for(std::size_t values) const {
  const std::scoped_lock lock(mutex_);
  // Batches are sized to fit their time. Without this bound, one stall in a batch of two would let
  // a hang in a large one go unnoticed for hours.
  const Seconds most = std::max(4 * last_run_, 2 * batch_time_for(start_time_.value_or(Seconds())));
  return std::min(per_value_ * static_cast<double>(values), most);
}

Seconds Profile::batch_time() const { return batch_time_for(start_time().value_or(Seconds())); }

std::size_t Profile::batch_size() const {
  const std::scoped_lock lock(mutex_);
  return std::min(batch_size_, largest_batch_);
}

void Profile::note_run(std::size_t values, Seconds took, bool new_process) {
  const std::scoped_lock lock(mutex_);
  if (new_process) start_time_ = std::min(took, start_time_.value_or(took));
  // One value says nothing of the time for each, so the next batch is a guess. It is a bold one
  // where each start is costly.
  if (values == 1) {
    const Seconds start = start_time_.value_or(took);
    if (batch_size_ == 1 && took < 2 * start + Seconds(0.05))
      batch_size_ = start > Seconds(0.25) ? 512 : 32;
    return;
  }
  const Seconds start = start_time_.value_or(Seconds());
  const Seconds for_values = std::max(Seconds::zero(), took - (new_process ? start : Seconds()));
  last_run_ = for_values;
  per_value_ = for_values / static_cast<double>(values);

  // Batches grow by the time that their values take and not by the whole, or a slow start would
  // keep them tiny. A hundredth of the start stands for what the clock cannot tell apart.
  const double growth = batch_time_for(start) / (for_values + start / 100 + Seconds(1e-6));
  const auto fitting = std::bit_floor(static_cast<std::size_t>(
      std::clamp(static_cast<double>(values) * std::min(growth, 256.0), 1.0, double{kMaxBatch})));
  // A short batch at the end of a range is no reason to shrink, unless it was itself too slow.
  batch_size_ = growth < 1 ? fitting : std::max(batch_size_, fitting);
}

void Profile::note_too_slow(std::size_t values) {
  const std::scoped_lock lock(mutex_);
  batch_size_ = std::max<std::size_t>(1, std::min(batch_size_, std::bit_floor(values) / 8));
}

void Profile::note_too_many(std::size_t values) {
  const std::scoped_lock lock(mutex_);
  // An array that overflows does harm some way before it crashes, so it keeps well below.
  const bool again = largest_batch_ < kMaxBatch && values <= largest_batch_;
  const std::size_t safe = again ? 0 : std::bit_floor(values / 2);
  // Never below what the puzzle allows, or a fault that needs that many would go unseen.
  largest_batch_ = std::min(largest_batch_, std::max(safe, kPuzzleMaxGames));
}

bool Profile::limits_batches() const {
  const std::scoped_lock lock(mutex_);
  return largest_batch_ < kMaxBatch;
}

void Profile::note_right(u64 n) {
  const std::scoped_lock lock(mutex_);
  answered_rightly_ = std::min(n, answered_rightly_.value_or(n));
}

std::optional<u64> Profile::answered_rightly() const {
  const std::scoped_lock lock(mutex_);
  return answered_rightly_;
}

void Profile::note_reads_input() {
  const std::scoped_lock lock(mutex_);
  reads_input_ = true;
}

bool Profile::reads_input() const {
  const std::scoped_lock lock(mutex_);
  return reads_input_;
}

bool Profile::enters_list(u64 n, std::size_t listed) {
  const std::scoped_lock lock(mutex_);
  smallest_wrong_.insert(n);
  if (smallest_wrong_.size() > listed) smallest_wrong_.erase(std::prev(smallest_wrong_.end()));
  return smallest_wrong_.contains(n);
}

}  // namespace everyn::solutions
