"""System calls by name, and the trap frame on the kernel's stack."""

import re

import pytest

from harness import ROOT, framewalk
from lab_runs import lab, log, number, play
from stepper import END, Stepper
from test_pictures_svg import Diagram, texts

TRAPS = ROOT / "tests/programs/stacks/traps.c"


def contents(trap):
    return {word["name"]: number(word["contents"]) for word in trap["frame"]}


def by_cpu(trap):
    return [word["name"][-2:] for word in trap["frame"] if word["pushed_by"] == "cpu"]


def test_the_frame_holds_the_registers_of_that_step(bits):
    run = lab("trap-frame", bits)
    assert (run.kinds, run.ending, run.output) == ([], ("exit", 0), "hello\n")
    traps = run.of_type("trap")
    assert [(trap["name"], trap["result"]) for trap in traps] == [("write", 6), ("write", -9)]
    for trap in traps:
        step, saved = run.steps[trap["n"]], contents(trap)
        pc = "eip" if run.word == 4 else "rip"
        expected = {name: number(value) for name, value in step["regs"].items()}
        expected[pc] = number(run.after(step)["pc"])
        if run.word == 8:
            expected["rflags"] = expected.pop("eflags")
            expected["r11"] = expected["rflags"] & ~0x100  # the program gets no trap flag
            expected["rcx"] = expected[pc]
        assert {name: saved[name] for name in expected} == expected
        assert (saved["cs"] & 3, saved["ss"] & 3, saved["error code"]) == (3, 3, 0)
        addresses = [number(word["address"]) for word in trap["frame"]]
        assert addresses == list(range(addresses[0], addresses[-1] - 1, -run.word))
        assert addresses[-1] > (0xc0000000 if run.word == 4 else 1 << 63)
        assert by_cpu(trap) == (["ss", "sp", "gs", "cs", "ip"] if run.word == 4 else [])
    assert re.search(r'write\(1, 0x\w+ -> "hello\\n", 6\), which returned 6\.',
                     run.steps[traps[0]["n"]]["sentence"])


def test_the_log_draws_the_first_call_and_tells_the_next(bits):
    text = log("trap-frame", bits)
    assert text.count("from the TSS") == 1
    assert ("SYSCALL put rip in rcx" in text) == (bits == "-m64")
    assert "6) returns -9 (EBADF, a bad descriptor)" in text
    assert "TSS" not in log("whacky", bits)


@pytest.mark.parametrize("cause, vector, error, place", [
    ("write", 14, 6, "main+"), ("library", 14, 4, "libc.so"), ("divide", 0, None, "main+")])
def test_calls_by_int_80_and_faults(bits, cause, vector, error, place):
    (run,) = play(TRAPS, bits, "--", cause)
    *calls, fault = run.of_type("trap")
    assert [(call["name"], call["result"]) for call in calls] == [
        ("open", -2), ("write", -14), (None, -38), *[("getpid", 100)] * 20]
    assert re.search(r'open\(.*"missing", 0x0, 0644\) returns -2 \(ENOENT', calls[0]["message"])
    assert calls[1]["arguments"] == ["0x1", "0x10", "0x3"] and len(by_cpu(calls[1])) == 5
    assert (fault["vector"], fault["n"]) == (vector, len(run.steps) - 1)
    assert len(by_cpu(fault)) == (5 if error is None else 6)
    assert contents(fault)["error code"] == (error or 0) and place in fault["frame"][4]["value"]


def test_the_log_leaves_out_later_calls_but_not_the_fault():
    text = framewalk("run", TRAPS, "--", "write").stdout
    assert len(re.findall("^System call", text, re.M)) == 16 and "are left out" in text
    assert text.index("!! fault") < text.index("Exception 14") < text.index("a write, page not")


def test_the_diagram_leads_from_the_frame_to_the_programs_stack(tmp_path, bits):
    step = lab("trap-frame", bits).of_type("trap")[0]["n"]
    diagram = Diagram(tmp_path, "trap-frame", bits, "--at", step)
    assert "trap frame" in diagram.bands
    targets = dict(diagram.arrows("pointer"))
    sp, top = ("esp", "saved ebx") if bits == "-m32" else ("rsp", "return address")
    (saved,) = [row for row in diagram.rows if texts(row)[1] == sp]
    assert top in texts(targets[saved])


def test_the_stepper_shows_it_at_that_step_only():
    step = lab("trap-frame").of_type("trap")[0]["n"]
    with Stepper("trap-frame") as stepper:
        stepper.press("k")
        assert f"The next is step {step}:" in stepper.words
        stepper.go_to(step)
        assert "trap frame (k)" in stepper.rows[0] and "ebx: 1 (argument 1)" in stepper.text
        stepper.press(END)
        assert "None is to come" in stepper.words and "(k)" not in stepper.rows[0]
