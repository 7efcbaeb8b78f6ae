// From an input as people type it, on the command line or in a file, to its N.
#pragma once

#include "inputs/job.hpp"

namespace everyn {

enum class End : std::uint8_t { from, to };

// All throw BadInput for a bad value, or one outside the claim's domain. `what` leads the message.

/// An end of a range. For plain N it is N itself, and for a typed domain a value. Arguments that
/// are left out at the end take their whole domains.
u64 read_bound(std::string_view text, std::string_view what, const ClaimInfo& claim, End end);

/// One input, as the function sees it: a float is always a value, and never its bits. Nothing if
/// narrow_domain() has left it out.
std::optional<Keys> read_input(std::string_view text, std::string_view what,
                               const ClaimInfo& claim);

/// `ranges` has one A..B for each argument.
void narrow_domain(ClaimInfo& claim, std::span<const std::string> ranges);

}  // namespace everyn
