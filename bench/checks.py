"""What the replay and the check pass cost for each step, in a short run and in a long one."""

import tempfile
from pathlib import Path

from measure import FRAMEWALK, PROGRAMS, compile_program, own_time, row, summary, table

LIMITS = (100_000, 1_000_000)

# Each program's arguments that just reach the limits.
SIZES = {"calls": (18, 23), "stores": (6, 55), "depth": (7_500, 75_000),
         "library": (4_500, 45_000), "sort": (850, 6_500), "list": (2_200, 22_000)}


def main() -> None:
    table("Nanoseconds a step, x86-64", *(f"In {limit:,} steps" for limit in LIMITS))
    with tempfile.TemporaryDirectory() as folder:
        for name, sizes in SIZES.items():
            elf = compile_program(PROGRAMS / f"{name}.c", Path(folder), "-m64")
            fixed, *times = (
                own_time(summary(FRAMEWALK, elf, f"--max-steps={limit}", "--", str(size)))
                for limit, size in [(1, 1), *zip(LIMITS, sizes)])
            row(name, *(f"{(time - fixed) / limit * 1e9:.0f}"
                        for time, limit in zip(times, LIMITS)))


if __name__ == "__main__":
    main()
