// Parts of a job and of its history, as a report names them.
#pragma once

#include "coverage/hosts.hpp"
#include "inputs/input_text.hpp"

namespace everyn {

/// "1 .. 1,000" for a plain range, and "indices 0 .. 999" for other inputs.
std::string indices_text(Range indices, const Job& job);

/// The same without the word "indices".
std::string bare_indices_text(Range indices, const Job& job);

/// "host 'a' and host 'b'", cut short if there are many.
std::string hosts_text(const HostSet& hosts);

/// The first few, as a list for a table.
std::string host_names(const HostSet& hosts);

}  // namespace everyn
