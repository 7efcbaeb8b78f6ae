#include "games/engine/game.hpp"

#include <fmt/ranges.h>

namespace everyn::games {

std::optional<u64> Game::solved(u64 n) const {
  const Box whole = box();
  std::call_once(corner_once_, [&] {
    const u64 side = u64{1} << (12 / std::max<std::size_t>(whole.heaps, 1));
    corner_ = solve({.size = whole.size == 0 ? side : std::min(side, whole.size)});
  });
  const Heaps position = whole.position(n);
  if (!corner_ || std::ranges::max(position) >= corner_->box.size) return std::nullopt;
  return corner_->values[corner_->box.number(position)];
}

void Game::add_inconsistent(Findings& findings, u64 n, u64 expected, u64 actual,
                            const char* detail) const {
  findings.mismatch(n, [&] {
    Mismatch mismatch{.n = n,
                      .expected = expected,
                      .actual = actual,
                      .kind = MismatchKind::inconsistent,
                      .detail = detail};
    if (const Box whole = box(); whole.heaps > 1) {
      const Heaps position = whole.position(n);
      const auto heaps = whole.used(position);
      mismatch.annotations.push_back(position_annotation(heaps, "heaps " + tuple_text(heaps)));
    }
    if (const auto value = solved(n)) {
      mismatch.annotations.push_back(
          {"solved", {std::to_string(*value)}, false, fmt::format("the true value is {}", *value)});
    }
    return mismatch;
  });
}

Annotation position_annotation(std::span<const u64> numbers, std::string text) {
  std::vector<std::string> values;
  for (const u64 number : numbers) values.push_back(std::to_string(number));
  return {"position", std::move(values), true, std::move(text)};
}

std::string tuple_text(std::span<const u64> numbers) {
  return fmt::format("({})", fmt::join(numbers, ", "));
}

void refuse_without_closed_form(std::string_view which) {
  throw BadInput("no closed form is offered for {}; use `everyn table`, or give a --formula",
                 which);
}

}  // namespace everyn::games
