"""--svg, and the checks on a picture's file."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ROOT, framewalk, records

PROGRAMS = ROOT / "tests/programs/pictures"
SVG = "{http://www.w3.org/2000/svg}"


def texts(node):
    return [text.text for text in node.iter(SVG + "text")]


def groups(node, kind):
    return [group for group in node.iter(SVG + "g") if group.get("class") == kind]


def bottom(box):
    return int(box.get("y")) + int(box.get("height"))


class Diagram:
    def __init__(self, folder, *args):
        path = folder / "stack.svg"
        self.log = records(*args, "--svg", path)
        self.root = ElementTree.parse(path).getroot()
        self.words = " ".join(texts(self.root))
        self.bands = [texts(band)[0] for band in groups(self.root, "band")]
        self.rows = groups(self.root, "slot") + groups(self.root, "held")

    def row(self, word):
        (row,) = [row for row in self.rows if word in texts(row)]
        return row

    def row_at(self, y):
        boxes = [(row, row.find(SVG + "rect")) for row in self.rows]
        (row,) = [row for row, box in boxes if 0 < y - int(box.get("y")) < int(box.get("height"))]
        return row

    def arrows(self, kind):
        """The rows that each arrow starts and ends at."""
        found = []
        for arrow in groups(self.root.find(SVG + "g[@transform]"), kind):
            tip = re.match(r"M\d+ (\d+)", arrow[-1].get("d"))
            found.append((self.row_at(int(arrow[1].get("cy"))), self.row_at(int(tip[1]))))
        return found

    def record(self, kind):
        return next(record for record in self.log if record["type"] == kind)


def test_every_slot_of_the_deepest_stack_is_drawn(tmp_path, bits):
    diagram = Diagram(tmp_path, "recursion", bits)
    deepest = next(record for record in diagram.log if record.get("reason") == "deepest")
    frames = deepest["frames"][::-1]
    slots = [slot for frame in frames for slot in frame["slots"]]
    rows = [texts(row) for row in groups(diagram.root, "slot")]
    assert diagram.bands[:5] == ["main"] + ["factorial"] * 4
    assert [int(row[0], 16) for row in rows] == [int(slot["address"], 16) for slot in slots]
    assert [row[3] for row in rows if row[2] == "arg int n"] == ["4", "3", "2", "1"]
    assert f"step {deepest['n']} of" in diagram.words


def test_the_copy_of_a_return_address_says_why_it_is_there(tmp_path):
    assert "after realigning" in texts(Diagram(tmp_path, "recursion").row("return copy"))


def test_each_saved_frame_pointer_has_an_arrow_to_its_value(tmp_path, bits):
    links = Diagram(tmp_path, "recursion", bits).arrows("link")
    assert len(links) == 4
    for start, end in links:
        assert texts(start)[3].startswith(f"0x{texts(end)[0]} →")


def test_the_stack_and_frame_pointers_are_marked(tmp_path):
    diagram = Diagram(tmp_path, "swap")
    assert texts(diagram.row("ebp"))[1:3] == ["ebp+0", "saved ebp"]
    assert texts(diagram.row("esp"))[1:3] == ["ebp-4", "saved ebx"]


def test_swap_points_at_both_globals(tmp_path, bits):
    pointers = Diagram(tmp_path, "swap", bits).arrows("pointer")
    starts = ["ebp+8", "ebp+12"] if bits == "-m32" else ["rdi", "rsi"]
    for start, name in zip(starts, ["int zip1", "int zip2"]):
        assert [texts(end)[1] for row, end in pointers if start in texts(row)] == [name]


def test_the_first_finding_is_the_default_moment(tmp_path, bits):
    diagram = Diagram(tmp_path, "overflow", bits)
    smashed = [texts(row)[2] for row in diagram.rows if "overwritten" in texts(row)]
    assert smashed == ["return address", "saved ebp" if bits == "-m32" else "saved rbp"]
    assert '("NNNN")' in texts(diagram.row("int neighbor"))[-1]
    assert diagram.record("finding")["message"] in diagram.words


def test_a_trampoline_shows_its_code_and_its_chain(tmp_path, bits):
    diagram = Diagram(tmp_path, "nested", bits)
    trampoline = diagram.row("trampoline")
    pointers = diagram.arrows("pointer")
    assert "code → bar, static chain → k in foo" in texts(trampoline)
    assert any("jmp" in line for line in texts(trampoline))
    assert (diagram.row("arg int (*p)(int)"), trampoline) in pointers
    k = "int k" if bits == "-m32" else "arg int k"
    assert [texts(end)[2] for start, end in pointers if start is trampoline] == [k]


def test_register_arguments_and_the_red_zone(tmp_path):
    diagram = Diagram(tmp_path, "sysv64")
    assert texts(diagram.row("rdi")) == ["rdi", "on entry", "long a", "1"]
    assert diagram.words.index("arg long g") < diagram.words.index("red zone")
    assert diagram.words.index("red zone") < diagram.words.index("arg long a")
    outline = groups(diagram.root, "band")[1].findall(SVG + "rect")[-1]
    lowest = diagram.row("rbp,rsp").find(SVG + "rect")
    assert bottom(outline) == bottom(lowest)


def test_a_dangling_pointer_points_into_dead_stack(tmp_path):
    diagram = Diagram(tmp_path, "dangling")
    assert "dead stack" in diagram.bands
    assert (diagram.row("int *kept"), diagram.row("1234")) in diagram.arrows("pointer")


@pytest.mark.parametrize(
    "moment, words",
    [("swap_in_c", "before swap_in_c+"), ("swap.c:19", "swap.c:19  *xp = t1;"), ("0", "step 0 of")],
)
def test_at_chooses_the_moment(tmp_path, moment, words):
    assert words in Diagram(tmp_path, "swap", "--at", moment).words


def test_intel_syntax(tmp_path):
    assert "mov ebp,esp" in Diagram(tmp_path, "swap", "--at", "1", "--intel").words


@pytest.mark.parametrize("depth", [100, 5000])
def test_folded_frames_are_counted(tmp_path, depth):
    diagram = Diagram(tmp_path, PROGRAMS / "long.c", "-DCOUNT=2", f"-DDEPTH={depth}")
    folded = int(re.search(r"(\d+) frames left out", diagram.words)[1])
    assert diagram.bands[0] == "main"
    assert diagram.bands.count("descend") + folded == depth
    assert diagram.bands.count("descend") < 10


def test_a_frame_without_slots_says_so(tmp_path):
    source = tmp_path / "bare.s"
    source.write_text(".globl main\nmain: push $stray; ret\n.type stray, @function\nstray: ud2\n")
    assert "nothing on the stack" in Diagram(tmp_path, source, "--at", "2").words


def test_a_programs_text_stays_text(tmp_path):
    diagram = Diagram(tmp_path, PROGRAMS / "markup.c", "--at", "markup.c:15")
    known = {"svg", "title", "defs", "pattern", "g", "rect", "path", "circle", "text"}
    assert {node.tag.removeprefix(SVG) for node in diagram.root.iter()} == known
    assert '"<!-- ]]> &amp; a -> b"' in texts(diagram.root)
    assert "</script><img" in diagram.words
    assert "größe" in diagram.bands


def test_the_log_and_the_status_stay_as_they_are(tmp_path):
    plain = framewalk("run", "overflow", "--json")
    drawn = framewalk(
        "run", "overflow", "--json", "--svg", tmp_path / "a.svg", "--html", tmp_path / "a.html"
    )
    assert (drawn.returncode, drawn.stdout) == (139, plain.stdout)
    assert (tmp_path / "a.svg").read_text().startswith("<?xml")
    assert (tmp_path / "a.html").read_text().startswith("<!DOCTYPE html>")


@pytest.mark.parametrize("option", ["--svg", "--html"])
@pytest.mark.parametrize(
    "args, reason",
    [
        (["swap", "missing/out"], "cannot write missing/out: No such file or directory"),
        (["swap", "."], "cannot write .: Is a directory"),
        (["swap", "whacky", "out"], "draws one program, not 2"),
        (["swap", "mine.c"], "would write over mine.c"),
        (["swap", "mine.tpp"], "would write over mine.tpp"),
        (["./ready", "ready"], "would write over ready"),
    ],
)
def test_a_bad_file_is_refused_before_the_run(tmp_path, option, args, reason):
    precious = Path("/usr/bin/true").read_bytes()
    for name in "mine.c", "ready":
        (tmp_path / name).write_bytes(precious)
    result = framewalk("run", *args[:-1], option, args[-1], cwd=tmp_path)
    assert (result.returncode, result.stdout) == (125, "")
    assert reason in result.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [precious] * 2


def test_one_file_cannot_hold_both(tmp_path):
    result = framewalk("run", "swap", "--svg", "out", "--html", "./out", cwd=tmp_path)
    assert result.returncode == 125
    assert "both name out" in result.stderr


def test_a_full_disk_is_an_error():
    result = framewalk("run", "swap", "--svg", "/dev/full")
    assert result.returncode == 125
    assert "cannot write /dev/full: No space left on device" in result.stderr


def test_a_failed_run_keeps_the_older_picture(tmp_path):
    path = tmp_path / "stack.svg"
    path.write_text("older")
    assert framewalk("run", "swap", "--at", "nowhere", "--svg", path).returncode == 125
    assert path.read_text() == "older"


@pytest.mark.parametrize("program, kept", [
    ("nested", ["trampoline", "arg int (*p)(int)", "static chain", "arg int x"]),
    ("recursion", ["4", "3", "2", "1"]),
    ("overflow", ["char buffer[8]", "overwritten", "out-of-bounds"]),
    (PROGRAMS / "folds.c", ["main", "return address"]),
])
def test_a_slide_has_large_type_and_keeps_what_matters(tmp_path, bits, program, kept):
    diagram = Diagram(tmp_path, program, bits, "--slide")
    _, _, width, height = map(int, diagram.root.get("viewBox").split())
    assert width * 9 == height * 16
    assert min(int(text.get("font-size")) for text in diagram.root.iter(SVG + "text")) >= (
        14 * width / 960)
    assert set(kept) <= set(texts(diagram.root))
    assert "rows left out" in diagram.words or program == "overflow"


def test_the_slide_of_a_recursion_has_its_whole_chain_and_its_depths(tmp_path, bits):
    diagram = Diagram(tmp_path, "recursion", bits, "--slide")
    assert len(diagram.arrows("link")) == 4
    assert [texts(band)[1] for band in groups(diagram.root, "band")[1:5]] == [
        f"depth {depth}" for depth in range(2, 6)]


def test_a_lab_chooses_its_moment(tmp_path, bits):
    assert {".data", ".bss", ".rodata"} <= set(Diagram(tmp_path, "sections", bits).bands)
    assert "growing" in Diagram(tmp_path, "alloca", bits).bands
    returns = Diagram(tmp_path, "returns", bits)
    assert [texts(returns.row(f"big.{member}"))[-1] for member in "xyz"] == ["7", "8", "9"]
    assert re.search(r"returns.c:\d+\W+the end of give_struct", returns.words)


def test_arrows_to_one_slot_each_have_a_head_and_a_lane(tmp_path):
    arrows = groups(Diagram(tmp_path, "nested", "-m64").root.find(SVG + "g[@transform]"), "pointer")
    tips = sorted(int(re.match(r"M\d+ (\d+)", arrow[-1].get("d"))[1]) for arrow in arrows)
    assert len(tips) >= 4 and min(b - a for a, b in zip(tips, tips[1:])) >= 8


def test_every_arrow_outside_a_string_is_a_real_one(tmp_path):
    source = tmp_path / "a.c"
    source.write_text(r"""int main(void) {
        struct { char quote, *one, *two; } s = {'"', "\" -> ", " -> "};
        return 0; }""")
    words = Diagram(tmp_path, source, "--at", "a.c:3").words
    assert (words.count("→ .rodata"), words.count("->")) == (2, 2)
