#include "solutions/hints.hpp"

#include <fmt/format.h>

#include "base/bits.hpp"
#include "solutions/diagnosis.hpp"

namespace everyn::solutions {

namespace {

std::string hint_at_one(MismatchKind kind) {
  if (kind == MismatchKind::crash)
    return "it fails on the very first value: does it run at all by hand, and does it handle N = "
           "1?";
  if (kind == MismatchKind::output) {
    return "N = 1 wants exactly one line, Richard: is there other output, or does this case skip "
           "the count of games?";
  }
  return "at N = 1 the game is over before Louise can move, so Richard wins: is that tested "
         "first?";
}

std::optional<std::string> hint_by_place(const Mismatch& first) {
  if (first.n == 1) return hint_at_one(first.kind);
  if (first.kind == MismatchKind::output) return std::nullopt;

  // The core edges lie within 3 of a power of two.
  const u64 power = top_bit(first.n + 3);
  if (power == 0 || first.n > power + 3) return std::nullopt;
  const u64 k = ctz(power);
  const bool below = first.n < power;
  const auto hint = [k](std::string_view question) {
    return fmt::format("right below 2^{}: {}", k, question);
  };
  if (k == 63 && (first.kind != MismatchKind::hang || first.n == power))
    return hint("is N signed?");
  if (k >= 62 && !below) return hint("does doubling a power of two overflow, or is N signed?");
  if (k >= 40 && k <= 52 && below)
    return fmt::format("wrong just under 2^{}: does a floating-point logarithm round up?", k);
  if (k >= 40 && k <= 52) {
    return fmt::format(
        "wrong just above 2^{}: does a floating-point logarithm look whole, so that N passes for a "
        "power of two?",
        k);
  }
  if (k == 53 || k == 54) return hint("does N pass through a double, which has 53 bits?");
  if (k == 24 || k == 25) return hint("does N pass through a float, which has 24 bits?");
  if (k == 30 || k == 31) return hint("is N or a power of two kept in an int?");
  if (k == 32 || k == 33)
    return hint(
        "is something 32 bits wide: a popcount, 1 << k, or a bit smear without its 32 step?");
  return std::nullopt;
}

}  // namespace

std::optional<std::string> hint_for(const Mismatch& first, bool is_core_edge) {
  if (first.detail.starts_with(kOnlyInBatch)) {
    return "each N is right on its own: is a variable not reset between games, a loop left early, "
           "or an array too short?";
  }
  if (first.detail.starts_with(kOnlyAfterCalls))
    return "each N is right on its own: is a global or static variable not reset, or a cache "
           "wrong?";
  return is_core_edge ? hint_by_place(first) : std::nullopt;
}

}  // namespace everyn::solutions
