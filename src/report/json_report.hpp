// A summary for scripts, as one JSON object.
#pragma once

#include <string>

#include "report/summary.hpp"

namespace everyn {

/// The fields are listed in docs/output.md. Scripts rely on them: add, but never change.
std::string json_report(const Summary& summary);

}  // namespace everyn
