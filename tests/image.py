"""Boot images for tests, and the ways to plug one into a PC."""

import re
import subprocess

from harness import BUILD, ROOT

COURSE = BUILD / "framewalk.iso"
PROGRAMS = ROOT / "tests/programs/machine"
OVMF = "/usr/share/OVMF"

# Each expects the image as boot.iso in the PC's folder.
CD = "-drive media=cdrom,format=raw,file=boot.iso"
DISK = "-drive if=ide,format=raw,snapshot=on,file=boot.iso"
USB = ("-device qemu-xhci -drive if=none,id=stick,format=raw,readonly=on,file=boot.iso "
       "-device usb-storage,drive=stick")


def flash(code, variables):
    return (f"-M q35,smm=on -drive if=pflash,format=raw,readonly=on,file={OVMF}/{code}.fd "
            f"-drive if=pflash,format=raw,snapshot=on,file={OVMF}/{variables}.fd")


UEFI_64 = "-M q35 -bios /usr/share/ovmf/OVMF.fd"
UEFI_32 = flash("OVMF32_CODE_4M.secboot", "OVMF32_VARS_4M")
SECURE_BOOT = flash("OVMF_CODE_4M.ms", "OVMF_VARS_4M.ms")


def extract(image, path, target):
    target.unlink(missing_ok=True)
    subprocess.run(["xorriso", "-osirrox", "on", "-indev", image, "-extract", path, target],
                   check=True, capture_output=True)
    return target.read_bytes()


def menu_of(image, folder):
    return extract(image, "/boot/grub/grub.cfg", folder / "grub.cfg")


def edited(image, folder, commands):
    """A copy of the image that runs GRUB's `commands` after its own, and does not count down.

    They take the room of the comments, so nothing on the image moves.
    """
    old = menu_of(image, folder)
    new = re.sub(rb"(?m)^ *#.*\n", b"", old) + f"set timeout=0\n{commands}\n".encode()
    contents = image.read_bytes()
    assert len(new) <= len(old) and contents.count(old) == 1
    copy = folder / "edited.iso"
    copy.unlink(missing_ok=True)  # a PC may still be running from the last one
    copy.write_bytes(contents.replace(old, new.ljust(len(old), b"\n")))
    return copy
