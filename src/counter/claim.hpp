// The claims `counter` and `counter-winner`.
#pragma once

#include "claim/user_formula.hpp"
#include "counter/kernel.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::counter {

/// The question that the claim of this name asks, if it is one of the two.
std::optional<Question> question_named(std::string_view claim);

/// The claim of a command that names none.
inline constexpr const char* kDefaultClaim = "counter";

/// Without a user's formula, the simulator is compared with the built-in closed form.
std::shared_ptr<const AuditedClaim> make_claim(
    Question question, const Kernel& kernel,
    std::shared_ptr<const UserFormula> user_formula = nullptr, InjectedFault fault = {});

}  // namespace everyn::counter
