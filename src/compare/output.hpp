// A comparison as text, as Markdown for a pull request, and as JSON.
#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace everyn::compare {

std::string comparison_text(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

}  // namespace everyn::compare
