// Which hosts may take which part of the work. Any host may take new work. A tile that has been run
// before goes to a host that did not run it, because a host's own rerun would share its faults.
#pragma once

#include "coverage/coverage.hpp"

namespace everyn::mpi {

class Eligibility {
 public:
  /// For a job of which nothing has been run.
  Eligibility() = default;

  explicit Eligibility(const Coverage& earlier);

  /// Cuts a range into pieces for each of which one rule holds. The others take such pieces.
  [[nodiscard]] std::vector<Range> pieces_of(Range range) const;

  /// A host repeats its own tile only if all those `present` would, or if that helps in a dispute.
  [[nodiscard]] bool allows(Host host, Range piece, const HostSet& present) const;

  [[nodiscard]] bool was_run(Range piece) const { return history_of(piece) != nullptr; }
  [[nodiscard]] bool is_disputed(Range piece) const;

  /// Those who have run any part of the range.
  [[nodiscard]] HostSet hosts_in(Range range) const;

 private:
  struct History {
    Range indices;
    HostSet ran{};
    HostSet barred{};
    bool disputed = false;
  };

  /// The position of the first history that ends at or above the index.
  [[nodiscard]] std::size_t position_of(u64 index) const;
  [[nodiscard]] const History* history_of(Range piece) const;

  std::vector<History> histories_;  ///< Ascending, and no two overlap.
};

}  // namespace everyn::mpi
