# All that everyn needs, from conda-forge. Without root, scripts/run installs it into
# build/environment, each part when it is first needed.
name: everyn
channels:
  - conda-forge
  - nodefaults
dependencies:
  # part counter
  - c-compiler
  - cxx-compiler
  - binutils  # the compilers bring `ar` and `strip` only under longer names
  - sysroot_linux-64=2.28  # so that the build runs on glibc 2.28 and later
  - cmake
  - ninja
  - tbb-devel
  - cli11
  - libhwy
  - fmt
  - nlohmann_json
  - xxhash
  - libboost-headers
  # part everyn
  - elfutils
  - spot  # for its copy of BuDDy
  - mpfr
  - pkg-config
  # part proofs
  - valgrind  # for libVEX
  - z3-solver
  - patchelf  # for scripts/tarball
  # part mpi
  - openmpi
  # part tests
  - python
  - gmock
  - rapidcheck
  - benchmark
