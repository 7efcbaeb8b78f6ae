#include "run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "os/console.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr Seconds kRedrawEvery{0.2};
constexpr Seconds kFirstLogLine{2};
constexpr Seconds kLongestLogGap{600};
constexpr Seconds kStandstill{1.5};
constexpr Seconds kVeryLong = std::chrono::days(30);

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(Count asked, Count to_do, bool quiet, bool time_limited)
    : asked_(asked),
      to_do_(to_do),
      quiet_(quiet),
      time_limited_(time_limited),
      terminal_(is_terminal(STDERR_FILENO)),
      next_(terminal_ ? kRedrawEvery : kFirstLogLine) {}

void Progress::update(Count done, std::string_view findings, Seconds elapsed) {
  if (std::exchange(done_, done) != done) done_at_ = elapsed;
  if (quiet_ || done == 0 || elapsed < kRedrawEvery) return;
  const double rate = static_cast<double>(done) / elapsed.count();
  const Seconds left(static_cast<double>(to_do_ - done) / rate);
  if (left > kVeryLong && !std::exchange(warned_of_length_, true)) {
    erase_line();
    print_error(fmt::format(
        "everyn: at {} N/s this job needs about {}.{}\n", rate_text(rate), duration_text(left),
        time_limited_ ? "" : " See --ledger, --time-limit, --inputs spread and `everyn prove`."));
  }
  if (elapsed < next_) return;
  next_ = elapsed + (terminal_ ? kRedrawEvery : std::min(elapsed, kLongestLogGap));
  // The rate so far says nothing of work that is stuck.
  const std::string outlook =
      elapsed - done_at_ > kStandstill
          ? fmt::format("nothing finished for {}", duration_text(elapsed - done_at_))
          : fmt::format("{} N/s, {} left", rate_text(rate), duration_text(left));
  std::string line = fmt::format("{} checked, {}, {}", share_text(asked_ - to_do_ + done, asked_),
                                 outlook, findings);
  if (terminal_) {
    draw_line(std::move(line));
  } else {
    print_error(fmt::format("everyn: after {}: {}\n", duration_text(elapsed), line));
  }
}

// Spaces and not escape codes, so NO_COLOR and simple terminals are served alike.
void Progress::draw_line(std::string line) {
  line.resize(std::min(std::max(line.size(), drawn_), terminal_width() - 1), ' ');
  drawn_ = line.size();
  print_error('\r' + line);
}

void Progress::erase_line() {
  if (drawn_ > 0) print_error(fmt::format("\r{:{}}\r", "", std::exchange(drawn_, 0)));
}

}  // namespace everyn
