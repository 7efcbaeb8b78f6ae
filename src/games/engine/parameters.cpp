#include "games/engine/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/errors.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::games {

u64 ParameterReader::number(const std::string& name, u64 otherwise, Range allowed,
                            const std::string& meaning) {
  const u64 value =
      typed_.contains(name) ? parse_number(typed_.at(name), "-p " + name, allowed) : otherwise;
  read_.push_back({name, std::to_string(value), meaning, allowed});
  return value;
}

std::vector<u64> ParameterReader::numbers(const std::string& name, const std::string& otherwise,
                                          Range allowed, std::size_t most,
                                          const std::string& meaning) {
  const auto parts = split(typed_.contains(name) ? typed_.at(name) : otherwise, ',');
  if (parts.size() > most)
    throw BadInput("-p {}: {} numbers are too many; the most is {}", name, parts.size(), most);
  std::set<u64> values;
  for (const std::string_view part : parts)
    values.insert(parse_number(part, "-p " + name, allowed));
  read_.push_back({name, fmt::to_string(fmt::join(values, ",")), meaning, allowed});
  return {values.begin(), values.end()};
}

void ParameterReader::finish() const {
  std::vector<std::string> names;
  for (const ParameterHelp& parameter : read_) names.push_back(parameter.name);
  for (const auto& [name, value] : typed_) {
    if (std::ranges::count(names, name) > 0) continue;
    if (names.empty()) throw BadInput("-p {}: {} takes no parameters", quote(name), game_);
    throw BadInput("-p {}: {} has no such parameter; did you mean '{}'? It takes {}", quote(name),
                   game_, nearest_name(name, names), joined(names, ", "));
  }
}

Parameters ParameterReader::resolved() const {
  Parameters parameters;
  for (const ParameterHelp& parameter : read_) parameters[parameter.name] = parameter.value;
  return parameters;
}

}  // namespace everyn::games
