"""Library code runs at full speed, and the recording misses nothing for it."""

import re

import pytest
from harness import ROOT, framewalk, printed, records

PROGRAMS = ROOT / "tests" / "programs"
WITHOUT_NX = {"-m32": "-cpu qemu32,-pae,-apic", "-m64": "-cpu qemu64,-nx,-apic"}


def stacks(log):
    """The calls that were live, each time that they changed."""
    calls = [record["calls"] for record in log if record["type"] == "step"]
    return [now for now, before in zip(calls, [None, *calls]) if now != before]


@pytest.mark.parametrize("link", [[], ["-static"]], ids=["dynamic", "static"])
def test_a_library_is_neither_stepped_nor_counted(bits, link):
    program = [ROOT / "bench/programs/library.c", bits, *link, "--show", "summary"]
    result = framewalk("run", *program, "--", 100, env={"FRAMEWALK_KERNEL_OPTIONS": "measure"})
    traps, steps = map(int, re.search(r"stepped=(\d+) steps=(\d+)", result.stderr).groups())
    assert steps < traps < 5 * steps
    assert records(*program, "--max-steps", steps, "--", 100)[-1]["complete"]
    end = records(*program, "--max-steps", steps - 9, "--", 100)[-1]
    assert (end["steps"], end["complete"]) == (steps - 9, False)


@pytest.mark.parametrize("link", [[], ["-static"]], ids=["dynamic", "static"])
@pytest.mark.parametrize("has_nx", [True, False], ids=["nx", "no-nx"])
def test_every_way_back_is_seen(bits, link, has_nx):
    log = records(PROGRAMS / "frames/ways_back.c", bits, *link, "--show", "steps",
                  env={"FRAMEWALK_QEMU_OPTIONS": "" if has_nx else WITHOUT_NX[bits]})
    assert stacks(log) == [["main"], ["on_another_page", "main"], ["main"], ["at_the_end"]]
    assert printed(log) == "text among code\n"
    assert (log[-1]["status"], log[-1]["code"]) == ("exit", 0)


def test_without_nx_a_trampoline_that_a_library_calls_is_recorded_too(bits):
    usual, old = (records(PROGRAMS / "nested_qsort.c", bits, "--show", "steps",
                          env={"FRAMEWALK_QEMU_OPTIONS": cpu}) for cpu in ("", WITHOUT_NX[bits]))
    assert [record.get("pc") for record in old] == [record.get("pc") for record in usual]


@pytest.mark.parametrize("arguments", [[0], [100], [3, "from a callback"]], ids=str)
def test_calls_that_pthread_exit_left_behind_are_over(bits, arguments):
    log = records(PROGRAMS / "frames/left_behind.c", bits, "--show", "steps", "--", *arguments)
    assert stacks(log)[-1] == ["handler"]


def test_calls_that_a_library_overwrote_go_on(bits):
    log = records(PROGRAMS / "frames/oversorted.c", bits, "--show", "steps")
    assert stacks(log) == [["main"], ["compare", "main"]]
    assert "return-address-overwritten" in [record.get("kind") for record in log]
