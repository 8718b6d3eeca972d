"""From a one-page C file to its verdict, beside other checkers, and where that time goes."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from measure import (FRAMEWALK, PROGRAMS, ROOT, TEXTBOOK, compile_program, last_record,
                     milliseconds, ratio, record, row, summary, table, take_turns, wall_time)

ROUNDS = 25
LONG_ROUNDS = 5
LONG_RUNS = {"calls": 25, "stores": 200, "sort": 10_000}
SOURCE = PROGRAMS / "homework.c"


def shell(*commands: list[str]) -> list[str]:
    return ["sh", "-c", " && ".join(map(shlex.join, commands))]


def checkers(folder: Path) -> dict[str, list[str]]:
    program = str(folder / "program")
    gcc = ["gcc", "-g", str(SOURCE), "-o", program]
    return {
        "`gcc -fsanitize=address,undefined`, and the run":
            shell([*gcc, "-fsanitize=address,undefined"], [program]),
        "`gcc`, and Valgrind": shell(gcc, ["valgrind", "-q", program]),
        "framewalk, i386": summary(FRAMEWALK, SOURCE, "-m32"),
        "framewalk, x86-64": summary(FRAMEWALK, SOURCE, "-m64"),
    }


def parts(folder: Path) -> dict[str, list[str]]:
    kernel = str(folder / "empty.elf")
    subprocess.run(["gcc", "-m32", "-nostdlib", "-static", "-Wl,-Ttext=0x100000,-n,--build-id=none",
                    str(ROOT / "bench" / "empty.S"), "-o", kernel], check=True)
    qemu = ("qemu-system-x86_64 -nodefaults -accel tcg -display none -bios qboot.rom -no-reboot "
            "-machine acpi=off -kernel").split()
    nothing = folder / "nothing.c"
    nothing.write_text("int main(void) { return 0; }\n")
    return {
        "`framewalk --version`": [FRAMEWALK, "--version"],
        "`gcc`": ["gcc", "-pipe", *TEXTBOOK, str(SOURCE), "-o", str(folder / "program")],
        "`qemu-system-x86_64 --version`": [qemu[0], "--version"],
        "QEMU with an empty kernel": [*qemu, kernel],
        "framewalk, on a ready program that only returns":
            summary(FRAMEWALK, compile_program(nothing, folder, "-m64")),
        "framewalk, on the ready `homework`":
            summary(FRAMEWALK, compile_program(SOURCE, folder, "-m64")),
    }


def long_runs(folder: Path) -> None:
    table("A long run, x86-64", "Steps", "framewalk, milliseconds", "The recorder alone",
          "Valgrind", "Times the recorder", "Times Valgrind")
    for name, size in LONG_RUNS.items():
        elf = compile_program(PROGRAMS / f"{name}.c", folder, "-m64")
        command = summary(FRAMEWALK, elf, "--", str(size))
        rounds = [(wall_time(command), record(FRAMEWALK, elf, size).seconds,
                   wall_time(["valgrind", "-q", str(elf), str(size)])) for _ in range(LONG_ROUNDS)]
        ours, alone, theirs = (list(side) for side in zip(*rounds))
        row(f"`{name} {size}`", f"{last_record(command)['steps']:,}",
            *map(milliseconds, (ours, alone, theirs)), f"{ratio(ours, alone):.2f}",
            f"{ratio(ours, theirs):.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        wholes, pieces = checkers(Path(folder)), parts(Path(folder))
        times = take_turns(ROUNDS, *wholes.values(), *pieces.values())
        long_runs(Path(folder))
    table("From `homework.c` to a verdict", "Milliseconds", "Times the sanitizers")
    for label, side in zip(wholes, times):
        row(label, milliseconds(side), f"{ratio(side, times[0]):.2f}")
    table("A part by itself, x86-64", "Milliseconds")
    for label, side in zip(pieces, times[len(wholes):]):
        row(label, milliseconds(side))


if __name__ == "__main__":
    main()
