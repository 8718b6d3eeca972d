#!/bin/sh
# mk/host.sh RELEASE ARCHITECTURE GOAL...: installs a minimal Debian, copies the project's files
# into it, and makes each GOAL there. After a failure the system stays, to be looked into.
set -eu

[ "$(id -u)" = 0 ] || { echo "make test-host needs root, for debootstrap and chroot" >&2; exit 1; }
release=$1
architecture=$2
shift 2

# Outside the checkout, whose owner could not remove root's files.
folder=$(mktemp --directory /var/tmp/framewalk-XXXXXX)
root=$folder/$release
trap 'echo "The system is still in $root" >&2' EXIT

# The mirror that this system uses, if it is a Debian. Otherwise debootstrap knows one.
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)

# Mounts are private to each command, so none is left behind for an rm to descend into.
unshare --mount debootstrap --variant=minbase --include=make --arch="$architecture" \
    "$release" "$root" ${mirror:+"$mirror"}
echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # packages start no services
chmod +x "$root/usr/sbin/policy-rc.d"

mkdir "$root/framewalk"
tar --create --exclude=./build --exclude=./.git . | tar --extract --directory="$root/framewalk"

for goal; do
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount sh -ec '
        for each in dev proc sys; do mount --rbind "/$each" "$1/$each"; done
        exec chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin \
            make --directory=/framewalk --jobs="$(nproc)" "$2"' sh "$root" "$goal"
done

trap - EXIT
rm -rf --one-file-system "$folder"
echo "Debian $release for $architecture made: $*"
