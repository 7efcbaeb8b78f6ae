// A regular expression over the letters 0 and 1, compiled to a table. std::regex would allocate
// and backtrack for every position.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace everyn::games {

class BitPattern {
 public:
  /// Takes 0, 1, |, *, + and parentheses, with at most 63 letters.
  explicit BitPattern(std::string_view pattern);

  /// Whether the low `length` bits, read from the highest, match the whole pattern.
  [[nodiscard]] bool matches(u64 bits, unsigned length) const {
    std::size_t state = 0;
    while (length-- > 0) state = states_[state].next[bits >> length & 1U];
    return states_[state].accepts;
  }

 private:
  struct State {
    std::array<std::size_t, 2> next{};
    bool accepts = false;
  };

  std::vector<State> states_;
};

}  // namespace everyn::games
