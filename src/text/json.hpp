// JSON as everyn writes it: keys in order, and integers as decimal strings, because many readers
// lose digits above 2^53.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/range_set.hpp"

namespace everyn {

using Json = nlohmann::ordered_json;

inline constexpr int kJsonSchema = 1;

inline Json decimal(Count value) { return fmt::to_string(value); }
inline Json decimal_or_null(std::optional<u64> value) { return value ? decimal(*value) : Json(); }
inline Json decimal_pair(Range range) {
  return Json::array({decimal(range.first), decimal(range.last)});
}

inline Json decimal_pairs(const RangeSet& set) {
  Json pairs = Json::array();
  for (const Range range : set.ranges()) pairs.push_back(decimal_pair(range));
  return pairs;
}

template <class Values>
Json decimals(const Values& values) {
  Json list = Json::array();
  for (const u64 value : values) list.push_back(decimal(value));
  return list;
}

/// Bytes that are not UTF-8, as in a user's output, become U+FFFD.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}
inline std::string json_document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace everyn
