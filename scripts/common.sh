# shellcheck shell=bash
# What the scripts share. Sourcing it sets $root to the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '==> %s\n' "$*"; }

# fail STATUS MESSAGE
fail() {
    printf '%s: %s\n' "${0##*/}" "$2" >&2
    exit "$1"
}

# Prints the comment at the top of the calling script, and exits.
show_help() {
    sed -n '2,/^[^#]/{/^# shellcheck/d;s/^# \?//p}' "$0"
    exit 0
}

# For a script that takes no arguments.
refuse_arguments() {
    case ${1-} in
    '') ;;
    -h | --help) show_help ;;
    *) fail 2 "unexpected argument '$1'; see --help" ;;
    esac
}

# install_packages [PACKAGE]...: installs those that are missing, of these and of what every build needs.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "Not Debian or Ubuntu, so nothing is installed; docs/running.md lists what is needed"
        return
    fi
    for package in gcc libc6-dev cmake ninja-build pkg-config libhdf5-dev libjansson-dev libembree-dev libpng-dev "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail 2 "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE_OPTION]...
configure() {
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$@"
}

# build FOLDER [CMAKE_OPTION]...
build() {
    say "Building in $1"
    configure "$@"
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
