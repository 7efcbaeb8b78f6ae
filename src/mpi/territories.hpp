// Decides which host checks which indices. It knows no MPI.
//
// The work of two hosts never merges, so leases that were dealt out in turn would leave a tile
// each. So each host gets long runs of its own, its territory, and the leases of its ranks come out
// of that. Only when nothing is left to claim does a host take over a part of another's territory.
#pragma once

#include <deque>
#include <map>

#include "base/clock.hpp"
#include "mpi/eligibility.hpp"

namespace everyn::mpi {

/// Those who can take work now.
struct Workforce {
  HostSet hosts;
  unsigned ranks = 1;
  double guessed_rate =
      0;  ///< Of all together, in indices a second. It serves until one is measured.
};

class Territories {
 public:
  /// `to_do` is in the order in which it should be done.
  Territories(const std::vector<Range>& to_do, Eligibility eligibility, TileScale scale);

  /// The territories of hosts that are no longer in it become free.
  void set_workforce(Workforce workforce);

  /// Says how much of the work is finished, and after how long.
  void note_progress(Count finished, Seconds elapsed);

  /// At most `wanted` indices, which should be about a second of the asking rank's work. Empty if
  /// there is nothing for this host at present.
  std::vector<Range> lease(Host host, Count wanted);

  /// Puts an unfinished lease at the front of the host's territory.
  void take_back(Host host, const RangeSet& indices);

  /// Forgets work that was taken back, but has been finished after all.
  void strike_out(const RangeSet& indices);

 private:
  using Pieces = std::deque<Range>;

  struct Territory {
    Pieces pieces;
    Count lease_wanted = 0;
  };

  void return_begun_tiles();
  bool claim(Host host, Territory& own, Count wanted);
  bool steal(Host host, Territory& own);
  void free_territories(const HostSet& except);
  void judge_size();

  Eligibility eligibility_;
  TileScale scale_;
  Workforce workforce_;
  Pieces unclaimed_;
  std::map<Host, Territory> territories_;
  Count total_ = 0;
  Count unleased_ = 0;
  Count finished_ = 0;
  Seconds elapsed_{};
  bool can_finish_ = true;
};

}  // namespace everyn::mpi
