// The true winners of one batch of games. A batch is as large as the solution likes and tiles are
// as large as the job needs, so this also cuts a batch's result into tiles.
#pragma once

#include <map>

#include "counter/group.hpp"
#include "coverage/coverage.hpp"
#include "inputs/inputs.hpp"
#include "solutions/runner.hpp"

namespace everyn::solutions {

class PlayedBatch {
 public:
  PlayedBatch(const counter::Kernel& kernel, const Inputs& inputs)
      : group_(kernel, counter::Question::winner), inputs_(inputs) {}

  /// Plays indices of one page. Throws AuditFailure if the plain simulator disagrees on a sample.
  void play(Range indices, unsigned tile_level);

  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const Winners& winners() const { return winners_; }

  /// Records the whole batch, with a mismatch wherever `answered` differs. `details` says more of
  /// some of those, by their places in the batch.
  void record(Coverage& finished, const Winners& answered,
              const std::map<std::size_t, std::string>& details = {}) const;

  /// Records only the value at `place`, as this mismatch.
  void record_one(Coverage& finished, std::size_t place, const Mismatch& mismatch) const;

 private:
  void play_block(std::size_t start, std::size_t size, Tally& tally);
  void replay(std::size_t place) const;

  counter::Group group_;
  const Inputs& inputs_;
  Range indices_;
  std::vector<u64> values_;
  Batch batch_;
  Winners winners_;
  std::vector<std::pair<Block, Tally>> blocks_;
};

}  // namespace everyn::solutions
