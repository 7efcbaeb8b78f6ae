// The public Check as a claim.
#pragma once

#include "everyn/everyn.hpp"
#include "library/suite.hpp"

namespace everyn {

struct NamedClaim {
  std::string name;
  PairFactory make_pair;
  ClaimFactory make = claim_factory(make_pair);
};

/// The check must outlive it. Its functions will run in the floating-point modes that are in force
/// now, as far as the check does not say otherwise.
NamedClaim user_claim(const Check& check);

}  // namespace everyn
