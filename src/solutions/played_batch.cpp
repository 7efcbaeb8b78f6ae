#include "solutions/played_batch.hpp"

#include "base/contract.hpp"
#include "solutions/timed_runner.hpp"

namespace everyn::solutions {

void PlayedBatch::play(Range indices, unsigned tile_level) {
  indices_ = indices;
  const auto size = static_cast<std::size_t>(indices.size());
  if (inputs_.keeps_pages_whole()) {
    batch_ = {inputs_.at(indices.first), {}, size};
  } else {
    values_.clear();
    for_each_value(indices, [&](u64 index) { values_.push_back(inputs_.at(index)); });
    batch_ = Batch::of(values_);
  }
  winners_ = Winners(size);
  blocks_.clear();
  for_each_block(indices, tile_level, [&](Block block) {
    play_block(block.first - indices.first, static_cast<std::size_t>(block.range().size()),
               blocks_.emplace_back(block, Tally()).second);
  });
  for (u64 sample = 0; sample < 8; ++sample) replay(mix(batch_.at(0) + sample) % size);
}

void PlayedBatch::play_block(std::size_t start, std::size_t size, Tally& tally) {
  std::size_t place = start;
  const auto keep_winners = [&] {
    const counter::LaneValues& played = group_.simulated();
    if (group_.lanes().size() == counter::kGroupSize && place % 64 == 0) {
      std::ranges::copy(played.planes[0], &winners_.words()[place / 64]);
      place += counter::kGroupSize;
    } else {
      for_each_value(group_.lanes(), [&](u64 lane) { winners_.set(place++, played.at(lane)); });
    }
  };
  const Batch part = batch_.part(start, size);
  if (part.list.empty()) {
    group_.simulate(Range{part.first, part.first + (size - 1)}, tally, keep_winners);
  } else {
    group_.play(part.list, tally, keep_winners);
  }
}

void PlayedBatch::replay(std::size_t place) const {
  if (winners_.at(place) != true_winner(batch_.at(place))) {
    throw AuditFailure(
        "a replay on the plain simulator disagrees at N = {}; nothing of that batch was recorded. "
        "Suspect the hardware",
        batch_.at(place));
  }
}

void PlayedBatch::record(Coverage& finished, const Winners& answered,
                         const std::map<std::size_t, std::string>& details) const {
  const bool all_right = std::ranges::equal(answered.words(), winners_.words());
  for (const auto& [block, tally] : blocks_) {
    Findings findings(finished.list_capacity());
    findings.tally = tally;
    const std::size_t start = block.first - indices_.first;
    for (std::size_t place = start; !all_right && place - start < block.range().size(); ++place) {
      if (answered.at(place) == winners_.at(place)) continue;
      findings.mismatch(batch_.at(place), [&] {
        replay(place);
        Mismatch wrong{batch_.at(place), winners_.at(place), answered.at(place)};
        wrong.index = indices_.first + place;
        if (const auto detail = details.find(place); detail != details.end())
          wrong.detail = detail->second;
        return wrong;
      });
    }
    finished.add(block, findings.tally, findings.listed);
  }
}

void PlayedBatch::record_one(Coverage& finished, std::size_t place,
                             const Mismatch& mismatch) const {
  ensure(mismatch.n == batch_.at(place), "a fault is recorded at its own N");
  replay(place);
  const u64 winner = winners_.at(place);
  Findings findings(1);
  counter::add_sums(findings.tally, counter::Question::winner, mismatch.n, 1,
                    {.sum = winner, .louise_wins = winner});
  findings.mismatch(mismatch.n, [&] { return mismatch; });
  findings.listed.locate([&](u64 /*n*/) { return indices_.first + place; });
  finished.add({indices_.first + place, 0}, findings.tally, findings.listed);
}

}  // namespace everyn::solutions
