"""--blank and --beside."""

import base64
import gzip
import json
import re
from xml.etree import ElementTree

import pytest
from harness import assert_refused, framewalk, printed, records, write
from test_pictures_svg import SVG, bottom, groups, texts

SQUARES = r"""#include <stdio.h>
#include <stdlib.h>
static int square(int v)
{
    int result = v * v;
    return result;
}
__attribute__((noinline)) int total(int *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int term = square(values[i]);
        sum += term;
    }
    return sum;
}
int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
int main(int argc, char **argv)
{
    int values[4] = {SEED, 2, 3, argc};
    long *block = malloc(sizeof *block);
    *block = getchar();
    int answer = total(values, 3 + argc);
    printf("%d %ld %d\n", answer, *block, fib(7 + argc));
    free(block);
}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write(tmp_path_factory.mktemp("squares") / "squares.c", SQUARES)


def places(root):
    return [texts(row)[0] for kind in ("slot", "held")
            for row in groups(root, kind)]


@pytest.mark.parametrize("options", [["-m32"], ["-m64", "--slide"]])
def test_a_blank_has_the_keys_boxes_and_no_answer(source, tmp_path, options):
    for name, more in ("key", []), ("blank", ["--blank"]):
        framewalk("run", source, "-DSEED=4711", "--at=square", "--svg", tmp_path / name, *options,
                  *more)
    key, blank = (ElementTree.parse(tmp_path / name).getroot() for name in ("key", "blank"))
    assert "4711" in texts(key) and groups(key, "pointer")
    assert len(places(blank)) == len(places(key))
    assert "--slide" in options or places(blank) == places(key)  # a slide may have no addresses
    assert len(groups(blank, "block")) == len(groups(key, "block")) == 1
    allowed = "Fill in the stack|function|address|name|value|[0-9a-f]{8,}|rdi|on entry|left out"
    assert [word for word in blank.itertext() if word.strip() and not re.fullmatch(allowed, word)
            ] == []
    assert {box.get("fill") for band in groups(blank, "band") + groups(blank, "block")
            for box in band.iter(SVG + "rect")} == {"#ffffff", "none"}
    assert not groups(blank, "link") and not groups(blank, "pointer")


ANSWERS = r"""#include <stdlib.h>
struct node { struct node *left, *right; };
int main(void)
{
    int few[4] = {0}, *number = &few[SEED], late;
    char word[8] = "abcdefg", *letter = word;
    struct node *one = calloc(1, sizeof *one), *two = calloc(1, sizeof *two);
    if (number == few + 1)
        one->left = two, late = 1;
    else
        two->right = one;
    return *number + *letter;
}
"""


def test_other_answers_leave_the_blank_as_it_is(tmp_path):
    """Where pointers lead, what has been written and how blocks are linked all differ."""
    source = write(tmp_path / "a.c", ANSWERS)
    for seed in "13":
        framewalk("run", source, "-DSEED=" + seed, "--at=a.c:12", "--svg", tmp_path / seed,
                  "--blank")
    assert (tmp_path / "1").read_text() == (tmp_path / "3").read_text()
    assert len(groups(ElementTree.parse(tmp_path / "1").getroot(), "block")) == 2


def test_a_blank_opens_an_array_where_its_key_does(tmp_path):
    source = write(tmp_path / "a.c", "int main(void) { int a[50] = {0}, *p = a + 20; return *p; }")
    for name, more in ("key", []), ("blank", ["--blank"]):
        framewalk("run", source, "--at=main", "--svg", tmp_path / name, *more)
    key, blank = (ElementTree.parse(tmp_path / name).getroot() for name in ("key", "blank"))
    assert "a[20]" in texts(key) and places(blank) == places(key)


def rows_of(build):
    return [row for frame in build["frames"] for row in frame["rows"]]


def joined(comparison):
    """Each name with the rows that it has in either build; of a recursion, the innermost."""
    sides = [rows_of(build) for build in comparison["builds"]]
    found = {}
    for join in comparison["joins"]:
        ends = [side[first:last + 1] for side, (first, last) in zip(sides, join["rows"])]
        assert {row["name"] for end in ends for row in end} == {join["name"]}
        found[join["name"]] = ends
    return found


def titles(comparison, build):
    return [frame["function"] or frame["title"] for frame in comparison["builds"][build]["frames"]]


def parts(page):
    return {name: gzip.decompress(base64.b64decode(text)) for name, text in
            re.findall(r'id="(\w+)" type="application/gzip">([^<]*)<', page.read_text())}


@pytest.fixture(scope="module")
def optimised(source):
    page, diagram = source.with_suffix(".html"), source.with_suffix(".svg")
    log = records(source, "-DSEED=5", "--beside", "-m64 -O2", "--at=squares.c:13#3", "--html", page,
                  "--svg", diagram, input="A, and a SECRET that nobody reads")
    return log, page, ElementTree.parse(diagram).getroot()


def test_both_builds_stand_in_the_same_round_of_a_loop(optimised):
    *runs, comparison = optimised[0]
    assert [r["arch"] for r in runs if r["type"] == "start"] == ["i386", "x86-64"]
    assert printed(runs) == "39 65 21\n" * 2
    assert [build["line"] for build in comparison["builds"]] == [13, 13]
    assert "Optimised code mixes lines" in comparison["message"]
    assert "int values[4]" in [row["note"] for row in rows_of(comparison["builds"][0])]
    variables = joined(comparison)
    for name, value in ("sum", 29), ("term", 9):
        (plain,), (fast,) = variables[name]
        assert plain["value"] == str(value) and plain["offset"].startswith("cfa-")
        assert re.fullmatch(rf"no slot: {value} is in r\w+", fast["value"]) and "size" not in fast


def test_every_stop_is_at_one_line_and_agrees_on_the_loops_values(optimised):
    stops = json.loads(parts(optimised[1])["run"])["stops"]
    assert all(len({build["line"] for build in stop["builds"]}) == 1 for stop in stops[1:])
    sums = [[rows[0]["value"] for rows in joined(stop)["sum"]] for stop in stops
            if stop["builds"][0]["line"] == 13]
    assert [plain for plain, _ in sums] == ["0", "25", "29", "38"]
    assert all(fast.startswith(f"no slot: {plain} is") for plain, fast in sums)
    inlined = next(stop for stop in stops if "square" in titles(stop, 0))
    assert titles(inlined, 1) == ["main", "total", "no frame: square is inlined into total"]
    assert joined(inlined)["v"][1][0]["note"] == "of square"
    # The optimiser has made fewer calls of fib, so its inner ones have no twin.
    assert max(titles(stop, 0).count("fib") for stop in stops) == 1


SORT = r"""__attribute__((noinline)) void swap(int *a, int *b)
{
    int t = *a; *a = *b; *b = t;
}
__attribute__((noinline)) void sort(int *v, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n - i; j++)
            if (v[j] > v[j + 1])
                swap(&v[j], &v[j + 1]);
}
int main(int argc, char **argv)
{
    int v[4] = {9, argc, 7, 3};
    __asm__("" : "+m"(v));
    sort(v, 3 + argc);
    return v[0] - 1;
}
"""


def test_a_loops_head_is_not_matched_by_chance(tmp_path):
    """The inner loop begins four times, and its test comes after a swap four times as well."""
    framewalk("run", write(tmp_path / "a.c", SORT), "--beside=-m64 -O2", "--html", tmp_path / "a")
    stops = json.loads(parts(tmp_path / "a")["run"])["stops"]
    in_sort = [stop for stop in stops if "sort" in titles(stop, 0)]
    assert len(in_sort) > 10
    for stop in in_sort:
        plain, fast = ([row["value"] for row in rows_of(build) if row["label"].startswith("v[")]
                       for build in stop["builds"])
        assert plain == fast and len(plain) == 4, stop["message"]


def test_a_variable_that_is_described_in_part_is_not_said_to_lack_a_slot(tmp_path):
    source = write(tmp_path / "a.c", """__attribute__((noipa)) int use(int n) { return n; }
        int main(int argc, char **argv) {
            struct { int known, other; } pair;
            pair.known = 9;
            return use(argc) - pair.known + 8;
        }""")
    result = framewalk("run", source, "--beside=-O2", "--at", "use", "--json")
    assert result.stdout.count('no known place') == 1


def test_a_recursion_that_became_a_loop_is_not_matched_in_reverse(tmp_path):
    source = write(tmp_path / "a.c", """int fib(int n)
    {
        if (n < 2)
            return n;
        int a = fib(n - 1);
        int b = fib(n - 2);
        return a + b;
    }
    int main(int argc, char **argv) { return fib(argc + 4) - 5; }""")
    framewalk("run", source, "--beside=-m64 -Os", "--html", tmp_path / "a")
    stops = json.loads(parts(tmp_path / "a")["run"])["stops"]
    lines = {stop["builds"][0]["line"] for stop in stops}
    assert 5 in lines and 7 not in lines


def test_a_line_joins_the_rows_of_one_variable(optimised):
    (*_, comparison), _, root = optimised
    rows = [(row.find(SVG + "rect"), " ".join(texts(row))) for kind in ("slot", "no-slot")
            for row in groups(root, kind)]
    lines = [path.get("d") for path in root.iter(SVG + "path") if path.get("class") == "join"]
    assert len(lines) == len(comparison["joins"]) >= 7
    for line, join in zip(lines, comparison["joins"]):
        for x, top, low in (map(int, end) for end in re.findall(r"M(-?\d+) (\d+)V(\d+)", line)):
            touched = [words for box, words in rows if (int(box.get("x")) > 0) == (x > 0)
                       and int(box.get("y")) < low and bottom(box) > top]
            assert touched and all(re.search(rf"\b{join['name']}\b", words) for words in touched)


def test_a_step_by_line_moves_both_builds(browser, optimised):
    page = optimised[1]
    assert b"SECRET" not in b"".join(parts(page).values())
    see = """const sums = [...document.querySelectorAll('.row')].filter(
                 (row) => row.querySelector('.label').firstChild.data === 'int sum');
             const boxes = sums.map((row) => row.querySelector('.value').getBoundingClientRect());
             const isJoined = [...document.querySelectorAll('#joins path')].some((path) => {
                 const {top, bottom} = path.getBoundingClientRect();
                 return Math.abs(top - Math.min(...boxes.map((box) => box.top))) < 6 &&
                     Math.abs(bottom - Math.max(...boxes.map((box) => box.bottom))) < 6;
             });
             return [...sums.map((row) => row.lastChild.textContent.match(/\\d+/)?.[0]),
                     isJoined];"""
    browser.load(page.as_uri())
    browser.wait(lambda: browser.text("#sentence"))
    assert browser.run(see) == ["29", "29", True]
    for key, expected in ("s", "38"), ("S", "29"):
        browser.driver.switch_to.active_element.send_keys(key)
        assert browser.text("#source .current .gutter") != "13"
        for _ in range(8):
            if browser.text("#source .current .gutter") != "13":
                browser.hit(f"[data-key={key}]")
        assert browser.run(see) == [expected, expected, True]
    assert browser.complaints() == []


def test_the_protector_moves_a_variable_out_of_reach():
    result = framewalk("run", "overflow", "--beside=-fstack-protector-strong")
    lines = result.stdout.partition("-- Side by side --\n")[2].splitlines()
    left, right = ("\n".join(line.partition(" | ")[side] for line in lines) for side in (0, 2))
    assert result.returncode == 139 and max(map(len, lines)) <= 80
    assert "canary OVERWRITTEN" in right and "canary" not in left
    number = re.search(r"int neighbor = 1313754702 +(\[\d\])", left)[1]
    assert number in re.search("int neighbor = 0 .*", right)[0]


def test_arguments_move_into_registers():
    comparison = records("swap", "--beside=-m64", "--at=swap_in_c")[-1]
    assert "swap_in_c is at its fullest" in comparison["message"]
    (narrow,), (wide,) = joined(comparison)["yp"]
    assert (narrow["offset"], narrow["size"]) == ("ebp+12", 4)
    assert (wide["offset"][:4], wide["size"], wide["note"]) == ("rbp-", 8, "came in rsi")


def test_a_tail_call_has_no_frame():
    comparison = records("optimized", "--beside=-O0", "--at=inner")[-1]
    assert titles(comparison, 1) == ["main", "outer", "middle", "inner"]
    assert titles(comparison, 0)[2] == "no frame: middle has jumped to inner, in a tail call"
    assert [(n["offset"], n["value"]) for n, in joined(comparison)["n"]] == [("cfa+0", "22")] * 2


def test_a_moment_without_a_twin_is_said_to_have_none(source):
    comparison = records(source, "-DSEED=1", "--beside=-O2", "--at=fib#4")[-1]
    assert re.match("Nothing in the second build .* an earlier moment", comparison["message"])


def test_runs_that_are_cut_short_still_meet_at_a_first_time(tmp_path):
    source = write(tmp_path / "a.c", "volatile int seen;\n__attribute__((noinline)) void f(int n)\n"
                   "{\nseen = n;\n}\nint main() { for (int i = 0; i < 9999; i++) f(i); }")
    comparison = records(source, "--beside=-O2", "--max-steps=1000", "--at=a.c:4")[-1]
    assert comparison["message"].startswith("Each build is at a.c:4 for the first time")
    assert [rows[0]["value"] for rows in joined(comparison)["n"]] == ["0", "0"]


def test_a_call_that_the_compiler_worked_out_has_no_frame():
    comparison = records("recursion", "--beside=-O2")[-1]
    assert "never calls factorial" in comparison["message"]
    assert titles(comparison, 0) == ["main"] + ["factorial"] * 4
    assert titles(comparison, 1) == ["main"] + ["no frame"] * 4


@pytest.mark.parametrize("words, message", [
    (["swap", "--blank"], "needs --svg"),
    (["swap", "--blank", "--svg=a.svg", "--beside=-O2"], "one build"),
    (["swap", "--beside", "O2"], "not 'O2'"),
    (["swap", "--beside", "-O2 '"], "compiler options"),
    (["swap", "--beside=-O1", "--beside=-O2"], "twice"),
    (["swap", "whacky", "--beside=-O2"], "one program"),
    (["/bin/true", "--beside=-O2"], "give its source"),
])
def test_what_cannot_be_drawn_is_refused(words, message, tmp_path):
    assert_refused(framewalk("run", *words, cwd=tmp_path), message)
