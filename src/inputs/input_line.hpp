// One line of a list of inputs, as people keep them: copied from C, saved by a spreadsheet, or
// pasted from a page. All that is not the input is taken off, unless that leaves a doubt.
#pragma once

#include <string>
#include <string_view>

namespace everyn {

/// The text of the line's input, or an empty one. Throws BadInput, which names the doubt.
std::string input_of_line(std::string line, std::size_t arguments);

/// Whether a text that is no input can only be the names of columns.
bool is_header(std::string_view text);

}  // namespace everyn
