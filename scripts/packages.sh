# shellcheck shell=bash
# Installs what each part of everyn needs: from Debian, or else from conda-forge without root.

declare -A debian_packages=(
  [counter]='g++ cmake ninja-build libtbb-dev libcli11-dev libhwy-dev libfmt-dev nlohmann-json3-dev
    libxxhash-dev libboost-dev'
  [everyn]='libdw-dev libbdd-dev pkg-config'
  [proofs]='valgrind cvc5'
  [mpi]='libopenmpi-dev openmpi-bin'
  [tests]='python3 libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libmpfr-dev z3 qemu-user
    git dpkg-dev file'
)

# shellcheck disable=SC2154 # common.sh sets it
environment=$root/build/environment

missing_from_debian() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

# try_apt PACKAGE...: installs those that are missing. If it cannot, it says how and returns 1.
try_apt() {
  local missing log
  mapfile -t missing < <(missing_from_debian "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID == 0)); then
    echo "Installing ${missing[*]}" >&2
    log=$(
      exec </dev/null 2>&1
      apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    ) && return
    echo "$log" >&2
  fi
  echo "Some packages are missing. On Debian: sudo apt-get install ${missing[*]}" >&2
  return 1
}

# For the tools of everyn's own developers, which only Debian has.
require_from_debian() { try_apt "$@" || die "it cannot go on without them"; }

conda_tool() {
  type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1 || true
}

# A build folder stays with the packages that it began with.
uses_conda() {
  [[ ! -d $environment/conda-meta ]] || return 0
  [[ ! -f $root/build/CMakeCache.txt && -z ${CMAKE_PREFIX_PATH:-} && -n $(conda_tool) ]] || return 1
  grep -qsx 'ID=debian' /etc/os-release && ! grep -qsE '^(9|10|11)\.' /etc/debian_version || return 0
  # shellcheck disable=SC2086 # lists of words
  ((EUID != 0)) && [[ -n $(missing_from_debian ${debian_packages[counter]} ${debian_packages[everyn]}) ]]
}

# conda_packages PART...: prints those of environment.yml.
conda_packages() {
  awk -v parts=" $* " '$2 == "part" { on = index(parts, " " $3 " ") } on && $1 == "-" { print $2 }' \
    "$root/environment.yml" | sed "s/linux-64/linux-$(uname -m)/; s/x86_64/64/"
}

install_from_conda() {
  local tool action=(create) package missing=() log
  while read -r package; do
    compgen -G "$environment/conda-meta/${package%=*}-[0-9]*" >/dev/null || missing+=("$package")
  done < <(conda_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  tool=$(conda_tool)
  [[ -n $tool ]] || die "this needs ${missing[*]} from conda-forge; put micromamba, mamba or conda on the PATH"
  # What is built already must not have its libraries changed under it.
  [[ ! -d $environment/conda-meta ]] || action=(install --freeze-installed)
  echo "Installing ${missing[*]} from conda-forge into $environment" >&2
  log=$("$tool" "${action[@]}" --yes --quiet --prefix "$environment" --override-channels --channel conda-forge \
    "${missing[@]}" </dev/null 2>&1) || die "$log"$'\n'"${tool##*/} could not install them"
}

# install_for PART...: installs what these parts need. CMake then names whatever it still lacks.
install_for() {
  local part parts=() packages=''
  for part in "$@"; do
    # A cluster's own MPI knows its network and its scheduler.
    if [[ $part == mpi ]] && command -v mpicc >/dev/null; then continue; fi
    parts+=("$part")
    packages+=" ${debian_packages[$part]}"
  done
  if uses_conda; then
    install_from_conda "${parts[@]}"
  elif command -v dpkg-query >/dev/null && [[ -z ${CMAKE_PREFIX_PATH:-} ]]; then
    # shellcheck disable=SC2086 # a list of words
    try_apt $packages || true
  fi
}

# Makes this shell build with the environment's tools and libraries, if there is one.
enter_environment() {
  [[ -d $environment/conda-meta ]] || return 0
  export PATH=$environment/bin:$PATH CMAKE_PREFIX_PATH=$environment CXX=$environment/bin/c++
  export PKG_CONFIG_PATH=$environment/lib/pkgconfig CMAKE_GENERATOR=Ninja
  # A cluster's MPI may be built for a newer glibc than the environment's.
  export LDFLAGS="-Wl,--allow-shlib-undefined ${LDFLAGS:-}"
}
