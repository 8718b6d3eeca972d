"""What runs before and after main is checked, and step 0 is still main's first instruction."""

import pytest

from harness import framewalk, of_type, records, write
from stepper import HOME, LEFT, Stepper

TABLES = """#include <stdlib.h>
struct T { int a[4], n = 0;
    T(int last) { for (int i = 0; i <= last; i++) a[i] = i; }
    ~T() { n = a[-n]; } };
T table(4);
static int seen[2], count = 2;
static void late() { seen[count] = 1; }
int main(int argc, char **argv) {
    atexit(late);
    T local(3);
    return argc + (argv[0] == 0) + 4; }
"""


def test_constructors_destructors_and_handlers_are_checked(tmp_path, bits):
    found = records(write(tmp_path / "a.cpp", TABLES), bits, "--show", "steps")
    findings, steps, end = of_type(found, "finding"), of_type(found, "step"), found[-1]
    assert [(f["kind"], f["line"], f["function"], f["n"] < 0) for f in findings] == [
        ("out-of-bounds", 3, "T::T", True), ("out-of-bounds", 7, "late", False),
        ("out-of-bounds", 4, "T::~T", False)]
    assert (steps[0]["function"], steps[0]["offset"]) == ("main", 0)
    assert [step["n"] for step in steps] == list(range(end["steps"]))
    assert (end["code"], end["exited_in"], end["checked"]) == (5, None, end["steps"])
    assert min(stack["n"] for stack in of_type(found, "stack")) >= 0


def test_at_counts_from_main_and_also_reaches_constructors(tmp_path):
    source = write(tmp_path / "a.cpp", TABLES)
    moments = {at: of_type(records(source, f"--at={at}"), "stack")[0]
               for at in ("0", "T::T", "a.cpp:5", "-1")}
    assert (moments["0"]["n"], moments["0"]["calls"]) == (0, ["main"])
    assert moments["T::T"]["calls"] == ["T::T", "main"]
    assert moments["a.cpp:5"]["n"] < moments["-1"]["n"] == -1
    assert "main" not in moments["-1"]["calls"]


def test_every_view_begins_at_main(tmp_path, browser, recorded):
    source = write(tmp_path / "a.cpp", TABLES)
    page, log = recorded(source)
    shown_at = of_type(log, "finding")[0]["n"] + 1
    steps = log[-1]["steps"]
    with Stepper(source) as stepper:
        stepper.press(LEFT)
        assert stepper.rows[0].endswith(f"step 0/{steps}") and "main(" in stepper.text
        stepper.press("X")
        assert stepper.rows[0].endswith(f"step {shown_at}/{steps}") and "T::T(" in stepper.text
        stepper.press(HOME)
        assert stepper.rows[0].endswith(f"step 0/{steps}")
    seen = browser.open(page)
    assert (seen["n"], browser.text("#total")) == (0, str(steps))
    assert browser.click("#findings button")["n"] == shown_at
    assert "T::T" in browser.text("#bands")
    assert browser.open(page, f"#step={shown_at}")["n"] == shown_at


EARLY = """__attribute__((constructor)) static void early(void) { %s }
int main(void) { for (int i = 0; i < 1000; i++) {} return 0; }
"""


def test_a_constructor_takes_none_of_the_step_limit(tmp_path):
    source = write(tmp_path / "a.c", EARLY % "for (int i = 0; i < 1000; i++) {}")
    assert records(source, "--max-steps", "50", "--show", "summary")[-1]["steps"] == 50


@pytest.mark.parametrize("body, status, words", [
    ("*(volatile int *)0 = 1;", 1, "fault, at step -2"),
    ("for (int i = 0; i < 50000; i++) {}", 0, "before main has begun")])
def test_a_recording_that_never_reaches_main(tmp_path, body, status, words):
    source = write(tmp_path / "a.c", EARLY % body)
    result = framewalk("run", source, "--max-steps", "50", "--error-exitcode", "1")
    assert result.returncode == status and words in " ".join(result.stdout.split())


def test_a_constructor_that_jumps_into_main(tmp_path):
    source = write(tmp_path / "a.s", """early: push %ebp; jmp main
        .globl main; main: pop %ebp; mov $1, %eax; mov $7, %ebx; int $0x80
        .section .init_array, "aw"; .long early""")
    assert records(source, "--svg", tmp_path / "a.svg")[-1]["code"] == 7
