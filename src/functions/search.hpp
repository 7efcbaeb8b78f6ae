// A search for the largest error, where the inputs are too many to sweep. It knows no function.
//
// It works in rounds. Each round draws small groups of inputs from boxes, and what a round finds
// chooses the boxes of the next. So its course depends on the seed alone, and not on the threads.
// A box is one of five kinds:
//
//  - a slice of the domain, which for a whole double is a binade; all are visited first;
//  - a bracket, between two inputs whose exact results differ in sign or kind; it shrinks until it
//    has found a zero, a pole or a threshold, and that becomes a landmark;
//  - the surroundings of a landmark, at any scale, as cancellation grows toward it;
//  - the surroundings of a champion, which is the input with the largest error in its cell;
//  - a colony, which is founded near a champion and breeds inputs whose rounding errors line up.
//
// Champions are kept for cells of several sizes. Those of large cells keep the search broad. Those
// of small ones keep the rounding errors that neighbours share, while the others are drawn again.
#pragma once

#include "functions/trial.hpp"

namespace everyn {

struct SearchPlan {
  Count calls = 0;
  u64 seed = 1;
  std::vector<Keys> starts{};  ///< All are run, even if they are more than `calls`.
};

/// False if the trial has ended it early. `after_round` is called on this thread.
bool search(Trial& trial, const SearchPlan& plan, const std::function<void()>& after_round = {});

}  // namespace everyn
