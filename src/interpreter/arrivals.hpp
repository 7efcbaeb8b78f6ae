// Where paths meet: the inputs that wait at a block or have returned, with the values that they
// bring.
#pragma once

#include "interpreter/datum.hpp"

namespace everyn::interpreter {

struct Arrival {
  Value inputs = Value::truth(false);
  std::vector<Datum> values{};
};

class Arrivals {
 public:
  /// No input may arrive twice.
  void add(Value inputs, std::vector<Datum> values);

  [[nodiscard]] bool empty() const { return groups_.empty(); }

  /// All of them as one, which leaves this empty.
  Arrival take();

 private:
  std::vector<Arrival> groups_;
};

}  // namespace everyn::interpreter
