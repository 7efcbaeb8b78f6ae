// Lets a thread survive a call into a user's code that crashes or never returns. A signal handler
// jumps back out of the call. That costs nothing while all goes well, but the frames that it leaves
// are not unwound, so a lock or memory that they held stays held.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <functional>
#include <optional>
#include <string>

#include "base/types.hpp"

namespace everyn {

struct Interruption {
  enum class Kind : std::uint8_t { signal, sanitizer, undefined, hang, stop };

  Kind kind = Kind::signal;
  int signal = 0;
  std::size_t place = 0;  ///< What Guard::in_hand() held.
};

/// "SIGFPE (an arithmetic error, such as a division by zero)".
std::string fault_signal_text(int signal);

/// Whether the program has a sanitizer that cannot go on after its first report, such as ASan.
bool has_one_report_sanitizer();

/// Whether it has such a one, or UBSan.
bool has_sanitizer();

/// UBSan reports each place in the code only once, so after this its silence means nothing.
bool ubsan_has_reported();

/// One thread uses it at a time. The process's handlers are installed while any guard exists. A
/// signal for which the program has a handler of its own is left to that.
class Guard {
 public:
  /// Names the input at a place, for a last message if the process cannot go on.
  using Whereabouts = std::function<std::string(std::size_t place)>;

  /// Where a guard has got to. If two are equal and `inside`, one call has lasted between them.
  struct Position {
    u64 entries_and_exits = 0;
    std::size_t place = 0;

    [[nodiscard]] bool inside() const { return entries_and_exits % 2 == 1; }
    friend bool operator==(Position, Position) = default;
  };

  Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  /// `body` must not throw, and must own nothing that needs a destructor.
  std::optional<Interruption> run(const std::function<void()>& body,
                                  const Whereabouts& whereabouts);

  /// For the body to say how far it has got.
  std::atomic<std::size_t>& in_hand() { return in_hand_; }

  // For a watchdog on another thread.
  [[nodiscard]] Position position() const;

  /// Whether it is stuck in making sure that memory can still be allocated after a fault.
  [[nodiscard]] bool recovering() const { return recovering_; }

  /// Ends the call, unless it has moved on from `stuck_at`.
  void interrupt(Position stuck_at, Interruption::Kind reason);

  /// Says what happened and at which input, and ends the process with exit 4.
  [[noreturn]] void end_process(std::string_view what_happened) const;

  /// The guarded call, or a child process of it, has called _exit().
  void on_exit_at_once() const;

  /// UBSan has reported this of the guarded call, which goes on.
  void on_undefined(std::string report);
  [[nodiscard]] const std::string& undefined_report() const { return undefined_report_; }

 private:
  friend class FaultHandlers;

  bool survives(const std::function<void()>& body);
  [[noreturn]] void jump_out(Interruption fault);
  void on_interrupt(bool at_safe_point);

  sigjmp_buf landing_{};
  Interruption fault_;
  std::optional<Interruption> undefined_;
  std::string undefined_report_;
  const Whereabouts* whereabouts_ = nullptr;
  std::atomic<u64> entries_and_exits_{0};
  std::atomic<std::size_t> in_hand_{0};
  std::atomic<pid_t> thread_{0};
  std::atomic<bool> recovering_{false};

  std::atomic<u64> interrupt_entry_{0};
  std::atomic<std::size_t> interrupt_place_{0};
  std::atomic<Interruption::Kind> interrupt_reason_{Interruption::Kind::hang};
  std::atomic<bool> interrupt_anywhere_{false};
  std::atomic<bool> interrupted_{false};
};

}  // namespace everyn
