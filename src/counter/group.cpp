#include "counter/group.hpp"

#include "base/contract.hpp"
#include "base/tuning.hpp"

namespace everyn::counter {
namespace {

EVERYN_FOR_EACH_CPU u64 count_ones(const GroupBits& bits, const GroupBits& used) {
  u64 ones = 0;
  for (std::size_t word = 0; word < kGroupWords; ++word) ones += popcount(bits[word] & used[word]);
  return ones;
}

}  // namespace

ClaimInfo claim_info(Question question) {
  if (question == Question::moves) {
    return {.name = "counter", .domain = kDomain, .totals = {"moves", "louise_wins"}};
  }
  return {.name = "counter-winner",
          .domain = kDomain,
          .totals = {"louise_wins"},
          .value_names = {std::string(player_name(0)), std::string(player_name(1))}};
}

void add_sums(Tally& tally, Question question, u64 n, u64 count, const Sums& sums) {
  tally.totals[0] += sums.sum;
  if (question == Question::moves) tally.totals[1] += sums.louise_wins;
  tally.digest += Digest::of(n, count, sums.sum);
}

GroupBits differing_lanes(const LaneValues& a, const LaneValues& b) {
  GroupBits differ{};
  for (std::size_t k = 0; k < kCountPlanes; ++k) {
    for (std::size_t word = 0; word < kGroupWords; ++word)
      differ[word] |= a.planes[k][word] ^ b.planes[k][word];
  }
  return differ;
}

void Group::use_lanes(Range lanes) {
  if (lanes == lanes_) return;
  lanes_ = lanes;
  used_ = {};
  for_each_aligned_piece(lanes, 6, [&](Range word) {
    used_[word.first / 64] = low_mask(static_cast<unsigned>(word.size())) << (word.first % 64);
  });
}

const LaneValues& Group::closed_form() const {
  ensure(simulated_ == &trace_.simulated, "a closed form is read only where it was worked out");
  return trace_.closed_form;
}

std::span<const LaneValues> Group::simulate_run(Range values, Tally& tally) {
  const auto count = static_cast<u64>(values.size());
  const auto groups = std::span(run_).first(count / kGroupSize);
  add_sums(tally, question_, values.first, count, functions_.simulate(values, fault_, groups));
  list_ = {};
  base_ = values.first;
  use_lanes({0, kGroupSize - 1});
  return groups;
}

void Group::play_piece(Range values, Tally& tally) {
  functions_.trace_range(values, fault_, trace_);
  simulated_ = &trace_.simulated;
  list_ = {};
  base_ = values.first - values.first % kGroupSize;
  use_lanes({values.first - base_, values.last - base_});
  const auto& planes = trace_.simulated.planes;
  Sums sums;
  sums.sum = sums.louise_wins = count_ones(planes[0], used_);
  for (std::size_t k = 1; question_ == Question::moves && k < kCountPlanes; ++k) {
    sums.sum += count_ones(planes[k], used_) << k;
  }
  add_sums(tally, question_, values.first, static_cast<u64>(values.size()), sums);
}

void Group::play_piece(std::span<const u64> values, Tally& tally) {
  functions_.trace_list(values, fault_, trace_);
  simulated_ = &trace_.simulated;
  list_ = values;
  use_lanes({0, values.size() - 1});
  for (std::size_t lane = 0; lane < values.size(); ++lane) {
    const u64 value = trace_.simulated.at(lane);
    add_sums(tally, question_, values[lane], 1, {.sum = value, .louise_wins = value & 1U});
  }
}

}  // namespace everyn::counter
