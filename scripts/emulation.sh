# shellcheck shell=bash
# What test-avx512 and test-neon share: packages that are unpacked and not installed, the commands
# that an emulated CPU runs, and the comparison of their results with this machine's.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# private_apt FOLDER ARCHITECTURE TOOL ARGUMENT...
# Runs apt-get or apt-cache in FOLDER with a state of its own, so the system's is left as it is.
private_apt() {
  local folder=$1 architecture=$2 tool=$3
  shift 3
  mkdir -p "$folder/lists/partial" "$folder/cache"
  (cd "$folder" && timeout 300 "$tool" -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD/cache" \
    -o Dir::State::status=/dev/null -o APT::Architecture="$architecture" \
    -o APT::Architectures="$architecture" -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@" </dev/null)
}

# unpack_packages FOLDER ARCHITECTURE PACKAGE...: into FOLDER/root, after a private `update`.
unpack_packages() {
  local folder=$1 architecture=$2 package
  shift 2
  private_apt "$folder" "$architecture" apt-get download -qq "$@"
  for package in "$folder"/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
}

# The same script runs on both CPUs, with $everyn and $kernel set. The ranges have ragged ends, the
# top of the domain and a carry through every plane; the first is long enough to use both scans.
# shellcheck disable=SC2016 # it is expanded where it runs
checks='
sweep() { $everyn sweep --kernel "$kernel" --threads 1 --quiet --json "$@"; echo "exit $?"; }
sweep --from 2^63-2e7 --count 40000003
sweep counter-winner --from 2^64-3000001 --to max
sweep --inputs random --samples 5000
sweep --to 300000 --formula "popcount(n) + ctz(n) - 1"
sweep --from 2^40-1e5 --count 200000 --formula "popcount(n - 1) + (n % 1009 == 5)"
sweep --from 2^63-1e5 --count 200000 --formula "popcount(n / 7 * 7 + n % 7 - 1)"
'

results_in() { tr -d '\r' | grep -E '^exit |^  "(verdict|checked|mismatches|digest)"'; }

# require_native_results NATIVE_PROGRAM KERNEL LOG: LOG holds the output of selftest and of $checks.
require_native_results() {
  local program=$1 kernel=$2 log=$3 native
  native=$(everyn=$program kernel=auto sh -c "$checks" | results_in)
  (($(grep -c digest <<<"$native") == $(grep -c '^sweep ' <<<"$checks"))) || die "a native sweep failed"
  if ! grep -q '^selftest passed' "$log" || (($(grep -c "^$kernel .* ok: " "$log") != 2)); then
    tail -n 40 "$log" >&2
    die "selftest did not pass with the $kernel kernel"
  fi
  diff <(echo "$native") <(results_in <"$log") || die "the $kernel kernel's results differ from this machine's"
  echo "$kernel: selftest passed, and $(grep -c digest <<<"$native") digests equal this machine's"
}
