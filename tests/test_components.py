"""Elements and members are rows at their own addresses, and every arrow ends on the right one."""

import re

import pytest
from harness import framewalk, printed, write
from pages import PROGRAMS
from shapes import POINTER, Program
from stepper import DOWN, UP, Stepper
from test_pictures_svg import Diagram, groups, texts

COMPONENTS = PROGRAMS / "components.c"
LOG_ROW = re.compile(r"(?m)^  ([0-9a-f]{8,12}) +[+-]\d+ +[0-9a-f]* +(\S+) = (\S+)")

# Each row's words, and the rows that each arrow's dot and head lie in on the screen.
GEOMETRY = """
const rows = [...document.querySelectorAll('#bands .row')];
const label = row => row.querySelector('.label').firstChild.textContent;
const rowOf = part => {
    const {top, bottom} = part.getBoundingClientRect(), y = (top + bottom) / 2;
    return label(rows.find(row => row.getBoundingClientRect().top < y &&
                                  y < row.getBoundingClientRect().bottom));
};
return [rows.map(row => [row.querySelector('.address').textContent, label(row),
                         row.querySelector('.value').textContent]),
        [...document.querySelectorAll('#arrows .pointer')].map(
            arrow => [rowOf(arrow.querySelector('circle')), rowOf(arrow.lastChild)])];
"""


def cells(row):
    """A diagram's row as address, label and value."""
    words = [word for word in texts(row)
             if not re.fullmatch(r"([er][bs]p|cfa)([+-]\d+|,.*)?", word)]
    return words[0], words[1], words[-1]


def rows_of(diagram):
    return [cells(row) for row in groups(diagram.root, "slot")]


def arrows_of(diagram):
    return [(cells(start)[1], cells(end)[1]) for start, end in diagram.arrows("pointer")]


def look_in(function):
    lines = COMPONENTS.read_text().split("\n")
    start = next(i for i, line in enumerate(lines) if line.startswith(f"void {function}("))
    return f"components.c:{lines.index('    look();', start) + 1}"


def assert_true(program, output, rows, arrows=None):
    """Against what the program itself printed."""
    places = {name: int(address, 16) for name, address, _ in map(str.split, output.splitlines())}
    rows = [(address, label.removeprefix(POINTER), value) for address, label, value in rows]
    leaves = [row for row in rows if row[1] in places]
    assert len(leaves) >= 8
    for address, label, value in leaves:
        wanted = program.values.get(label, "NULL")
        assert int(address, 16) == places[label], label
        assert value.split()[0] == (hex(places[wanted]) if wanted in places else str(wanted)), label
    if arrows is not None:
        assert {tuple(end.removeprefix(POINTER) for end in arrow) for arrow in arrows} == {
            (name, target) for name, target in program.values.items() if target in places}


@pytest.mark.parametrize("seed", [0, 2])
def test_generated_programs_are_drawn_as_they_lie(browser, tmp_path, bits, seed):
    program = Program(seed + 100 * (bits == "-m64"))
    args = write(tmp_path / "shapes.c", program.source), bits, "--at", "look"
    diagram = Diagram(tmp_path, *args, "--html", tmp_path / "run.html")
    output = printed(diagram.log)
    assert_true(program, output, rows_of(diagram), arrows_of(diagram))
    browser.open(tmp_path / "run.html", "#moment")
    assert_true(program, output, *browser.run(GEOMETRY))
    if not seed:
        browser.press("d")
        assert_true(program, output, *browser.run(GEOMETRY))
        assert_true(program, output, LOG_ROW.findall(framewalk("run", *args).stdout))


def test_members_have_padding_and_arrows_of_their_own(tmp_path, bits):
    diagram = Diagram(tmp_path, COMPONENTS, bits, "--at", look_in("list"))
    rows = [(int(address, 16), *words) for address, *words in rows_of(diagram)]
    tail = next(address for address, label, _ in rows if label == "tail.mark")
    assert [(address - tail, *words) for address, *words in rows if "tail" in words[0]] == [
        (8, "tail.next", "NULL"), (4, "tail.value", "2"), (1, "padding in tail", "3 bytes"),
        (0, "tail.mark", "116 't'")]
    assert "struct node tail" in texts(diagram.row("tail.mark"))
    assert cells(diagram.row("both[2]"))[2] == "?"
    assert sorted(arrows_of(diagram)) == [
        ("both[0]", "head.value"), ("both[1]", "tail.value"), ("head.next", "tail.mark")]


def test_strings_bit_fields_and_unions(tmp_path):
    diagram = Diagram(tmp_path, COMPONENTS, "--at", look_in("mixed"))
    values = {label: value for _, label, value in rows_of(diagram)}
    assert values["one.name"] == '"Ada"'
    assert values["one.low..high"] == "{low = 5, high = 17}"
    assert values["one.apart"] == "200"
    assert values["one.either"].startswith("{whole = 7")
    assert values["one.(unnamed)"] == "{half = 3}"
    assert values["bits[2]"].startswith("2")
    assert 'char text[24] = "hello world"' in diagram.words
    assert arrows_of(diagram) == [("char *word", "text[6]")]


ENDS = """struct pair { short halves[2]; int whole; } pair;
int main(void)
{
    char word[4] = "abc", *end = word + 4, *last = word + 3;
    long long grid[2][2] = {0}, *past = grid[1] + 2, *row = grid[0] + 2;
    short *member = pair.halves + 2;
    int *whole = &pair.whole, *block = __builtin_malloc(12), *behind = block + 3;
    return 0;
}
"""


