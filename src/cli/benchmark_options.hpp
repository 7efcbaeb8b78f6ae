// The options that the commands on benchmarks share.
#pragma once

#include "benchmarks/comparison.hpp"
#include "options/command_line.hpp"

namespace everyn::cli {

Option threshold_option();
Option ignore_option();
Option cpu_time_option();
Option markdown_option();

/// As a share: 3% is 0.03. Throws BadInput.
std::optional<double> read_percentage(const Arguments& arguments, const std::string& option);

/// Reads the options above. Throws BadInput.
benchmarks::Rules read_benchmark_rules(const Arguments& arguments);

}  // namespace everyn::cli
