// Whether a benchmark that still runs is now slower than it once steadily was.
#pragma once

#include "trends/trend.hpp"

namespace everyn::trends {

/// The tallest slow blip that came to nothing, in deviations of the fit's noise.
double tallest_inner_blip(const Fit& fit);

/// Sets the track's course, slowdown, interval and note. It has a stretch, with the newest last.
/// `tallest_blip` is that of all benchmarks.
void judge_times(Track& track, const Trend& trend, double tallest_blip);

}  // namespace everyn::trends
