"""The image on many PCs: firmwares, media, CPUs, and devices that are odd or missing."""

import contextlib
import os
import re
import select
import subprocess

import pytest

from harness import PATIENCE, environment, eventually, framewalk
from image import CD, COURSE, DISK, PROGRAMS, SECURE_BOOT, UEFI_32, UEFI_64, USB, edited
from lab_runs import labs_for
from pc import EXIT_DEVICE

END = "End: whacky exited with status 0"


@pytest.fixture
def play(plug_in, tmp_path):
    """Boots the course into the log of one lab."""
    def start(hardware, arch="i386", grub="", lab="whacky", **options):
        entry = f"{grub}\nstart {arch} lab={lab}\nboot"
        return plug_in(edited(COURSE, tmp_path, entry), hardware, **options)
    return start


def check_log(log, arch):
    assert f"{arch.replace('_', '-')}: the kernel looks at itself" in log
    assert "outer(a=2, b=3, c=4)" in log
    assert "| This whacky function prints! 7\n" in log
    for variable in "int a = 5", "int b = 2", "int c = 7", "return address -> main+":
        assert variable in log
    assert END in log


def check_log_and_screen(pc, arch):
    """The screen holds the end of the serial log, above a status line."""
    log = pc.wait_for("no findings.")
    rows = pc.wait_for_screen("PgUp")
    check_log(log, arch)
    assert len(rows) >= 25
    assert rows[:-1] == [line.rstrip() for line in log.splitlines()][1 - len(rows):]


@pytest.mark.parametrize("arch, hardware", [
    ("i386", f"-M pc -cpu pentium3 -m 64M {CD}"),
    ("i386", f"-M q35 -cpu Opteron_G3 -m 5G {USB}"),
    ("i386", f"-M pc -cpu pentium2,-pae -m 64M {DISK}"),
    ("x86_64", f"-M pc -cpu Nehalem -m 5G {DISK}"),
    ("x86_64", f"-M q35 -cpu EPYC -m 64M {CD}"),
], ids=["pentium3-cd", "amd-usb", "no-pae-disk", "intel-disk", "amd-cd"])
def test_bios(play, arch, hardware):
    pc = play(f"-vga std {hardware}", arch)
    check_log_and_screen(pc, arch)
    assert pc.picture().size == (720, 400)


@pytest.mark.parametrize("arch, hardware, size", [
    ("i386", f"{UEFI_64} -m 128M -vga std", (1280, 800)),
    ("x86_64", f"{UEFI_64} -m 5G -cpu Nehalem -device VGA,xres=1920,yres=1080", (1920, 1080)),
    ("i386", f"{UEFI_32} -m 256M -cpu coreduo -vga std", (1280, 800)),
    ("x86_64", f"{UEFI_32} -m 256M -vga std", (1280, 800)),
    ("i386", f"{UEFI_64} -m 256M -device ramfb", (800, 600)),
], ids=["64-bit", "64-bit-large", "32-bit", "32-bit-to-long-mode", "framebuffer-in-ram"])
def test_uefi(play, arch, hardware, size):
    pc = play(f"{hardware} {USB}", arch)
    check_log_and_screen(pc, arch)
    assert pc.picture().size == size
    # Nothing of the firmware's is left: PAE, SSE and NX, and for x86-64 long mode and syscall.
    cr0, cr4, efer = map(pc.registers().get, ("CR0", "CR4", "EFER"))
    assert (cr0, cr4, efer) == (0x80010033, *((0x630, 0x800) if arch == "i386" else (0x620, 0xD01)))


@pytest.mark.parametrize("arch, bits", [("i386", "-m32"), ("x86_64", "-m64")])
def test_whole_course_plays_in_64_mib(plug_in, tmp_path, arch, bits):
    image = edited(COURSE, tmp_path, f"start {arch} show=summary exit\nboot")
    log = plug_in(image, f"-m 64M -cpu max {EXIT_DEVICE} {CD}").wait_for(None)
    assert re.findall(r"^End: (\S+)", log, re.M) == labs_for(bits)
    assert "Note:" not in log


def test_framebuffer_without_an_address_leaves_the_serial_log(play):
    check_log(play(f"{UEFI_64} -m 256M -device virtio-gpu-pci {USB}").wait_for(END), "i386")


def test_secure_boot_refuses_the_image_as_the_manual_says(plug_in):
    log = plug_in(COURSE, f"{SECURE_BOOT} -m 256M {USB}").wait_for("Access Denied")
    assert "GRUB" not in log


@pytest.mark.parametrize("mode", ["640x480x15", "800x600x16", "800x600x24"])
def test_bios_graphics_modes(play, mode):
    pc = play(f"-vga std {CD}", grub=f"insmod vbe; set video={mode}")
    check_log_and_screen(pc, "i386")
    assert "{}x{}x".format(*pc.picture().size) in mode
    assert max(pc.picture().getcolors())[1] == (0, 0, 0)
    red, green, blue = min(pc.picture().getcolors())[1]
    assert all(abs(level - 0xAA) < 8 for level in (red, green, blue))


def test_without_a_uart_the_screen_and_keyboard_work(play):
    pc = play(f"-vga std {CD}", serial=False)
    assert any(END in row for row in pc.wait_for_screen("PgUp"))
    pc.press("home")
    assert "the kernel looks at itself" in pc.wait_for_screen("lines 1-24")[0]


