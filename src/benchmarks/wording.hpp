// What every format says about a comparison, and in which order it shows the rows.
#pragma once

#include "benchmarks/comparison.hpp"

namespace everyn::benchmarks {

/// How many of the worst rows a format shows before the rest.
inline constexpr std::size_t kWorstRows = 10;

std::string headline_of(const Comparison& comparison);

/// "200 benchmarks: 1 slower, 199 same."
std::string counts_text(const Comparison& comparison);

/// A slowdown of the whole suite, how the set-ups differ, and then the advice.
std::vector<std::string> obstacles_of(const Comparison& comparison);

/// What the verdicts rest on, and what was left out.
std::vector<std::string> remarks_on(const Comparison& comparison);

/// "10 + 10 repetitions".
std::string evidence_text(const Evidence& evidence);

/// By finding, and then by the size of the change.
std::vector<Row> worst_first(const Comparison& comparison);

/// How many of those rows, up to kWorstRows, stand in the way of a pass.
std::size_t count_of_worst(const Comparison& comparison);

}  // namespace everyn::benchmarks
