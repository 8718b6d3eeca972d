"""--html, in a real browser, held against the JSON log."""

import re

import pytest
from harness import ROOT, of_type, write
from pages import PROGRAMS, first, frames, rows
from selenium.webdriver.common.keys import Keys
from stepper import END, ENTER, HOME, RIGHT, Stepper

PAGE_STEPS = 1_000_000


def check_slots(band, slots):
    assert [int(row["address"], 16) for row in band["rows"]] == [
        int(slot["address"], 16) for slot in slots
    ]
    for row, slot in zip(band["rows"], slots):
        assert slot["kind"] in row["classes"]
        assert slot.get("name", "") in row["label"]
        if slot["kind"] in ("local", "argument", "saved-register") and "value" in slot:
            assert row["value"].replace("→", "->").startswith(slot["value"])


@pytest.mark.parametrize("lab", ["swap", "recursion", "overflow", "nested"])
def test_every_step_is_the_logs(browser, recorded, lab, bits):
    path, log = recorded(lab, bits)
    steps = of_type(log, "step")
    browser.open(path)
    *shown, end = browser.walk(len(steps))
    caller_line = None
    for seen, step in zip(shown, steps):
        assert (seen["n"], seen["line"]) == (step["n"], step["line"] or caller_line)
        caller_line = seen["line"]
        assert seen["instruction"] == step["text"]
        registers = {name: value for name, value in step["regs"].items() if "flags" not in name}
        assert {name: hex(int(seen["registers"][name], 16)) for name in registers} == registers
        assert [band["name"] for band in frames(seen)] == step["calls"][::-1]
        check_slots(frames(seen)[-1], step["slots"])
    assert (end["line"], end["instruction"]) == (steps[-1]["line"], steps[-1]["text"])
    assert shown[0]["output"] == ""
    assert end["output"] == "".join(record["text"] for record in of_type(log, "output"))
    assert re.fullmatch(r"The end: the program (exited|was killed).*", end["sentence"])


def test_outer_frames_follow_what_an_inner_call_does(browser, recorded, bits):
    path, log = recorded(PROGRAMS / "reaching.c", bits)
    browser.open(path)
    browser.press("m")
    shown = browser.walk(len(of_type(log, "step")))

    def story(band_name, label):
        """The values that a slot goes through, without the addresses."""
        bands = [band for seen in shown for band in seen["bands"] if band["name"] == band_name]
        found = [row for band in bands for row in band["rows"] if row["label"] == label]
        values = [row["value"] for row in found if "unwritten" not in row["classes"]]
        return " ".join(dict.fromkeys(re.sub(r"0x\w+ → ", "", value) for value in values))

    assert story("main", "int count") == "1 2"
    assert re.findall(r'"\w+"', story("pass_on", "arg char *name")) == ['"bo"', '"Bo"', '"Bob"']
    assert re.findall(r'"\w+"', story("pass_on", "const char *global")) == ['"old"', '"Old"']
    assert re.findall(r'"\w+"', story(".data", "char *heading")) == ['"old"', '"Old"']
    assert re.search("own in change.*dead stack", story("main", "int *kept"))
    assert re.search("own in change.*dead stack", story(".bss", "int *latest"))


def test_the_whole_stack_is_drawn_with_its_arrows(browser, recorded, bits):
    path, log = recorded("recursion", bits, "--at", "recursion.c:13", show="frames")
    chosen = next(record for record in log if record.get("reason") == "chosen")
    seen = browser.open(path)
    assert (seen["n"], seen["links"], seen["source"].strip()) == (chosen["n"], 4, "return 1;")
    for band, frame in zip(frames(seen), chosen["frames"][::-1], strict=True):
        check_slots(band, frame["slots"])
    tags = {row["tag"]: row["address"] for row in frames(seen)[-1]["rows"] if row["tag"]}
    assert len(tags) == 2
    assert all(int(seen["registers"][tag], 16) == int(at, 16) for tag, at in tags.items())


def test_keys_move_as_in_the_stepper(browser, recorded):
    path, log = recorded("swap", "-m32")
    steps = of_type(log, "step")
    entry = first(steps, function="swap")
    back = first(steps, entry, function="call_swap")
    browser.open(path)
    moves = [
        (Keys.RIGHT, 1),
        (Keys.LEFT, 0),
        (Keys.LEFT, 0),
        ("s", first(steps, line=33)),
        ("S", 0),
        ("cc", entry),
        ("f", back),
        ("N", entry - 1),
        ("n", back),
        ("C", entry),
        ("F", entry - 1),
        (Keys.END, len(steps)),
        ("g7" + Keys.ENTER, 7),
        ("12" + Keys.ENTER, 12),
        ("gswap_in_c" + Keys.ENTER, first(steps, function="swap_in_c")),
        ("gswap.c:19" + Keys.ENTER, first(steps, file="swap.c", line=19)),
        (Keys.HOME, 0),
        ("x", 0),
    ]
    assert [(keys, browser.press(keys)["n"]) for keys, _ in moves] == moves
    assert browser.see()["message"] == "There is no finding or detour after this."


