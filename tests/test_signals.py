"""What is shown of signal handlers. test_programs.py and test_oracle.py compare them with Linux."""

import pytest

from harness import ROOT, records
from lab_runs import Run, contents, lab, number, play, slot_of
from stepper import PAGE_UP, Stepper

PROGRAMS = ROOT / "tests/programs/signals"


def test_the_signal_frame_holds_the_interrupted_registers(bits):
    run = lab("signal-frame", bits)
    handler = run.call("on_alarm")
    stopped, resumed = run.steps[handler[0]["n"] - 1], run.after(handler[-1])
    assert run.output == "signal 14, and still 42\n"
    assert "A signal came before this instruction" in stopped["sentence"]
    assert handler[0]["calls"] == ["on_alarm", "wait_for", "main"]
    assert resumed["regs"] == stopped["regs"] and resumed["calls"] == ["wait_for", "main"]

    saved = {s["name"]: contents(s) for s in handler[0]["slots"] if s["kind"] == "signal-frame"}
    registers = {name: number(value) for name, value in stopped["regs"].items()}
    registers["eflags"] &= ~0x100  # the trap flag is framewalk's
    assert registers.items() <= saved.items()
    assert {slot["writer"] for slot in handler[0]["slots"][1:]} == {stopped["n"]}
    assert slot_of(handler[0], "return-address")["value"].endswith("the sigreturn trampoline")

    inner, outer = run.deepest()["frames"][:2]
    top = inner["slots"][0]
    assert number(top["address"]) + top["size"] == number(outer["slots"][-1]["address"])
    assert slot_of(outer, "answer")["value"] == "42"


def test_the_stepper_starts_a_handler_at_the_stack_pointer():
    with Stepper("signal-frame") as stepper:
        stepper.go_to("on_alarm")
        assert "◄esp" in stepper.text and "saved esp → wait_for" in stepper.text
        stepper.press(PAGE_UP, PAGE_UP)
        assert "the signal frame, pushed by the kernel" in stepper.text


def test_a_handler_in_assembly_changes_the_saved_registers(bits):
    [run] = play(PROGRAMS / "bare.S", bits, "-nostdlib", "-static")
    assert (run.ending, run.kinds) == (("exit", 4), [])
    story = " ".join(step["sentence"] for step in run.steps)
    assert "a fault: the kernel pushed a signal frame for SIGILL and started handler" in story
    assert f"ADD changed the saved {'eip' if bits == '-m32' else 'rip'} to" in story
    assert story.count("had the kernel restore the saved registers") == 1
    assert run.steps[-1]["calls"] == ["_start"]


@pytest.mark.parametrize(
    "how, ending, kind, function",
    [
        ("quit", ("exit", 11), None, None),
        ("crash", ("signal", 11), "fault", "crash"),
        ("dig", ("signal", 11), "stack-overflow", "dig"),
        ("overrun", ("exit", 11), "return-address-overwritten", "overrun"),
    ],
)
def test_only_a_fault_that_no_handler_takes_is_a_finding(bits, how, ending, kind, function):
    run = Run(records(PROGRAMS / "mistakes.c", bits, "--show", "summary", "--", how))
    found = {finding["kind"]: finding["function"] for finding in run.findings}
    assert run.ending == ending
    assert found.get(kind) == function and bool(found) == bool(kind)
    assert ("fault" in found) == (kind == "fault")
