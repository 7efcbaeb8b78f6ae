// Link everyn::mpi, which exists where everyn was built with MPI.
#pragma once

#include "everyn/everyn.hpp"

namespace everyn {

/// As everyn::main, under mpirun or srun. It starts and ends MPI itself.
int mpi_main(int argc, const char* const* argv, const Check& check);

}  // namespace everyn
