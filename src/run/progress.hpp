// Tells the user how a sweep is getting on, on standard error.
#pragma once

#include <string>

#include "base/types.hpp"
#include "text/duration.hpp"

namespace everyn {

/// On a terminal, one line that updates. In a log, a plain line now and then, ever more rarely.
class Progress {
 public:
  /// `asked` counts earlier legs too; `to_do` is what this one has before it.
  Progress(Count asked, Count to_do, bool quiet, bool time_limited);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase_line(); }

  void update(Count done, std::string_view findings, Seconds elapsed);

 private:
  void erase_line();
  void draw_line(std::string line);

  Count asked_;
  Count to_do_;
  bool quiet_;
  bool time_limited_;
  bool terminal_;
  bool warned_of_length_ = false;
  Seconds next_;
  Count done_ = 0;
  Seconds done_at_{};  ///< When that last grew.
  std::size_t drawn_ = 0;
};

}  // namespace everyn