@pytest.mark.parametrize("program", ["optimized", ROOT / "tests/programs/stepper/sorting.c"])
def test_tail_calls_and_callbacks_are_passed_as_in_the_stepper(browser, recorded, program):
    on_page = {RIGHT: Keys.RIGHT, END: Keys.END, HOME: Keys.HOME, ENTER: Keys.ENTER}
    inner = "inner" if program == "optimized" else "compare"
    file = "labs/optimized.c:26" if program == "optimized" else "a/sorting.c:12"
    trips = [f"g{inner}{ENTER}", "f", f"g{file}{ENTER}", HOME]
    trips += [f"{HOME}{'c' * calls}{key}" for calls in (1, 2, 3) for key in "fFnNsS"]
    trips += [f"{HOME}{'c' * calls}F{key}" for calls in (1, 2, 3) for key in ("n", "nN")]
    trips += [END + key for key in "CFNSf"]
    browser.open(recorded(program, "-m32")[0])
    with Stepper(program, "-m32") as stepper:
        for trip in trips:
            keys = re.findall(r"\x1b\[.|.", trip)
            stepper.press(*keys)
            seen = browser.press(*[on_page.get(key, key) for key in keys])
            assert seen["n"] == stepper.step, repr(trip)


def test_r_explains_the_registers(browser, recorded, bits):
    def readings():
        return dict(browser.run("return [...document.querySelectorAll('#registers div')]"
                                ".map(row => [row.firstChild.textContent, row.textContent])"))

    ax, sp, number = ("eax", "esp", "st0") if bits == "-m32" else ("rax", "rsp", "xmm0")
    browser.open(recorded("returns", bits)[0])
    browser.press("ggive_int", Keys.ENTER, "r")
    assert readings()[sp].endswith("→ the return address in give_int")
    browser.press("f")
    assert readings()[ax].endswith("2a42")
    browser.press("ggive_double", Keys.ENTER, "f")
    assert "2.5" in readings()[number]
    browser.press("r")
    assert number not in readings() and "→" not in readings()[sp]


def test_keys_change_the_view(browser, recorded):
    path, _ = recorded("swap", "-m32")
    assert browser.open(path, "#step=1")["instruction"] == "mov %esp,%ebp"
    assert browser.press("i")["instruction"] == "mov ebp,esp"
    assert [band["name"] for band in browser.press("m")["bands"]] == ["main", ".data"]
    assert [band["name"] for band in browser.press("d")["bands"]] == [".data", "main"]
    assert "6d 3b 00 00" in browser.press(Keys.UP, Keys.UP, Keys.UP, "b")["detail"]  # 15213
    browser.press("ecc")
    assert "call_swap" in browser.text("#chain")
    browser.press("?")
    assert browser.run("return document.querySelector('#help').open")
    browser.press("q")
    assert not browser.run("return document.querySelector('#help').open")


def test_a_slot_leads_to_its_last_writer_and_back(browser, recorded):
    path, log = recorded("overflow", "-m32")
    browser.open(path)
    smashed = browser.press("x")
    assert smashed["message"] == (f"! Step {smashed['n'] - 1}: out-of-bounds, "
                                  "saved-register-overwritten, return-address-overwritten")
    assert "damaged" in rows(smashed, "return address")[-1]["classes"]
    assert all(each["message"] in browser.text("#findings") for each in of_type(log, "finding"))
    assert f"return-address-overwritten (step {smashed['n'] - 1})" in browser.text("#findings")

    entries = browser.run("return history.length")
    selected = browser.click(".damaged.return-address")
    assert (selected["n"], browser.run("return history.length")) == (smashed["n"], entries)
    assert f"last written by step {smashed['n'] - 1}" in selected["detail"]
    assert browser.text("[data-key=w]") == f"go to step {smashed['n'] - 1}"
    writer = browser.click("[data-key=w]")
    assert writer["n"] == smashed["n"] - 1
    assert "scanf" in writer["instruction"]
    assert "damaged" not in rows(writer, "return address")[-1]["classes"]
    assert browser.press("w")["instruction"].endswith("<ask>")
    browser.driver.back()
    browser.driver.back()
    browser.wait(lambda: browser.see()["n"] == smashed["n"])
    crash = browser.click("#findings li:last-child button")
    assert crash["instruction"] == "ret" and crash["message"].endswith("fault")
    assert "Step" not in crash["message"]
    browser.press(Keys.END)
    assert "where nothing is mapped" in browser.text("#findings .current")


