"""What a finding about memory tells the student, in every view, and what gets none."""

import pytest
from harness import ROOT, framewalk, records, write
from stepper import Stepper
from test_findings import findings, marked_line
from test_pictures_svg import Diagram, texts

MISUSE, IDIOMS = (ROOT / "tests/programs/findings" / name for name in ("misuse.c", "idioms.c"))
TEXTBOOK = "-w -g -fno-pie -no-pie -fno-stack-protector".split()


def at(mark, lines_before=0):
    return f"misuse.c:{marked_line(MISUSE, mark) - lines_before}"


NEED_FACTS = "member", "literal", "copied", "pair"


@pytest.mark.parametrize("name", NEED_FACTS)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_without_facts_an_object_is_a_whole_variable(built, compiler, bits, name):
    found = findings(built(MISUSE, compiler, bits, *TEXTBOOK), "--", name)
    assert [finding for finding in found if "." in finding.get("variable", "")] == []


@pytest.mark.parametrize("build", ["gcc", "clang"])
@pytest.mark.parametrize("name, kind, variable, words", [
    ("far", "out-of-bounds", "table", "`table[4]` is one past the end of `int table[4]`"),
    ("before", "out-of-bounds", "values", "`values[-1]` is one before the start of `int values[4]"),
    ("member", "out-of-bounds", "who.name",
     "3 bytes past the end of `char name[4]` in `struct person who`; it wrote over `who.age`."),
    ("literal", "out-of-bounds", "title", "past the end of `char title[4]`"),
    ("copied", "out-of-bounds", "to", "2 bytes past the end of `char to[6]`"),
    ("rows", "out-of-bounds", "people", "`people[2].age` is past the end"),
    ("pair", "out-of-bounds", "table.keys", "it wrote 0 over `table.values[0]`"),
    ("sized", "out-of-bounds", "values", "`values[3]` is one past the end of `int values[]` (12 "),
    ("reserved", "out-of-bounds", None, f"bytes that alloca gave at {at('reserved', 1)}"),
    ("block", "out-of-bounds", None,
     f"one past the end of the 12-byte block that malloc returned at {at('block', 1)}; it wrote 9"),
    ("unended", "out-of-bounds", "letters", "No NUL ends the string in `char letters[3]`"),
    ("inner", "dangling-pointer", "brief", f"which ended with its block, after {at('ends')}"),
    ("freed", "dangling-pointer", None, f"which free gave back at {at('freed', 1)}"),
    ("twice", "bad-free", None, f"which free gave back at {at('twice', 1)} already"),
    ("partly", "uninitialized-read", "some", "reads `some[1]`, which was never given a value"),
    ("floating", "uninitialized-read", "some", "reads `some[1]`, which was never given a value"),
    ("failed", "uninitialized-read", "number", "reads `number`, which was never given a value"),
    ("missing", "uninitialized-read", None, "asks for argument 3 of the call, which was not"),
    ("wild", "fault", None, "wild reads through `copy`, which is NULL"),
], ids=lambda value: value if str(value).isalpha() else "")
def test_a_finding_speaks_the_sources_words(built, build, bits, name, kind, variable, words):
    """From source with GCC, and as the ready ELF of Clang."""
    is_ready = build == "clang" and name not in NEED_FACTS
    program = [built(MISUSE, build, bits, *TEXTBOOK)] if is_ready else [MISUSE, bits, "-w"]
    first, *others = findings(*program, "--", name)
    assert (first["kind"], first["function"]) == (kind, name)
    assert (first["line"], first.get("variable")) == (marked_line(MISUSE, name), variable)
    assert words in first["message"]
    assert first["count"] == (100 if name == "far" else 1)
    if name == "wild":
        assert f"That NULL was made in wild, at {at('made')}." in first["message"]
    if name not in ("copied", "rows", "reserved"):  # these may go on to damage what the frame saved
        assert others == []


def test_a_value_shows_its_unset_parts_after_a_library_call(built, bits):
    (finding,) = findings(built(MISUSE, "gcc", bits, *TEXTBOOK), "--", "partly")
    (slot,) = [slot for slot in finding["frames"][0]["slots"] if slot.get("name") == "some"]
    assert slot["value"] == "{3, ?, ?}"


def test_a_pointer_past_an_array_makes_no_alloca_space(tmp_path, bits):
    source = write(tmp_path / "leaf.c", "int main() { long two[2] = {0}, *end = two + 2; }")
    log = framewalk("run", source, bits).stdout
    assert "long *end" in log and "alloca" not in log


def test_the_log_and_the_diagram_mark_the_array_and_its_neighbour(tmp_path, bits):
    log = " ".join(framewalk("run", "off-by-one", bits).stdout.replace("<- esp", "").split())
    assert "int total = 36 [written out of bounds]" in log
    assert "squares[5] = 25 [bounds broken]" in log
    diagram = Diagram(tmp_path, "off-by-one", bits)
    assert "written out of bounds" in " ".join(texts(diagram.row("int total")))
    assert "bounds broken" in " ".join(texts(diagram.row("squares[5]")))
    assert "bounds" not in " ".join(texts(diagram.row("int i")))


def test_the_stepper_marks_them_too(bits):
    (finding,) = findings("off-by-one", bits)
    with Stepper("off-by-one", bits, columns=120, rows=40) as stepper:
        stepper.go_to(finding["n"] + 1)
        assert [row for row in stepper.rows if "total" in row and "outside" in row]
        assert [row for row in stepper.rows if "squares" in row and "bounds broken" in row]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_idioms_that_look_like_misuse_get_no_finding(bits, compiler, level):
    log = records(IDIOMS, "-w", bits, level, "--show", "summary", env={"CC": compiler})
    assert [record["message"] for record in log if record["type"] == "finding"] == []
    assert (log[-1]["status"], log[-1]["code"], log[-1]["complete"]) == ("exit", 0, True)


@pytest.mark.parametrize("use, kinds", [(0, []), (1, ["uninitialized-read"])])
def test_optimised_code_may_load_what_it_does_not_use(tmp_path, bits, use, kinds):
    source = write(tmp_path / "a.c", f"""__attribute__((noipa)) void leave_alone(int *p) {{}}
        int main(void) {{
            int value, copy;
            leave_alone(&value);
            asm volatile("mov %1, %0" : "=r"(copy) : "m"(value));
            return {use} && copy == 42;
        }}""")
    found = [each for each in records(source, bits, "-O2") if each["type"] == "finding"]
    assert [each["kind"] for each in found] == kinds
    assert all("`value`" in each["message"] and each["line"] == 5 for each in found)
