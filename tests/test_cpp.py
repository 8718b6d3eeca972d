"""C++: names, objects, containers, exceptions, and new and delete."""

import subprocess

import pytest

from harness import ROOT, framewalk, of_type, printed, records, write

PROGRAMS = ROOT / "tests" / "programs" / "homework"


def values(frame):
    return {slot["name"]: slot.get("value") for slot in frame["slots"] if "name" in slot}


def test_a_first_course(bits):
    found = records(PROGRAMS / "classes.cpp", bits, "--show", "steps")
    assert printed(found) == "guard ends\nbottom\nhello youhello you 25 53\n"
    assert not of_type(found, "finding")
    steps = of_type(found, "step")
    assert {step["calls"][0] for step in steps} == {
        "main", "increment", "twice<int>", "greet", "sum", "descend", "guarded", "Guard::~Guard",
        "shapes::Shape::Shape", "shapes::Shape::~Shape", "shapes::Square::Square",
        "shapes::Square::~Square", "shapes::Square::area", "main::{lambda(int, int)#1}::operator()"}
    assert not [step["text"] for step in steps if "<_Z" in step["text"]]
    assert any("<std::vector::at>" in step["text"] for step in steps)
    assert {g["name"] for g in of_type(found, "global")} == {
        "shapes::Shape::made", "vtable for shapes::Shape", "vtable for shapes::Square"}
    assert ["Guard::~Guard", "guarded", "main"] in [step["calls"] for step in steps]

    frames = {}
    for stack in of_type(found, "stack"):
        frames[stack["frames"][0]["function"]] = values(stack["frames"][0])
    assert frames["increment"]["x"].endswith("-> n in main")
    assert frames["shapes::Square::area"]["this"].endswith("-> square in main")
    assert frames["greet"]["name"].endswith('"you"') and frames["greet"]["times"] == "2"
    assert frames["sum"]["numbers"].endswith("-> numbers in main {1, 2, 3}")
    assert frames["sum"]["extra"] == "36"
    main = frames["main"]
    assert "-> vtable for shapes::Square[2]" in main["square"]
    assert main["square"].endswith("id = 1, side = 3}")
    assert (main["numbers"], main["text"]) == ("{1, 2, 3}", '"hello youhello you"')
    assert main["words"] == '{"one", "a word that is too long for the string itself"}'
    assert main["ages"].startswith("bytes ") and main["input"].startswith("bytes ")