def test_the_address_bar_and_the_slider(browser, recorded):
    path, log = recorded("swap", "-m32")
    total = len(of_type(log, "step"))
    assert browser.open(path, "#step=20")["n"] == 20
    browser.press(Keys.RIGHT)
    browser.wait(lambda: browser.driver.current_url.endswith("#step=21"))
    browser.run("location.hash = '#step=5'")
    browser.wait(lambda: browser.see()["n"] == 5)
    assert abs(browser.click("#slider")["n"] - total / 2) <= 1
    assert browser.open(path, "#step=99999")["message"] == f"This page has steps 0 to {total}."
    assert [browser.open(path, link)["n"] for link in ("#step=40.", "#step=40&x=1")] == [40, 40]
    assert "names no step" in browser.open(path, "#step=<b>")["message"]


def test_a_programs_text_stays_text(browser, recorded, tmp_path):
    source = tmp_path / "<b>&'.c"
    source.write_bytes((PROGRAMS / "markup.c").read_bytes())
    path, _ = recorded(source, show="summary")
    browser.open(path)
    seen = browser.press("g<b>&'.c:16", Keys.ENTER, "sm")
    assert seen["output"] == (
        "</script><img src=x onerror=\"document.title='ran'\">\n"
        "<!-- ]]> &amp; a -> b\n"
        "\\x1b[2J\\xff\uffff 漢字\n"
    )
    assert rows(seen, "char comment[22]")[0]["value"] == '"<!-- ]]> &amp; a -> b"'
    assert frames(seen)[-1]["name"] == "größe"
    assert "/* </script><b>& */" in browser.text("#source")
    assert browser.driver.title == "<b>&'.c - framewalk"
    assert browser.run("return document.querySelectorAll('img, b').length") == 0


