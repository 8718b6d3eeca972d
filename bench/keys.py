"""How quickly the stepper answers a key in a long recording, and what it costs while it waits.

A wall time runs from writing the key to the pseudo-terminal to reading the last byte of the answer.
The CPU time is that of QEMU and the command together, which other work on the host disturbs less.
"""

import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

import stepper as driver  # noqa: E402

# Each makes over a million steps: many calls, one deep stack, a loop over a local array of 4 MB.
CASES = [("calls.c", "23"), ("depth.c", "100000"), ("array.c", "70000")]
MACHINES = [("-m32", 80, 24), ("-m64", 200, 50)]
PLACES = 3
ROUNDS = 3
IDLE_SECONDS = 4

# Each group starts at the same step. Long names are those of tests/stepper.py.
GROUPS = ["RIGHT LEFT LEFT", "s S S", "n N N", "f", "F", "c C C", "x HOME END",
          "UP UP PAGE_UP b PAGE_DOWN b w", "e PAGE_DOWN e m m r r o o i i d d p RIGHT p"]

Times = dict[tuple[str, int, int, int], list[float]]


def cpu_seconds(process: int) -> float:
    """Of a process and its live descendants."""
    total = 0.0
    for task in Path(f"/proc/{process}/task").iterdir():
        total += int((task / "schedstat").read_text().split()[0]) / 1e9
        total += sum(cpu_seconds(int(child)) for child in (task / "children").read_text().split())
    return total


def time_keys(stepper: Any) -> tuple[Times, Times]:
    wall: Times = defaultdict(list)
    cpu: Times = defaultdict(list)
    steps = [1 + (stepper.total - 2) * place // (PLACES - 1) for place in range(PLACES)]
    for step in steps * ROUNDS:
        for group, names in enumerate(GROUPS):
            stepper.press("g", *str(step))
            for index, name in enumerate(["ENTER", *names.split()]):
                before = cpu_seconds(stepper.process.pid)
                stepper.press(getattr(driver, name) if len(name) > 1 else name)
                cpu[name, step, group, index].append(cpu_seconds(stepper.process.pid) - before)
                wall[name, step, group, index].append(stepper.seconds)
    return wall, cpu


def summary(times: Times) -> str:
    typical = {case: 1000 * statistics.median(rounds) for case, rounds in times.items()}
    slowest = max(typical, key=lambda case: typical[case])
    return f"{statistics.median(typical.values()):.0f} / {typical[slowest]:.0f} ({slowest[0]})"


def idle_share(bits: str) -> float:
    with driver.Stepper("whacky", bits) as stepper:
        before = cpu_seconds(stepper.process.pid)
        time.sleep(IDLE_SECONDS)
        return (cpu_seconds(stepper.process.pid) - before) / IDLE_SECONDS


def main() -> None:
    print("\n| Program | Terminal | Steps | Wall ms, median / slowest | CPU ms, median / slowest |")
    print("|---|---|---|---|---|")
    for name, size in CASES:
        for bits, columns, rows in MACHINES:
            with driver.Stepper(ROOT / "bench" / "programs" / name, bits, "--", size,
                                columns=columns, rows=rows) as stepper:
                wall, cpu = time_keys(stepper)
                print(f"| `{name} {bits}` | {columns}x{rows} | {stepper.total:,} "
                      f"| {summary(wall)} | {summary(cpu)} |", flush=True)
    print()
    for bits, _, _ in MACHINES:
        print(f"Waiting, {bits}: {100 * idle_share(bits):.1f}% of a core")


if __name__ == "__main__":
    main()
