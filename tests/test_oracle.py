"""GDB on the host is an independent witness: every step must agree with it."""

import copy
import re

import lab_runs
import pytest
from harness import ROOT
from oracle import Comparison, build, run_both

LABS = ROOT / "labs"
PROGRAMS = ROOT / "tests/programs/oracle"
TIMED = {"signal-frame", "two-threads"}  # Linux runs these differently each time


def lab_builds():
    return [(name, bits) for name, sizes in lab_runs.LABS.items() for bits in sizes
            if name not in (*TIMED, *lab_runs.KERNEL_LABS)]


def assert_agreement(runs):
    comparison = Comparison(runs)
    assert not comparison.problems, "\n".join(comparison.problems[:12])
    return comparison.checks


@pytest.mark.parametrize("name, size", lab_builds())
def test_lab_agrees(name, size, tmp_path):
    sources = sorted(LABS.glob(f"{name}.[cS]"))
    stated = re.findall(r"// framewalk: (.*)", "".join(path.read_text() for path in sources))
    options = " ".join([*stated, size]).split()
    stdin = LABS / f"{name}.stdin"
    if (LABS / f"{name}.hex").exists():
        stdin = tmp_path / "input"
        stdin.write_bytes(bytes.fromhex(re.sub("#.*", "", (LABS / f"{name}.hex").read_text())))
    program = build(sources, options, tmp_path)
    runs = run_both(program, "-O2" in options, stdin if stdin.exists() else "/dev/null")
    assert assert_agreement(runs)["calls"] >= 10


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", sorted(path.stem for path in PROGRAMS.glob("*.c")))
def test_program_agrees(name, compiler, level, bits, tmp_path):
    source = PROGRAMS / f"{name}.c"
    program = build([source], [bits, level], tmp_path, compiler)
    alignment = 64 if "_Alignas" in source.read_text() else 16
    runs = run_both(program, level != "-O0", alignment=alignment)
    checks = assert_agreement(runs)
    assert runs.findings == []
    assert checks["calls"] >= len(runs.ours) - 2
    assert level != "-O0" or min(checks["variable"], checks["value"], checks["text"]) > 20


@pytest.mark.parametrize("options", ["-static", "-fpie -pie -fno-plt", "-gdwarf-4 -Os"])
def test_other_builds_agree(options, bits, tmp_path):
    program = build([PROGRAMS / "callbacks.c"], [bits, *options.split()], tmp_path)
    assert_agreement(run_both(program, "-Os" in options))


def test_contexts_agree(bits, tmp_path):
    runs = run_both(build([ROOT / "tests/programs/stacks/contexts.c"], [bits], tmp_path), False)
    checks = assert_agreement(runs)
    assert runs.findings == []
    assert checks["calls"] >= len(runs.ours) - 2
    assert checks["value"] > len(runs.ours)


def test_handlers_agree(bits, tmp_path):
    runs = run_both(build([ROOT / "tests/programs/signals/handlers.c"], [bits], tmp_path), False)
    checks = assert_agreement(runs)
    assert runs.findings == []
    assert checks["calls"] >= len(runs.ours) - 2
    assert checks["alignment"] == 8 and min(checks["saved"], checks["interrupted"]) > 100


@pytest.fixture(scope="module")
def whacky(tmp_path_factory):
    return run_both(build([LABS / "whacky.c"], ["-m32"], tmp_path_factory.mktemp("oracle")), False)


def slot_of(step, **wanted):
    return next(slot for slot in step["slots"] if wanted.items() <= slot.items())


def shifted(address):
    return hex(int(address, 16) + 4)


# For each kind of check, one way to falsify a step in which c has just become 7.
LIES = {
    "pc": lambda step: step.update(pc=shifted(step["pc"])),
    "height": lambda step: step["regs"].update(esp=shifted(step["regs"]["esp"])),
    "calls": lambda step: step["calls"].pop(),
    "cfa": lambda step: step.update(cfa=shifted(step["cfa"])),
    "line": lambda step: step.update(line=step["line"] + 1),
    "variable": lambda step: slot_of(step, name="c").update(name="b"),
    "value": lambda step: slot_of(step, name="c").update(bytes="08000000"),
    "text": lambda step: slot_of(step, name="c").update(value="8"),
    "written": lambda step: slot_of(step, name="c").update(written=False),
    "tiling": lambda step: step["slots"].remove(slot_of(step, kind="saved-register")),
    "return-address": lambda step: slot_of(step, kind="return-address").update(kind="padding"),
    "coverage": lambda step: step["slots"].remove(min(step["slots"], key=lambda s: s["address"])),
}


@pytest.mark.parametrize("check", LIES)
def test_oracle_catches_a_lie(whacky, check):
    assert not Comparison(whacky).problems
    runs = copy.deepcopy(whacky)
    seven = {"name": "c", "bytes": "07000000"}.items()
    LIES[check](next(s for s in runs.ours if any(seven <= slot.items() for slot in s["slots"])))
    assert any(problem.startswith(check) for problem in Comparison(runs).problems)


def test_oracle_catches_a_lost_step(whacky):
    runs = copy.deepcopy(whacky)
    runs.ours.pop()
    assert Comparison(runs).problems[0].startswith("steps")
