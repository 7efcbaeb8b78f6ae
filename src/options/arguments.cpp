#include "text/number.hpp"
#include "options/command_line.hpp"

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

void Arguments::at_most_one_of(const std::vector<std::string>& names) const {
  const std::string* first = nullptr;
  for (const std::string& name : names) {
    if (!has(name)) continue;
    if (first != nullptr) throw BadInput("{} and {} cannot go together; keep one", *first, name);
    first = &name;
  }
}

}  // namespace everyn
