#include "inputs/axes.hpp"

namespace everyn {

std::optional<Range> domain_of(const Axes& axes) {
  if (axes.size() == 1) return axes.front().keys;
  constexpr Count kMost = Count{1} << 64U;
  Count size = 1;
  for (const Axis& axis : axes) {
    if (axis.keys.size() > kMost / size) return std::nullopt;
    size *= axis.keys.size();
  }
  return Range{0, static_cast<u64>(size - 1)};
}

Keys keys_at(const Axes& axes, u64 n) {
  if (axes.size() <= 1) return {n};
  Keys keys{};
  for (std::size_t place = axes.size(); place-- > 0;) {
    const Range range = axes[place].keys;
    // An axis of 2^64 values leaves one value for each of the others.
    const auto size = static_cast<u64>(range.size());
    keys[place] = range.first + (size == 0 ? n : n % size);
    n = size == 0 ? 0 : n / size;
  }
  return keys;
}

u64 n_at(const Axes& axes, const Keys& keys) {
  if (axes.size() <= 1) return keys.front();
  u64 n = 0;
  for (std::size_t place = 0; place < axes.size(); ++place)
    n = n * static_cast<u64>(axes[place].keys.size()) + (keys[place] - axes[place].keys.first);
  return n;
}

}  // namespace everyn
