#include "machine/layout.hpp"

#include "base/mix.hpp"

namespace everyn::machine {
namespace {

// Its lowest set bit is the alignment, since the bits below that are the same in every run. Every
// byte of an address that can change has an odd drift, and so counts as changing in all its bits.
u64 drift_from(u64 seed, u64 alignment) {
  return ((mix(seed) | 0x0101'0101'0100) & low_mask(47) & ~(alignment - 1)) | alignment;
}

}  // namespace

Layout::Layout(const Image& image, u64 stack_bytes) : image_(image) {
  Region* last = nullptr;
  std::string last_file;
  for (const Mapping& mapping : image.mappings()) {
    if (mapping.file == "[stack]") {
      const u64 top = image.registers().rsp / kPageBytes * kPageBytes;
      stack_ = &add({Region::Kind::stack, top - stack_bytes, mapping.end}, 16);
    } else if (last != nullptr &&
               (mapping.file.empty() ? mapping.first == last->end : mapping.file == last_file)) {
      last->end = mapping.end;
      last->size = Word(last->end - last->first);
    } else {
      last = &add({Region::Kind::image, mapping.first, mapping.end}, kPageBytes);
      last_file = mapping.file;
    }
  }
}

Region& Layout::add(Region region, u64 alignment) {
  const bool is_fixed = regions_.empty() && region.first < kShadow.first;
  region.drift = is_fixed ? 0 : drift_from(regions_.size(), alignment);
  if (!region.is_heap()) region.size = Word(region.end - region.first);
  Region& added = regions_[region.first] = std::move(region);
  by_drift_[added.drift] = &added;
  return added;
}

const Region* Layout::region_at(u64 address) const {
  const u64 margin = address >= kHeapStart && address < heap_end_ ? Region::kMargin : 0;
  const auto after = regions_.upper_bound(address + margin);
  if (after == regions_.begin()) return nullptr;
  const Region& region = std::prev(after)->second;
  return address < region.end + margin ? &region : nullptr;
}

const Region* Layout::region_with(u64 drift) const {
  const auto found = by_drift_.find(drift);
  return found == by_drift_.end() ? nullptr : found->second;
}

Datum Layout::pointer(u64 address) const {
  const Region* const region = region_at(address);
  return Datum::address(address, region == nullptr ? 0 : region->drift);
}

// A block has no more alignment than was promised, so that code which counts on more fails.
const Region& Layout::allocate(Region::Kind kind, const Word& size, u64 most, u64 alignment,
                               bool zeroed) {
  const u64 first =
      ((heap_end_ + Region::kMargin + kSlotBytes) | (2 * alignment - 1)) + 1 + alignment;
  heap_end_ = first + most + Region::kMargin;
  return add({kind, first, first + most, 0, size, zeroed}, alignment);
}

u64 Layout::realigned(u64 address, u64 drift, u64 alignment) {
  const u64 own = drift_from(address ^ drift, alignment);
  by_drift_[own] = stack_;
  return own;
}

// The loader has filled in addresses, and only their values show which words those are. A number
// that is taken for one can only cost a decision.
Datum Layout::initial(u64 address) {
  if (kShadow.contains(address)) return {64, 0};
  const Region* const region = region_at(address);
  if (region == nullptr || (region == stack_ && address < image_.registers().rsp))
    return Datum::unknown(64);
  if (region->is_heap()) return region->is_zeroed ? Datum(64, 0) : Datum::unknown(64);
  Page& page = pages_[page_number(address)];
  if (page.words.empty()) {
    page.words.resize(kPageBytes / kSlotBytes);
    image_.read(page.address, std::as_writable_bytes(std::span(page.words)));
  }
  const u64 word = page.words[address % kPageBytes / kSlotBytes];
  // The kernel's random bytes, and the guards that glibc makes of them, change as an address does.
  const u64 in_thread = address - image_.registers().fs_base;
  if (in_thread == 0x28 || in_thread == 0x30 || address + 7 - image_.random_bytes() < 16 + 7)
    return Datum::address(word, mix(address) | 0x0101'0101'0101'0101);
  return word >= kHeapStart && word < heap_end_ ? Datum(64, word) : pointer(word);
}

std::size_t Layout::page_number(u64 address) {
  const u64 start = address / kPageBytes * kPageBytes;
  const auto [entry, is_new] = page_numbers_.try_emplace(start, pages_.size());
  if (is_new) pages_.push_back({start, {}});
  return entry->second;
}

}  // namespace everyn::machine
