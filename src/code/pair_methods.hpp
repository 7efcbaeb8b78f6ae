// The three ways in which `everyn equal` compares two functions. `range` holds the inputs to cover,
// and is nothing if they are all of more than 2^64.
#pragma once

#include "code/function_pair.hpp"
#include "code/solution_proof.hpp"

namespace everyn::code {

/// Takes at most `limit` to decide. If it does not, its last note says why. Throws Abandoned.
Summary prove_pair(const FunctionPair& pair, std::optional<Range> range,
                   const ProofOptions& options, Seconds limit);

/// Edges and random inputs. It can refute, but its verdict is never `holds`.
Summary sample_pair(const FunctionPair& pair, std::optional<Range> range, std::size_t max_listed);

/// Builds a program on the public library that sweeps the pair, and opens it, so that it can be run
/// once the pair's folder is gone. Throws BadInput.
FileDescriptor build_sweep(const FunctionPair& pair);

/// Becomes that program, which then has the terminal, the signals and the exit code to itself.
[[noreturn]] void run_sweep_program(const FileDescriptor& program,
                                    std::vector<std::string> command);

}  // namespace everyn::code
