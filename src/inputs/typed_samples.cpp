#include "inputs/typed_samples.hpp"

#include "base/bits.hpp"
#include "base/mix.hpp"
#include "inputs/edges.hpp"
#include "inputs/floats.hpp"

namespace everyn {
namespace {

enum class Thinning : std::uint8_t { none, some, much, to_the_ends };

constexpr Count kMostEdgeCombinations = Count{1} << 21U;

void add_near(std::vector<u64>& list, u64 centre, u64 reach, u64 most) {
  for_each_value({centre - std::min(centre, reach), centre + std::min(most - centre, reach)},
                 [&](u64 value) { list.push_back(value); });
}

// As the bits of positive floats.
std::vector<u64> float_magnitudes(FloatFormat floats, Thinning thinning) {
  const u64 most = floats.sign() - 1;
  const u64 one = floats.rounded(1.0, Rounding::nearest);
  const u64 reach = thinning == Thinning::none ? 16 : 1;
  std::vector<u64> list;
  for (const u64 centre :
       {u64{0}, floats.smallest_normal(), one, floats.infinity(), floats.quiet_nan(), most}) {
    add_near(list, centre, thinning == Thinning::none ? 1024 : 1, most);
  }
  if (thinning == Thinning::much) return list;
  for (u64 start = 0; start <= floats.infinity(); start += floats.smallest_normal())
    add_near(list, start, reach, most);
  for (u64 subnormal = 1; subnormal < floats.smallest_normal(); subnormal *= 2)
    add_near(list, subnormal, reach, most);
  // Whole numbers and halves are where rounding to an integer goes wrong.
  for (unsigned halves = 1; halves <= (thinning == Thinning::none ? 2048U : 8U); ++halves)
    add_near(list, floats.rounded(halves / 2.0, Rounding::nearest), 1, most);
  return list;
}

std::vector<u64> integer_magnitudes(u64 most, Thinning thinning) {
  if (thinning == Thinning::none) return edge_values({0, most});
  if (thinning == Thinning::some) return core_edge_values({0, most});
  std::vector<u64> list;
  for (const u64 centre : {u64{0}, top_bit(most), most}) add_near(list, centre, 2, most);
  return list;
}

void sort_distinct_within(std::vector<u64>& list, Range range) {
  std::erase_if(list, [&](u64 value) { return !range.contains(value); });
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

std::vector<u64> edge_keys(const Axis& axis, Thinning thinning) {
  std::vector<u64> keys;
  for (const u64 end : {axis.keys.first, axis.keys.last})
    add_near(keys, end, thinning == Thinning::none ? 1024 : 1, kMaxU64);
  if (thinning == Thinning::to_the_ends) {
    keys.push_back(axis.key_of(0));
  } else if (is_float(axis.format)) {
    for (const u64 magnitude : float_magnitudes(FloatFormat(axis.bits), thinning))
      keys.insert(keys.end(), {axis.key_of(magnitude), axis.key_of(magnitude | axis.top_bit())});
  } else if (axis.format == ValueFormat::signed_number) {
    for (const u64 magnitude : integer_magnitudes(axis.top_bit(), thinning))
      keys.insert(keys.end(), {axis.key_of(magnitude), axis.key_of(-magnitude)});
  } else {
    std::ranges::copy(integer_magnitudes(low_mask(axis.bits), thinning), std::back_inserter(keys));
  }
  sort_distinct_within(keys, axis.keys);
  return keys;
}

// Thins the longest list first. Eight lists of five keys are few enough, so it always ends.
std::vector<std::vector<u64>> thinned_edge_keys(const Axes& axes) {
  std::vector<std::vector<u64>> lists;
  for (const Axis& axis : axes) lists.push_back(edge_keys(axis, Thinning::none));
  std::vector<unsigned> thinned(axes.size());
  while (true) {
    Count combinations = 1;
    for (const auto& list : lists)
      combinations = std::min(combinations * list.size(), kMostEdgeCombinations + 1);
    if (combinations <= kMostEdgeCombinations) return lists;
    const auto place = static_cast<std::size_t>(
        std::ranges::max_element(lists, {}, &std::vector<u64>::size) - lists.begin());
    lists[place] = edge_keys(axes[place], static_cast<Thinning>(++thinned[place]));
  }
}

// A plain N is the bits of its float.
std::vector<u64> edges_of_float_bits(unsigned width, Range range) {
  const Axis axis{ValueFormat::float32, width, {0, low_mask(width)}};
  std::vector<u64> list = edge_keys(axis, Thinning::none);
  for (u64& value : list) value = axis.bits_at(value);
  for (const u64 end : {range.first, range.last}) add_near(list, end, 1024, kMaxU64);
  sort_distinct_within(list, range);
  return list;
}

// The first argument goes only as far as the range does.
Axis first_axis_within(const Axes& axes, Range range) {
  Axis axis = axes.front();
  axis.keys = {keys_at(axes, range.first).front(), keys_at(axes, range.last).front()};
  return axis;
}

u64 draw_key(const Axis& axis, u64 bits) {
  const Range keys = axis.keys;
  if (is_float(axis.format)) return draw_evenly(keys, bits);
  const u64 zero = axis.key_of(0);
  if (keys.last < zero || (keys.first < zero && (bits & 1U) == 1)) {
    const u64 minus_one = zero - 1;
    return minus_one -
           draw_by_length({minus_one - std::min(keys.last, minus_one), minus_one - keys.first},
                          bits);
  }
  return zero + draw_by_length({std::max(keys.first, zero) - zero, keys.last - zero}, bits);
}

}  // namespace

EdgeCombinations::EdgeCombinations(const Axes& axes) : lists_(thinned_edge_keys(axes)) {
  for (const auto& list : lists_) size_ *= list.size();
}

Keys EdgeCombinations::at(u64 index) const {
  Keys keys{};
  for (std::size_t place = lists_.size(); place-- > 0; index /= lists_[place].size())
    keys[place] = lists_[place][index % lists_[place].size()];
  return keys;
}

Keys drawn_keys(const Axes& axes, u64 bits) {
  Keys keys{};
  for (std::size_t place = 0; place < axes.size(); ++place)
    keys[place] = draw_key(axes[place], mix(bits + place));
  return keys;
}

std::vector<u64> typed_edges(const ClaimInfo& claim, Range range) {
  if (claim.axes.empty()) return edges_of_float_bits(float_width(claim.input_format), range);
  Axes reached = claim.axes;
  reached.front() = first_axis_within(claim.axes, range);
  const EdgeCombinations edges(reached);
  std::vector<u64> values{range.first, range.last};
  for (u64 i = 0; i < edges.size(); ++i) values.push_back(n_at(claim.axes, edges.at(i)));
  sort_distinct_within(values, range);
  return values;
}

u64 typed_draw(const Axes& axes, Range range, u64 bits) {
  if (axes.empty()) return draw_evenly(range, bits);
  Keys keys{draw_key(first_axis_within(axes, range), bits)};
  for (std::size_t place = 1; place < axes.size(); ++place)
    keys[place] = draw_key(axes[place], mix(bits + place));
  const u64 n = n_at(axes, keys);
  return range.contains(n) ? n : draw_evenly(range, bits);
}

u64 draw_by_length(Range range, u64 bits) {
  const auto length =
      static_cast<unsigned>(draw_evenly({64 - clz(range.first), 64 - clz(range.last)}, bits));
  const u64 largest = low_mask(length);
  return draw_evenly({std::max(range.first, top_bit(largest)), std::min(range.last, largest)},
                     mix(bits));
}

}  // namespace everyn
