"""The heap in a diagram, on the page and in the stepper."""

import re
from xml.etree import ElementTree

import pytest
from harness import line_of, of_type
from pages import PHONE, PROGRAMS, is_in_view
from selenium.webdriver.common.keys import Keys
from stepper import DOWN, Stepper
from test_heap import KINDS, SHAPES, at
from test_pictures_svg import SVG, groups, texts

LAB = "heap-blocks", "--at", "heap-blocks.c:33"


class Box:
    def __init__(self, group, left=0, top=0):
        rect = group.find(SVG + "rect")
        x, y, width, height = (int(rect.get(name)) for name in ("x", "y", "width", "height"))
        self.left, self.top = x - left, y - top
        self.right, self.bottom = self.left + width, self.top + height
        self.words = texts(group)

    def holds(self, point, margin=0):
        return (self.left - margin < point[0] < self.right + margin
                and self.top - margin < point[1] < self.bottom + margin)


def points_on(path):
    """Points along a path of M, H, V and C, close together."""
    points = []
    for command, words in re.findall(r"([A-Z])([-\d ]+)", path):
        numbers = [int(word) for word in words.split()]
        if command == "M":
            points.append(tuple(numbers))
            continue
        x, y = start = points[-1]
        end = {"H": (numbers[0], y), "V": (x, numbers[0])}.get(command, tuple(numbers[-2:]))
        bends = [numbers[0:2], numbers[2:4]] if command == "C" else [start, end]
        for t in (step / 64 for step in range(1, 65)):
            weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3
            points.append(tuple(sum(w * p[i] for w, p in zip(weights, [start, *bends, end]))
                                for i in (0, 1)))
    return points


@pytest.mark.parametrize("mark, bits, arrows", [
    ("cycle", "-m32", 5), ("tree", "-m64", 7), ("strings", "-m32", 6), ("people", "-m64", 10)])
def test_each_arrow_leads_to_its_target_and_crosses_no_block(recorded, mark, bits, arrows):
    page, log = recorded(*at(SHAPES, mark), bits, show="summary")
    root = ElementTree.parse(page.with_suffix(".svg")).getroot()
    (heap,), (stack,) = groups(root, "heap"), of_type(log, "stack")
    left, top = map(int, re.findall(r"\d+", heap.get("transform")))
    slots = [Box(row, left, top) for row in groups(root, "slot")]
    fields = [Box(row) for row in groups(heap, "field")]
    blocks = [Box(block) for block in groups(heap, "block")]
    for field in fields:
        field.left = next(b.left for b in blocks if b.holds((field.left + 1, field.top + 1)))
    spans = [range(int(b["address"], 16), int(b["address"], 16) + b["size"]) for b in stack["heap"]]
    assert [int(block.words[1].split()[0], 16) for block in blocks] == [s[0] for s in spans]
    assert len(groups(heap, "pointer")) == arrows
    for arrow in groups(heap, "pointer"):
        points = points_on(arrow[0].get("d"))
        tip = tuple(map(int, re.match(r"M(-?\d+) (-?\d+)", arrow[-1].get("d")).groups()))
        (start,) = [row for row in slots + fields if row.holds(points[0], 1)]
        targets = [int(word, 16) for word in re.findall(r"0x\w+", " ".join(start.words))]
        ends = [span for block, span in zip(blocks, spans) if block.holds(tip, 2)] or [
            [int(slot.words[0], 16)] for slot in slots if slot.holds((tip[0] - 2, tip[1]))]
        assert len(ends) == 1 and any(target in ends[0] for target in targets), start.words
        for block in blocks:
            assert block.holds(points[0]) or not any(map(block.holds, points)), start.words


def test_a_field_on_the_page_leads_to_its_writer(browser, recorded, bits):
    path, log = recorded(*LAB, bits, show="summary")
    browser.open(path)
    titles = "return [...document.querySelectorAll('.block')].map(b => b.className + b.ariaLabel)"
    assert browser.run(titles) == [
        "block liveblock 2: struct node", "block liveblock 1: struct node",
        "block freedblock 3: struct node"]
    assert browser.run("return document.querySelectorAll('#bridges g').length") == 2
    assert browser.box("#heap")["left"] > browser.box("#bands")["right"]
    address = of_type(log, "stack")[0]["heap"][1]["address"]
    assert browser.click(f"#field-{address}")["detail"].startswith("value = 30")
    assert browser.press("w")["source"].strip() == "made->value = value;"
    assert browser.text(f"#field-{address} .value") == "?"

    browser.open(path, **PHONE)
    assert browser.box("#heap-view")["top"] >= browser.box("#stack-view")["bottom"]
    assert browser.box(".field")["height"] == 20, "there is room for it at full size"
    assert browser.box(".block .holders")["height"] and browser.text(".block .holders") == "head"


