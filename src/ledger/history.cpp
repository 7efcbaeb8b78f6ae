#include "ledger/history.hpp"

#include <fmt/format.h>

#include <random>

#include "os/fingerprint.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMaxPoints = 64;
constexpr std::size_t kHistoryBytes = std::size_t{512} << 10U;
constexpr std::size_t kMaxFoldedLegs = 200;

// No less than what the leg takes in a ledger.
std::size_t stored_size(const Leg& leg) {
  return 500 + leg.origin.host.size() + leg.origin.cpu.size() + 48 * leg.indices.ranges().size() +
         40 * leg.progress.size();
}

void fold_into(Leg& folded, const Leg& leg) {
  const auto common = [](std::string& kept, const std::string& other) {
    if (kept != other) kept = "several";
  };
  for (const auto field : {&Origin::version, &Origin::commit, &Origin::build, &Origin::compiler,
                           &Origin::host, &Origin::cpu}) {
    common(folded.origin.*field, leg.origin.*field);
  }
  common(folded.kernel, leg.kernel);
  folded.id = fingerprint(folded.id + leg.id).substr(0, 16);
  folded.runs += leg.runs;
  folded.threads = std::max(folded.threads, leg.threads);
  folded.seconds += leg.seconds;
  folded.checked += leg.checked;
  folded.indices.add(leg.indices);
}

}  // namespace

Leg start_leg(std::string kernel, unsigned threads) {
  std::random_device entropy;
  Leg leg;
  leg.id = fmt::format("{:08x}{:08x}", entropy(), entropy());
  leg.origin = current_origin();
  leg.kernel = std::move(kernel);
  leg.threads = threads;
  return leg;
}

void note_progress(Leg& leg) {
  auto& points = leg.progress;
  const Seconds spacing = points.empty() ? Seconds(1) : points.front().elapsed;
  if (leg.seconds < spacing * static_cast<double>(points.size() + 1)) return;
  points.push_back({leg.seconds, leg.checked});
  if (points.size() < kMaxPoints) return;
  for (std::size_t i = 0; i < kMaxPoints / 2; ++i) points[i] = points[2 * i + 1];
  points.resize(kMaxPoints / 2);
}

void fold_old_legs(std::vector<Leg>& legs) {
  std::size_t first_kept = legs.size();
  for (std::size_t bytes = 0; first_kept > 0 && bytes <= kHistoryBytes;)
    bytes += stored_size(legs[--first_kept]);
  if (first_kept == 0) return;

  std::vector<Leg> history;
  for (std::size_t i = 0; i < first_kept; ++i) {
    const auto same_build = std::ranges::find(history, legs[i].origin.build,
                                              [](const Leg& leg) { return leg.origin.build; });
    if (same_build != history.end()) {
      fold_into(*same_build, legs[i]);
      continue;
    }
    history.push_back(std::move(legs[i]));
    history.back().progress.clear();
    if (history.size() > kMaxFoldedLegs) {
      fold_into(history[0], history[1]);
      history.erase(history.begin() + 1);
    }
  }
  std::move(legs.begin() + static_cast<std::ptrdiff_t>(first_kept), legs.end(),
            std::back_inserter(history));
  legs = std::move(history);
}

RangeSet double_checked(const std::vector<Leg>& legs) {
  RangeSet once;
  RangeSet twice;
  for (const Leg& leg : legs) {
    if (leg.runs > 1) continue;  // it may hold a copy of any other leg
    twice.add(leg.indices.within(once));
    once.add(leg.indices);
  }
  return twice;
}

}  // namespace everyn
