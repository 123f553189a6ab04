# shellcheck shell=bash
# What the scripts in this folder share. They source it first.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

heading() { printf '\n== %s\n' "$*" >&2; }

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^$/s/^# \{0,1\}//p' "$0"; }

usage_error() {
  printf '%s: error: %s\n\n' "$(basename "$0")" "$*" >&2
  usage >&2
  exit 2
}

# Handles an argument that the script has no case for.
other_argument() {
  if [[ $1 == -h || $1 == --help ]]; then
    usage
    exit 0
  fi
  usage_error "unknown argument \`$1\`"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "error: this needs root, and there is no sudo. Run as root: $*" >&2
    return 1
  fi
}

# Installs those of the Debian packages that are missing. With none missing it needs no rights.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. It must have the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != *[ih]i* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  heading "Installing ${missing[*]}"
  # One unreachable source fails the update, and need not fail the install.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Usage: install_python_packages FOLDER REQUIREMENT...
# Installs from PyPI into a virtual environment. It asks PyPI nothing if they are there already.
install_python_packages() {
  local folder=$1
  shift
  if grep -qsxF "$*" "$folder/installed"; then return; fi
  install_packages python3-pip || return
  heading "Installing $* in $folder"
  /usr/bin/python3 -m venv --without-pip "$folder" &&
    /usr/bin/python3 -m pip --python "$folder/bin/python" install --quiet \
      --only-binary=:all: "$@" >&2 &&
    echo "$*" >>"$folder/installed"
}

install_for_python_build() { install_python_packages "$root/build/venv" nanobind==3.1.0 numpy==2.4.6; }
install_for_python_tests() { install_python_packages "$root/build/venv" pytest==9.2.0 torch==2.16.0; }

# Builds a preset with a job for each core. Ninja's own default is two more, which only costs memory.
# Further arguments go to CMake.
build_preset() {
  (cd "$root" && cmake --build --preset "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}")
}
