"""The recorder beside GDB's `record full` and the ceiling, and how it grows with the work."""

import statistics
import tempfile
from pathlib import Path

from measure import WORD_SIZES, Recording, compile_program, record, record_with_gdb, row, table

REPEATS = 3
PAIRS = 7

# Each program's argument under framewalk, and under GDB, which would need minutes for the same.
SIZES = {"calls": (20, 15), "stores": (20, 2), "depth": (25_000, 2_500), "library": (300, 30)}

# Arguments that give about one and ten times the steps.
SCALES = {"stores": (10, 100), "depth": (20_000, 200_000), "library": (300, 3_000)}


def median(recordings: list[Recording]) -> Recording:
    return sorted(recordings, key=lambda recording: recording.seconds)[len(recordings) // 2]


def step_size(recording: Recording) -> str:
    return f"{recording.size / recording.steps:.1f}"


def rates(elves: dict[tuple[str, str], Path]) -> None:
    table("Program", "Instructions", "framewalk /s", "Ceiling /s", "GDB /s",
          "Times GDB", "Of the ceiling", "Bytes a step")
    for (name, bits), elf in elves.items():
        size, gdb_size = SIZES[name]
        pairs = [(record(elf, size), record(elf, size, ceiling=True)) for _ in range(PAIRS)]
        ours, ceiling = (median(list(side)) for side in zip(*pairs))
        gdb = record_with_gdb(elf, gdb_size)
        # The two C libraries choose different routines, so there only a round's time compares.
        factor = ((gdb.seconds / gdb_size) / (ours.seconds / size) if name == "library"
                  else ours.rate / gdb.rate)
        # A shared machine's speed drifts, so each run is compared with the one right after it.
        share = statistics.median(full.rate / empty.rate for full, empty in pairs)
        row(f"{name}, {WORD_SIZES[bits]}", f"{ours.instructions:,}", f"{ours.rate:,.0f}",
            f"{ceiling.rate:,.0f}", f"{gdb.rate:,.0f}", f"{factor:.0f}", f"{share:.0%}",
            step_size(ours))


def scaling(elves: dict[tuple[str, str], Path]) -> None:
    table("Ten times the work", "Steps", "Time", "Memory", "Bytes a step")
    for (name, bits), elf in elves.items():
        if name not in SCALES:
            continue
        pairs = [[record(elf, size) for size in SCALES[name]] for _ in range(REPEATS)]
        small, large = (median(list(side)) for side in zip(*pairs))
        time = statistics.median(long.seconds / short.seconds for short, long in pairs)
        memory = large.size / small.size
        row(f"{name}, {WORD_SIZES[bits]}", f"{small.steps:,} to {large.steps:,}",
            f"{time:.1f}", f"{memory:.1f}", step_size(large))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        elves = {(program, bits): compile_program(program, bits, folder)
                 for program in SIZES for bits in WORD_SIZES}
        rates(elves)
        scaling(elves)


if __name__ == "__main__":
    main()
