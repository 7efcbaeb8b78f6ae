// The options of a command that checks a user's two functions.
#pragma once

#include "claim/function_request.hpp"
#include "options/command_line.hpp"

namespace everyn {

/// Those of `sweep`, whose bounds are typed values here, and those that only functions have.
std::vector<Option> function_sweep_options();

/// With `--rounding all` it has no rounding. Throws BadInput.
FunctionRequest read_function_request(const Arguments& arguments);

/// The options that make this request, each after a space.
std::string options_text(const FunctionRequest& request);

}  // namespace everyn
