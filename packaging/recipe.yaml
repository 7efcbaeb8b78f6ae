# rattler-build build --recipe packaging/recipe.yaml
package:
  name: everyn
  version: 0.2.0

source:
  path: ..

build:
  script:
    # BuDDy is linked statically, so that the package does not need all of Spot.
    - >-
      cmake -S . -B build-conda -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX
      -DEVERYN_BUILD_TESTS=OFF -DEVERYN_BUILD_BENCH=OFF -DEVERYN_WITH_MPI=OFF
      -DEVERYN_BUDDY_LIBRARY=$PREFIX/lib/libbddx.a
    - cmake --build build-conda --parallel $CPU_COUNT
    - cmake --install build-conda --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - ninja
  host:
    - tbb-devel
    - cli11
    - libhwy
    - fmt
    - nlohmann_json
    - xxhash
    - libboost-headers
    - libiconv
    - elfutils
    - spot
    - valgrind
  run:
    - tbb-devel
    - mpfr
    - z3-solver
  ignore_run_exports:
    from_package: [spot, valgrind, xxhash]

tests:
  - script: bash tests/package/use-installed
    files:
      source: [tests/package/use-installed]
    requirements:
      run: [c-compiler, cxx-compiler, pkg-config]

about:
  summary: Checks that two ways to compute something agree on every input
