#include "library/column.hpp"

#include <utility>

#include "base/tuning.hpp"

namespace everyn {
namespace {

EVERYN_FOR_EACH_CPU void fill_counting(std::span<u64> values, u64 first, u64 step) {
  for (u64& value : values) value = std::exchange(first, first + step);
}

}  // namespace

void count_up_arguments(const Axis& axis, u64 key, std::span<u64> bits) {
  fill_counting(bits, axis.bits_at(key), axis.runs_backwards(key) ? kMaxU64 : 1);
}

void Column::fill(Range values) {
  first_ = values.first;
  listed_ = {};
  size_ = 0;
  for_each_row(axes_, values, [&](const Keys& keys, u64 count) {
    const std::size_t last = axes_.size() - 1;
    for (std::size_t i = 0; i < last; ++i)
      std::fill_n(&arguments_[i][size_], count, axes_[i].bits_at(keys[i]));
    count_up_arguments(axes_[last], keys[last], {&arguments_[last][size_], count});
    size_ += count;
  });
}

void Column::fill(std::span<const u64> values) {
  listed_ = values;
  size_ = values.size();
  for (std::size_t place = 0; place < size_; ++place) {
    const Keys keys = keys_at(axes_, values[place]);
    for (std::size_t i = 0; i < axes_.size(); ++i) arguments_[i][place] = axes_[i].bits_at(keys[i]);
  }
}

std::array<const u64*, kMaxAxes> Column::arguments_from(std::size_t place) const {
  std::array<const u64*, kMaxAxes> starts{};
  for (std::size_t i = 0; i < axes_.size(); ++i) starts[i] = &arguments_[i][place];
  return starts;
}

}  // namespace everyn
