// The page for the morning after: the verdict, what needs attention, where the job has been, and
// who worked on it when.
#pragma once

#include <string>

#include "report/summary.hpp"

namespace everyn {

/// `summary` is the sweep's summary of the ledger with this coverage.
std::string html_report(const Summary& summary, const Coverage& coverage, bool live = false);

}  // namespace everyn
