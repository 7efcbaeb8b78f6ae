#include "inputs/sample_inputs.hpp"

#include <unordered_set>

#include "base/mix.hpp"
#include "inputs/edges.hpp"
#include "inputs/floats.hpp"
#include "inputs/typed_samples.hpp"

namespace everyn {
namespace {

// The full lists of edges take a moment to make, and only a long sample has room for them.
constexpr std::size_t kLongSample = 1'000'000;

std::vector<u64> plain_edges(const Axis& axis) {
  std::vector<u64> keys{axis.keys.first, axis.keys.last};
  if (is_float(axis.format)) {
    const FloatFormat floats(axis.bits);
    for (const u64 centre :
         {u64{1}, floats.smallest_normal(), floats.rounded(1.0, Rounding::nearest),
          floats.infinity(), floats.quiet_nan()}) {
      for (const u64 size : {centre - 1, centre, centre + 1})
        keys.insert(keys.end(), {axis.key_of(size), axis.key_of(size | floats.sign())});
    }
  } else {
    for (const u64 size : core_edge_values({0, low_mask(axis.bits)})) {
      for (const u64 bits : {size, -size}) keys.push_back(axis.key_of(bits & low_mask(axis.bits)));
    }
  }
  std::erase_if(keys, [&](u64 key) { return !axis.keys.contains(key); });
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

class Sampler {
 public:
  Sampler(const Axes& axes, std::size_t most) : axes_(axes), most_(most) {
    found_.reserve(most);
    for (const Axis& axis : axes) {
      whole_.push_back({{axis.format, axis.bits, {0, low_mask(axis.bits)}}});
      plain_.push_back(plain_edges(axis));
      all_edges_.push_back(most >= kLongSample ? typed_edges({.axes = whole_.back()}, axis.keys)
                                               : plain_.back());
    }
  }

  std::vector<Keys> inputs() {
    add_combinations(plain_, most_ / 2);
    add_combinations(all_edges_, most_);
    for (u64 i = 0; i < most_ && found_.size() < most_; ++i) add(drawn(mix(i)));
    return std::move(found_);
  }

 private:
  // All of them, if they are at most `most`.
  void add_combinations(const std::vector<std::vector<u64>>& lists, std::size_t most) {
    Count count = 1;
    for (const auto& list : lists) count = std::min<Count>(count * list.size(), Count{most} + 1);
    for (u64 i = 0; count <= most && i < count; ++i) {
      Keys input{};
      u64 rest = i;
      for (std::size_t place = 0; place < lists.size(); rest /= lists[place++].size())
        input[place] = lists[place][rest % lists[place].size()];
      add(input);
    }
  }

  [[nodiscard]] Keys drawn(u64 bits) const {
    Keys input{};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const Range keys = axes_[i].keys;
      const u64 kind = mix(bits + i) % 8;
      bits = mix(bits ^ kGolden);
      if (kind < 2) {
        const std::vector<u64>& edges = kind == 0 ? plain_[i] : all_edges_[i];
        input[i] = edges[bits % edges.size()];
      } else if (kind == 2 && i > 0 && keys.contains(input[i - 1])) {
        input[i] = input[i - 1];
      } else {
        input[i] = kind < 6 ? typed_draw(whole_[i], keys, bits) : draw_evenly(keys, bits);
      }
    }
    return input;
  }

  void add(const Keys& input) {
    u64 hash = 0;
    for (const u64 key : input) hash = mix(hash + key);
    if (found_.size() < most_ && seen_.insert(hash).second) found_.push_back(input);
  }

  const Axes& axes_;
  std::size_t most_;
  std::vector<Axes> whole_;
  std::vector<std::vector<u64>> plain_;
  std::vector<std::vector<u64>> all_edges_;
  std::unordered_set<u64> seen_;
  std::vector<Keys> found_;
};

}  // namespace

std::vector<Keys> sample_inputs(const Axes& axes, std::size_t most) {
  return Sampler(axes, most).inputs();
}

}  // namespace everyn
