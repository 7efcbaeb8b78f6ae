// The largest error across the domain.
#pragma once

#include "report/summary.hpp"

namespace everyn {

/// A section of the HTML report. It is empty unless the claim has a tolerance and some results.
std::string error_plot(const Summary& summary);

}  // namespace everyn
