// Compares two commands by running them.
#pragma once

#include "benchmarks/comparison.hpp"
#include "os/deadline.hpp"

namespace everyn::benchmarks {

struct Commands {
  std::string before;
  std::string after;
};

/// Runs them in pairs, in alternating order so that drift cancels, until every benchmark is
/// decided, one is slower, or the time is up. Commands that print no JSON are timed as a whole.
Comparison run_pairs(const Commands& commands, const Rules& rules, const Deadline& deadline);

/// Runs each under Valgrind and compares the instructions executed. Each must do a fixed amount of
/// work; it need not print results.
Comparison count_instructions(const Commands& commands, const Rules& rules,
                              const Deadline& deadline);

}  // namespace everyn::benchmarks
