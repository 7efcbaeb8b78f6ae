#pragma once

#include <string>

#include "report/summary.hpp"

namespace everyn {

/// One page with the verdict, a coverage map, the mismatches, throughput over time and the legs.
std::string html_report(const Summary& summary, const Coverage& coverage);

}  // namespace everyn
