"""Rows, files, overlapping copies, missing results, mismatched calls and the cause of an overflow.

Each is named on its line, and programs that only look like it get no finding.
"""

import re

import pytest
from harness import ROOT, records, write
from test_findings import findings, marked_line
from test_verdicts import clean_run

PROGRAMS = ROOT / "tests/programs/findings"
MISTAKES, OVERFLOWS = PROGRAMS / "mistakes.c", PROGRAMS / "overflows.c"
MARKED = {number: found.groups() for number, line in enumerate(MISTAKES.read_text().split("\n"), 1)
          if (found := re.search(r"\S\s+/\* ([a-z-]+): (.*) \*/", line))}


def test_each_mistake_is_named_on_its_line(bits):
    found = findings(MISTAKES, bits, "-w", "--", "wrong")
    assert sorted(finding["line"] for finding in found) == list(MARKED)
    for finding in found:
        kind, words = MARKED[finding["line"]]
        assert finding["kind"] == kind and words in finding["message"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_their_twins_and_look_alikes_get_no_finding(bits, compiler, level):
    clean_run(MISTAKES, bits, level, "-w", "--show", "summary", env={"CC": compiler})


def test_assembly_may_cross_labels_and_keep_registers_on_purpose(bits):
    clean_run(PROGRAMS / "labels.S", bits, "-w", "--show", "summary")


def test_a_loop_that_clears_its_own_counter_is_named(tmp_path):
    source = write(tmp_path / "a.s", """.globl main
        main: mov i, %ecx
              movl $7, marks(, %ecx, 4)
              incl i
              cmpl $3, i
              jbe main
              ret
        .data
        marks: .long 0, 0, 0
        i:     .long 0\n""")
    assert [(finding["kind"], finding["line"]) for finding in findings(source)] == [
        ("out-of-bounds", 3)]


def test_a_recursion_that_c_calls_has_no_results_of_its_own(tmp_path):
    driver = write(tmp_path / "main.c", "int fact(int); int main(void) { return !fact(4); }")
    fact = write(tmp_path / "fact.s", """.globl fact
        fact: mov 4(%esp), %ecx
              mov $1, %eax
              cmp $1, %ecx
              jle 1f
              lea -1(%ecx), %eax
              push %eax
              call fact
              add $4, %esp
              imul %ecx, %eax
        1:    ret\n""")
    assert [(finding["kind"], finding["line"]) for finding in findings(driver, fact)] == [
        ("clobbered-register-read", 10)]


DEFINED = """int area(int width, int height) { return width * height; }
    int half(double n) { return n > 2; }
    int first(const char *text, unsigned count) { return *text; }
    int old(mark, part) char mark; float part; { return mark; }\n"""


def test_a_declaration_that_disagrees_is_named_at_the_call(tmp_path, bits):
    main = write(tmp_path / "main.c", """int area(int), half(float), first(char *, int);
        int old(int, double); int main(void) { first("a", 1); old('a', 1.5);
        half(3);
        area(2); }""")
    found = findings(main, write(tmp_path / "shapes.c", DEFINED), bits, "-w")
    half, area = (finding for finding in found if finding["kind"] == "mismatched-call")
    assert (found[0], half["line"], area["line"]) == (half, 3, 4)
    assert "`half(double n)` at shapes.c:2, but declared here as `half(float)`" in half["message"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_call_without_a_prototype_is_judged_by_what_it_passes(tmp_path, bits, compiler):
    main = write(tmp_path / "main.c", """int area(), half(), old(); int main(void) {
        half(3);
        area(2);
        half(3.0); old('a', 1.5); area(area(1, 2), 3); }""")
    found = findings(main, write(tmp_path / "shapes.c", DEFINED), bits, "-w", env={"CC": compiler})
    half, area = (finding for finding in found if finding["kind"] == "mismatched-call")
    assert (half["line"], area["line"]) == (2, 3)
    assert "passes no `double n`" in half["message"] and "passes no `int height`" in area["message"]


@pytest.mark.parametrize("way, words", [
    ("large", "`double samples[2000000]` takes 16000000 bytes, more than all of the 8 MiB"),
    ("sized", "takes 12000000 bytes"),
    ("nested", "each of the 9 calls of nested"),
    ("stuck", "never change: each call is `stuck(n = 1, mark = 120 'x')`"),
    ("settles", "from call 4 on, each is `settles(low = 7, high = 8)`"),
    ("passes", "arguments do change"),
])
def test_a_stack_overflow_is_reported_at_its_cause(bits, way, words):
    (finding,) = findings(OVERFLOWS, bits, "--", way)
    assert (finding["kind"], finding["function"]) == ("stack-overflow", way)
    assert finding["line"] == marked_line(OVERFLOWS, way) and words in finding["message"]


def test_the_same_functions_may_stay_inside_the_stack(bits):
    clean_run(OVERFLOWS, bits, "-w", "--show", "summary")


def test_a_copy_of_a_negative_size_is_named_even_if_it_comes_back(tmp_path):
    source = write(tmp_path / "a.c", """#include <string.h>
        int main(int argc, char **argv) {
            static int a[400];
            memmove(a + 200, a + 201, -argc * sizeof *a); }""")
    first = next(r for r in records(source, "-m64", "-w") if r["type"] == "finding")
    assert (first["kind"], first["line"]) == ("out-of-bounds", 4)
    assert "2 GiB or more" in first["message"]
