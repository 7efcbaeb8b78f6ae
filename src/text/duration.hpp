// Lengths of time: reading them, writing them and measuring them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace everyn {

using Seconds = std::chrono::duration<double>;

/// Reads 90, 90s, 1.5h, 1h30m, 2d, 08:00:00 or 1-12:00:00. Throws BadInput, naming `what`.
Seconds parse_duration(std::string_view text, std::string_view what);

/// "350 ms", "2 h 05 min", "117 years".
std::string duration_text(Seconds duration);

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace everyn