def test_without_a_ps2_controller_or_a_timer_the_serial_port_works(play):
    pc = play(f"-M q35,i8042=off,pit=off -vga std {CD}")
    check_log_and_screen(pc, "i386")
    pc.type("\x1b[H")
    pc.wait_for_screen("lines 1-24")


@pytest.mark.parametrize("arch, cpu, reason", [
    ("i386", "qemu64,-nx", "no NX bit"), ("x86_64", "qemu64,-nx", "no NX bit"),
    ("i386", "qemu32,-pae", "no PAE"),
])
def test_nx_lab_says_why_it_cannot_fault(play, arch, cpu, reason):
    log = play(f"-cpu {cpu} {CD}", arch, lab="nested-nx").wait_for("End: nested-nx exited")
    assert reason in " ".join(log.split())


def test_menu_starts_the_stepper_by_itself(plug_in):
    pc = plug_in(COURSE, f"-vga std {CD}")
    pc.wait_for("automatically in 1s")
    eventually(pc.screen, lambda rows: "whacky" in "".join(rows) and "GRUB" not in "".join(rows))


def test_usb_keyboard_picks_a_lab_that_then_plays_by_itself(plug_in, tmp_path):
    pc = plug_in(edited(COURSE, tmp_path, "set timeout=-1"),
                 f"{UEFI_64} -M i8042=off,pit=off -m 256M -vga std {USB} -device usb-kbd")
    pc.wait_for("playing by itself")
    pc.press("down", "down", "ret")
    pc.wait_for("locals")
    pc.press("down", "down", "ret")
    # The first step stays for as long as it takes to read the lab's introduction.
    eventually(lambda: "".join(pc.screen()[:1]), re.compile(r"locals.*step [1-9]\d*/").search)
    pc.press("q")
    pc.wait_for_screen("Enter open")


BOCHS = """
display_library: term
megs: 64
cpu: model={cpu}, ips=50000000, reset_on_triple_fault=0
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=edited.iso, status=inserted
boot: cdrom
com1: enabled=1, {serial}
speaker: enabled=0
sound: driver=dummy
log: bochs.log
panic: action=fatal
"""
SANDY_BRIDGE = "corei7_sandy_bridge_2600k"


@contextlib.contextmanager
def bochs(folder, cpu, serial):
    (folder / "bochsrc").write_text(BOCHS.format(cpu=cpu, serial=serial))
    (folder / "commands").write_text("continue\nquit\n")
    with subprocess.Popen(["bochs", "-q", "-f", "bochsrc", "-rc", "commands"], cwd=folder,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL, env=environment({"TERM": "xterm"})) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("arch, bits, cpu", [
    ("i386", "-m32", "p3_katmai"), ("x86_64", "-m64", SANDY_BRIDGE),
])
def test_bochs(tmp_path, arch, bits, cpu):
    """Bochs checks segment limits, null selectors and the TSS, which QEMU does not."""
    image = tmp_path / "bochs.iso"
    assert framewalk("iso", "whacky", PROGRAMS / "unruly.c", bits, "-o", image).returncode == 0
    edited(image, tmp_path, f"start {arch} exit\nboot")
    with bochs(tmp_path, cpu, "mode=file, dev=serial.log") as process:
        process.wait(PATIENCE)
    log = (tmp_path / "serial.log").read_text(errors="replace")
    check_log(log, arch)
    assert "| segments 1, flags 1, call 1\n" in log
    assert "End: unruly.c exited with status 0" in log


def test_a_crash_reads_the_same_under_bochs(tmp_path):
    """Bochs refuses an address that is not canonical where a real CPU does."""
    image = tmp_path / "bochs.iso"
    sources = [PROGRAMS / "wild_call.c", PROGRAMS / "wild_frame.c"]
    assert framewalk("iso", *sources, "-m64", "-o", image).returncode == 0
    edited(image, tmp_path, "start x86_64 exit show=summary\nboot")
    with bochs(tmp_path, SANDY_BRIDGE, "mode=file, dev=serial.log") as process:
        process.wait(PATIENCE)
    logs = [framewalk("run", source, "-m64", "--show", "summary").stdout for source in sources]
    assert (tmp_path / "serial.log").read_text().endswith("\n".join(logs))
    assert "main calls `function`, which is 0x4141414141414141" in logs[0] and "SIGSEGV" in logs[0]
    assert "a stack fault" in " ".join(logs[1].split()) and "SIGBUS" in logs[1]


def test_a_line_pasted_over_the_cable_arrives_whole(tmp_path):
    """Bochs delivers bytes at the cable's speed, whether or not the port has room."""
    image = tmp_path / "bochs.iso"
    assert framewalk("iso", PROGRAMS / "echo.c", "-o", image).returncode == 0
    edited(image, tmp_path, "start i386 view=stepper lab=echo.c\nboot")
    ours, theirs = os.openpty()
    received = b""

    def wait_for(text):
        nonlocal received
        while text not in received:
            assert select.select([ours], [], [], PATIENCE)[0], received[-2000:]
            received += os.read(ours, 4096)

    with bochs(tmp_path, "p3_katmai", f"mode=term, dev={os.ttyname(theirs)}"):
        wait_for(b"ready")
        os.write(ours, b"0123456789" * 30 + b"\r")
        wait_for(b"thanks")
    assert b"got-300-thanks" in received
