# shellcheck shell=bash
# What the scripts share: where the checkout is, and how to build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# A compiler takes up to 1.5 GiB.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ { fit = int($2 / 1500000); print fit < 1 ? 1 : fit < cores ? fit : cores }' \
    /proc/meminfo
}

# Prints a line for each file of a build's log that has been compiled.
show_progress() {
  local line pattern='^(\[[^]]*\]) Building CXX object .*CMakeFiles/(everyn_batch_)?([^/]*)\.dir/'
  while IFS= read -r line; do
    if [[ $line =~ $pattern ]]; then echo "${BASH_REMATCH[1]} ${BASH_REMATCH[3]}, after $SECONDS s"; fi
  done
}

# build SOURCE FOLDER TARGETS [CMAKE_OPTION...]
# Prints nothing on standard output, and shows the log only on failure.
build() (
  local source=$1 folder=$2 targets=$3
  shift 3
  enter_environment
  command -v cmake >/dev/null ||
    die "this needs CMake and a compiler. Without root, get micromamba, mamba or conda" \
      "(https://conda-forge.org/download/) and run this again"
  mkdir -p "$folder"
  # Several commands may start at once, as shards do.
  exec 9>"$folder/build.lock"
  flock 9 || true
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    echo "Building in $folder" >&2
    if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
  fi
  if ! cmake -S "$source" -B "$folder" -DCMAKE_BUILD_TYPE=Release "$@" </dev/null >"$folder/build.log"; then
    # The next attempt may have other tools.
    [[ -f $folder/cmake_install.cmake ]] || rm -f "$folder/CMakeCache.txt"
    die "CMake could not set up the build; docs/building.md says what it needs, also without root"
  fi
  # shellcheck disable=SC2086 # a list of words
  if ! cmake --build "$folder" --target $targets --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}" \
    </dev/null 2>&1 | tee -a "$folder/build.log" | show_progress >&2; then
    grep -v -E '^(--|\[)' "$folder/build.log" | tail -n 60 >&2
    die "the build failed; all of its output is in $folder/build.log"
  fi
)

# build_programs TARGETS [CMAKE_OPTION...]: into build/, with no tests unless that has them already.
build_programs() {
  local options=(-DEVERYN_BUILD_TESTS=OFF -DEVERYN_BUILD_BENCH=OFF)
  [[ ! -f $root/build/CMakeCache.txt ]] || options=()
  build "$root" "$root/build" "$@" "${options[@]}"
}

build_everything() {
  install_for counter everyn proofs mpi tests
  build "$root" "$root/build" all -DEVERYN_BUILD_TESTS=ON -DEVERYN_BUILD_BENCH=ON
}
