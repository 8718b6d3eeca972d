"""USB keyboards in QEMU. tests/unit/test_usb.c has what only real hardware asks for."""

import re

import pytest

from harness import eventually
from image import CD, COURSE, UEFI_32, UEFI_64, USB, edited

NO_PS2 = "-M i8042=off -m 256M -vga std"
BEHIND_HUB = "-device usb-hub,port=2 -device usb-mouse,port=2.1 -device usb-kbd,port=2.3"
KEYBOARD = "-device qemu-xhci -device usb-kbd"
NEC = USB.replace("qemu-xhci", "nec-usb-xhci")


@pytest.mark.parametrize("arch, hardware, firmware, keyboard", [
    ("x86_64", f"{UEFI_64} {USB} {BEHIND_HUB}", "64-bit UEFI", r"full speed, at port \d\.3"),
    ("i386", f"{UEFI_32} {NEC} -device usb-mouse -device usb-kbd,usb_version=1", "32-bit UEFI",
     r"full speed, at port \d"),
], ids=["64-bit-hub", "32-bit-nec"])
def test_the_tour_names_the_pc_and_its_keyboard_works(plug_in, tmp_path, arch, hardware, firmware,
                                                      keyboard):
    pc = plug_in(edited(COURSE, tmp_path, f"start {arch} lab=whacky\nboot"), f"{hardware} {NO_PS2}")
    assert re.search(rf"PC: {firmware}, a 1280x800x32 screen, no PS/2 controller, a serial port\n"
                     r"  USB controller \w{4}:\w{4} at 00:0\d\.0 is running\n"
                     rf"    keyboard 0627:0001, {keyboard}\n\n", pc.wait_for("no findings."))
    pc.wait_for_screen("PgUp")
    pc.press("home")
    pc.wait_for_screen("the kernel looks at itself")


def test_a_keyboard_that_comes_late_is_found_and_its_keys_repeat(boot):
    pc = boot(f"{NO_PS2} -device qemu-xhci -device nec-usb-xhci,id=second")
    assert pc.wait_for("No programs came").count(" is running\n") == 2
    pc.wait_for_screen("PgUp")
    pc.ask("device_add", driver="usb-kbd", bus="second.0")

    def press_and_look():
        pc.press("home")
        return pc.screen()

    eventually(press_and_look, lambda rows: "lines 1-24" in rows[-1])
    pc.move_keys([("down", True)])
    pc.wait_for_screen("No programs came")


def test_the_report_needs_no_key_to_be_read(plug_in, tmp_path):
    image = edited(COURSE, tmp_path, "set default='what the kernel finds in this PC'")
    rows = plug_in(image, f"-vga std {CD} {KEYBOARD}").wait_for_screen("PgUp")
    at = rows.index("PC: BIOS, VGA text, a PS/2 controller, a serial port")
    assert rows[at + 2].startswith("    keyboard 0627:0001, high speed")


def test_usb_can_be_left_alone(boot):
    assert "a serial port\n\nNo programs came" in boot(KEYBOARD, "no-usb").wait_for("programs came")
