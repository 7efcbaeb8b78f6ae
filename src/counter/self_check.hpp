// Evidence, on this CPU and this build, that a kernel gives known answers and catches wrong ones.
// Each check throws AuditFailure if it fails.
#pragma once

#include "counter/kernel.hpp"

namespace everyn::counter {

/// Compares the totals of the known ranges with at most `max_size` values. Returns how many.
std::size_t check_known_answers(const Kernel& kernel, Question question, Count max_size);

/// Makes the closed form wrong at one N at a time: at lane, batch and page edges, in each plane
/// of the count, and at both ends of the domain. Returns how many faults were caught.
std::size_t check_wrong_closed_forms(const Kernel& kernel, Question question);

/// A little of both, in about a millisecond. Every sweep starts with it.
void quick_self_check(const Kernel& kernel, Question question);

}  // namespace everyn::counter
