// Who did which part of a job, with what, and how fast.
#pragma once

#include <string>
#include <vector>

#include "text/duration.hpp"
#include "base/range_set.hpp"

namespace everyn {

struct Origin {
  std::string version;
  std::string commit;
  std::string build;  ///< Fingerprint of the executable.
  std::string compiler;
  std::string host;
  std::string cpu;
  std::string started;  ///< UTC, ISO 8601.
};

struct ProgressPoint {
  Seconds elapsed{};
  Count checked = 0;
};

/// One run of one process or MPI job. Old legs are folded together to keep a ledger small.
struct Leg {
  std::string id;
  u64 runs = 1;  ///< More than one after folding.
  Origin origin;
  std::string kernel;
  unsigned threads = 1;
  Seconds seconds{};
  Count checked = 0;
  RangeSet indices;
  std::vector<ProgressPoint> progress;

  [[nodiscard]] double rate() const {
    return seconds > Seconds::zero() ? static_cast<double>(checked) / seconds.count() : 0;
  }
};

/// This process, now.
Origin current_origin();

/// "0.1.0 (commit)".
std::string version_text();

}  // namespace everyn
