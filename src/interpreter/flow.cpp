#include "interpreter/flow.hpp"

#include <fmt/format.h>

namespace everyn::interpreter {

std::string Place::text() const { return line == 0 ? "" : fmt::format(" at {}:{}", file, line); }

void Flow::fail(const Value& when, MismatchKind kind, std::string_view what) {
  const Value inputs = guard & when;
  if (!ever(inputs)) return;
  guard = and_not(guard, when);
  stopped_ = stopped_ | inputs;
  const Place here = place();
  for (Fault& fault : faults_) {
    if (fault.kind != kind || fault.what != what || fault.place != here) continue;
    fault.inputs = fault.inputs | inputs;
    return;
  }
  faults_.push_back({kind, std::string(what), here, inputs});
}

void Flow::end() {
  stopped_ = stopped_ | guard;
  guard = Value::truth(false);
}

void Flow::refuse(std::string_view construct) const {
  throw NotModelled(std::string(construct) + place().text());
}

void Flow::refuse_if(const Value& when, std::string_view construct) const {
  if (ever(guard & when)) refuse(construct);
}

std::vector<Case> Flow::cases(const Value& value, const Value& inputs) const {
  constexpr std::size_t kMaxCases = 1024;
  if (!ever(inputs)) return {};
  if (value.is_constant()) return {{static_cast<u64>(value.number()), inputs}};
  std::vector<Case> found{{0, inputs}};
  for (unsigned place_of_bit = value.width(); place_of_bit-- > 0;) {
    const Value bit = extract(value, place_of_bit, 1);
    std::vector<Case> split;
    for (const Case& one : found) {
      if (Value zeros = one.inputs & ~bit; ever(zeros))
        split.push_back({2 * one.number, std::move(zeros)});
      if (Value ones = one.inputs & bit; ever(ones))
        split.push_back({2 * one.number + 1, std::move(ones)});
    }
    if (split.size() > kMaxCases)
      refuse(fmt::format("a size or an address that takes more than {} values", kMaxCases));
    found = std::move(split);
  }
  return found;
}

}  // namespace everyn::interpreter
