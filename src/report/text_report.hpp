#pragma once

#include <string>

#include "report/wording.hpp"

namespace everyn {

std::string text_report(const Summary& summary, bool colour);

/// Columns padded to a common width, each line indented by two spaces.
std::string aligned_text(const TextTable& table);

}  // namespace everyn
