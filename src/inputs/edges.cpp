#include "inputs/edges.hpp"

#include <algorithm>

namespace everyn {
namespace {

class EdgeList {
 public:
  explicit EdgeList(Range range) : range_(range) {}

  void add(Count value) {
    if (range_.first <= value && value <= range_.last) values_.push_back(static_cast<u64>(value));
  }

  void add_around(Count centre, unsigned reach) {
    for (Count value = centre - std::min<Count>(centre, reach); value <= centre + reach; ++value)
      add(value);
  }

  void add_around_powers(unsigned reach) {
    for (unsigned k = 0; k <= 64; ++k) add_around(Count{1} << k, reach);
  }

  std::vector<u64> sorted() && {
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
    return std::move(values_);
  }

 private:
  Range range_;
  std::vector<u64> values_;
};

}  // namespace

std::vector<u64> edge_values(Range range) {
  constexpr unsigned kReach = 1024;
  EdgeList list(range);
  list.add_around(0, 4 * kReach);
  list.add_around(range.first, kReach);
  list.add_around(range.last, kReach);
  list.add_around_powers(kReach);
  for (unsigned a = 0; a < 64; ++a) {
    for (unsigned b = a + 1; b <= 64; ++b) {
      const u64 low_run = low_mask(b) - low_mask(a);
      list.add(low_run);
      for (unsigned c = b; c < 64; ++c) {
        list.add(u64{1} << a | u64{1} << b | u64{1} << c);
        for (unsigned d = c + 1; c > b && d <= 64; ++d)
          list.add(low_run | (low_mask(d) - low_mask(c)));
      }
    }
  }
  return std::move(list).sorted();
}

std::vector<u64> core_edge_values(Range range) {
  EdgeList list(range);
  list.add_around_powers(3);
  return std::move(list).sorted();
}

}  // namespace everyn