CONTRAST = """
const channels = colour => colour.match(/[\\d.]+/g).map(Number);
const light = colour => channels(colour).slice(0, 3).map(c => (c / 255) ** 2.2)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0) + 0.05;
const ground = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? ground(node.parentNode) : colour;
};
const ratios = [...document.querySelectorAll('header *, nav *, main *')]
    .filter(node => [...node.childNodes].some(child => child.data?.trim()))
    .map(node => light(getComputedStyle(node).color) / light(ground(node)));
return [light(ground(document.body)), Math.min(...ratios.map(r => Math.max(r, 1 / r)))];
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_readable_in(browser, recorded, scheme):
    browser.open(recorded("overflow", "-m32")[0], scheme=scheme)
    browser.press("xeb")
    ground, least_contrast = browser.run(CONTRAST)
    assert (ground > 0.5) == (scheme == "light")
    assert least_contrast >= 4.5


def test_a_narrow_screen_needs_no_sideways_scrolling(browser, recorded, bits):
    browser.open(recorded("nested", bits)[0], width=360, height=640)
    assert browser.press("gbar", Keys.ENTER, "s")["pointers"] >= 3
    assert browser.run(
        "return [...document.querySelectorAll('html, #stack-view, .row > *')]"
        ".filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.textContent)"
    ) == []
    before = browser.see()["n"]
    assert browser.click("[data-key=ArrowRight]")["n"] == before + 1


def test_a_laptop_s_screen_has_room_for_every_label(browser, recorded):
    browser.open(recorded("swap", "-m32")[0], "#step=24", height=768)
    heights = "return [...document.querySelectorAll('.row')].map(row => row.offsetHeight)"
    assert max(browser.run(heights)) < 30
    browser.open(recorded("nested", "-m32")[0], "#step=50", height=768)
    assert browser.run(
        "const cell = document.querySelector('.held .offset'), words = new Range();"
        "words.selectNodeContents(cell);"
        "return words.getBoundingClientRect().left - cell.getBoundingClientRect().left") >= 3


def test_a_hundred_variables_are_all_right(browser, recorded):
    path, log = recorded(PROGRAMS / "wide.c", "-m64", "-DROUNDS=95", show="summary")
    browser.open(path)
    assert browser.press(Keys.END)["n"] == log[-1]["steps"]
    assert browser.text("#notes") == ""
    seeds = [12345 * 0x9E3779B1 ** (i + 1) for i in range(100)]
    shown = {row["label"]: row["value"] for row in browser.press("SS")["bands"][0]["rows"]}
    assert [int(shown[f"unsigned long v{i:02}"]) for i in range(100)] == [
        (seed + 95 * seeds[-1]) % 2 ** 64 for seed in seeds
    ]


def test_a_page_reaches_and_opens_at_a_distant_finding(browser, recorded):
    path, log = recorded(PROGRAMS / "long.c", "-DCOUNT=320", "-DDEPTH=30", show="summary")
    seen = browser.open(path)
    assert seen["n"] == of_type(log, "finding")[0]["n"] > PAGE_STEPS
    assert re.fullmatch(r"\d+ frames left out", seen["remarks"][0])
    assert browser.press(Keys.END)["n"] == log[-1]["steps"]
    assert browser.text("#notes") == ""
    assert path.stat().st_size <= 5_000_000


def test_an_access_out_of_bounds_marks_the_array_and_its_neighbour(browser, recorded, bits):
    path, log = recorded("off-by-one", bits)
    browser.open(path, f"#step={of_type(log, 'finding')[0]['n'] + 1}")
    assert browser.text(".row.damaged .label") == "int total" + "written out of bounds"
    assert browser.text(".row.left .label") == "squares[5]" + "bounds broken"


def test_a_longer_run_says_what_is_left_out(browser, recorded):
    program = PROGRAMS / "long.c", "-DCOUNT=320", "-DDEPTH=30"
    path, log = recorded(*program, "--at", "50", show="summary")
    total, limit = log[-1]["steps"], f"the page, which ends at step {PAGE_STEPS} of"
    assert browser.open(path)["n"] == 50
    assert f"steps 0 to {PAGE_STEPS} of {total}" in browser.text("#notes")
    (finding,) = of_type(log, "finding")
    listed = browser.text("#findings")
    assert f"step {finding['n']}, not on this page" in listed and finding["message"] in listed
    moves = {"x": 50, f"gdescend{Keys.ENTER}": 50, "f": PAGE_STEPS, " ": PAGE_STEPS}
    for keys, step in moves.items():
        seen = browser.press(keys)
        assert seen["n"] == step and f"{limit} {total}." in seen["message"], keys
    assert seen["sentence"] == "The page ends here, but the run goes on."
    assert browser.press(Keys.LEFT)["message"] == ""


def test_a_page_that_is_cut_or_damaged_says_so(browser, recorded, tmp_path):
    page = recorded("swap", "-m32")[0].read_text()
    parts = "engine", "style", "viewer", "map", "recording"
    places = [page.index(f'<script id="{part}"') + 200 for part in parts]
    cut = [page[:at] for at in places]
    damaged = [page[:at] + "A" * 8 + page[at + 8:] for at in places]
    for text in cut + damaged:
        assert "cannot be read" in browser.open(write(tmp_path / "bad.html", text))["sentence"]
    browser.load(write(tmp_path / "bad.html", page[:page.index("window.giveUp")]).as_uri())
    assert "cannot be read" in browser.run(
        "return getComputedStyle(document.querySelector('#saying'), '::before').content")
    browser.complaints()


def test_a_page_runs_no_other_script(browser, recorded, tmp_path):
    page = recorded("swap", "-m32")[0].read_text()
    browser.open(write(tmp_path / "more.html", page + "<script>window.ran = true</script>"))
    assert not browser.run("return window.ran")
    assert "Content Security Policy" in "".join(browser.complaints())


OVERLAPS = """
const boxes = selector => [...document.querySelectorAll(selector)]
    .map(node => ({text: node.textContent, box: node.getBoundingClientRect()}));
const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 &&
                       a.top < b.bottom - 2 && b.top < a.bottom - 2;
const words = boxes('text'), shapes = [...words, ...boxes('g.link, g.pointer')];
const sheet = document.querySelector('svg > rect').getBoundingClientRect();
return words.filter(word => word.box.right > sheet.right || word.box.bottom > sheet.bottom ||
    shapes.some(other => other !== word && meet(word.box, other.box))).map(word => word.text);
"""


@pytest.mark.parametrize("program", ["nested", "overflow", PROGRAMS / "markup.c"])
def test_nothing_in_a_diagram_covers_its_text(browser, recorded, program, bits):
    browser.load(recorded(program, bits)[0].with_suffix(".svg").as_uri())
    assert browser.run(OVERLAPS) == []
