"""What the map works out and GDB cannot confirm: whose code it is, and how arguments arrive."""

import pytest
from harness import ROOT, framewalk, of_type, records
from oracle import build

PROGRAMS = ROOT / "tests/programs/map"


def functions_run(log):
    return {step["function"] for step in of_type(log, "step") if "thunk" not in step["function"]}


@pytest.mark.parametrize("options", ["-g0", "-g0 -O2 -static", "-O2 -fpie -static-pie"])
def test_only_the_users_code_and_data_are_own(options, bits, tmp_path):
    program = build([PROGRAMS / "owned.c"], [bits, *options.split()], tmp_path)
    log = records(program, "--show", "steps")
    assert functions_run(log) == {"main", "divide", "rarely", "farewell"}
    assert {row["name"] for row in of_type(log, "global")} == {"counter", "divisor", "visits"}
    assert log[-1]["code"] == 5


@pytest.mark.parametrize("options", ["-O0", "-O2 -fpie -pie"])
def test_stripping_changes_no_frame(options, bits, tmp_path):
    def steps(*more):
        program = build([PROGRAMS / "owned.c"], [bits, *options.split(), *more], tmp_path)
        return of_type(records(program, "--show", "steps"), "step")

    # Without names, libgcc and atexit cannot be told from own code, so they are stepped too.
    def frames(run):
        return [(s["pc"], s["offset"], s["depth"], s["cfa"]) for s in run if s["pc"] in shared]

    named = steps()
    shared = {step["pc"] for step in named if "thunk" not in step["function"]}
    assert frames(steps("-s")) == frames(named)


def test_plain_labels_and_data_in_code(bits):
    log = records(PROGRAMS / "untyped.S", bits, "-nostdlib", "--show", "steps")
    steps = of_type(log, "step")
    assert functions_run(log) == {"_start", "twice", "indirect"}
    mnemonics = [step["text"].split()[0] for step in steps if step["function"] != "_start"]
    assert mnemonics == ["push", "jmp", "call", "pop", "pop", "ret"] * 2 + ["ret"]
    assert max(step["depth"] for step in steps) == 2
    assert {(row["name"], row["size"]) for row in of_type(log, "global")} >= {("greeting", 6)}
    assert (of_type(log, "finding"), log[-1]["code"]) == ([], 7)


ARGUMENTS = {
    "special": {"a": "65 'A'", "b": "2.5", "c": "3", "d": "4", "e": "5"},
    "registers": {"a": "11", "b": "12", "c": "13.5", "d": "14", "e": "15"},
    "usual": {
        "a": "{left = 21, right = 22}",
        "b": "23.5",
        "c": "24",
        "d": "25.5",
        "e": "{first = 26, second = 27, third = 28}",
    },
}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_arguments_are_known_at_the_first_instruction(compiler, level, bits):
    log = records(PROGRAMS / "passing.c", bits, level, "--show", "steps", env={"CC": compiler})
    entries = {step["function"]: step for step in of_type(log, "step") if step["offset"] == 0}
    for function, expected in ARGUMENTS.items():
        places = entries[function]["slots"] + entries[function]["held"]
        filled = [row for row in places if row.get("name") in expected and "value" in row]
        found = {row["name"]: row["value"] for row in filled}
        assert found == expected, function


def test_assembly_shows_the_argument_registers_that_it_reads():
    log = records(PROGRAMS / "registers.s", "-m64", "--at", "pick")
    (stack,) = of_type(log, "stack")
    pick, main = ({row["in"]: row["value"] for row in frame["held"]} for frame in stack["frames"])
    cfa = stack["frames"][0]["cfa"]
    assert pick == {"rdi": "-5", "rsi": f"{cfa} -> main's frame", "xmm0": "0.5"}
    assert (main, log[-1]["code"]) == ({}, 42)


def patched(program, offset, replacement):
    return program[:offset] + replacement + program[offset + len(replacement):]


MACHINE_OFFSET, AARCH64 = 18, b"\xb7\x00"
DAMAGE = {
    "cut in the header": (lambda program: program[:30], "truncated"),
    "cut in the code": (lambda program: program[:4200], "truncated"),
    "cut at the end": (lambda program: program[:-10], "truncated"),
    "foreign": (lambda program: patched(program, MACHINE_OFFSET, AARCH64), "x86"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_gets_one_line(damage, bits, tmp_path):
    change, cause = DAMAGE[damage]
    program = build([PROGRAMS / "owned.c"], [bits], tmp_path)
    program.write_bytes(change(program.read_bytes()))
    result = framewalk("run", program)
    assert result.returncode == 125
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr
