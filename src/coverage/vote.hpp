// Settles a block whose runs disagree. Runs with the same result form a side, and each side has one
// vote for each run that shares no host with its other runs. A side with two votes, and more than
// any other, wins; the hosts on the other sides are outvoted.
#pragma once

#include "coverage/tile.hpp"

namespace everyn {

class Vote {
 public:
  /// `objections` are runs of a part of the block that contradict one of its runs. The hosts in
  /// `dropped` have no vote.
  Vote(Runs runs, Runs objections, HostSet dropped);

  /// The runs that lost to a majority. None while there is no majority.
  [[nodiscard]] std::vector<const Tile*> losers() const;

  struct Outcome {
    bool settled = false;
    std::vector<const Tile*> consensus;  ///< The runs of the whole block that were found right.
  };

  /// Without a majority, a side also wins if all others are by hosts that were outvoted elsewhere,
  /// unless that would make a mismatch vanish.
  [[nodiscard]] Outcome outcome(const HostSet& outvoted) const;

  /// Whether a party's own second run can settle it. That takes a rival that was dropped, and that
  /// found no mismatch: only a third host may overrule one.
  [[nodiscard]] bool open_to_parties() const;

  [[nodiscard]] Block block() const { return block_; }

  /// Those of all sides.
  [[nodiscard]] HostSet hosts() const;

 private:
  struct Side {
    std::vector<const Tile*> runs;        ///< Empty for objections that contradict every run.
    std::vector<const Tile*> supporters;  ///< The runs, and the objections that they fit.
  };

  [[nodiscard]] const Side* majority() const;

  Block block_;
  HostSet dropped_;
  std::vector<Side> sides_;
  std::vector<const Tile*> voters_;
};

/// The hosts that lost any of the votes. If a losing run had several hosts, all are blamed, unless
/// one of them also lost on its own.
HostSet outvoted_in(const std::vector<Vote>& votes);

}  // namespace everyn
