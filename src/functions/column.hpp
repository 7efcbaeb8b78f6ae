// A thousand inputs that are checked together. Each function runs over all of them, and then the
// results are compared. So the modes change rarely, and the measuring is done in vectors.
#pragma once

#include <cstddef>

#include "everyn/detail/types.hpp"
#include "inputs/axes.hpp"
#include "inputs/floats.hpp"

namespace everyn {

class Column {
 public:
  /// Few enough that the inputs and all that is made from them stay in the nearest cache.
  static constexpr unsigned kBits = 10;
  static constexpr std::size_t kSize = std::size_t{1} << kBits;

  explicit Column(Axes axes) : axes_(std::move(axes)), arguments_(axes_.size()) {}

  /// `values` lies within one page.
  void fill(Range values);

  /// `values` must outlive their use. `keys_of` gives the input at each place.
  template <class KeysOf>
  void fill(std::span<const u64> values, KeysOf keys_of) {
    listed_ = values;
    size_ = values.size();
    for (std::size_t place = 0; place < size_; ++place) {
      const auto& keys = keys_of(place);
      for (std::size_t i = 0; i < axes_.size(); ++i)
        arguments_[i][place] = axes_[i].bits_at(keys[i]);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool counts_up() const { return listed_.empty(); }
  [[nodiscard]] u64 n(std::size_t place) const {
    return counts_up() ? first_ + place : listed_[place];
  }

  [[nodiscard]] Keys keys(std::size_t place) const;

  /// For each argument, its bits from a place on.
  [[nodiscard]] std::array<const u64*, kMaxAxes> arguments_from(std::size_t place) const;

 private:
  Axes axes_;
  std::vector<std::array<u64, kSize>> arguments_;
  std::size_t size_ = 0;
  u64 first_ = 0;
  std::span<const u64> listed_;
};

/// What an argument's bits grow by from one input to the next, in the row that starts at `keys`.
inline u64 step_of(const Axes& axes, const Keys& keys, std::size_t argument) {
  if (argument + 1 < axes.size()) return 0;
  return axes[argument].runs_backwards(keys[argument]) ? kMaxU64 : 1;
}

/// Writes the bits of the inputs, into one list for each argument.
void write_arguments(const Axes& axes, Range values, std::array<u64*, kMaxAxes> lists);

/// A function's results, in the type that it returns.
struct Results {
  detail::Type type{};
  const std::byte* data = nullptr;

  [[nodiscard]] Results from(std::size_t place) const {
    return {type, data + place * bytes_of(type)};
  }

  template <class T>
  [[nodiscard]] const T* as() const {
    return reinterpret_cast<const T*>(data);
  }

  /// Calls `visit` with a function from a place to the float there, as a double or a wider type.
  template <class Visit>
  void with_floats(Visit visit) const {
    switch (type.format) {
      case detail::Format::float16:
        return visit(
            [&](std::size_t i) { return FloatFormat(16).value_of(as<std::uint16_t>()[i]); });
      case detail::Format::float32:
        return visit([&](std::size_t i) { return double{as<float>()[i]}; });
      case detail::Format::long_double:
        return visit([&](std::size_t i) { return as<long double>()[i]; });
#ifdef __SIZEOF_FLOAT128__
      case detail::Format::float128:
        return visit([&](std::size_t i) { return as<__float128>()[i]; });
#endif
      default: return visit([&](std::size_t i) { return as<double>()[i]; });
    }
  }

  static constexpr std::size_t bytes_of(detail::Type type) { return (type.bits + 7) / 8; }
  static constexpr std::size_t kMostBytes = 16;
};

}  // namespace everyn
