// Gets the results of a function that runs in a process of its own.
#pragma once

#include "functions/evaluator.hpp"
#include "toolchain/host.hpp"
#include "toolchain/mailbox.hpp"

namespace everyn::equal {

/// The executable was built with function_loop.c.
std::unique_ptr<Evaluator> make_hosted_evaluator(Side& side, const toolchain::Runnable& runnable);

/// How a proof asks such a host.
toolchain::Mailbox one_call(detail::Type result);

}  // namespace everyn::equal