LINKED = PROGRAMS / "linked.c"
PLACES = """
return [...document.querySelectorAll('.block')].map(b => [b.ariaLabel, b.style.left, b.style.top])
"""


def select(browser, label):
    """Clicks the last row with that label, and gives the address that it holds."""
    row = browser.run("return [...document.querySelectorAll('.row, .field')].findLast("
                      "row => row.querySelector('.label').firstChild?.data == arguments[0])", label)
    row.click()
    return re.search(r"0x(\w+)", row.find_element("class name", "value").text)[1]


def test_a_reversed_list_keeps_its_boxes_and_a_pointer_lights_its_target(browser, recorded):
    browser.open(recorded(LINKED, show="summary")[0])
    browser.press("greverse", Keys.ENTER)
    places = browser.run(PLACES)
    assert len(places) == 4
    while browser.press("s")["source"].strip() != "return done;":
        assert browser.run(PLACES) == places
    for label, index in ("struct node *done", 3), ("next", 2):
        address = select(browser, label)
        assert browser.text(".block.lit strong") == places[index][0]
        assert browser.text(".block.lit small").startswith(address)
        assert browser.run("return document.querySelectorAll('#heap-arrows .lit').length") == 1
    address = select(browser, "saved ebp")
    assert browser.run("return [...document.querySelectorAll('.lit')].map(n => n.id)") == [
        f"slot-0x{address}", ""]


def test_the_heaps_fold_opens_and_a_wide_tree_scrolls_with_its_arrows(browser, recorded):
    browser.open(recorded(LINKED, show="summary")[0])
    browser.press(f"glinked.c:{line_of(LINKED, 'look(list)')}", Keys.ENTER)
    folded = browser.run(PLACES)
    assert browser.text(".folded strong") == "10 more blocks"
    browser.click(".folded")
    assert len(browser.run(PLACES)) == 15
    browser.press("u")
    assert browser.run(PLACES) == folded

    browser.press(f"glinked.c:{line_of(LINKED, 'look(tree)')}", Keys.ENTER)
    assert browser.box(".block:last-child")["right"] > browser.box("#views")["right"]
    browser.run("document.querySelector('#views').scrollLeft = 9999")
    assert browser.box(".block:last-child")["right"] <= browser.box("#views")["right"]
    assert is_in_view(browser, ".block:last-child", "#heap-view")
    assert abs(browser.box("#bridges g")["right"] - browser.box("#heap")["left"]) < 2
    assert abs(browser.box("#bridges g")["left"] - browser.box("#bands")["right"]) < 5


def test_the_page_has_a_heap_only_where_the_program_has(browser, recorded):
    browser.open(recorded(*at(KINDS, "kinds"), show="summary")[0])
    assert "[70]" in browser.text("#blocks") and "[71..99]NULL" in browser.text("#blocks")
    browser.open(recorded("swap", show="summary")[0])
    assert browser.box("#heap-view")["width"] == 0


def test_the_stepper_shows_the_heap_and_who_wrote_it(bits):
    with Stepper(SHAPES, bits) as stepper:
        assert "heap" not in stepper.text
        stepper.go_to(f"shapes.c:{line_of(SHAPES, '/* cycle */')}")
        assert re.findall(r"value=(\d) \*?next→(\d)", stepper.text) == [
            ("1", "8"), ("2", "7"), ("3", "6"), ("4", "8")]
        assert " 9 ◄head" in stepper.text
        stepper.press("h", *[DOWN] * 8)
        assert re.search(r"└─+>next → block 8", stepper.text), stepper.text
        assert "return" in stepper.text, "the stack is still beside it"
        stepper.press("w", "q")
        assert re.search(rf"► *{line_of(SHAPES, '/* cycle */') - 1} ", stepper.text)
