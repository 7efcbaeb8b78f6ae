// The public Check as a claim.
#pragma once

#include "claim/claim.hpp"
#include "everyn/everyn.hpp"
#include "functions/pair.hpp"

namespace everyn {

struct NamedClaim {
  std::string name;
  ClaimFactory make;  ///< Throws BadInput for a check that is not sound.
};

/// `program` holds the modes in which the user's program called everyn, and `code` what it had
/// loaded by then. Throws BadInput.
FunctionPair pair_in(const Check& check, const FloatModes& program,
                     const std::vector<CodeFile>& code = {});

/// The check must outlive it. Its functions will run in the floating-point modes that are in force
/// now, as far as the check does not say otherwise.
NamedClaim user_claim(const Check& check);

}  // namespace everyn
