"""The kernel and the command explain a run with the same code, and so in the same bytes."""

import os
import re
import shutil
import subprocess

import pytest
from fake_qemu import FakeQemu
from harness import BUILD, ROOT, framewalk, write
from lab_runs import labs_for

ARCHES = {"-m32": "i386", "-m64": "x86_64"}
MACHINE = "-nodefaults -display none -no-reboot -serial stdio -device isa-debug-exit,iobase=0xf4"


def test_the_kernels_serial_log_is_the_commands(bits, tmp_path):
    qemu = FakeQemu(tmp_path)
    framewalk("run", *labs_for(bits), bits, env=qemu.env)
    by_hand = subprocess.run(
        [f"qemu-system-{ARCHES[bits]}", *MACHINE.split(), "-cpu", qemu.option("-cpu"),
         "-kernel", BUILD / f"kernel-{ARCHES[bits]}.elf", "-initrd", qemu.folder / "archive.tar",
         "-append", "exit"], stdin=subprocess.DEVNULL, capture_output=True)
    command = framewalk("run", *labs_for(bits), bits)
    assert command.stdout.count("\nEnd: ") == len(labs_for(bits))
    # Only a PC of the user's is worth describing.
    log, count = re.subn("\nPC: .*\n", "", by_hand.stdout.decode().replace("\r\n", "\n"))
    assert (log, count) == (command.stdout, 1)
    assert by_hand.returncode == (2 * command.returncode + 1) % 256


@pytest.mark.parametrize("view", ["--intel", "--json"])
def test_every_step_is_the_same_in_both(bits, view):
    words = "run", *labs_for(bits), bits, "--show", "steps", view
    in_kernel = framewalk(*words, env={"FRAMEWALK_KERNEL_OPTIONS": "explain=kernel"})
    in_command = framewalk(*words)
    assert "swap" in in_command.stdout
    assert (in_kernel.stdout, in_kernel.returncode) == (in_command.stdout, in_command.returncode)


def test_a_recording_that_arrives_cut_is_refused(tmp_path):
    qemu = FakeQemu(tmp_path, "printf fwalk-32 >&$recordings; tell exit 0")
    result = framewalk("run", "whacky", env=qemu.env)
    assert (result.returncode, result.stdout) == (125, "")
    assert "the recording is cut short" in result.stderr


@pytest.mark.parametrize("link", ["-lc", "-static", "-Wl,--no-as-needed,-lm"])
def test_a_rehearsal_changes_nothing(link):
    """With QEMU options of the user's, even none, the machine boots only after the build."""
    words = "run", ROOT / "tests/programs/linux/garbage.c", link, "--json", "--show", "steps"
    rehearsed = framewalk(*words)
    assert rehearsed.returncode == 0
    assert rehearsed.stdout == framewalk(*words, env={"FRAMEWALK_QEMU_OPTIONS": ""}).stdout


def test_a_rehearsal_leaves_a_program_as_much_memory(tmp_path, bits):
    source = write(tmp_path / "a.c", r"""#include <stdio.h>
        #include <stdlib.h>
        int main() {
            for (int mib = 0;; mib++) {
                char *block = malloc(1 << 20);
                for (int i = 0; i < 1 << 20; i += 4096) block[i] = 1;
                dprintf(1, "has %d\n", mib);
            }
        }""")
    rehearsed, alone = (
        framewalk("run", source, bits, "--max-steps=1000", "--show=summary", env=env).stdout
        .count("| has ") for env in ({}, {"FRAMEWALK_QEMU_OPTIONS": ""}))
    assert alone > 100 and abs(rehearsed - alone) <= 1


def same_in_pieces(*words):
    """The log of a run whose tape comes a step at a time, which must be that of a whole tape."""
    whole, pieced = (framewalk("run", "--json", *words,
                               env={"FRAMEWALK_KERNEL_OPTIONS": f"pieces={steps}"})
                     for steps in (0, 1))
    assert (pieced.stdout, pieced.returncode) == (whole.stdout, whole.returncode)
    return whole.stdout


@pytest.mark.parametrize("names", [
    "tests/programs/findings/overflows.c", "tests/programs/correct/records_qsort.c",
    "tests/programs/stacks/by_hand.c labs/context-switch.S"])
def test_a_tape_in_pieces_changes_nothing(bits, names):
    assert '"type":"end"' in same_in_pieces(bits, *(ROOT / name for name in names.split()))


def test_a_verdict_waits_for_the_piece_that_decides_it(tmp_path):
    source = write(tmp_path / "a.s", """.globl main
        main: xchg %edx, (%esp)
            nop
            nop
            xchg %edx, (%esp)
            mov $0, %eax
            ret
        """)
    assert '"type":"finding"' not in same_in_pieces(source)


def test_a_finding_waits_for_the_next_round_of_its_loop(tmp_path):
    caller = write(tmp_path / "a.c", "void fill(void); int main() { fill(); fill(); return 0; }")
    source = write(tmp_path / "b.s", """.data
        table: .long 0, 0, 0, 0
        rounds: .long 0
        .text
        .globl fill
        fill: xor %edx, %edx
        1:  incl rounds
            mov $20, %ecx
        2:  loop 2b
            movl $77, table(,%edx,4)
            inc %edx
            cmp $5, %edx
            jl 1b
            ret
        """)
    assert "past the end of `table`" in same_in_pieces("-m32", caller, source)


COUNTER = """#!/bin/sh
echo boot >>"${0%%/*}/boots"
exec %s "$@"
"""


@pytest.mark.parametrize("name, size, boots", [
    ("a.c", 1 << 20, 1), ("a.cpp", 1 << 20, 1), ("a.c", 9 << 20, 2)])
def test_only_a_program_past_the_shared_memory_needs_another_boot(tmp_path, name, size, boots):
    qemu = "qemu-system-i386"
    write(tmp_path / qemu, COUNTER % shutil.which(qemu)).chmod(0o755)
    source = write(tmp_path / name, f"""struct {{ char zeros[{size}], last; }} a = {{{{0}}, 7}};
        int main() {{ return a.last; }}""")
    result = framewalk("run", source, "-Wl,--no-as-needed,-lm",
                       env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert result.returncode == 7
    expected = boots if len(os.sched_getaffinity(0)) > 1 else 1  # one core has no rehearsal
    assert len((tmp_path / "boots").read_text().split()) == expected
