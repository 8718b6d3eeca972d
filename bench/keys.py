"""How quickly the stepper answers a key in a long recording, and what it costs while it waits."""

import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from measure import PROGRAMS, ROOT, WORD_SIZES, milliseconds, row, table

sys.path.insert(0, str(ROOT / "tests"))

import stepper as driver  # noqa: E402

# Each makes over a million steps: many calls, one deep stack, a loop over a local array of 4 MB.
CASES = [("calls", "23"), ("depth", "75000"), ("array", "70000")]
MACHINES = [("-m32", 80, 24), ("-m64", 200, 50)]
PLACES = 3
ROUNDS = 3
IDLE_SECONDS = 2

# Each group starts at the same step. Long names are those of tests/stepper.py.
GROUPS = ["RIGHT LEFT LEFT", "s S S", "n N N", "f", "F", "c C C", "x HOME END",
          "UP UP PAGE_UP b PAGE_DOWN b w", "e PAGE_DOWN e m m r r o o i i d d p RIGHT p"]

Case = tuple[str, int, int, int]


def cpu_seconds(process: int) -> float:
    """Of a process and its live descendants."""
    total = 0.0
    for task in Path(f"/proc/{process}/task").iterdir():
        total += int((task / "schedstat").read_text().split()[0]) / 1e9
        total += sum(cpu_seconds(int(child)) for child in (task / "children").read_text().split())
    return total


def time_keys(stepper: Any) -> dict[Case, float]:
    times: dict[Case, list[float]] = defaultdict(list)
    steps = [1 + (stepper.total - 2) * place // (PLACES - 1) for place in range(PLACES)]
    for step in steps * ROUNDS:
        for group, names in enumerate(GROUPS):
            stepper.press("g", *str(step))
            for index, name in enumerate(["ENTER", *names.split()]):
                stepper.press(getattr(driver, name) if len(name) > 1 else name)
                times[name, step, group, index].append(stepper.seconds)
    return {case: statistics.median(rounds) for case, rounds in times.items()}


def idle_share(bits: str) -> float:
    with driver.Stepper("whacky", bits) as stepper:
        before = cpu_seconds(stepper.process.pid)
        time.sleep(IDLE_SECONDS)
        return (cpu_seconds(stepper.process.pid) - before) / IDLE_SECONDS


def main() -> None:
    table("Program", "Terminal", "Steps", "Milliseconds, median", "Slowest", "Its key")
    for name, size in CASES:
        for bits, columns, rows in MACHINES:
            with driver.Stepper(PROGRAMS / f"{name}.c", bits, "--", size,
                                columns=columns, rows=rows) as stepper:
                typical = time_keys(stepper)
                slowest = max(typical, key=lambda case: typical[case])
                row(f"{name}, {WORD_SIZES[bits]}", f"{columns}x{rows}", f"{stepper.total:,}",
                    milliseconds(list(typical.values())), milliseconds([typical[slowest]]),
                    f"`{slowest[0]}`")
    table("Waiting for a key", "Of a core")
    for bits, arch in WORD_SIZES.items():
        row(arch, f"{idle_share(bits):.1%}")


if __name__ == "__main__":
    main()
