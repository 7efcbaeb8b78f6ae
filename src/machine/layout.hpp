// Where things lie in the process under proof, and what its memory holds before anything is
// written. It is the same for all inputs: each call of malloc gets an address that no other has
// had.
#pragma once

#include <map>
#include <unordered_map>

#include "machine/datum.hpp"
#include "machine/image.hpp"

namespace everyn::machine {

/// Memory that would move as a whole in another run.
struct Region {
  enum class Kind : std::uint8_t { image, stack, from_malloc, from_new, from_new_array };

  Kind kind = Kind::image;
  u64 first = 0;
  u64 end = 0;
  u64 drift = 0;  ///< 0 for an executable that is linked to a fixed address.
  Word size{};    ///< For a block of the heap it may depend on the input, and `end` is its most.
  bool is_zeroed = false;

  [[nodiscard]] bool is_heap() const { return kind >= Kind::from_malloc; }

  /// Of a block of the heap: where a state has 1 while it is allocated, and 0 afterwards.
  [[nodiscard]] u64 life() const { return first - kMargin - 8; }

  /// How far a vector routine may read around a block.
  static constexpr u64 kMargin = 256;
};

class Layout {
 public:
  /// AddressSanitizer describes each 8 bytes at A in one byte at A / 8 + this.
  static constexpr Range kShadow{0x7FFF8000, 0x10007FFF7FFF};
  static constexpr u64 kSlotBytes = 8;
  static constexpr u64 kPageBytes = 4096;

  Layout(const Image& image, u64 stack_bytes);

  [[nodiscard]] const Region& stack() const { return *stack_; }

  /// Null if there is none. A block of the heap counts with its margins.
  [[nodiscard]] const Region* region_at(u64 address) const;
  [[nodiscard]] const Region* region_with(u64 drift) const;

  /// With its drift.
  [[nodiscard]] Datum pointer(u64 address) const;

  const Region& allocate(Region::Kind kind, const Word& size, u64 most, u64 alignment, bool zeroed);
  [[nodiscard]] u64 heap_end() const { return heap_end_; }

  /// The drift of a stack pointer that has been rounded down to a multiple of `alignment`.
  u64 realigned(u64 address, u64 drift, u64 alignment);

  /// What an aligned slot holds at first.
  Datum initial(u64 address);

  /// Pages are numbered as they are first met, which keeps a state's tree of them shallow.
  std::size_t page_number(u64 address);
  [[nodiscard]] u64 page_address(std::size_t number) const { return pages_[number].address; }

 private:
  // Above the shadow, and below all that the kernel maps.
  static constexpr u64 kHeapStart = 0x2000'0000'0000;

  struct Page {
    u64 address;
    std::vector<u64> words;  // once it is read from the image
  };

  Region& add(Region region, u64 alignment);

  const Image& image_;
  std::map<u64, Region> regions_;  // by their first address
  std::unordered_map<u64, const Region*> by_drift_;
  const Region* stack_ = nullptr;
  u64 heap_end_ = kHeapStart;
  std::vector<Page> pages_;
  std::unordered_map<u64, std::size_t> page_numbers_;
};

}  // namespace everyn::machine
