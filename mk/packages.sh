#!/bin/sh
# Names and installs the missing Debian packages of packages.txt.
#
#   mk/packages.sh WORD...         each WORD is a make target or a group
#   mk/packages.sh --list GROUP    only prints the group's packages
set -eu

list="$(dirname "$0")/../packages.txt"

has() {
    command -v "$1" >/dev/null
}

# packages_for CONDITIONS WORD...: those of the WORDs' packages that meet one of the CONDITIONS.
packages_for() {
    conditions=$1
    shift
    awk -v conditions=" $conditions " -v words=" $* " '
        { sub(/#.*/, "") }
        /^\[/ {
            gsub(/[][]/, "")
            wanted = 0
            for (i = 1; i <= NF; i++)
                if (index(words, " " $i " "))
                    wanted = 1
            next
        }
        wanted && NF && index(conditions, " " (NF > 1 ? $2 : "always") " ") && !seen[$1]++ {
            printf "%s%s", gap, $1
            gap = " "
        }
    ' "$list"
}

# dpkg-query fails when it has never heard of a package, which here only means "missing".
missing_among() {
    [ $# != 0 ] || return 0
    installed=" $(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)"
    for package; do
        case $installed in
        *" installed:$package "*) ;;
        *) printf ' %s' "$package" ;;
        esac
    done
}

# shellcheck disable=SC2046 # one argument for each package
missing_for() {
    missing_among $(packages_for "always $architecture" '*' "$@")
    for package in $(missing_among $(packages_for if-offered "$@")); do
        if apt-get install --simulate "$package" >/dev/null 2>&1; then
            printf ' %s' "$package"
        fi
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        return 1
    fi
}

architecture=amd64
if has dpkg; then
    architecture=$(dpkg --print-architecture)
fi

if [ "${1:-}" = --list ]; then
    packages_for "always $architecture" "$2"
    exit
fi

if ! has dpkg-query || ! has apt-get; then
    echo "This is not Debian. Install your system's equivalents of:" \
        "$(packages_for "always if-offered $architecture" '*' "$@")"
    exit
fi

[ -n "$(missing_for "$@")" ] || exit 0

# A new system has no package lists yet. One source that is down need not stop the installation.
as_root apt-get update -qq || true
missing=$(missing_for "$@")
echo "Installing missing Debian packages:$missing"
# shellcheck disable=SC2086 # one argument for each package
if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
    -o DPkg::Lock::Timeout=300 $missing; then
    echo "Could not install them. As root, run: apt-get install$missing"
    exit 1
fi
