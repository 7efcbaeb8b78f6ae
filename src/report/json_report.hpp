// A summary for scripts, as one JSON object.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "report/summary.hpp"

namespace everyn {

/// The fields are listed in docs/reference/output.md. Scripts rely on them: add, but never change.
std::string json_report(const Summary& summary);

/// The same, to be put into a larger document.
nlohmann::ordered_json summary_json(const Summary& summary);

}  // namespace everyn
