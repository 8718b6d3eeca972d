"""Whole runs of the command, each beside the same run of the release."""

import re
import tempfile
from pathlib import Path

import release
from measure import (FRAMEWALK, PROGRAMS, WORD_SIZES, compile_program, milliseconds, ratio, row,
                     table, wall_time)

LAB_ROUNDS = 9

# What to show, the step limit that ends the recording, the rounds, and the programs: each with its
# word size and an argument that reaches the limit.
LONG_RUNS = [
    ("--show steps --json", 100_000, 1, [("calls", "-m32", 18), ("calls", "-m64", 18)]),
    ("--show summary", 4_000_000, 7,
     [("calls", "-m32", 26), ("calls", "-m64", 26), ("stores", "-m64", 250)]),
]


def steps_in(log: Path) -> int:
    """From a log's last line, be it text or JSON."""
    found = re.findall(rb'([\d,]+)\s+steps\s+recorded|"steps":(\d+)', log.read_bytes()[-1000:])
    return int(b"".join(found[-1]).replace(b",", b""))


def compare(label: str, arguments: list[str], limit: int, rounds: int, log: Path) -> None:
    """The release's step limit also counts library instructions, so ours is what it recorded."""
    now, then = [], []
    for _ in range(rounds):
        options = ["run", "--timeout=600", f"--max-steps={limit}"]
        then.append(wall_time([release.command(), *options, *arguments], log=log))
        steps = steps_in(log)
        now.append(wall_time([FRAMEWALK, *options, f"--max-steps={steps}", *arguments], log=log))
        if steps_in(log) != steps:
            raise RuntimeError(f"{label}: {steps_in(log)} steps, but the release recorded {steps}")
    row(label, f"{steps:,}", milliseconds(now), milliseconds(then), f"{ratio(then, now):.2f}")


def main() -> None:
    release.command()
    table("`framewalk run`", "Steps", "Milliseconds", f"Release {release.COMMIT}", "Times as fast")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        for bits, arch in WORD_SIZES.items():
            compare(f"`whacky`, {arch}", ["whacky", bits], 100_000, LAB_ROUNDS, log)
        for options, limit, rounds, programs in LONG_RUNS:
            for name, bits, size in programs:
                elf = compile_program(PROGRAMS / f"{name}.c", Path(folder), bits)
                compare(f"`{name} {options}`, {WORD_SIZES[bits]}",
                        [str(elf), *options.split(), "--", str(size)], limit, rounds, log)


if __name__ == "__main__":
    main()
