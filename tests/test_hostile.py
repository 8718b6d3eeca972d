"""Nothing that a program does hurts the kernel, the log or the next program."""

import json
import shutil
import subprocess
import unicodedata
from signal import SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTRAP

import pytest
from harness import (BUILD, COMMAND, PATIENCE, ROOT, environment, framewalk, of_type, printed,
                     records, with_enough_time, write)

SOURCE = ROOT / "tests/programs/hostile/hostile.c"

# What each case of hostile.c dies of, and words that its report must have.
CRASHES = {
    "null_read": (SIGSEGV, "a null pointer"),
    "null_call": (SIGSEGV, "jumped to 0x0"),
    "wild_write": (SIGSEGV, "AAAA"),
    "kernel_read": (SIGSEGV, "only the kernel"),
    "kernel_write": (SIGSEGV, "only the kernel"),
    "kernel_call": (SIGSEGV, "only the kernel"),
    "code_write": (SIGSEGV, "read-only"),
    "library_fault": (SIGSEGV, "strlen"),
    "divide": (SIGFPE, "zero"),
    "invalid": (SIGILL, "ud2"),
    "breakpoint": (SIGTRAP, "int3"),
    "halt": (SIGSEGV, "hlt"),
    "mask_interrupts": (SIGSEGV, "cli"),
    "port": (SIGSEGV, "`out "),
    "interrupt": (SIGSEGV, "`int $0x20`"),
    "model_register": (SIGSEGV, "wrmsr"),
    "kernel_segment": (SIGSEGV, "%ss"),
    "null_stack": (SIGSEGV, "`ret`"),
    "kernel_stack": (SIGSEGV, "pushf"),
    "unmap_everything": (SIGSEGV, "munmap"),
}
SURVIVORS = ["clear_trap_flag", "odd_flags", "null_segments", "late_trap"]
SURVIVORS += ["bad_pointers", "file_limits"]
ENDLESS = ["loop", "output", "sleeper"]
ENDINGS = (
    {case: ("signal", signal) for case, (signal, _) in CRASHES.items()}
    | {"recursion": ("signal", SIGSEGV), "memory": ("signal", SIGKILL)}
    | {"call_without_stack": ("exit", 9)}
    | {case: ("exit", 0) for case in SURVIVORS}
)


@pytest.fixture
def program(built, bits):
    return built(SOURCE, "gcc", bits, "-g", "-fno-pie", "-no-pie", "-Wall", "-Wextra", "-Werror")


def parse(stdout):
    return [json.loads(line) for line in stdout.rstrip("\n").split("\n")]


@pytest.mark.parametrize("case", CRASHES)
def test_crash_is_reported_and_its_steps_are_kept(program, case):
    signal, words = CRASHES[case]
    result = framewalk("run", program, "--json", "--show", "steps", "--", case)
    log = parse(result.stdout)
    assert result.returncode == 128 + signal
    assert printed(log) == "before\n"
    fault = of_type(log, "finding")[-1]
    assert (fault["kind"], fault["function"]) == ("fault", case)
    assert words in fault["message"]
    steps = of_type(log, "step")
    assert len(steps) == log[-1]["steps"]
    assert [case, "main"] in [step["calls"] for step in steps]


def test_sysenter_is_refused(program):
    # In 64-bit code, AMD's processors do not know the instruction at all.
    assert framewalk("run", program, "--", "fast_call").returncode - 128 in (SIGSEGV, SIGILL)


def test_stepping_outlives_a_cleared_trap_flag(program):
    steps = of_type(records(program, "--show", "steps", "--", "clear_trap_flag"), "step")
    assert [step for step in steps if step["function"] == "clear_trap_flag"][-1]["text"] == "ret"
    assert (steps[-1]["function"], steps[-1]["text"]) == ("main", "ret")


def test_endless_recursion_is_folded(program):
    result = framewalk("run", program, "--", "recursion")
    assert result.returncode == 128 + SIGSEGV
    assert "stack-overflow" in result.stdout
    assert "8 MiB" in result.stdout
    assert len(result.stdout.splitlines()) < 400


@pytest.mark.parametrize("case", ENDLESS)
def test_endless_program_times_out(program, case):
    def check(seconds):
        result = framewalk("run", program, "--json", "--timeout", seconds, "--", case)
        log = parse(result.stdout)
        assert result.returncode == 124
        assert printed(log).startswith("before\n")
        assert log[-1]["status"] == "timeout"
        assert log[-1]["steps"] > 0

    with_enough_time(check)


def test_exhausted_memory_is_reported(program):
    result = framewalk("run", program, "--max-steps", 20000, "--", "memory")
    assert result.returncode == 128 + SIGKILL
    assert "| before\n" in result.stdout
    assert "ran out of memory" in result.stdout


def test_output_cannot_forge_the_log(program):
    log = framewalk("run", program, "--show", "summary", "--", "forge").stdout
    assert [c for c in log if unicodedata.category(c) == "Cc" and c != "\n"] == []
    # splitlines also breaks at the line ends that only Unicode has.
    forged = [line for line in log.splitlines() if "forged" in line or '"type"' in line]
    assert [line[:2] for line in forged] == ["| "] * 3
    assert "café" in forged[-1]


def test_output_cannot_break_the_json(program):
    result = framewalk("run", program, "--json", "--", "forge")
    log = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(end["status"], end["code"]) for end in of_type(log, "end")] == [("exit", 0)]
    assert "\x1b[2J\x1b[H\rforged\n\b\b\a\v\f\0\x7f\x9b\ufffd\ufffd\n" in printed(log)


def install_course(folder, cases):
    """A copy of the command whose labs are the cases: hostile.c takes argv[0] for its argument."""
    for path in [COMMAND, *BUILD.glob("kernel-*.elf")]:
        shutil.copy(path, folder)
    labs = folder / "labs"
    labs.mkdir()
    (labs / "course.txt").write_text("".join(f"{case} core 32,64\n" for case in cases))
    for case in cases:
        shutil.copy(SOURCE, labs / f"{case}.c")
    return folder / COMMAND.name


def play_in_turn(command, cases, bits, seconds):
    """Returns how each case ended, and what they all printed."""
    options = [bits, "--json", "--max-steps", "20000", "--timeout", str(seconds)]
    result = subprocess.run([command, "run", *cases, *options], capture_output=True,
                            env=environment(), timeout=2 * PATIENCE)
    log = parse(result.stdout.decode())
    pairs = zip(of_type(log, "start"), of_type(log, "end"))
    return {start["program"]: (end["status"], end["code"]) for start, end in pairs}, printed(log)


def test_next_program_runs_after_each(bits, tmp_path):
    command = install_course(tmp_path, [*ENDINGS, "sleeper"])
    deaths = len(ENDINGS) - len(SURVIVORS)
    assert play_in_turn(command, ENDINGS, bits, PATIENCE) == (
        ENDINGS, "before\n" * deaths + "before\nafter\n" * len(SURVIVORS))

    def check(seconds):
        endings = {"sleeper": ("timeout", 124), "odd_flags": ("exit", 0)}
        assert play_in_turn(command, endings, bits, seconds) == (endings, "before\nbefore\nafter\n")

    with_enough_time(check)


def test_scratch_files_end_with_their_program(tmp_path):
    endings = {"first": ("exit", 0), "second": ("exit", 0)}
    command = install_course(tmp_path, endings)
    for name in endings:
        write(tmp_path / f"labs/{name}.c",
              '#include <stdio.h>\nint main(void) { return !fopen("mine", "wx"); }\n')
    assert play_in_turn(command, endings, "-m32", PATIENCE) == (endings, "")
