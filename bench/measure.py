"""Single measurements of framewalk and of GDB, and the Markdown tables that they go into."""

import json
import os
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "bench" / "programs"
FRAMEWALK = str(ROOT / "build" / "framewalk")
WORD_SIZES = {"-m32": "i386", "-m64": "x86-64"}
TEXTBOOK = ("-g -O0 -fno-pie -no-pie -fno-stack-protector -fcf-protection=none "
            "-fno-stack-clash-protection -U_FORTIFY_SOURCE").split()

# GDB 13 cannot record AVX or XSAVEC, so its runs bind at start-up and use glibc's SSE2 routines.
GDB_ENVIRONMENT = {
    "LD_BIND_NOW": "1",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-AVX512VL,-AVX512BW,-BMI2,"
    "-AVX_Fast_Unaligned_Load",
}


@dataclass
class Recording:
    seconds: float
    instructions: int  # all that were stepped
    steps: int = 0
    size: int = 0

    @property
    def rate(self) -> float:
        return self.instructions / self.seconds


def compile_program(source: Path, folder: Path, *options: str) -> Path:
    elf = folder / "".join([source.stem, *options])
    subprocess.run(["gcc", *options, *TEXTBOOK, str(source), "-o", str(elf)], check=True)
    return elf


def summary(framewalk: str, program: Path, *arguments: str) -> list[str]:
    return [framewalk, "run", str(program), "--show", "summary", "--timeout=600", *arguments]


def record(framewalk: str, elf: Path, size: int, ceiling: bool = False) -> Recording:
    """From main to the end, by the kernel's own clock, while nothing else runs."""
    options = "measure pieces=0" + (" ceiling" if ceiling else "")
    result = subprocess.run(
        summary(framewalk, elf, "--", str(size)),
        env=os.environ | {"FRAMEWALK_KERNEL_OPTIONS": options},
        capture_output=True, text=True, check=True,
    )
    found = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", result.stderr)}
    return Recording(found["nanoseconds"] / 1e9, found["stepped"], found["steps"], found["bytes"])


def record_with_gdb(elf: Path, size: int) -> Recording:
    """From main to _exit, by a clock inside GDB."""
    commands = [
        "set record full insn-number-max unlimited", "break main", f"run {size}", "break _exit",
        "record full", "python import time; start = time.perf_counter()", "continue",
        "python print('seconds', time.perf_counter() - start)", "info record",
    ]
    log = subprocess.run(
        ["gdb", "-nx", "-batch", *(word for line in commands for word in ("-ex", line)), str(elf)],
        env=os.environ | GDB_ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        text=True, check=True,
    ).stdout
    found = re.search(r"Breakpoint 2[,.].*seconds (\S+).*Log contains (\d+) instr", log, re.S)
    if not found:
        raise RuntimeError(f"GDB did not record {elf.name} to its end:\n{log}")
    return Recording(float(found[1]), int(found[2]))


def wall_time(command: list[str], status: int = 0, log: Path = Path(os.devnull)) -> float:
    """Of a whole process, whose standard output goes to `log`."""
    with log.open("wb") as output:
        start = time.perf_counter()
        result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output,
                                stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
    if result.returncode != status:
        raise RuntimeError(f"{command} gave {result.returncode}: {result.stderr!r}")
    return seconds


def own_time(command: list[str]) -> float:
    """The CPU time of a process's first thread, without its children's."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        nanoseconds = Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]
    if process.returncode != 0:
        raise RuntimeError(f"{command} gave {process.returncode}")
    return int(nanoseconds) / 1e9


def take_turns(rounds: int, *commands: list[str]) -> list[list[float]]:
    """Each command's times. A machine's speed drifts, so a round runs every command once."""
    times = [[wall_time(command) for command in commands] for _ in range(rounds)]
    return [list(side) for side in zip(*times)]


def ratio(upper: list[float], lower: list[float]) -> float:
    """The median over the rounds."""
    return statistics.median(above / below for above, below in zip(upper, lower))


def milliseconds(times: list[float]) -> str:
    return f"{1000 * statistics.median(times):,.0f}"


def last_record(command: list[str]) -> dict[str, Any]:
    """The `end` record of a run."""
    log = subprocess.run([*command[:2], "--json", *command[2:]], stdin=subprocess.DEVNULL,
                         capture_output=True, check=True).stdout
    return dict(json.loads(log.splitlines()[-1]))


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
