// The standard streams. Results go to standard output; progress and warnings go to standard error.
#pragma once

#include <string>
#include <string_view>

namespace everyn {

/// Fills any of descriptors 0 to 2 that is closed with one that fails on use. Otherwise the next
/// file to be opened would take its number, and a report could be printed into a ledger.
void reserve_standard_descriptors();

/// False if the reader has gone, as after `| head`. Throws RunError on any other failure.
bool print(std::string_view text);

void print_error(std::string_view text);

/// One line on standard error, with the program's name in front.
void inform(const std::string& message);
void warn(const std::string& message);

/// Whether `fd` is a terminal that understands control codes.
bool is_terminal(int fd);
bool use_colour();

}  // namespace everyn
