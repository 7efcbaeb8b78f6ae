# shellcheck shell=bash
# What the scripts share: where the checkout is, which packages they need, and how to build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

required_packages=(g++ cmake make libtbb-dev libcli11-dev libhwy-dev libfmt-dev nlohmann-json3-dev
  libxxhash-dev libboost-dev libdw-dev)
# The build does without these, and the commands that need them say so.
optional_packages=(libbdd-dev valgrind cvc5 libopenmpi-dev openmpi-bin python3 pkg-config)
# shellcheck disable=SC2034 # for the scripts that source this file
test_packages=(python3 libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev)

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# install_packages required|optional PACKAGE...
# Installs those that are missing. Without root it says how, and fails if they are required.
install_packages() {
  local need=$1 package missing=()
  shift
  # On another system, or with libraries in a private prefix, CMake names what it cannot find.
  if ! command -v dpkg-query >/dev/null || [[ -n ${CMAKE_PREFIX_PATH:-} ]]; then return; fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID == 0)); then
    echo "Installing ${missing[*]}" >&2
    {
      apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    } </dev/null >&2 && return
  fi
  echo "Missing $need packages. To get them: sudo apt-get install ${missing[*]}" >&2
  [[ $need == optional ]] || die "with no root at all, see \"Building without root\" in docs/building.md"
}

install_build_packages() {
  install_packages required "${required_packages[@]}" "$@"
  install_packages optional "${optional_packages[@]}"
}

# build SOURCE FOLDER TARGET [CMAKE_OPTION...]
# Prints nothing on standard output, and shows the log only on failure.
build() {
  local source=$1 folder=$2 target=$3
  shift 3
  [[ -f $folder/CMakeCache.txt ]] || echo "Building in $folder; the first time takes a few minutes" >&2
  mkdir -p "$folder"
  if ! {
    cmake -S "$source" -B "$folder" -DCMAKE_BUILD_TYPE=Release "$@" &&
      cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  } </dev/null >"$folder/build.log" 2>&1; then
    tail -n 60 "$folder/build.log" >&2
    die "the build failed; all of its output is in $folder/build.log"
  fi
}

build_everything() {
  install_build_packages "${test_packages[@]}"
  build "$root" "$root/build" all -DEVERYN_BUILD_TESTS=ON -DEVERYN_BUILD_BENCH=ON
}
