// Reads single values from a ledger's records. Each throws std::exception for a bad one.
#pragma once

#include <charconv>
#include <stdexcept>

#include "base/clock.hpp"
#include "text/json.hpp"
#include "text/names.hpp"
#include "text/number.hpp"

namespace everyn::stored {

inline void require(bool sound, const char* complaint) {
  if (!sound) throw std::invalid_argument(complaint);
}

inline Count count(std::string_view digits) {
  const auto value = read_decimal(digits);
  if (!value) throw std::invalid_argument("a number is not decimal");
  return *value;
}

inline u64 number(std::string_view digits, u64 most = kMaxU64) {
  const Count value = count(digits);
  require(value <= most, "a number is too large");
  return static_cast<u64>(value);
}

inline u64 hexadecimal(std::string_view digits) {
  u64 value = 0;
  const char* const end = std::to_address(digits.end());
  const auto [last, error] = std::from_chars(std::to_address(digits.begin()), end, value, 16);
  require(last == end && error == std::errc(), "a number is not hexadecimal");
  return value;
}

/// No record nests deeply, and the library would copy one that did until the stack ran out.
inline Json record(std::string_view text) {
  constexpr int kMaxDepth = 16;
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    require(depth <= kMaxDepth, "a record nests too deeply");
    return true;
  });
}

inline const std::string& text(const Json& json) { return json.get_ref<const std::string&>(); }
inline u64 number_in(const Json& json, u64 most = kMaxU64) { return number(text(json), most); }

inline std::optional<u64> optional_number(const Json& object, const char* key) {
  if (!object.contains(key) || object.at(key).is_null()) return std::nullopt;
  return number_in(object.at(key));
}

inline Seconds seconds(const Json& json) {
  const auto value = json.get<double>();
  require(value >= 0 && value < 1e18, "a time is out of range");
  return Seconds(value);
}

template <class Enum>
Enum name(const Json& object, const char* key) {
  return parse_name<Enum>(text(object.at(key)), key);
}

inline Range range(const Json& pair) {
  const Range range{number_in(pair.at(0)), number_in(pair.at(1))};
  require(range.first <= range.last, "a range runs backwards");
  return range;
}

inline RangeSet ranges(const Json& pairs) {
  std::vector<Range> all;
  for (const Json& pair : pairs) all.push_back(range(pair));
  return RangeSet::of(std::move(all));
}

}  // namespace everyn::stored
