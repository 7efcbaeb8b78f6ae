// The page for the morning after: the verdict, what needs attention, where the job has been, and
// who worked on it when.
#pragma once

#include <string>

#include "report/summary.hpp"

namespace everyn {

/// With the coverage of the ledger that `summary` is of, the page also has a map of it.
std::string html_report(const Summary& summary, const Coverage* coverage = nullptr,
                        bool live = false);

}  // namespace everyn
