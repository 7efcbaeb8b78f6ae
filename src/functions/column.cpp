#include "functions/column.hpp"

#include <utility>

#include "base/tuning.hpp"

namespace everyn {
namespace {

EVERYN_FOR_EACH_CPU void fill_counting(std::span<u64> values, u64 first, u64 step) {
  for (u64& value : values) value = std::exchange(first, first + step);
}

}  // namespace

void write_arguments(const Axes& axes, Range values, std::array<u64*, kMaxAxes> lists) {
  for_each_row(axes, values, [&](const Keys& keys, u64 count) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      fill_counting({lists[i], count}, axes[i].bits_at(keys[i]), step_of(axes, keys, i));
      lists[i] += count;
    }
  });
}

void Column::fill(Range values) {
  first_ = values.first;
  listed_ = {};
  size_ = static_cast<std::size_t>(values.size());
  std::array<u64*, kMaxAxes> lists{};
  for (std::size_t i = 0; i < axes_.size(); ++i) lists[i] = arguments_[i].data();
  write_arguments(axes_, values, lists);
}

Keys Column::keys(std::size_t place) const {
  Keys keys{};
  for (std::size_t i = 0; i < axes_.size(); ++i) keys[i] = axes_[i].key_of(arguments_[i][place]);
  return keys;
}

std::array<const u64*, kMaxAxes> Column::arguments_from(std::size_t place) const {
  std::array<const u64*, kMaxAxes> starts{};
  for (std::size_t i = 0; i < axes_.size(); ++i) starts[i] = &arguments_[i][place];
  return starts;
}

}  // namespace everyn
