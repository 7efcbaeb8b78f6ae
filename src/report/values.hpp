// Stored numbers as people read them: in the claim's own types, and by its own names.
#pragma once

#include "model/hosts.hpp"
#include "model/job.hpp"

namespace everyn {

/// A stored value as a number of its format: "5", "-3", "1.5".
std::string value_text(u64 bits, ValueFormat format);

/// N as the function saw it.
std::string input_text(u64 n, const ClaimInfo& claim);

/// A range of N. Where N is the bits of a float, it also says which floats those are.
std::string inputs_range_text(Range range, const ClaimInfo& claim);

/// "1 .. 1,000" for a plain range, and "indices 0 .. 999" for other inputs.
std::string indices_text(Range indices, const Job& job);

/// "host 'a' and host 'b'", cut short if there are many.
std::string hosts_text(const HostSet& hosts);

}  // namespace everyn
