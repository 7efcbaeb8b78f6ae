// Checks a user's functions a column at a time. This way serves every kind of check, and pins each
// exception, crash and hang to its input.
#pragma once

#include "claim/checker.hpp"
#include "functions/measure.hpp"
#include "functions/pair_run.hpp"

namespace everyn {

/// One with Method::plain only replays, so it leaves it to the other to record incidents.
std::unique_ptr<Checker> make_column_checker(PairRun& run, Method method);

}  // namespace everyn
