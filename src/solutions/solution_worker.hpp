// One worker's share of a sweep of a user's solution. It plays each batch on the kernel, asks the
// solution for the same games, and compares. Whatever it sees go wrong ends as a mismatch, an error
// or a remark in the report: nothing is dropped because a second try went better.
#pragma once

#include "claim/claim.hpp"
#include "counter/kernel.hpp"
#include "solutions/profile.hpp"
#include "solutions/solution.hpp"

namespace everyn::solutions {

std::unique_ptr<Worker> solution_worker(const Solution& solution, Profile& profile,
                                        const counter::Kernel& kernel, const Inputs& inputs);

}  // namespace everyn::solutions
