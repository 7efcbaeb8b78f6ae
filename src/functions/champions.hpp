// The inputs around which a search looks more closely.
#pragma once

#include "coverage/tally.hpp"
#include "inputs/typed_samples.hpp"

namespace everyn {

/// The worst inputs, each of another cell.
class Champions {
 public:
  [[nodiscard]] bool wants(double error) const {
    return error > (list_.size() < kMost ? 0 : list_.back().peak.value);
  }

  void offer(u64 cell, const Peak& peak) {
    auto place = std::ranges::find(list_, cell, &Entry::cell);
    if (place == list_.end() && list_.size() < kMost) place = list_.insert(place, {cell, {-1}});
    if (place == list_.end()) --place;
    if (peak.value <= place->peak.value) return;
    *place = {cell, peak};
    for (; place != list_.begin() && place[-1].peak.value < peak.value; --place)
      std::swap(*place, place[-1]);
  }

  /// The first is drawn as often as the next two together, and so on. Null if there is none.
  [[nodiscard]] const Keys* draw(Draws& draws) const {
    return list_.empty() ? nullptr
                         : &list_[draw_by_length({1, list_.size()}, draws.bits()) - 1].peak.input;
  }

 private:
  static constexpr std::size_t kMost = 64;

  struct Entry {
    u64 cell;
    Peak peak;
  };

  std::vector<Entry> list_;
};

}  // namespace everyn
