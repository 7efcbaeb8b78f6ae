// A user's function may run a parallel loop of its own, with oneTBB or OpenMP. Such a loop has
// floating-point modes of its own, and its runtime does not survive a jump out of it.
#pragma once

#include <functional>

#include "guard/float_modes.hpp"

namespace everyn {

/// Runs `body` on this thread, with `modes` in force there and in the loops that it starts. The
/// caller sets its own modes again afterwards.
void run_in_modes(const FloatModes& modes, const std::function<void()>& body);

/// The innermost parallel loop that this thread is in.
struct EnclosingLoop {
  const void* tbb_context = nullptr;
  int openmp_level = 0;

  static EnclosingLoop current();
  friend bool operator==(EnclosingLoop, EnclosingLoop) = default;
};

}  // namespace everyn
