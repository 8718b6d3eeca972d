"""Whole runs of the command, each beside the same run of the release."""

import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import release
from measure import FRAMEWALK, ROOT, WORD_SIZES, compile_program, row, table, wall_time

LAB_PAIRS = 15
LONG_PAIRS = 3

# What to show of calls.c, the step limit that ends its recording, and an argument that reaches it.
LONG_RUNS = [("--show steps --json", 100_000, 18), ("--show summary", 4_000_000, 26)]


def steps_in(log: Path) -> int:
    """From a log's last line, be it text or JSON."""
    found = re.findall(rb'([\d,]+)\s+steps\s+recorded|"steps":(\d+)', log.read_bytes()[-1000:])
    return int(b"".join(found[-1]).replace(b",", b""))


def compare(label: str, arguments: list[str], pairs: int, folder: Path) -> None:
    sides = [(FRAMEWALK, folder / "ours.log"), (release.command(), folder / "theirs.log")]
    times = [[wall_time([command, "run", "--timeout=600", *arguments], log=log)
              for command, log in sides] for _ in range(pairs)]
    steps, their_steps = (steps_in(log) for _, log in sides)
    if steps != their_steps:
        raise RuntimeError(f"{label}: {steps} steps, but the release recorded {their_steps}")
    # A shared machine's speed drifts, so each run is compared with the one right after it.
    factor = statistics.median(theirs / ours for ours, theirs in times)
    row(label, f"{steps:,}", *(f"{1000 * statistics.median(side):,.0f}" for side in zip(*times)),
        f"{factor:.2f}")


def beside_release(folder: Path) -> None:
    release.command()
    table("`framewalk run`", "Steps", "Milliseconds", f"Release {release.COMMIT}", "Times as fast")
    for bits, arch in WORD_SIZES.items():
        compare(f"`whacky`, {arch}", ["whacky", bits], LAB_PAIRS, folder)
    for options, steps, size in LONG_RUNS:
        for bits, arch in WORD_SIZES.items():
            program = str(compile_program("calls", bits, folder))
            arguments = [program, *options.split(), f"--max-steps={steps}", "--", str(size)]
            compare(f"`{options}`, {arch}", arguments, LONG_PAIRS, folder)


def empty_kernel(folder: Path) -> None:
    kernel = str(folder / "empty.elf")
    subprocess.run(["gcc", "-m32", "-nostdlib", "-static", "-Wl,-Ttext=0x100000,-n,--build-id=none",
                    str(ROOT / "bench" / "empty.S"), "-o", kernel], check=True)
    qemu = ["qemu-system-i386", "-accel", "tcg", "-display", "none", "-kernel", kernel,
            "-device", "isa-debug-exit,iobase=0xf4,iosize=4"]
    table("An empty kernel", "Milliseconds")
    for label, options in [
        ("with QEMU's default firmware and devices", ""),
        ("as `framewalk run` starts QEMU", "-nodefaults -bios qboot.rom -machine acpi=off"),
    ]:
        times = [wall_time(qemu + options.split(), status=1) for _ in range(LAB_PAIRS)]
        row(label, f"{1000 * statistics.median(times):.0f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        beside_release(Path(name))
        empty_kernel(Path(name))


if __name__ == "__main__":
    main()
