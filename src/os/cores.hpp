// Running on a chosen core. A core is what the kernel numbers: a hardware thread, where there are
// such.
#pragma once

#include <vector>

namespace everyn {

/// Those that this thread may run on, in ascending order. Throws RunError.
std::vector<unsigned> allowed_cores();

unsigned present_core();

/// Moves this thread off `core`, if it may run on another. It is then as free to move as before.
void leave_core(unsigned core);

/// While it exists, this thread runs on that core alone.
class OnOneCore {
 public:
  /// Throws RunError.
  explicit OnOneCore(unsigned core);
  OnOneCore(const OnOneCore&) = delete;
  OnOneCore& operator=(const OnOneCore&) = delete;
  ~OnOneCore();

 private:
  std::vector<unsigned> before_ = allowed_cores();
};

}  // namespace everyn
