// All inputs run through the code together. The guard is the set of those that are at the present
// instruction. An input that goes wrong leaves the guard for good, so each has at most one fault.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "coverage/mismatch.hpp"
#include "interpreter/value.hpp"

namespace everyn::interpreter {

/// Some input reaches a construct whose meaning is not known here, so nothing is decided.
class NotModelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// In the user's source. The line is 0 if it is not known.
struct Place {
  std::string file{};
  unsigned line = 0;

  /// " at solution.c:5", or nothing.
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Place&, const Place&) = default;
};

struct Fault {
  MismatchKind kind;
  std::string what;
  Place place;
  Value inputs;
};

struct Case {
  u64 number;
  Value inputs;
};

class Flow {
 public:
  Value guard = Value::truth(true);
  std::function<Place()> place = [] { return Place(); };

  /// The inputs at this point for which `when` holds fail here.
  void fail(const Value& when, MismatchKind kind, std::string_view what);
  void undefined(const Value& when, std::string_view what) {
    fail(when, MismatchKind::undefined, what);
  }

  /// The inputs at this point run no further, through no fault.
  void end();

  [[noreturn]] void refuse(std::string_view construct) const;
  void refuse_if(const Value& when, std::string_view construct) const;

  /// The numbers that `value`, of at most 64 bits, takes for `inputs`. It refuses if they are many.
  [[nodiscard]] std::vector<Case> cases(const Value& value, const Value& inputs) const;

  [[nodiscard]] const Value& stopped() const { return stopped_; }
  std::vector<Fault> take_faults() { return std::exchange(faults_, {}); }

 private:
  Value stopped_ = Value::truth(false);
  std::vector<Fault> faults_;
};

}  // namespace everyn::interpreter
