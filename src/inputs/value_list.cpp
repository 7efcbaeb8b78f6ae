#include "inputs/value_list.hpp"

#include <algorithm>
#include <vector>

#include "os/fingerprint.hpp"

namespace everyn {
namespace {

template <class Value>
std::deque<Value> ascending_and_distinct(std::deque<Value> values) {
  if (!std::ranges::is_sorted(values)) std::sort(values.begin(), values.end());
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

void ValueList::Builder::add(u64 value) {
  if (value >> 32U == 0) {
    narrow_.push_back(static_cast<std::uint32_t>(value));
  } else {
    wide_.push_back(value);
  }
}

ValueList ValueList::Builder::finish() && {
  ValueList list;
  list.narrow_ = ascending_and_distinct(std::move(narrow_));
  list.wide_ = ascending_and_distinct(std::move(wide_));
  return list;
}

ValueList ValueList::of(std::span<const u64> values) {
  Builder builder;
  for (const u64 value : values) builder.add(value);
  return std::move(builder).finish();
}

u64 ValueList::count_up_to(u64 last) const {
  const auto count_in = [&](const auto& values) {
    return static_cast<u64>(std::upper_bound(values.begin(), values.end(), last) - values.begin());
  };
  return count_in(narrow_) + count_in(wide_);
}

std::string ValueList::fingerprint() const {
  constexpr std::size_t kPieceSize = 4096;
  std::vector<u64> piece;
  u64 place = 0;
  return fingerprint_pieces([&] {
    piece.clear();
    while (place < size() && piece.size() < kPieceSize) piece.push_back(at(place++));
    return std::string_view(reinterpret_cast<const char*>(piece.data()),
                            piece.size() * sizeof(u64));
  });
}

}  // namespace everyn
