#include "model/inputs.hpp"

#include <numeric>

#include "base/bits.hpp"
#include "model/edges.hpp"

namespace everyn {
namespace {

// Maps 64 random bits evenly onto the range.
u64 scale(u64 bits, Range range) {
  return range.first + static_cast<u64>(bits * range.size() >> 64U);
}

}  // namespace

Inputs Inputs::range(Range values) { return Inputs({InputKind::range, values, values}); }

Inputs Inputs::spread(Range values) {
  Inputs inputs({InputKind::spread, values, values});
  inputs.first_page_ = static_cast<u64>((Count{values.first} + low_mask(kPageBits)) >> kPageBits);
  const auto end_page = static_cast<u64>((Count{values.last} + 1) >> kPageBits);
  if (end_page <= inputs.first_page_) return inputs;
  inputs.pages_ = end_page - inputs.first_page_;
  // Steps of the golden ratio leave the most even gaps at every moment. A stride coprime to the
  // number of pages visits each exactly once.
  inputs.stride_ = static_cast<u64>(u128{inputs.pages_} * kGolden >> 64U);
  while (std::gcd(inputs.stride_, inputs.pages_) != 1) ++inputs.stride_;
  return inputs;
}

Inputs Inputs::edges(Range values) { return edges(values, edge_values(values)); }

Inputs Inputs::edges(Range values, std::vector<u64> list) {
  Inputs inputs({InputKind::edges, values, {0, list.size() - 1}});
  inputs.list_ = std::move(list);
  return inputs;
}

Inputs Inputs::random(Range values, Count samples, u64 seed) {
  return Inputs({InputKind::random, values, {0, static_cast<u64>(samples - 1)}, seed});
}

u64 Inputs::spread_at(u64 index) const {
  const u64 step = (index >> kPageBits) - first_page_;
  if (step >= pages_) return index;
  const auto page = first_page_ + static_cast<u64>(u128{step + 1} * stride_ % pages_);
  return page << kPageBits | (index & low_mask(kPageBits));
}

u64 Inputs::random_at(u64 index) const {
  const Range values = spec_.range;
  const u64 bits = mix(mix(spec_.seed) + index);
  const auto length =
      static_cast<unsigned>(scale(bits, {64 - clz(values.first), 64 - clz(values.last)}));
  const u64 largest = low_mask(length);
  return scale(mix(bits),
               {std::max(values.first, top_bit(largest)), std::min(values.last, largest)});
}

u64 Inputs::at(u64 index) const {
  switch (spec_.kind) {
    case InputKind::spread: return spread_at(index);
    case InputKind::edges: return list_[index];
    case InputKind::random: return random_at(index);
    case InputKind::range: break;
  }
  return index;
}

void Inputs::check(Range indices, Checker& checker, Findings& findings,
                   const StopToken& stop) const {
  const bool contiguous = spec_.kind == InputKind::range || spec_.kind == InputKind::spread;
  std::vector<u64> values;
  for_each_aligned_piece(indices, kPageBits, [&](Range piece) {
    stop.poll();
    if (contiguous) {
      const u64 first = at(piece.first);
      checker.check(Range{first, first + (piece.last - piece.first)}, findings, stop);
      return;
    }
    values.clear();
    for_each_value(piece, [&](u64 index) { values.push_back(at(index)); });
    checker.check(values, findings, stop);
  });
}

}  // namespace everyn
