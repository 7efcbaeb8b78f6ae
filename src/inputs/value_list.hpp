// An ascending list of inputs that may be tens of millions long. It never copies itself to grow,
// and a value below 2^32, as that of every float is, takes half the room.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include "base/types.hpp"

namespace everyn {

class ValueList {
 public:
  /// Takes values in any order and with any repeats.
  class Builder {
   public:
    void add(u64 value);
    [[nodiscard]] ValueList finish() &&;

   private:
    std::deque<std::uint32_t> narrow_;
    std::deque<u64> wide_;
  };

  static ValueList of(std::span<const u64> values);

  [[nodiscard]] u64 size() const { return narrow_.size() + wide_.size(); }

  [[nodiscard]] u64 at(u64 place) const {
    return place < narrow_.size() ? narrow_[place] : wide_[place - narrow_.size()];
  }

  [[nodiscard]] u64 count_up_to(u64 last) const;

  /// That of the values as an array of 64-bit words. Ledgers hold it.
  [[nodiscard]] std::string fingerprint() const;

 private:
  std::deque<std::uint32_t> narrow_;
  std::deque<u64> wide_;
};

}  // namespace everyn
