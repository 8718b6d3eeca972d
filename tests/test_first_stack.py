"""The first stack: argc, argv, envp, the auxiliary vector and their strings."""

import pytest

from harness import ROOT, write
from lab_runs import contents, lab, number, play, slot_of, values
from stepper import PAGE_UP, UP, Stepper
from test_pictures_svg import Diagram, texts

ENTRY = """.globl NAME
NAME: pop %Rbx
    push $7
    mov $1, %eax
    int $0x80
"""


def names(slots):
    return [slot["name"] for slot in reversed(slots) if slot["kind"] != "padding"]


def test_the_lab_shows_every_part_without_gaps(bits):
    stack = lab("first-stack", bits).deepest()
    slots = stack["first_stack"]
    assert names(slots) == [
        "argc", "argv[0]", "argv[1]", *(f"envp[{i}]" for i in range(4)), "auxiliary vector",
        "random bytes", "argument string 0", *(f"environment string {i}" for i in range(3))]
    for above, below in zip(slots, slots[1:]):
        assert number(below["address"]) + below["size"] == number(above["address"])
    first = {"slots": slots}
    assert values(first, "argc", "argv[1]", "argument string 0") == ["1", "NULL", '"first-stack"']
    string = slot_of(first, "environment string 0")
    assert contents(slot_of(first, "envp[0]")) == number(string["address"])
    pointers = values(stack["frames"][0], "argv", "bottom", "envp")
    assert [value.split(" -> ")[1] for value in pointers] == ["argv[0]", "argc", "envp[0]"]


def test_a_program_that_does_not_look_there_has_none(bits):
    assert "first_stack" not in lab("whacky", bits).deepest()


def test_long_lists_fold_and_changes_show(bits):
    (run,) = play(ROOT / "tests/programs/stacks/first.c", bits, "--", "a,b", *range(30))
    assert (run.kinds, run.ending) == ([], ("exit", 32))
    first = {"slots": run.deepest()["first_stack"]}
    assert values(first, "argv[16..31]", "argv[32]") == ["16 pointers", "NULL"]
    assert values(first, "argv[0]")[0].endswith(' -> "b"')
    assert bytes.fromhex(slot_of(first, "argument string 1")["bytes"]) == b"a\0b\0"
    assert values(first, "auxv[3]") == ["AT_PAGESZ 4096 (the size of a page)"]
    page_size, second = values(run.deepest()["frames"][0], "page_size", "second")
    assert page_size.endswith("-> auxv[3]") and second.endswith('byte 2 of argument string 1 "b"')


@pytest.mark.parametrize("name, options", [("_start", []), ("main", ["-nostdlib", "-Wl,-e,main"])])
def test_at_the_entry_point_the_top_word_is_argc(tmp_path, bits, name, options):
    text = ENTRY.replace("NAME", name).replace("R", "e" if bits == "-m32" else "r")
    (run,) = play(write(tmp_path / "entry.s", text), bits, *options, "--", "x", "y")
    top = [step["slots"][-1] for step in run.steps]
    assert [(slot.get("name"), slot["value"][-1]) for slot in top[:3]] == [
        ("argc", "3"), ("argv[0]", '"'), (None, "7")]
    assert top[0]["address"] == top[2]["address"] and run.ending == ("exit", 3)


def test_the_diagram_leads_from_argv_to_the_strings(tmp_path, bits):
    diagram = Diagram(tmp_path, "first-stack", bits)
    assert diagram.bands[0] == "the first stack"
    targets = dict(diagram.arrows("pointer"))
    assert "argv[0]" in texts(targets[diagram.row("arg char **argv")])
    assert "argument string 0" in texts(targets[diagram.row("argv[0]")])


def test_the_stepper_selects_in_it():
    with Stepper("first-stack", "--", "one") as stepper:
        stepper.press(UP, PAGE_UP, UP, UP)
        assert " in the first stack: argv[1]: " in stepper.words and '→ "one"' in stepper.text