SMALL = """namespace n { struct B { static int all; int id = 7; };
struct D : B { int w = 3; ~D() {} void fail(int &x) { throw x; } }; }
static void middle(n::D *p) { int one = 1; p->fail(one); }
int main() {
    n::D d;
    try { middle(&d); } catch (int) {}
    return 0;
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_log_of_an_exception_and_a_destructor(tmp_path, compiler):
    source = write(tmp_path / "a.cc", SMALL)
    result = framewalk("run", source, "--no-intro", "--show", "steps", env={"CC": compiler})
    log = " ".join(result.stdout.split())
    assert "exception unwound n::D::fail and 1 more frame, with no RET, and landed at main+" in log
    assert "n::D d = {id = 7, w = 3}" in log and "int &x = " in log and "no findings" in log
    steps = of_type(records(source, "--show", "steps", env={"CC": compiler}), "step")
    after = max(step["n"] for step in steps if step["calls"][0] == "n::D::~D") + 1
    result = framewalk("run", source, "--at", after, env={"CC": compiler})
    assert "n::D d, destroyed" in result.stdout


def test_at_takes_short_names_also_without_debug_information(tmp_path):
    source = write(tmp_path / "a.cxx", SMALL)
    subprocess.run(["g++", source, "-o", tmp_path / "a.out"], check=True)
    for name in "fail", "n::D::fail":
        (stack,) = of_type(records(tmp_path / "a.out", "--at", name), "stack")
        assert [frame["function"] for frame in stack["frames"]] == ["n::D::fail", "middle", "main"]


def test_correct_programs_get_no_finding(bits):
    found = records(PROGRAMS / "correct.cpp", bits, "--show", "summary")
    assert [finding["message"] for finding in of_type(found, "finding")] == []
    assert found[-1]["code"] == 0


def test_misuse_of_new_and_delete(tmp_path, bits):
    source = write(tmp_path / "a.cpp", """#include <stdlib.h>
        int main() {
        int *many = new int[3], *one = new int, *old = (int *)malloc(4), *twice = new int;
        if (*one == 5) *old = 1;
        *old = many[3];
        delete many;
        free(one);
        delete old;
        delete twice;
        *old = *twice;
        delete twice;
        }""")
    findings = of_type(records(source, bits, "-w", "--show", "summary"), "finding")
    assert [(f["line"], f["kind"]) for f in findings if f["kind"] != "fault"] == [
        (4, "uninitialized-read"), (5, "out-of-bounds"), (6, "bad-free"), (7, "bad-free"),
        (8, "bad-free"), (10, "dangling-pointer"), (10, "dangling-pointer"), (11, "bad-free")]
    for finding, right in zip(findings[2:], ["delete[]", "delete", "free"]):
        assert f"only {right} may take back" in finding["message"]


def test_cout_neither_takes_nor_hides_an_unset_value(tmp_path, bits):
    source = write(tmp_path / "a.cpp", """#include <iostream>
        int main() {
        int few[3], *made = new int[2];
        std::cout << 2.5 << 'c' << "text" << std::flush;
        std::cout << few[1] << std::endl;
        return made[1] > 0; }""")
    findings = of_type(records(source, bits, "-w", "--show", "summary"), "finding")
    assert [(f["line"], f["kind"]) for f in findings] == [
        (5, "uninitialized-read"), (6, "uninitialized-read")]


@pytest.mark.parametrize("made", ["std::vector<int> made{1, 2, 3}", 'std::string made = "abc"'])
def test_a_temporary_that_the_library_gets_hides_no_unset_variable(tmp_path, bits, made):
    source = write(tmp_path / "a.cpp", """#include <string>
        #include <vector>
        int main() { %s;
        int sum;
        for (int each : made) sum += each;
        return sum > 0; }""" % made)
    findings = of_type(records(source, bits, "-w", "--show", "summary"), "finding")
    assert [f["kind"] for f in findings] == ["uninitialized-read"]
    assert "`sum`" in findings[0]["message"]


def test_the_library_may_store_an_equal_value_by_way_of_a_temporary(tmp_path, bits):
    source = write(tmp_path / "a.cpp", """#include <algorithm>
        #include <iterator>
        #include <tuple>
        void leave_zeros() { volatile int zeros[99] = {}; }
        int tied() { int a, b; std::tie(a, b) = std::make_pair(0, 0); return a + b; }
        int filled() { int a[4]; std::fill(std::rbegin(a), std::rend(a), 0); return a[0] + a[3]; }
        int main() { for (auto each : {tied, filled}) { leave_zeros(); if (each()) return 1; } }""")
    assert not of_type(records(source, bits, "-w", "--show", "summary"), "finding")


SHAPES = """struct Shape { %s ~Shape() {} int id = 1; };
struct Rect : Shape { double w = 2, h = 3; };
int main() {
    Shape *s = new Rect;
    delete s;
    return s->id;
}
"""


@pytest.mark.parametrize("virtual, title", [("virtual", "Rect"), ("", "Shape")])
def test_a_derived_object_is_no_array_of_its_base(tmp_path, bits, virtual, title):
    source = write(tmp_path / "a.cpp", SHAPES % virtual)
    log = framewalk("run", source, bits, "-w", "--at", "a.cpp:5").stdout
    assert f"heap block 1: {title}," in log and ("h = 3" in log) == bool(virtual)
    assert "operator delete gave back at a.cpp:5" in " ".join(log.split())


def test_a_method_and_cin_go_too_far(tmp_path, bits):
    source = write(tmp_path / "a.cpp", """#include <iostream>
        struct Stack { int d[3], top = 0; void push(int x) { d[top++] = x; } };
        int main() {
        Stack s; for (int i = 0; i < 4; i++) s.push(9);
        int *a = new int[3];
        for (int i = 0; i <= 3; i++) std::cin >> std::dec >> a[i]; }""")
    findings = of_type(records(source, bits, "--stdin", "-", input="1 2 3 4"), "finding")
    assert [(f["line"], f["kind"]) for f in findings] == [
        (2, "out-of-bounds"), (6, "out-of-bounds")]
