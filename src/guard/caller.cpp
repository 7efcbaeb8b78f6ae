#include "guard/caller.hpp"

#include <fmt/format.h>

#include "base/stop.hpp"
#include "guard/nested_loops.hpp"
#include "os/console.hpp"
#include "os/threads.hpp"
#include "text/duration.hpp"

namespace everyn {

Caller::Caller(std::string role, const FloatModes& modes, Watchdog& watchdog)
    : role_(std::move(role)), modes_(modes), watchdog_(watchdog) {
  watchdog_.watch(guard_);
}

std::optional<CallFailure> Caller::call(const std::function<void()>& body,
                                        const Guard::Whereabouts& whereabouts) {
  Outcome outcome;
  const auto run = [&] { outcome = call_on_this_thread(body, whereabouts); };
  if (is_thread_broken()) {
    Thread(run).join();
  } else {
    run();
  }
  if (outcome.fault) {
    CallFailure failure = failure_of(*outcome.fault, whereabouts);
    failure.left_a_loop = outcome.left_a_loop;
    return failure;
  }
  if (outcome.thrown) return failure_of(outcome.thrown);
  return std::nullopt;
}

Caller::Outcome Caller::call_on_this_thread(const std::function<void()>& body,
                                            const Guard::Whereabouts& whereabouts) {
  Outcome outcome;
  const auto catching = [&] {
    try {
      body();
    } catch (...) {
      outcome.thrown = std::current_exception();
    }
  };
  const auto guarded = [&] {
    const EnclosingLoop before = EnclosingLoop::current();
    outcome.fault = guard_.run(std::cref(catching), whereabouts);
    outcome.left_a_loop = outcome.fault && EnclosingLoop::current() != before;
    // A signal handler starts with modes of its own, and the jump out of it keeps them.
    changes_modes_ |= !modes_.were_kept() && !outcome.fault;
  };
  run_in_modes(modes_, std::cref(guarded));
  standard_.apply();
  if (outcome.left_a_loop) mark_thread_as_broken();
  return outcome;
}

CallFailure Caller::failure_of(const std::exception_ptr& thrown) {
  CallFailure failure{MismatchKind::exception, "", in_hand()};
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    failure.detail =
        fmt::format("{} threw: {}", role_, std::string_view(error.what()).substr(0, 200));
  } catch (...) {
    failure.detail = role_ + " threw something that is no std::exception";
  }
  return failure;
}

CallFailure Caller::failure_of(Interruption fault, const Guard::Whereabouts& whereabouts) const {
  switch (fault.kind) {
    case Interruption::Kind::signal:
      return {MismatchKind::crash,
              fmt::format("{} crashed with {}", role_, fault_signal_text(fault.signal)),
              fault.place};
    case Interruption::Kind::sanitizer:
      return {MismatchKind::crash, role_ + " was stopped by a sanitizer", fault.place,
              has_one_report_sanitizer()};
    case Interruption::Kind::undefined:
      return {MismatchKind::undefined,
              fmt::format("{} has undefined behaviour at {}", role_, guard_.undefined_report()),
              fault.place, true};
    case Interruption::Kind::hang:
      return {MismatchKind::hang,
              fmt::format("{} had not returned after {}", role_, duration_text(watchdog_.limit())),
              fault.place};
    case Interruption::Kind::stop: break;
  }
  warn(fmt::format("when the run stopped, {} had not returned from {}", role_,
                   whereabouts(fault.place)));
  throw Abandoned();
}

}  // namespace everyn
