// The one place from which a user's code is called. It sets the floating-point modes, and turns
// whatever ends a call early into a CallFailure: an exception, a crash or a hang.
#pragma once

#include "coverage/mismatch.hpp"
#include "guard/float_modes.hpp"
#include "guard/watchdog.hpp"

namespace everyn {

struct CallFailure {
  MismatchKind kind = MismatchKind::crash;
  std::string detail;
  std::size_t place = 0;     ///< What Caller::in_hand() held.
  bool ends_run = false;     ///< No more of the user's code may be called.
  bool left_a_loop = false;  ///< It was cut off in a parallel loop, so the run should end soon.

  /// Whether the call had to be cut off. Such a call is never repeated, and a run takes only so
  /// many.
  [[nodiscard]] bool is_incident() const {
    return kind == MismatchKind::crash || kind == MismatchKind::hang ||
           kind == MismatchKind::undefined;
  }
};

/// One thread uses it at a time.
class Caller {
 public:
  /// `role` is "the candidate" or the like.
  Caller(std::string role, const FloatModes& modes, Watchdog& watchdog);
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() { watchdog_.forget(guard_); }

  /// Throws Abandoned if the run ends while the call is stuck.
  std::optional<CallFailure> call(const std::function<void()>& body,
                                  const Guard::Whereabouts& whereabouts);

  /// Whether any call so far has left the floating-point modes changed. What ran after that in the
  /// same call cannot be trusted.
  [[nodiscard]] bool changes_modes() const { return changes_modes_; }

  std::atomic<std::size_t>& in_hand() { return guard_.in_hand(); }
  [[nodiscard]] const std::string& role() const { return role_; }

 private:
  struct Outcome {
    std::optional<Interruption> fault;
    std::exception_ptr thrown;
    bool left_a_loop = false;
  };

  Outcome call_on_this_thread(const std::function<void()>& body,
                              const Guard::Whereabouts& whereabouts);
  [[nodiscard]] CallFailure failure_of(const std::exception_ptr& thrown);
  [[nodiscard]] CallFailure failure_of(Interruption fault,
                                       const Guard::Whereabouts& whereabouts) const;

  std::string role_;
  FloatModes modes_;
  FloatModes standard_ = FloatModes::standard();
  bool changes_modes_ = false;
  Watchdog& watchdog_;
  Guard guard_;
};

}  // namespace everyn