def test_a_pointer_past_an_arrays_end_names_the_array(tmp_path, bits):
    log = framewalk("run", write(tmp_path / "a.c", ENDS), bits, "--at", "a.c:8").stdout
    said = re.findall(r"\*(\w+) = 0x[^=]*?just past (\S+)", " ".join(log.split()))
    assert dict(said) == {"end": "word[3]", "past": "grid[1][1]", "member": "pair.halves[1]",
                          "behind": "heap"}


def test_a_long_array_keeps_open_what_is_pointed_at_or_was_written_last(tmp_path, bits):
    diagram = Diagram(tmp_path, COMPONENTS, bits, "--at", look_in("folded"))
    rows = [row for row in rows_of(diagram) if row[1].startswith("many[")][::-1]
    assert [label[5:-1] for _, label, _ in rows] == [
        "0", "1..499", "500", "501..699", "700", "701..899", "900", "901..39999", "40000",
        "40001..99998", "99999"]
    for address, label, _ in rows:
        assert int(address, 16) - int(rows[0][0], 16) == 4 * int(re.search(r"\d+", label)[0])


def test_a_slide_gives_up_elements_before_the_return_address(tmp_path):
    source = write(tmp_path / "a.c", """int main(void) {
        int g[3][4] = {{1}}, h[4] = {2}, *first = g[0], *middle = &g[1][1];
        return *first - *middle; }""")
    diagram = Diagram(tmp_path, source, "--slide", "--at", "a.c:3")
    assert "return address" in texts(diagram.root) and "rows left out" in diagram.words
    assert sorted(arrows_of(diagram)) == [("int *first", "g[0][0]"), ("int *middle", "g[1][1]")]


def test_a_crowded_slide_keeps_the_way_back(tmp_path):
    names = ", ".join(f"v{i} = {i}" for i in range(30))
    source = write(tmp_path / "a.c", f"""int main(void) {{
        int {names}; for (int gone = 0; gone < 1; gone++) {{}}
        return 0; }}""")
    diagram = Diagram(tmp_path, source, "-m64", "--slide", "--at", "a.c:3")
    labels = [label for _, label, _ in rows_of(diagram)]
    assert labels[:2] == ["return address", "saved rbp"] and "int gone" not in labels


def test_an_overflow_climbs_to_the_return_address(browser, recorded, tmp_path):
    source = write(tmp_path / "a.c", """int i;
        void fill(void) { int v[4]; for (i = 0; i < 6; i++) v[i] = 100 + i; }
        int main(void) { fill(); }""")
    page, log = recorded(source, show="summary")
    browser.open(page)
    hit = [row for seen in browser.walk(log[-1]["steps"] - 1) for band in seen["bands"]
           for row in band["rows"] if band["name"] == "fill" and "changed" in row["classes"]][-6:]
    assert [row["label"] for row in hit] == [
        "v[0]", "v[1]", "v[2]", "v[3]", "saved ebp", "return address"]
    assert ["damaged" in row["classes"] for row in hit] == [False] * 4 + [True] * 2


def test_a_loop_is_seen_climbing_with_each_elements_own_writer(browser, recorded):
    page, _ = recorded(COMPONENTS, "--at", "components.c:79", show="summary")
    start = browser.open(page, "#moment")["n"]
    changes = [(seen["n"], row) for seen in browser.walk(340) for band in seen["bands"]
               for row in band["rows"] if {"changed", "component"} <= set(row["classes"])]
    assert [(row["label"], row["value"].split()[0]) for _, row in changes] == (
        [(f"numbers[{i}]", str(100 + i)) for i in range(30)] +
        [(f"letters[{i}]", str(ord("a") + i)) for i in range(6)])
    step, row = changes[0]
    browser.open(page, f"#step={start + 100}")
    assert f"last written by step {step - 1}" in browser.click(
        f"#slot-{int(row['address'], 16):#x}")["detail"]


def test_the_stepper_selects_an_overwritten_variable_first(tmp_path, bits):
    source = write(tmp_path / "a.c", """int main(void) {
        struct { int few[2], kept; } both = {{0}, 77};
        for (int i = 0; i < 3; i++) both.few[i] = 4;
        return 0; }""")
    with Stepper(source, bits) as stepper:
        stepper.press("x")
        stepper.press(UP)
        assert re.search(r">.*kept = 4", stepper.text)


def test_the_stepper_selects_an_element(bits):
    with Stepper(COMPONENTS, bits, rows=40) as stepper:
        stepper.go_to(look_in("grid"))
        found = re.findall(r"([0-9a-f]{4,}) .* cells\[(\d)\]\[(\d)\] = (\d+)", stepper.text)
        lowest = int(found[-1][0], 16)
        assert [(int(address, 16) - lowest, *map(int, rest)) for address, *rest in found][::-1] == [
            (12 * i + 4 * j, i, j, 10 * i + j + 10) for i in range(2) for j in range(3)]
        stepper.press(DOWN)
        for _ in range(8):
            if not re.search(r">.*cells\[1\]\[0\]", stepper.text):
                stepper.press(UP)
        stepper.press("w")
        assert "$0x14," in next(row for row in stepper.rows if "mov" in row and "►" in row)
