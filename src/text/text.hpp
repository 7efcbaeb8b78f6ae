// Writing numbers and users' text for people to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace everyn {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// "1,000,000".
std::string grouped(Count count);

/// "1 value", "1,000 values".
std::string counted(Count count, std::string_view noun);

/// "2^63-1", where N lies within 2^20 of a power of two.
std::optional<std::string> near_power_text(u64 n);

/// The shortest readable form of a bound: "1,000", "2^32" or "2^64-1".
std::string bound_text(u64 n);
std::string range_text(Range range);

/// Three significant digits, with separators and no exponent while that stays short.
std::string rounded_text(double value);

/// "3.1e9".
std::string rate_text(double per_second);

/// Never rounds an unfinished share up to "100%", nor a started one down to "0%".
std::string share_text(Count part, Count whole);

/// Escapes control characters and bytes that are not UTF-8, so text cannot steer a terminal.
std::string printable(std::string_view text);

/// Printable, cut to a readable length, in single quotes.
std::string quote(std::string_view text);

/// Printable, and quoted where a shell needs it to read the text as one word.
std::string shell_word(std::string_view text);

/// Printable, and safe in an element or a quoted attribute of HTML or XML.
std::string html_text(std::string_view text);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts of `text` between any of the separators, without the empty ones.
Words words_of(std::string_view text, std::string_view separators = " \t\n");

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// The name with the least edit distance from `typed`. `names` must not be empty.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace everyn
