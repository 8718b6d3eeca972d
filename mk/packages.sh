#!/bin/sh
# Names and installs the missing Debian packages of packages.txt.
#
#   mk/packages.sh WORD...         each WORD is a make target or a group
#   mk/packages.sh --list GROUP    only prints the group's packages
set -eu

list="$(dirname "$0")/../packages.txt"

packages_for() {
    awk -v words=" $* " '
        { sub(/#.*/, "") }
        /^\[/ {
            gsub(/[][]/, "")
            wanted = 0
            for (i = 1; i <= NF; i++)
                if (index(words, " " $i " "))
                    wanted = 1
            next
        }
        wanted && NF && !seen[$1]++ { printf "%s%s", gap, $1; gap = " " }
    ' "$list"
}

# dpkg-query fails when it has never heard of a package, which here only means "missing".
missing_among() {
    installed=" $(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)"
    for package; do
        case $installed in
        *" installed:$package "*) ;;
        *) printf ' %s' "$package" ;;
        esac
    done
}

has() {
    command -v "$1" >/dev/null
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

# A new system has no package lists yet. One source that is down need not stop the installation.
install_packages() {
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "$@"
}

if [ "${1:-}" = --list ]; then
    packages_for "$2"
    exit
fi

needed=$(packages_for '*' "$@")
if ! has dpkg-query || ! has apt-get; then
    echo "This is not Debian. Install your system's equivalents of: $needed"
    exit
fi

# shellcheck disable=SC2086 # one argument for each package
missing=$(missing_among $needed)
[ -n "$missing" ] || exit 0
echo "Installing missing Debian packages:$missing"
# shellcheck disable=SC2086
if ! install_packages $missing; then
    echo "Could not install them. As root, run: apt-get install$missing"
    exit 1
fi
