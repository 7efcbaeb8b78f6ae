#include "games/engine/bit_pattern.hpp"

#include "base/bits.hpp"

namespace everyn::games {
namespace {

// Glushkov's construction. Each letter of the pattern is one bit of a set; bit 0 is the start.
class Letters {
 public:
  struct Piece {
    u64 first = 0;
    u64 last = 0;
    bool may_be_empty = true;
  };

  explicit Letters(std::string_view pattern) : rest_(pattern) {
    accepting_ = concatenate({1, 1, false}, alternatives()).last;
  }

  [[nodiscard]] bool accepts(u64 set) const { return (set & accepting_) != 0; }

  [[nodiscard]] u64 after(u64 set, bool one) const {
    u64 next = 0;
    for (; set != 0; set &= set - 1) next |= follows_[ctz(set)];
    return next & (one ? ones_ : ~ones_);
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void link(u64 from, u64 to) {
    for (; from != 0; from &= from - 1) follows_[ctz(from)] |= to;
  }

  Piece concatenate(Piece a, Piece b) {
    link(a.last, b.first);
    return {a.first | (a.may_be_empty ? b.first : 0), b.last | (b.may_be_empty ? a.last : 0),
            a.may_be_empty && b.may_be_empty};
  }

  Piece alternatives() {
    Piece any{0, 0, false};
    do {
      Piece sequence;
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')')
        sequence = concatenate(sequence, repeated());
      any = {any.first | sequence.first, any.last | sequence.last,
             any.may_be_empty || sequence.may_be_empty};
    } while (take('|'));
    return any;
  }

  Piece repeated() {
    Piece piece;
    if (take('(')) {
      piece = alternatives();
      take(')');
    } else {
      const u64 letter = u64{1} << follows_.size();
      follows_.push_back(0);
      ones_ |= rest_[0] == '1' ? letter : 0;
      rest_.remove_prefix(1);
      piece = {letter, letter, false};
    }
    const bool star = take('*');
    if (star || take('+')) link(piece.last, piece.first);
    piece.may_be_empty |= star;
    return piece;
  }

  std::string_view rest_;
  std::vector<u64> follows_{0};
  u64 ones_ = 0;
  u64 accepting_ = 0;
};

}  // namespace

BitPattern::BitPattern(std::string_view pattern) {
  const Letters letters(pattern);
  std::vector<u64> sets{1};
  while (states_.size() < sets.size()) {
    const u64 set = sets[states_.size()];
    State state{.accepts = letters.accepts(set)};
    for (std::size_t bit = 0; bit < 2; ++bit) {
      const u64 next = letters.after(set, bit == 1);
      state.next[bit] = static_cast<std::size_t>(std::ranges::find(sets, next) - sets.begin());
      if (state.next[bit] == sets.size()) sets.push_back(next);
    }
    states_.push_back(state);
  }
}

}  // namespace everyn::games
