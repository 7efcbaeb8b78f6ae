#include "functions/batch.hpp"

#include "base/mix.hpp"
#include "inputs/typed_samples.hpp"

namespace everyn {
namespace {

// Past the 64 lanes of the widest vector of bytes, so that every length of tail occurs.
constexpr u64 kShortLength = 70;

// In a domain up to this size every N has its own batch, or there would be too few batches.
constexpr Count kSmallDomain = Count{1} << 16U;

// In a larger one, this many of each 1,024 do.
constexpr u64 kAloneInGroup = 2;

Batch batch_to_itself(u64 n, unsigned layout) {
  const u64 seed = mix(mix(n) + layout);
  const std::size_t length = 1 + mix(seed) % (seed % 8 == 0 ? 4 * kShortLength : kShortLength);
  // Tails go wrong most often, so one in four is tried at the very end.
  const std::size_t place = (seed >> 16U) % 4 == 0 ? length - 1 : (seed >> 24U) % length;
  return {{n, n}, place, length, seed};
}

// Mostly short, but now and then long enough for a loop that is unrolled far.
u64 run_length(u64 seed) {
  const u64 kind = (seed >> 16U) % 8;
  if (kind == 0) return 1 + (seed >> 24U) % Batch::kMostLength;
  return 1 + (seed >> 24U) % (kind < 3 ? 4 * kShortLength : kShortLength);
}

// One batch in four is aligned.
std::size_t offset_from(u64 bits, std::size_t element) {
  return bits % 4 == 0 ? 0 : (bits >> 2U) * element % Batch::kAlignment;
}

}  // namespace

unsigned Batch::layouts_for(Range domain) {
  return static_cast<unsigned>(std::max<Count>(kSmallDomain / domain.size(), 1));
}

Batch Batch::holding(u64 n, Range domain, unsigned layout) {
  const u64 start = n - n % kMostLength;
  if (domain.size() <= kSmallDomain || n - start < kAloneInGroup) return batch_to_itself(n, layout);
  const u64 end = std::min(start + (kMostLength - 1), domain.last);
  for (u64 first = std::max(start + kAloneInGroup, domain.first);;) {
    const u64 seed = mix(first);
    const u64 more = std::min(run_length(seed) - 1, end - first);
    if (n - first <= more) return {{first, first + more}, 0, more + 1, seed};
    first += more + 1;
  }
}

u64 Batch::member(std::size_t place, Range domain) const {
  const u64 offset = place - first_place;
  return offset < own.size() ? own.first + offset : draw_evenly(domain, mix(seed + place));
}

std::size_t Batch::input_offset(std::size_t element) const {
  return offset_from(seed >> 44U, element);
}

std::size_t Batch::output_offset(std::size_t element) const {
  return offset_from(seed >> 54U, element);
}

}  // namespace everyn
