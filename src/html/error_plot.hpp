// The largest error across the domain, drawn from the maxima that the counted tiles keep.
#pragma once

#include "coverage/consensus.hpp"
#include "inputs/job.hpp"

namespace everyn {

/// A section of the HTML report. It is empty unless the claim has a tolerance and some results.
std::string error_plot(const Job& job, const Consensus& consensus);

}  // namespace everyn
