"""A stand-in for QEMU, for what a working machine never does: hang, die, or echo its input.

It is a shell script with the command's sockets on named descriptors. It always saves its arguments
and the boot archive, which shows what the command hands over without the cost of a boot.
"""

import os
import tarfile

PROLOGUE = r"""#!/bin/bash
[[ " $* " = *" -plugin "* ]] && PATH=${PATH#*:} exec "${0##*/}" "$@"  # a kernel is really recorded
cd "$(dirname "$0")"
printf '%s\n' "$0" "$@" >arguments
while [ $# -gt 0 ]; do
    [[ $1 =~ ^socket,id=([a-z]+),fd=([0-9]+)$ ]] && declare "${BASH_REMATCH[1]}=${BASH_REMATCH[2]}"
    [ "$1" = -readconfig ] && cat "$2" >settings
    [ "$1" = -initrd ] && cat "$2" >archive.tar
    [[ $1 =~ ,mem-path=(.*) ]] && shared=${BASH_REMATCH[1]}
    shift
done
[ "$shared" ] && head -c 1 <&$recordings >/dev/null && cat "$shared" >archive.tar
tell() { echo "$*" >&$control; }
"""


class FakeQemu:
    """Pass `env` to the command. `script` may use $serial, $log and `tell LINE`."""

    def __init__(self, folder, script="tell exit 0"):
        self.folder = folder / "fake"
        self.folder.mkdir()
        for name in "qemu-system-i386", "qemu-system-x86_64":
            (self.folder / name).write_text(PROLOGUE + script + "\n")
            (self.folder / name).chmod(0o755)
        self.env = {"PATH": f"{self.folder}:{os.environ['PATH']}"}

    def arguments(self):
        return (self.folder / "arguments").read_text().splitlines()

    def option(self, name):
        arguments = self.arguments()
        return arguments[arguments.index(name) + 1]

    def archive(self):
        with tarfile.open(self.folder / "archive.tar") as archive:
            return {member.name: archive.extractfile(member).read() for member in archive
                    if member.name != "rehearsal/elf"}
