"""What is said to be in a register is in it: a call's result, and a variable."""

import re

import pytest
from harness import of_type, records, write
from pages import PROGRAMS
from test_pictures_svg import Diagram, texts

HIDDEN = "through a hidden pointer, which is in "
RESULTS = {  # the value, and its place on i386 and on x86-64
    "whole": ("-3", "in eax", "in rax"),
    "wide": ("5000000000", "in edx:eax", "in rax"),
    "single": ("0.125", "in st0", "in xmm0"),
    "extended": ("0.25", "in st0", "in st0"),
    "pair": ("{x = 1, y = 2}", HIDDEN + "eax", "in rax"),
    "longs": ("{low = 3, high = 4}", HIDDEN + "eax", "in rdx:rax"),
    "reals": ("{a = 1, b = 1.5}", HIDDEN + "eax", "in xmm1:xmm0"),
    "mixed": ("{real = 0.5, whole = 9}", HIDDEN + "eax", "in rax:xmm0"),
    "big": ("{a = 1, b = 2, c = 3}", HIDDEN + "eax", HIDDEN + "rax"),
}


@pytest.mark.parametrize("compiler, level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_a_result_is_given_unless_it_may_have_been_dropped(bits, compiler, level):
    log = records(PROGRAMS / "results.c", bits, level, "--show", "steps", env={"CC": compiler})
    told = {step["function"]: found[1] for step in of_type(log, "step")
            if (found := re.search(r"the result was (.*)\.$", step["sentence"]))}
    wanted = {name: f"{value} {places[bits == '-m64']}"
              for name, (value, *places) in RESULTS.items()}
    in_ax = "in eax" if bits == "-m32" else "in rax"
    assert told == wanted | {"main": f"0 {in_ax}"} | (
        {"unused": f"42 {in_ax}"} if level == "-O0" else {})


def test_a_register_variable_is_shown_only_while_the_register_is_its_own(tmp_path, bits):
    source = write(tmp_path / "a.c", """
        int twice(int n) { register int i = n + 1; register int j = i * 2; return j; }
        int main(void) { register int k = 77; return twice(3) + k - 85; }""")
    shown = {(held["name"], held["value"]) for step in of_type(
        records(source, bits, "--show", "steps"), "step") for held in step["held"]}
    assert {("k", "77")} <= shown <= {("k", "77"), ("n", "3"), ("i", "4"), ("j", "8")}


def test_a_constant_is_in_no_register_now(tmp_path):
    source = write(tmp_path / "a.c", "int main(int argc, char **v) { int k = 5; return argc / k; }")
    diagram = Diagram(tmp_path, source, "-m64", "-O2", "--at", "0")
    assert texts(diagram.row("int k")) == ["constant", "int k", "5"]
    assert ["rdi", "now", "int argc", "1"] in map(texts, diagram.rows)
