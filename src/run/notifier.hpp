// Runs the user's --notify command. It runs beside the sweep and has a time limit, so nothing that
// it does can harm the run. All that it is told is data: one fixed word, and its standard input.
#pragma once

#include <future>
#include <set>

#include "report/summary.hpp"

namespace everyn {

enum class Event : std::uint8_t { mismatch, fault, end };

constexpr auto names_of(Event /*tag*/) {
  return std::to_array<std::string_view>({"mismatch", "fault", "end"});
}

/// Those of `mismatch` and `fault` that the summary tells of. A dispute or an error is a fault.
std::vector<Event> troubles_in(const Summary& summary);

class Notifier {
 public:
  explicit Notifier(std::optional<std::string> command) : command_(std::move(command)) {}

  /// Whether there is a command, and it has not been told of this yet.
  [[nodiscard]] bool awaits(Event event) const { return command_ && !told_.contains(event); }

  /// For what the user knows already.
  void skip(Event event) { told_.insert(event); }

  /// Returns at once. The commands run one after the other, and the destructor waits for them.
  void tell(Event event, const Summary& summary);

 private:
  std::optional<std::string> command_;
  std::set<Event> told_;
  std::future<void> last_;
};

}  // namespace everyn
