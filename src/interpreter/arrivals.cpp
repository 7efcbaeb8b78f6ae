#include "interpreter/arrivals.hpp"

#include <optional>

namespace everyn::interpreter {
namespace {

// More would only hold on to diagrams that are no longer needed.
constexpr std::size_t kMostGroups = 256;

class Merger {
 public:
  explicit Merger(const std::vector<Arrival>& groups) : groups_(groups), is_new_(groups.size()) {
    for (const Arrival& group : groups)
      so_far_.push_back(so_far_.empty() ? group.inputs : so_far_.back() | group.inputs);
  }

  Arrival merged() {
    Arrival all{so_far_.back()};
    for (std::size_t i = 0; i < groups_.front().values.size(); ++i) {
      all.values.push_back(groups_.size() > 2 && all_bring_numbers(i) ? from_numbers(i)
                                                                      : from_choices(i));
    }
    return all;
  }

 private:
  [[nodiscard]] bool all_bring_numbers(std::size_t i) const {
    return std::ranges::all_of(groups_, [&](const Arrival& group) {
      const Datum& value = group.values.at(i);
      return value.fields.empty() && value.bits.is_constant() && value.unset.is(0) &&
             value.object.is(kNoObject);
    });
  }

  // A loop that searches for a power of two leaves at each round with another number. A choice
  // would touch all 64 bits for each of them, where this touches only the ones.
  [[nodiscard]] Datum from_numbers(std::size_t i) const {
    const Value& first = groups_.front().values[i].bits;
    Value changes = first.like(0);
    for (const Arrival& group : groups_)
      changes = changes | choose(group.inputs, group.values[i].bits ^ first, first.like(0));
    return Datum(changes ^ first);
  }

  Datum from_choices(std::size_t i) {
    Datum value = groups_.front().values[i];
    for (std::size_t g = 1; g < groups_.size(); ++g) {
      // Only what tells the groups apart should enter the values, and not all that led here.
      std::optional<Value>& is_new = is_new_[g];
      if (!is_new) is_new = simplified(groups_[g].inputs, so_far_[g]);
      value = choose(*is_new, groups_[g].values.at(i), value);
    }
    return value;
  }

  const std::vector<Arrival>& groups_;
  std::vector<Value> so_far_;
  std::vector<std::optional<Value>> is_new_;
};

}  // namespace

void Arrivals::add(Value inputs, std::vector<Datum> values) {
  if (!ever(inputs)) return;
  if (groups_.size() == kMostGroups) {
    Arrival all = take();
    groups_.push_back(std::move(all));
  }
  groups_.push_back({std::move(inputs), std::move(values)});
}

Arrival Arrivals::take() {
  Arrival all;
  if (groups_.size() == 1) all = std::move(groups_.front());
  if (groups_.size() > 1) all = Merger(groups_).merged();
  groups_.clear();
  return all;
}

}  // namespace everyn::interpreter
