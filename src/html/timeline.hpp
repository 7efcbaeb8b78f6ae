// When each host worked and how fast the job went, on one axis of real time.
#pragma once

#include <string>

#include "report/history.hpp"

namespace everyn {

/// A section of the HTML report; empty if no leg has a date.
std::string timeline(const History& history);

}  // namespace everyn
