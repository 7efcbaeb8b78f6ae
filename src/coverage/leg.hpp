// The history of a job: who did which part of it, with what, how fast, and what went wrong.
#pragma once

#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/errors.hpp"
#include "base/range_set.hpp"
#include "coverage/shard.hpp"
#include "os/origin.hpp"

namespace everyn {

struct ProgressPoint {
  Seconds elapsed{};
  Count checked = 0;
};

/// What one host did in a leg.
struct HostWork {
  std::string host;
  std::string cpu{};
  std::string kernel{};
  Count checked = 0;
  Seconds seconds{};
  Seconds thread_seconds{};  ///< The time of all its threads together.

  void add(const HostWork& more);
};

/// One run of one process or MPI job. Old legs are folded together to keep a ledger small.
struct Leg {
  std::string id;
  u64 runs = 1;  ///< More than one after folding.
  Origin origin;
  std::string kernel;
  unsigned threads = 1;
  Seconds seconds{};
  std::optional<Seconds> cpu_seconds;  ///< Not known for MPI, nor in a version 1 ledger.
  Count checked = 0;
  RangeSet indices;
  std::vector<ProgressPoint> progress;

  std::optional<Shard> shard;
  std::string job_id;      ///< The batch scheduler's.
  std::string ended;       ///< When it last saved, in UTC. Empty in a version 1 ledger.
  std::string stopped_by;  ///< Empty while it runs, and so also if it was killed.

  /// Empty if the origin's host did it all.
  std::vector<HostWork> hosts;

  [[nodiscard]] double rate() const {
    return seconds > Seconds::zero() ? static_cast<double>(checked) / seconds.count() : 0;
  }

  /// Adds the times and the count of a leg that ran after it.
  void add_effort(const Leg& other) {
    seconds += other.seconds;
    checked += other.checked;
    cpu_seconds = cpu_seconds && other.cpu_seconds
                      ? std::optional{*cpu_seconds + *other.cpu_seconds}
                      : std::nullopt;
  }

  /// One entry for each host, whether or not there were several.
  [[nodiscard]] std::vector<HostWork> work_by_host() const;

  /// Whether it has not ended, and saved so lately that it cannot have been killed long ago.
  [[nodiscard]] bool seems_to_run() const;
};

/// A failed audit or self-check, or a mismatch that was gone when checked again.
struct HostFault {
  std::string time;  ///< UTC, ISO 8601.
  std::string host;
  std::string message;
  bool from_outside = false;  ///< It was an OutsideKill.
  std::optional<unsigned> core{};
  std::string device{};

  /// One that has just happened.
  static HostFault of(const AuditFailure& failure, std::string host);

  friend auto operator<=>(const HostFault&, const HostFault&) = default;
};

}  // namespace everyn
