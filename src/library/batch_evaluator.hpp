// Gets the results of a function that takes a whole batch, and pins its troubles to one input.
#pragma once

#include "library/evaluator.hpp"

namespace everyn {

std::unique_ptr<Evaluator> make_batch_evaluator(Side& side);

}  // namespace everyn
