#include "inputs/inputs.hpp"

#include <numeric>

#include "base/contract.hpp"
#include "base/errors.hpp"
#include "base/mix.hpp"
#include "inputs/edges.hpp"
#include "inputs/typed_samples.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

// The sum of floor((a*j + b) / m) for j below n, in the steps of Euclid's algorithm.
u128 floor_sum(u128 n, u128 m, u128 a, u128 b) {
  u128 sum = 0;
  while (n > 0) {
    sum += n * (n - 1) / 2 * (a / m) + n * (b / m);
    a %= m;
    const u128 top = a * n + b % m;
    n = top / m;
    b = top % m;
    std::swap(a, m);
  }
  return sum;
}

Count count_in(Range values, u64 last) {
  const auto part = intersection(values, {0, last});
  return part ? part->size() : 0;
}

}  // namespace

Inputs Inputs::of(const Job& job) {
  const InputSpec& spec = job.inputs;
  if (spec.kind == InputKind::range) return range(spec.range);
  if (spec.kind == InputKind::spread) return spread(spec.range);
  if (spec.kind == InputKind::file) {
    throw BadInput(
        "the job's inputs came from {}, and a ledger never chooses which file is read; type "
        "--inputs-from again",
        quote(spec.file));
  }
  Inputs inputs = spec.kind == InputKind::random
                      ? random(spec.range, spec.indices.size(), spec.seed)
                      : edges(spec.range, spec.by_type ? typed_edges(job.claim, spec.range)
                                                       : edge_values(spec.range));
  inputs.spec_.by_type = spec.by_type;
  inputs.axes_ = job.claim.axes;
  return inputs;
}

Inputs Inputs::file(Range values, ValueList list, std::string name) {
  Inputs inputs({.kind = InputKind::file,
                 .range = values,
                 .indices = {0, list.size() - 1},
                 .file = std::move(name),
                 .fingerprint = list.fingerprint()});
  inputs.list_ = std::move(list);
  return inputs;
}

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

Inputs Inputs::edges(Range values, std::span<const u64> list) {
  ValueList distinct = ValueList::of(list);
  Inputs inputs({InputKind::edges, values, {0, distinct.size() - 1}});
  inputs.list_ = std::move(distinct);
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

PageWalk Inputs::walk_from(u64 index) const {
  const u64 page = at(index) >> kPageBits;
  const bool is_scattered = spec_.kind == InputKind::spread && page - first_page_ < pages_;
  return is_scattered ? PageWalk{first_page_, pages_, stride_ % pages_, page - first_page_}
                      : PageWalk{.position = page};
}

u64 Inputs::random_at(u64 index) const {
  const u64 bits = mix(mix(spec_.seed) + index);
  return spec_.by_type ? typed_draw(axes_, spec_.range, bits) : draw_by_length(spec_.range, bits);
}

u64 Inputs::at(u64 index) const {
  switch (spec_.kind) {
    case InputKind::spread: return spread_at(index);
    case InputKind::edges:
    case InputKind::file: return list_.at(index);
    case InputKind::random: return random_at(index);
    case InputKind::range:
    case InputKind::search: break;
  }
  return index;
}

u64 Inputs::index_of(u64 n, Range indices) const {
  std::optional<u64> found;
  for_each_aligned_piece(indices, keeps_pages_whole() ? kPageBits : 0, [&](Range piece) {
    const u64 offset = n - at(piece.first);
    if (!found && offset < piece.size()) found = piece.first + offset;
  });
  if (!found) break_contract("a mismatch lies among the values that were checked");
  return *found;
}

Count Inputs::spread_up_to(u64 last, Range indices) const {
  const auto in_one_page = [&](Range piece) {
    return count_in({at(piece.first), at(piece.last)}, last);
  };
  const u64 low_page = indices.first >> kPageBits;
  const u64 high_page = indices.last >> kPageBits;
  if (low_page == high_page) return in_one_page(indices);
  const Count ends = in_one_page({indices.first, indices.first | low_mask(kPageBits)}) +
                     in_one_page({high_page << kPageBits, indices.last});
  if (high_page == low_page + 1) return ends;

  // The pages between are whole. Step j lands below page `bound` unless adding pages_ - bound to
  // its place carries into the next multiple of pages_.
  const u128 steps = high_page - low_page - 1;
  const u128 start = u128{low_page + 2 - first_page_} * stride_ % pages_;
  const auto landing_below = [&](u64 page) {
    const u64 bound = std::min(page - std::min(page, first_page_), pages_);
    return steps - (floor_sum(steps, pages_, stride_, start + pages_ - bound) -
                    floor_sum(steps, pages_, stride_, start));
  };
  const u128 below = landing_below(last >> kPageBits);
  const u128 on_last_page = landing_below((last >> kPageBits) + 1) - below;
  return ends + (below << kPageBits) + on_last_page * ((last & low_mask(kPageBits)) + 1);
}

Count Inputs::count_up_to(u64 last, Range indices) const {
  ensure(spec_.kind != InputKind::random, "random draws are not counted by their values");
  if (spec_.kind == InputKind::spread) return spread_up_to(last, indices);
  if (spec_.kind == InputKind::range) return count_in(indices, last);
  const u64 places = list_.count_up_to(last);
  return places == 0 ? 0 : count_in(indices, places - 1);
}

}  // namespace everyn
