// Gets the results of a function that takes a whole batch, and pins its failures to one input.
#pragma once

#include "functions/evaluator.hpp"

namespace everyn {

std::unique_ptr<Evaluator> make_batch_evaluator(Side& side, detail::Map map);

}  // namespace everyn
