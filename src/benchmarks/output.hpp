// A comparison as text, as Markdown for a pull request, and as JSON.
#pragma once

#include <string>

#include "benchmarks/comparison.hpp"

namespace everyn::benchmarks {

std::string comparison_text(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

}  // namespace everyn::benchmarks
