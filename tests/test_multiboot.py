"""Building a kernel, checking its header, and booting it by itself."""

import struct

import pytest

from harness import assert_refused, eventually, framewalk, printed, records, write
from image import CD, COURSE, UEFI_64, USB, edited
from kernels import FOLDER, KERNELS, WIDE, Kernel
from lab_runs import labs_for

SCRIPT = "ENTRY(_start) SECTIONS { . = %s; .text : { *(.text) } }"
VERSION_1 = ".long 0x1badb002, 0, -0x1badb002"
VERSION_2 = ".long 0xe85250d6, 0, 24, -(0xe85250d6 + 24)"
WITH_ADDRESSES = ".long 0x1badb002, 0x10000, -0x1badb002 - 0x10000, "


def make_image(folder, *words):
    result = framewalk("iso", "-o", folder / "k.iso", *words, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return folder / "k.iso"


@pytest.mark.parametrize("name", [name for name, kernel in KERNELS.items() if name != "nasm"
                                  and "MULTIBOOT=2" not in kernel.words and "64" not in name])
def test_the_test_kernels_work_under_plain_qemu(name, start_pc, tmp_path):
    kernel = KERNELS[name]
    pc = start_pc("-vga std -icount shift=7 -kernel", kernel.build(tmp_path), arch="i386")
    if kernel.typed:
        pc.wait_for("type: ")
        pc.type(kernel.typed) if name == "serial" else pc.press("h", "i", "ret")
    assert pc.wait_for(kernel.output) == kernel.output


@pytest.mark.parametrize("name", ["higher-half-timer", "x86-64"])
def test_an_image_boots_a_kernel_by_itself(name, plug_in, tmp_path):
    kernel = KERNELS[name]
    pc = plug_in(make_image(tmp_path, *kernel.arguments), f"-vga std {CD}")
    pc.type("\r")
    pc.wait_for(kernel.output)
    eventually(pc.text_mode_rows, lambda rows: rows[0].startswith(kernel.output.split("\n")[0]))


def test_a_ready_kernel_boots_on_uefi_with_its_arguments_and_modules(plug_in, tmp_path):
    write(tmp_path / "initrd", "contents")
    elf = Kernel(f"information.c {WIDE}", "").build(tmp_path)
    image = make_image(tmp_path, elf, "--file", "initrd", "--", "+a", "$b;")
    plug_in(image, f"{UEFI_64} {USB}").wait_for("line +a $b;\ninitrd holds contents\n")


def test_a_kernel_lab_is_on_the_course_image_both_ways(plug_in, tmp_path):
    def choose(entry):
        return plug_in(edited(COURSE, tmp_path, f"set default='{entry}'"), f"-vga std {CD}")

    pc = choose("a kernel lab by itself>boot bare-interrupt")
    assert "framewalk" not in "".join(pc.wait_for_screen("two ticks"))
    pc = choose(f"2>{labs_for('-m32').index('bare-boot')}")
    assert "bare-boot" in pc.wait_for_screen("playing  step")[0]
    pc.press("end")
    pc.wait_for_screen("halted")


@pytest.mark.parametrize("start", ["start.S", WIDE])
@pytest.mark.parametrize("version, more", [
    (1, ""), (2, "section .text\nACPI RSD PTR\ntext, whole\n")])
def test_the_loader_tells_what_grub_would(start, version, more, tmp_path):
    kernel = Kernel(f"information.c {start} -DMULTIBOOT={version}", "")
    found = records(*kernel.arguments, "--show", "summary", "--file",
                    write(tmp_path / "a,b", "contents"), "--", "+a", "b")
    name = "information.c " if (start, version) == ("start.S", 1) else ""  # as QEMU's own does
    assert printed(found) == f"line {name}+a b\na,b holds contents\n255 MiB\n{more}"


def test_the_loader_leaves_grubs_selectors(tmp_path):
    code = "mov %cs, %eax; mov %ss, %ecx; add %cl, %al; out %al, $0xf4"
    source = write(tmp_path / "k.s", f"{VERSION_2}, 0, 8\n.globl _start\n_start: {code}\n")
    assert framewalk("run", source, FOLDER / "kernel.ld").returncode == 0x10 + 0x18


@pytest.mark.parametrize("header, address, words", [
    ("", "1M", ["no Multiboot header"]),
    (".long 0x1badb002, 3, -0x1badb002", "1M", ["checksum is 0xe4524ffe", "be 0xe4524ffb"]),
    (".long 0xe85250d6, 0, 24, 0", "1M", ["checksum", "architecture + length"]),
    (f".byte 0; {VERSION_1}", "1M", ["multiple of 4"]),
    (f".long 0; {VERSION_2}, 0, 8", "1M", ["multiple of 8"]),
    (f".skip 8192; {VERSION_1}", "1M", ["only the first 8192"]),
    (f".skip 32768; {VERSION_2}, 0, 8", "1M", ["only the first 32768"]),
    (".long 0x1badb002, 8, -0x1badb002 - 8", "1M", ["flags are 0x8"]),
    (".long 0xe85250d6, 4, 24, -(0xe85250d6 + 28), 0, 8", "1M", ["architecture must be 0"]),
    (f"{VERSION_2}, 0x90909090, 0x90909090", "1M", ["no valid tag at byte 16"]),
    (VERSION_1, "0x7c00", ["over the BIOS"]),
    (VERSION_1, "0xc0100000", ["0xc0100000", "256 MiB", "AT()"]),
    (WITH_ADDRESSES + "0x100000, 0x100004, 0, 0, _start", "1M", ["load_addr"]),
    (WITH_ADDRESSES + "0x100000, 0x100000, 0x900000, 0, _start", "1M", ["load_end_addr"]),
    (WITH_ADDRESSES + "0x100000, 0x100000, 0, 0x100004, _start", "1M", ["bss_end_addr"]),
    (WITH_ADDRESSES + "0x100000, 0x100000, 0, 0, 0x500000", "1M", ["entry point, 0x500000"]),
])
def test_a_kernel_that_cannot_boot_is_refused_with_the_cause(header, address, words, tmp_path):
    write(tmp_path / "k.s", f"{header}\n.globl _start\n_start: hlt\n")
    write(tmp_path / "k.ld", SCRIPT % address)
    assert_refused(framewalk("run", "k.s", "-T", "k.ld", cwd=tmp_path), "k.s", *words)


def test_a_ready_kernel_is_checked_too(tmp_path):
    good = KERNELS["hello"].build(tmp_path).read_bytes()
    header = struct.pack("<II", 0x1badb002, 2)
    bad = write(tmp_path / "bad.elf", good.replace(header, struct.pack("<II", 0x1badb002, 3)))
    assert_refused(framewalk("run", bad), "bad.elf", "checksum")


@pytest.mark.parametrize("linking", [[], ["-static"]])
def test_a_process_may_know_the_magic_number(linking, tmp_path):
    source = write(tmp_path / "p.c", "unsigned magic = 0x1badb002; int main(void) { return 7; }")
    assert framewalk("run", source, *linking).returncode == 7


def test_a_script_without_a_header_can_make_a_process(tmp_path):
    write(tmp_path / "p.s", ".globl _start\n_start: mov $1, %eax; mov $7, %ebx; int $0x80\n")
    write(tmp_path / "p.ld", SCRIPT % "0x8049000")
    assert framewalk("run", "p.s", "-T", "p.ld", cwd=tmp_path).returncode == 7


@pytest.mark.parametrize("options", [
    "-Tk.ld", "k.ld", "--script=k.ld", "-Ttext 0x100000", "-Ttext=0x100000 -e _start -N",
    "-m elf_i386 -n -T k.ld -nostdlib -nostdinc -fno-builtin -MD -include k.ld.h -lgcc",
    "-ffreestanding -nostdlib -Wl,-T,k.ld",
])
def test_the_usual_spellings_reach_the_linker(options, tmp_path):
    """The wrong checksum is only seen in a file that is linked at 1 MiB."""
    write(tmp_path / "k.S", ".long 0x1badb002, 0, 0\n.globl _start\n_start: hlt\n")
    write(tmp_path / "k.ld", SCRIPT % "1M" + "\r\n")
    write(tmp_path / "k.ld.h", "")
    assert_refused(framewalk("run", "k.S", *options.split(), cwd=tmp_path), "checksum")
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("words, causes", [
    (["k.c", "-T", "none.ld"], ["none.ld", "No such file"]),
    (["k.c", FOLDER / "kernel.ld", FOLDER / "higher_half.ld"], ["one linker script"]),
    ([FOLDER / "kernel.ld"], ["needs its sources"]),
    (["k.c", FOLDER / "start.S", FOLDER / "kernel.ld"], ["`puts'", "no C library"]),
    (["k.c", "-T", "script", "--svg", "./script"], ["write over"]),
    (["k.iso"], ["k.iso", "the ELF file that it was made from"]),
])
def test_mistakes_in_the_command(words, causes, tmp_path):
    write(tmp_path / "k.c", 'int puts(const char *); void kernel_main(void) { puts(""); }')
    write(tmp_path / "script", SCRIPT % "1M")
    write(tmp_path / "k.iso", bytes(2048))
    assert_refused(framewalk("run", *words, cwd=tmp_path), *causes)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", ["c++", "x86-64"])
def test_a_kernel_builds_without_a_word(name, compiler):
    result = framewalk("run", *KERNELS[name].arguments, "--show", "summary", env={"CC": compiler})
    assert (result.returncode, result.stderr) == (0, "")
