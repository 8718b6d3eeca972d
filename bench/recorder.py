"""The recorder beside GDB's `record full` and the ceiling, and how it grows with the work."""

import statistics
import tempfile
from pathlib import Path

from measure import (PROGRAMS, WORD_SIZES, compile_program, ratio, record, record_with_gdb, row,
                     table)

RATE_ROUNDS = 5
GROWTH_ROUNDS = 3

# Each program's argument under framewalk, and under GDB, which would need minutes for the same.
RATES = {"calls": (20, 13), "stores": (20, 1), "depth": (25_000, 1_000)}

# Arguments that give about one and ten times the steps.
GROWTH = {"calls": (15, 20), "stores": (2, 20), "depth": (2_500, 25_000), "array": (2_000, 20_000),
          "library": (300, 3_000), "sort": (200, 1_500), "putchar": (1_000, 10_000)}


def print_rates(name: str, elf: Path, size: int, gdb_size: int) -> None:
    pairs = [(record(elf, size), record(elf, size, ceiling=True)) for _ in range(RATE_ROUNDS)]
    ours, ceiling = ([recording.rate for recording in side] for side in zip(*pairs))
    gdb = record_with_gdb(elf, gdb_size).rate
    rate = statistics.median(ours)
    row(name, f"{pairs[0][0].instructions:,}", f"{rate:,.0f}", f"{statistics.median(ceiling):,.0f}",
        f"{gdb:,.0f}", f"{rate / gdb:.0f}", f"{ratio(ours, ceiling):.0%}")


def print_growth(name: str, elf: Path, sizes: tuple[int, int]) -> None:
    pairs = [[record(elf, size) for size in sizes] for _ in range(GROWTH_ROUNDS)]
    short, long = ([recording.seconds for recording in side] for side in zip(*pairs))
    small, large = pairs[0]
    row(name, f"{small.steps:,} to {large.steps:,}", f"{large.steps / small.steps:.1f}",
        f"{ratio(long, short):.1f}", f"{large.size / small.size:.1f}",
        f"{large.size / large.steps:.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        elves = [(name, f"{name}, {arch}",
                  compile_program(PROGRAMS / f"{name}.c", Path(folder), bits))
                 for name in GROWTH for bits, arch in WORD_SIZES.items()]
        table("Program", "Instructions", "framewalk", "Ceiling", "GDB", "Times GDB",
              "Of the ceiling")
        for name, label, elf in elves:
            if name in RATES:
                print_rates(label, elf, *RATES[name])
        table("More work", "Steps", "Times the steps", "the time", "the memory", "Bytes a step")
        for name, label, elf in elves:
            print_growth(label, elf, GROWTH[name])


if __name__ == "__main__":
    main()
