// The public Check as a claim and as a command.
#pragma once

#include "everyn/everyn.hpp"
#include "options/command_line.hpp"
#include "run/remote_workers.hpp"

namespace everyn {

/// Throws BadInput for a domain that the functions cannot take.
std::shared_ptr<const Claim> make_user_claim(const Check& check);

ClaimFactory user_claim_factory(const Check& check);

/// A program whose one command is `sweep`.
Program user_program(const char* path, const Check& check, RemoteWorkers& remote);

}  // namespace everyn
