// The readers of Arguments, apart from command_line.cpp so that they compile without CLI11.
#include <charconv>

#include "options/command_line.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? typed_.at(name) : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional{typed_.at(name).front()} : std::nullopt;
}

std::optional<u64> Arguments::number(const std::string& name, Range allowed) const {
  const auto typed = text(name);
  return typed ? std::optional{parse_number(*typed, name, allowed)} : std::nullopt;
}

std::optional<Seconds> Arguments::duration(const std::string& name) const {
  const auto typed = text(name);
  return typed ? std::optional{parse_duration(*typed, name)} : std::nullopt;
}

std::optional<double> Arguments::share(const std::string& name) const {
  const auto typed = text(name);
  if (!typed) return std::nullopt;
  // The sign is required, because a bare 0.5 could mean a half or half a percent.
  const std::string_view bare = trimmed(*typed);
  double percent = 0;
  const char* const end = std::to_address(bare.end());
  const char* const rest = std::from_chars(std::to_address(bare.begin()), end, percent).ptr;
  if (trimmed({rest, end}) != "%" || !(percent > 0 && percent <= 100)) {
    throw BadInput("{} {}: write a percentage above 0 and up to 100, such as 5% or 0.5%", name,
                   quote(*typed));
  }
  return percent / 100;
}

void Arguments::at_most_one_of(const std::vector<std::string>& names) const {
  const std::string* first = nullptr;
  for (const std::string& name : names) {
    if (!has(name)) continue;
    if (first != nullptr) throw BadInput("{} and {} cannot go together; keep one", *first, name);
    first = &name;
  }
}

}  // namespace everyn
