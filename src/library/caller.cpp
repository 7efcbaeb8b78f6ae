#include "library/caller.hpp"

#include <fmt/format.h>

#include "base/stop.hpp"
#include "os/console.hpp"
#include "text/duration.hpp"

namespace everyn {

Caller::Caller(std::string role, const FloatModes& modes, Watchdog& watchdog)
    : role_(std::move(role)), modes_(modes), watchdog_(watchdog) {
  watchdog_.watch(guard_);
}

std::optional<Trouble> Caller::call(const std::function<void()>& body,
                                    const Guard::Whereabouts& whereabouts) {
  std::exception_ptr thrown;
  modes_.apply();
  const auto fault = guard_.run(
      [&] {
        try {
          body();
        } catch (...) {
          thrown = std::current_exception();
        }
      },
      whereabouts);
  // A signal handler starts with modes of its own, and the jump out of it keeps them.
  changes_modes_ |= !modes_.were_kept() && !fault;
  standard_.apply();
  if (fault) return trouble_of(*fault, whereabouts);
  if (thrown) return trouble_of(thrown);
  return std::nullopt;
}

Trouble Caller::trouble_of(const std::exception_ptr& thrown) {
  Trouble trouble{MismatchKind::exception, "", in_hand()};
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    trouble.detail =
        fmt::format("{} threw: {}", role_, std::string_view(error.what()).substr(0, 200));
  } catch (...) {
    trouble.detail = role_ + " threw something that is no std::exception";
  }
  return trouble;
}

Trouble Caller::trouble_of(Fault fault, const Guard::Whereabouts& whereabouts) const {
  switch (fault.kind) {
    case Fault::Kind::signal:
      return {MismatchKind::crash,
              fmt::format("{} crashed with {}", role_, fault_signal_text(fault.signal)),
              fault.place};
    case Fault::Kind::sanitizer:
      return {MismatchKind::crash, role_ + " was stopped by a sanitizer", fault.place,
              has_one_report_sanitizer()};
    case Fault::Kind::hang:
      return {MismatchKind::hang,
              fmt::format("{} had not returned after {}", role_, duration_text(watchdog_.limit())),
              fault.place};
    case Fault::Kind::stop: break;
  }
  warn(fmt::format("when the run stopped, {} had not returned from {}", role_,
                   whereabouts(fault.place)));
  throw Abandoned();
}

}  // namespace everyn
