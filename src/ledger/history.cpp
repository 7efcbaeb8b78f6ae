#include "ledger/history.hpp"

#include <fmt/format.h>

#include <map>
#include <random>
#include <span>
#include <tuple>

#include "os/fingerprint.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMaxPoints = 64;
constexpr std::size_t kHistoryBytes = std::size_t{384} << 10U;
constexpr std::size_t kMaxFoldedLegs = 100;

// No less than what the leg takes in a ledger.
std::size_t stored_size(const Leg& leg) {
  std::size_t bytes = 600 + leg.origin.host.size() + leg.origin.cpu.size() +
                      48 * leg.indices.ranges().size() + 40 * leg.progress.size();
  for (const HostWork& work : leg.hosts) bytes += 80 + work.host.size() + work.cpu.size();
  return bytes;
}

std::vector<Range> ranges_of(const std::vector<Leg>& legs) {
  std::vector<Range> ranges;
  for (const Leg& leg : legs) std::ranges::copy(leg.indices.ranges(), std::back_inserter(ranges));
  return ranges;
}

Leg folded(const std::vector<Leg>& legs) {
  const auto common = [](std::string& kept, const std::string& other) {
    if (kept != other) kept = "several";
  };
  Leg all = legs.front();
  all.progress.clear();
  for (const Leg& leg : std::span(legs).subspan(1)) {
    for (const auto field : {&Origin::version, &Origin::commit, &Origin::build, &Origin::compiler,
                             &Origin::host, &Origin::cpu}) {
      common(all.origin.*field, leg.origin.*field);
    }
    common(all.kernel, leg.kernel);
    common(all.job_id, leg.job_id);
    common(all.stopped_by, leg.stopped_by);
    if (all.shard != leg.shard) all.shard.reset();
    all.id = fingerprint(all.id + leg.id).substr(0, 16);
    all.runs += leg.runs;
    all.threads = std::max(all.threads, leg.threads);
    all.add_effort(leg);
    all.origin.started = std::min(all.origin.started, leg.origin.started);
    all.ended = std::max({all.ended, leg.ended, leg.origin.started});
  }
  all.indices = ever_run(legs);
  all.hosts = work_by_host(legs);
  return all;
}

// A leg that ran within a folded one's time and indices is taken to be part of it.
bool is_part_of(const Leg& leg, const Leg& fold) {
  const bool in_time = fold.ended.empty() || (fold.origin.started <= leg.origin.started &&
                                              leg.origin.started <= fold.ended);
  return in_time && fold.indices.contains(leg.indices) &&
         (!leg.indices.empty() || !fold.ended.empty());
}

}  // namespace

Leg start_leg(std::string kernel, unsigned threads) {
  std::random_device entropy;
  Leg leg;
  leg.id = fmt::format("{:08x}{:08x}", entropy(), entropy());
  leg.origin = current_origin();
  leg.kernel = std::move(kernel);
  leg.threads = threads;
  leg.job_id = scheduler_job_id();
  leg.ended = leg.origin.started;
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

  std::vector<std::vector<Leg>> by_build;
  std::map<std::string, std::size_t> places;
  std::vector<Leg> kept;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    // A leg that still runs will grow, and must be known by its id when it comes again.
    if (i >= first_kept || legs[i].seems_to_run()) {
      kept.push_back(std::move(legs[i]));
      continue;
    }
    const std::size_t place = places.try_emplace(legs[i].origin.build, places.size()).first->second;
    if (place == by_build.size()) by_build.emplace_back();
    by_build[place].push_back(std::move(legs[i]));
  }
  // Past the limit, the oldest builds share one fold.
  const std::size_t surplus = by_build.size() - std::min(by_build.size(), kMaxFoldedLegs);
  legs.clear();
  for (std::size_t place = 0; place < by_build.size(); ++place) {
    if (place < surplus) {
      std::ranges::move(by_build[place], std::back_inserter(by_build[surplus]));
    } else {
      legs.push_back(folded(by_build[place]));
    }
  }
  std::ranges::move(kept, std::back_inserter(legs));
}

std::vector<Leg> join_legs(std::vector<Leg> legs) {
  std::map<std::string, std::size_t> places;
  std::vector<Leg> distinct;
  for (Leg& leg : legs) {
    const auto [entry, fresh] = places.try_emplace(leg.id, distinct.size());
    if (fresh) {
      distinct.push_back(std::move(leg));
      continue;
    }
    Leg& known = distinct[entry->second];
    const auto extent = [](const Leg& l) {
      return std::tuple(l.seconds, l.stopped_by, l.hosts.size());
    };
    if (extent(leg) > extent(known)) std::swap(leg, known);
    known.indices.add(leg.indices);
  }

  std::ranges::stable_sort(distinct, std::greater(), &Leg::runs);
  std::vector<Leg> kept;
  std::size_t folds = 0;
  for (Leg& leg : distinct) {
    const auto holds_it = [&](const Leg& fold) { return is_part_of(leg, fold); };
    if (std::ranges::any_of(std::span(kept).first(folds), holds_it)) continue;
    if (leg.runs > 1) ++folds;
    kept.push_back(std::move(leg));
  }
  std::ranges::stable_sort(kept, {},
                           [](const Leg& leg) -> const std::string& { return leg.origin.started; });
  return kept;
}

RangeSet run_twice(const std::vector<Leg>& legs) { return RangeSet::overlaps_of(ranges_of(legs)); }

RangeSet ever_run(const std::vector<Leg>& legs) { return RangeSet::of(ranges_of(legs)); }

std::vector<HostWork> work_by_host(const std::vector<Leg>& legs) {
  std::map<std::string, HostWork> by_name;
  for (const Leg& leg : legs) {
    for (const HostWork& work : leg.work_by_host()) {
      const auto [entry, fresh] = by_name.try_emplace(work.host, work);
      if (!fresh) entry->second.add(work);
    }
  }
  std::vector<HostWork> hosts;
  for (auto& [name, work] : by_name) hosts.push_back(std::move(work));
  return hosts;
}

}  // namespace everyn
