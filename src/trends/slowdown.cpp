#include "trends/slowdown.hpp"

#include <cmath>

#include "benchmarks/cells.hpp"

namespace everyn::trends {
namespace {

using Chain = std::vector<const Stretch*>;

std::string percent(double size) { return benchmarks::change_text(std::expm1(size)); }

// A stretch and those that it followed, the newest first. Those that ran beside it are left out.
Chain chain_ending_in(std::span<const Stretch> stretches) {
  Chain chain{&stretches.back()};
  for (std::size_t i = stretches.size(); i-- > 0;) {
    if (stretches[i].points.back().run < chain.back()->points.front().run)
      chain.push_back(&stretches[i]);
  }
  return chain;
}

// The rise to the present from the best end of any level. The jump between two set-ups is left out,
// and what came before it is not, so that a new machine does not hide an old slowdown.
Estimate rise_from_best(const Chain& chain, std::size_t since, double threshold) {
  std::vector<Estimate> rises(1);
  Estimate later;
  for (const Stretch* stretch : chain) {
    const std::vector<Level>& levels = stretch->fit.levels;
    const auto rise_from = [&](const Level& level, std::size_t run) {
      return later + Fit::rise(level, run, levels.back(), levels.back().last);
    };
    for (const Level& level : levels) {
      if (level.last < since) continue;
      rises.push_back(rise_from(level, std::max(level.first, since)));
      rises.push_back(rise_from(level, level.last));
    }
    later = rise_from(levels.front(), levels.front().first);
  }
  // A short level may be the best, and yet too vague to show what a longer one does.
  return std::ranges::max(rises, {}, [&](Estimate rise) {
    return std::pair{rise.size > threshold && chain.front()->fit.interval(rise).low > threshold,
                     rise.size};
  });
}

// Blips before the first level, or after the last, may be a level of their own that was cut short.
struct Edge {
  std::size_t runs = 0;
  double rise = 0;  ///< The least, from the earlier to the later.
};

Edge leading_edge(const Fit& fit) {
  const Level& level = fit.levels.front();
  Edge edge;
  for (const auto [run, value] : fit.series.blips) {
    const double rise = level.at(run).size - value;
    if (run < level.first)
      edge = {edge.runs + 1, edge.runs == 0 ? rise : std::min(edge.rise, rise)};
  }
  return edge;
}

Edge trailing_edge(const Fit& fit) {
  const Level& level = fit.levels.back();
  Edge edge;
  for (const auto [run, value] : fit.series.blips) {
    const double rise = value - level.at(run).size;
    if (run < level.last) continue;
    edge =
        rise < 0 ? Edge() : Edge{edge.runs + 1, edge.runs == 0 ? rise : std::min(edge.rise, rise)};
  }
  return edge;
}

// A step within two runs of a new set-up looks like a blip, and its size would go to the set-up.
std::optional<std::string> step_beside_a_set_up(const Chain& chain, const Trend& trend,
                                                double threshold) {
  for (std::size_t i = 1; i < chain.size(); ++i) {
    const Level& before = chain[i]->fit.levels.back();
    const Level& after = chain[i - 1]->fit.levels.front();
    const double rise =
        std::max(trailing_edge(chain[i]->fit).rise, leading_edge(chain[i - 1]->fit).rise);
    if (after.first > trend.since &&
        std::min(rise, after.at(after.first).size - before.at(before.last).size) > threshold) {
      return fmt::format(
          "{} within a few runs of a new set-up, but not with it; --since {} accepts that",
          percent(rise), shell_word(trend.history.runs[after.first].file));
    }
  }
  return std::nullopt;
}

// What may be the start of a step. `room` is how much more would reach the threshold.
std::optional<std::string> young_step(const Stretch& stretch, double room, double tallest_blip) {
  const Fit& fit = stretch.fit;
  // One slow run is no news where there have been slower ones that came to nothing.
  if (const auto [runs, rise] = trailing_edge(fit);
      runs > 0 && rise > room && (runs > 1 || rise / fit.noise.size > tallest_blip))
    return fmt::format("{} in the last {}, a blip or the start of a step", percent(rise),
                       runs == 1 ? "run" : counted(runs, "run"));
  // The fit sees them drawn in, and in a noisy history it may not tell them from blips at all.
  const auto above = [&](const Point& point) {
    return point.value - fit.levels.back().at(point.run).size;
  };
  const double least =
      above(std::ranges::min(std::span(stretch.points).last(kShortestLevel), {}, above));
  const double rise = std::max(least, ending_of(fit).suspicious.value_or(Estimate{least}).size);
  if (rise > room) return fmt::format("the last runs look {}; more will tell", percent(rise));
  return std::nullopt;
}

std::string remark_on_edges(const Chain& chain, std::size_t since, double threshold) {
  if (const Edge last = trailing_edge(chain.front()->fit); last.rise > threshold)
    return fmt::format("{} in the last run, which is taken for a blip", percent(last.rise));
  const Edge first = leading_edge(chain.back()->fit);
  if (since > 0 || first.rise <= threshold) return "";
  return fmt::format("{} after the first {}, too few for a level", percent(first.rise),
                     counted(first.runs, "run"));
}

}  // namespace

double tallest_inner_blip(const Fit& fit) {
  const Level* level = fit.levels.data();
  double tallest = 0;
  for (const auto [run, value] : fit.series.blips) {
    while (run > level->last && level != &fit.levels.back()) ++level;
    if (run < level->last) tallest = std::max(tallest, value - level->at(run).size);
  }
  return tallest / fit.noise.size;
}

void judge_times(Track& track, const Trend& trend, double tallest_blip) {
  const double threshold = std::log1p(trend.rules.threshold);
  const auto show = [&](Estimate rise, benchmarks::Interval interval) {
    track.slowdown = std::expm1(rise.size);
    track.interval = {std::expm1(interval.low), std::expm1(interval.high)};
  };
  // Machines may take turns, so every set-up that has run lately counts.
  const Stretch& now = track.stretches.back();
  for (std::span<const Stretch> rest = track.stretches; !rest.empty();
       rest = rest.first(rest.size() - 1)) {
    const Stretch& stretch = rest.back();
    if (stretch.points.size() < kFewestRuns ||
        stretch.points.back().run + kFewestRuns <= now.points.back().run)
      continue;
    const Estimate rise = rise_from_best(chain_ending_in(rest), trend.since, threshold);
    if (stretch.fit.interval(rise).low <= threshold) continue;
    show(rise, stretch.fit.interval(rise));
    track.course = Course::slower;
    if (&stretch != &now)
      track.note = "in the set-up of " + trend.history.runs[stretch.points.back().run].file;
    return;
  }
  track.course = Course::inconclusive;
  if (now.points.size() < kFewestRuns) {
    const bool is_new = track.stretches.size() == 1;
    if (is_new) track.course = Course::added;
    track.note = fmt::format("{} of the {} runs needed{}", now.points.size(), kFewestRuns,
                             is_new ? "" : " in this set-up");
    return;
  }
  if (benchmarks::is_zero(std::exp(now.points.back().value))) {
    track.note = "its last time is zero";
    return;
  }

  // The last level may hide a change that is too small to have been cut out.
  const Chain chain = chain_ending_in(track.stretches);
  const Estimate rise = rise_from_best(chain, trend.since, threshold);
  const auto [low, high] = now.fit.interval(rise);
  const benchmarks::Interval hidden = now.fit.interval(ending_of(now.fit).later_half);
  show(rise, {std::min(low, rise.size + hidden.low), std::max(high, rise.size + hidden.high)});
  const bool end_is_accepted = trend.since > now.fit.levels.back().last;
  std::optional<std::string> doubt = step_beside_a_set_up(chain, trend, threshold);
  if (!doubt && std::max(high, rise.size + hidden.high) > threshold)
    doubt = rise.size > threshold / 2 ? "too near the threshold" : "too noisy for the threshold";
  if (!doubt && !end_is_accepted) doubt = young_step(now, threshold - rise.size, tallest_blip);
  track.note = doubt.value_or(remark_on_edges(chain, trend.since, threshold));
  if (!doubt) track.course = Course::steady;
}

}  // namespace everyn::trends
