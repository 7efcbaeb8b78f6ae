// Counts the instructions of a command and of all the processes that it starts.
//
// Valgrind's count is copied by a fork and lost at an exec. So Callgrind is told to write its count
// out, and to start again from zero, before each of them; the total is the sum of those dumps. It
// knows the two calls only by their names in the C library, so its log is checked as well, and a
// process that came or went in any other way is refused.
#pragma once

#include "benchmarks/runner.hpp"

namespace everyn::benchmarks {

struct Counted {
  Results results{};  ///< Empty if it printed none.
  double instructions = 0;
  bool read_the_clock = false;
};

/// Slowed, a command runs at about half the speed and executes the same instructions, unless its
/// work depends on the time.
enum class Pace : std::uint8_t { normal, slowed };

/// Throws as Runner::run() does, and BadInput if Valgrind cannot count it.
Counted count_with_callgrind(const Runner& runner, const Contender& contender, Pace pace);

}  // namespace everyn::benchmarks
