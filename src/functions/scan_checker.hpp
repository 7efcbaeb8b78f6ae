// The fast way to check that two functions agree exactly: both run in one inlined loop, which says
// only whether all their results were equal. Where they were not, another checker finds out why.
#pragma once

#include "functions/column_checker.hpp"

namespace everyn {

std::unique_ptr<Checker> make_scan_checker(PairRun& run);

}  // namespace everyn
