"""Several stacks: each keeps its frames while it waits, in every view."""

import re
from functools import cache
from itertools import groupby

import pytest

from harness import ROOT, framewalk, write
from lab_runs import lab, play, values
from stepper import PAGE_DOWN, PAGE_UP, UP, Stepper
from test_pictures_svg import Diagram, texts

PROGRAMS = ROOT / "tests/programs/stacks"
WAITING = "context-switch.c:35"  # main is about to print, and count waits


def turns(run):
    """The stack and the calls right after each switch."""
    return [(stack, "<".join(next(steps)["calls"]))
            for stack, steps in groupby(run.steps, lambda step: step["stack"])]


@cache
def contexts(*options):
    return play(PROGRAMS / "contexts.c", *options)[0]


def test_the_lab_resumes_count_as_it_was(bits):
    run = lab("context-switch", bits)
    home = (0, "switch_to<main")
    assert turns(run) == [(0, "main"), (1, "switch_to"), home, (1, "switch_to<yield<count"), home]
    assert run.output == "round 1: 10\nround 2: 20\n"
    calls = [step for step in run.steps if step["function"] == "count" and "call" in step["text"]]
    assert [values(step, "n") for step in calls] == [["10"], ["20"]]
    (waiting,) = run.deepest()["waiting"]
    assert (run.deepest()["stack"], waiting["stack"]) == (1, 0)
    assert waiting["calls"] == ["switch_to", "main"]
    assert values(waiting["frames"][1], "round") == ["2"]
    sentences = " ".join(step["sentence"] for step in run.steps)
    assert "had ready and went to count." in sentences and "stored 10 in n." in sentences


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_contexts_in_globals_the_heap_and_locals(bits, level):
    run = contexts(bits, level)
    assert (run.kinds, run.ending) == ([], ("exit", 0))
    rounds = ["body", "yield<body", "yield<body"]
    expected = [(first + who, calls) for first, count in ((1, 3), (3, 3), (5, 2))
                for calls in rounds[:count] for who in (0, 1)]
    expected += [(1, "brief"), (2, "jumper"), (2, "jumper")]
    assert [turn for turn in turns(run) if turn[0]] == expected
    assert all(calls.endswith("main") for stack, calls in turns(run) if stack == 0)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_switches_in_assembly(bits, level):
    (run,) = play(PROGRAMS / "by_hand.c", ROOT / "labs/context-switch.S", bits, level)
    assert (run.kinds, run.ending) == ([], ("exit", 0))
    expected = [(stack, calls) for pair in ((1, 2), (3, 4), (2, 1))
                for calls in ("switch_to", "switch_to<task") for stack in pair]
    assert [turn for turn in turns(run) if turn[0]] == expected + [(5, "call_on")] * 2


@pytest.mark.parametrize("bits, memory", [("-m32", "local"), ("-m32", "heap"), ("-m64", "heap"),
                                          ("-m64", "global")])
def test_mistakes_are_found_across_stacks(bits, memory):
    source = PROGRAMS / "mistakes.c"
    (run,) = play(source, bits, "--", memory)
    marked = [(match[1], number) for number, line in enumerate(source.read_text().split("\n"), 1)
              if (match := re.search(r"/\* ([a-z]+-[a-z-]+) \*/", line))]
    assert [(finding["kind"], finding["line"]) for finding in run.findings] == marked
    assert run.ending == ("exit", 0)
    messages = " ".join(finding["message"] for finding in run.findings)
    assert "`int lent` in lend," in messages and "`marks[1]`" in messages
    assert "smash_both's return address" in messages
    waiting = [stack["calls"] for stack in run.findings[0]["waiting"]]
    assert waiting == [["lend_and_wait"]], "the stacks that were given back are gone"


def test_a_switch_in_c_to_a_stack_just_below_leaves_what_lies_between(tmp_path):
    source = write(tmp_path / "below.c", """
        int main(void) {
            char *stack = __builtin_malloc(4096), *top = stack + 4096;
            int *between = __builtin_calloc(1, 4);
            char *other = __builtin_malloc(4096) + 4096;
            void *old;
            __asm__ volatile("mov %%esp,%0; mov %1,%%esp; mov %2,%%esp; mov %0,%%esp"
                             : "=&r"(old) : "r"(other), "r"(top));
            return *between ? 1 : 0;
        }""")
    (run,) = play(source)
    assert (run.kinds, run.ending) == ([], ("exit", 0))


def test_the_log_says_where_each_stack_lies():
    last = [step for step in contexts("-m32", "-O0").steps if step["stack"] == 6][-1]
    log = framewalk("run", PROGRAMS / "contexts.c", "--at", last["n"]).stdout
    assert re.findall(r"^Stack .*", log, re.M) == [
        "Stack 0 waits in take_turns.",
        "Stack 5 waits in yield. It lies in the variable stacks of in_locals.",
        "Stack 6 runs. It lies in the variable stacks of in_locals.",
    ]
    assert re.findall(r"int count = (\d+)", log) == ["7", "8"]


def test_the_diagram_leads_from_a_saved_pointer_to_the_waiting_frame(tmp_path, bits):
    diagram = Diagram(tmp_path, "context-switch", bits, "--at", WAITING)
    assert diagram.bands[:2] == ["Stack 0 runs.", "main"]
    assert "1 waits in switch_to. It lies in the global variable count_stack." in diagram.words
    assert diagram.bands[3:6] == ["count", "yield", "switch_to"]
    targets = dict(diagram.arrows("pointer"))
    saved = "saved edi" if bits == "-m32" else "saved r15"
    assert saved in texts(targets[diagram.row("void *count_sp")])


def test_the_stepper_selects_in_a_waiting_stack_and_steps_over_a_switch():
    steps = lab("context-switch").steps
    call = next(step["n"] for step in steps if "<switch_to>" in step["text"])
    with Stepper("context-switch") as stepper:
        stepper.go_to(call)
        stepper.press("n")
        assert steps[stepper.step]["calls"] == ["main"]
        assert stepper.step > call + 30 and "Stack 0 runs." in stepper.text
        stepper.press(UP, PAGE_UP, PAGE_UP, PAGE_UP)
        assert "Stack 1 waits in switch_to." in stepper.text and "int n = 10" in stepper.text
        stepper.press(PAGE_DOWN, PAGE_DOWN, PAGE_DOWN)
        assert " in main: " in stepper.words
        stepper.press("N")
        assert stepper.step == call
