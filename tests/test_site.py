"""`make course`: what its files hold, and a student's way through them in Chromium."""

import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from course_site import SITE, site, take_a_lesson  # noqa: F401
from harness import BUILD, ROOT, framewalk, write
from lab_runs import LABS
from lessons import PAGES, TRANSCRIPT
from pages import PHONE, is_in_view
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

LAB_PAGES = [name + (bits.replace("m", "") if i else "") for name, sizes in LABS.items()
             for i, bits in enumerate(sizes)]
SUBJECTS = [("nested", "trampoline"), ("nested", "(arg )?int k"), ("trap-frame", "[er]ip"),
            ("signal-frame", "saved [er]ip"), ("context-switch", r"void \*count_sp"),
            ("context-switch", "int n"), ("two-threads", "struct job high"), ("sysv64", "rdi"),
            ("win64", "shadow space"), ("alloca", "alloca space")]

# For each exercise that is typed: right answers, wrong ones, and ones that say no single value.
TYPED = {
    "03": (["0", "j 0", "j = 0", "Zero.", "0x00", "It prints 0", "i 5, buffer ABCDEFG, j 0"],
           ["10", "j 10", "0xa", "0x0a", "j = 8", "ten"],
           ["not 0", "0 or 10", "it crashes", "i 5, buffer ABCDEFG, j 10"]),
    "06": (["32", "32B", "32 bytes per level", "0x20", "20h", "thirty-two", "4+4+4+20 = 32",
            "32 bytes, about 262,000 levels", "32 and 262144"],
           ["16", "320", "0x32", "32h", "-32", "12 bytes", "thirty"],
           ["32 bits", "32 KB", "32k", "16 or 32", "3.32", "32 bytes, 1000 levels"]),
    "08": (["rsi", "%RSI", "in esi", "The rsi register.", "`rsi`, on x86-64"],
           ["rdi", "in %rdx", "r8"], ["rdi or rsi", "rsi, rdi", "not rsi", "on the stack"]),
    "13": (["20", "20 chars", "20 A's", "twenty", "0X14", "at least 20", "AAAAAAAANNNNPPPPPPPP"],
           ["21", "200", "twenty-one", "twenty four", "0x20", "2"],
           ["more than 20", "AAAAAAAANNNNPPPPPPPPB"]),
    "27": (["4", "four", "4 frames", "It finds 4."], ["3", "14", "forty", "fourteen"], ["3 or 4"]),
    "28": (["edi", "%edi", "the saved EDI"], ["eax", "esi", "eip"], ["edit", "edi and esi"]),
    "29": (["208", "208 bytes", "0xD0", "48 + 5*32 = 208"],
           ["176", "2080", "208 - 32 = 176"], ["208 words"]),
    "30": (["7", "status 7", "seven"], ["42", "139"], ["7 or 42"]),
}


def read(name):
    return (SITE / f"{name}.html").read_text()


def links(markup):
    markup = re.sub(r"<script type=\"module\">.*?</script>", "", markup, flags=re.S)
    return [link for _, link in re.findall(r" (?:href|src)=(['\"])(?!data:)(.*?)\1", markup)]


def neighbours(name):
    return dict(re.findall(r"<a rel='(\w+)' href='([\w-]+?)(?:(?<!x86)-64)?\.html'", read(name)))


def words(markup):
    return html.unescape(re.sub(r"<!--.*?-->|<[^>]*>", "", markup, flags=re.S))


def test_every_page_is_reached_from_the_index_and_no_link_is_dead():
    seen, waiting = set(), [SITE / "index.html"]
    while waiting:
        page = waiting.pop()
        seen.add(page)
        for path, _, anchor in (link.partition("#") for link in links(page.read_text())):
            target = (page.parent / path).resolve() if path else page
            assert target.is_file() and SITE.resolve() in target.parents, f"{page.name}: {path}"
            if anchor and target.parent.name != "live":
                assert f"id='{anchor}'" in target.read_text(), f"{page.name}: #{anchor}"
            if target.suffix == ".html" and target not in seen and target not in waiting:
                waiting.append(target)
    assert {page.stem for page in seen} >= {*LAB_PAGES, *(page.stem for page in PAGES)}
    listing = " ".join(framewalk("list").stdout.split())
    cards = dict(re.findall(r"<article><h3><a [^>]*>(.*?)</a></h3><p>(.*?)</p>", read("index")))
    assert set(cards) == {path.stem for path in ROOT.glob("labs/*.c")}
    assert all(text.endswith("?") and words(text) in listing for text in cards.values())


def test_lessons_and_labs_lead_to_their_neighbours():
    for order in [page.stem for page in PAGES], list(LABS):
        assert [neighbours(name).get("next") for name in order] == [*order[1:], None]
        assert [neighbours(name).get("prev") for name in order] == [None, *order[:-1]]
    assert links(read("swap-64")) == ["index.html", "04-arguments.html", "swap.html", "swap-64.svg",
                                      "locals-64.html", "leave-64.html"]
    assert {"index.html", "swap-64.html", "swap.svg"} <= set(links(read("04-arguments")))


def test_a_lesson_keeps_its_transcripts_and_has_a_lab_and_an_exercise():
    for page in PAGES:
        markdown, markup = page.read_text(), read(page.stem)
        for block in TRANSCRIPT.finditer(markdown):
            assert block["body"] in words(markup), page.name
        assert f"live/{page.stem}-exercise.html#step=0" in links(markup), page.name
        assert any(link.endswith("#moment") for link in links(markup)), page.name
        assert "<form class='check'>" in markup, f"{page.name} has no check; see docs/site.md"
        assert ("data-right" in markup) == (page.stem[:2] in TYPED), f"add {page.name} to TYPED"
        assert "data-right" in markup or len(re.findall("value='yes'", markup)) == 1, page.name
        commands = re.search(r"exercise&rsquo;s run</summary>\n<pre[^>]*>(.*?)</pre>", markup, re.S)
        assert "framewalk run" in commands[1]
        assert all(line in markdown for line in words(commands[1]).splitlines()), page.name
        for source in (link for link in links(markup) if link.startswith("labs-")):
            assert f"{page.stem}.html" in links((SITE / source).read_text()), source


@pytest.mark.parametrize("lesson", TYPED)
def test_an_exercise_knows_right_from_wrong_and_asks_again_where_it_cannot_tell(lesson):
    (page,) = SITE.glob(f"{lesson}-*.html")
    field = dict(re.findall(r"data-(\w+)='(.*?)'", page.read_text()))

    def verdict(typed):
        return next((name for name in ("right", "readable")
                     if re.fullmatch(html.unescape(field[name]), typed, re.I)), None)

    for answers, expected in zip(TYPED[lesson], ["right", "readable", None]):
        assert {typed: verdict(typed) for typed in answers} == dict.fromkeys(answers, expected)


def test_a_labs_page_is_at_most_250_kb_and_works_alone(browser, tmp_path):
    sizes = {name: (SITE / f"{name}.html").stat().st_size for name in LAB_PAGES}
    assert {name: size for name, size in sizes.items() if size > 250_000} == {}
    shutil.copy(SITE / "swap-64.html", tmp_path)
    assert "rsp" in browser.open(tmp_path / "swap-64.html")["registers"]


def test_the_lessons_share_one_engine_for_each_word_size():
    live = {link.partition("#")[0] for page in PAGES for link in links(read(page.stem))
            if link.startswith("live/")}
    pages = [(SITE / path).read_text() for path in live]
    engines = [links(page) for page in pages if "The two stacks" not in page]
    assert len(pages) - len(engines) == 3  # those of two builds need none
    assert all(len(engine) == 1 for engine in engines) and len({e[0] for e in engines}) == 2


def test_every_diagram_fits_a_slide_at_14_points():
    for name in LAB_PAGES:
        root = ElementTree.parse(SITE / f"{name}.svg").getroot()
        _, _, width, height = map(int, root.get("viewBox").split())
        texts = root.findall(".//{*}text")
        assert width * 9 == height * 16, name
        assert min(int(text.get("font-size")) for text in texts) * 960 >= 14 * width, name
        assert not any(re.search(r":\d+\s+[{}]$", text.text or "") for text in texts), name
        for lab, subject in SUBJECTS:
            if name.startswith(lab):
                assert any(re.fullmatch(subject, text.text or "") for text in texts), name


def test_a_lab_with_both_word_sizes_says_whose_registers_it_names():
    for name in (name for name, sizes in LABS.items() if len(sizes) > 1):
        comment = (ROOT / f"labs/{name}.c").read_text().partition("*/")[0]
        for sentence in re.split(r"\.\s", comment):
            if re.search(r"\be(ax|bx|cx|dx|si|di|bp|sp|ip)\b", sentence):
                assert re.search("i386|x86-64", sentence), f"{name}: {sentence}"


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "finger"])
def test_a_student_takes_a_lesson(browser, screen):
    browser.load("about:blank", **screen)
    take_a_lesson(browser, SITE.as_uri())


@pytest.mark.parametrize("lesson, index, line, subject, words", [
    ("02-sections", 0, "}", "[aria-label='.rodata'] .row", "constant"),
    ("12-dangling", 0, "*kept", ".row.dead", "1234"),
    ("13-overflow", 0, "scanf", ".damaged.return-address", "BBBB"),
    ("13-overflow", 0, "scanf", ".row.left", "AAAAAAAA"),
    ("21-trap-frame", 0, "int $0x80", ".row.trap", "ring 3"),
    ("21-trap-frame", 1, "syscall", ".row.trap", "ring 3"),
    ("22-signal-frame", 0, "}", ".running .saved-pc", "wait_for"),
    ("22-signal-frame", 0, "}", ".running .band-name", "SIGALRM"),
    ("23-context-switch", 0, "printf", ".running .row.local", "round"),
    ("23-context-switch", 1, "mov %edx, %esp", ".running .row.top", "saved edi"),
    ("24-two-threads", 0, "barrier", ".running .row.changed", "sum"),
    ("24-two-threads", 0, "barrier", ".heading:has(+ .running)", "thread 2"),
    ("25-heap-blocks", 0, "made->next", ".block:has(.changed)", "?"),
    ("25-heap-blocks", 1, "printf", ".running .row.local", "head"),
    ("25-heap-blocks", 1, "printf", ".block.freed", "freed"),
    ("28-bare-interrupt", 0, "}", ".saved-pc", "wait_for"),
])
def test_a_live_lab_opens_with_its_subject_on_a_phone_s_screen(browser, lesson, index, line,
                                                               subject, words):
    path = [link for link in links(read(lesson)) if link.endswith("#moment")][index]
    seen = browser.open(SITE / path.removesuffix("#moment"), "#moment", **PHONE)
    assert line in " ".join(seen["source"].split())
    pane = "#heap-view" if subject.startswith(".block") else "#stack-view"
    assert words in browser.text(subject) and is_in_view(browser, subject, pane)
    if seen["message"]:
        assert is_in_view(browser, "#findings .current strong", "#findings")


def test_a_phone_has_room_for_all_of_a_labs_links(browser):
    browser.open(SITE / "nested-descriptor.html", **PHONE)
    assert browser.box("#links [rel=next]")["right"] <= PHONE["width"]
    browser.hit("#links [rel=prev]")
    browser.wait(lambda: browser.driver.current_url.partition("#")[0].endswith("nested-chain.html"))


def test_an_exercise_is_tried_in_its_own_run_and_takes_a_typed_answer(browser):
    browser.open(SITE / "live/03-locals-exercise.html")
    assert browser.press(Keys.END)["output"].endswith("j 0\n")
    browser.load((SITE / "13-overflow.html").as_uri())
    field = browser.driver.find_element("name", "answer")
    for typed, verdict in [("21", "Not 21."), ("<b>2", "Not <b>2."), ("20 characters", "Right."),
                           ("200", "Not 200."), (" 0X14 ", "Right."), ("20 or 21", "Please")]:
        field.clear()
        field.send_keys(typed, Keys.ENTER)
        assert browser.text(".check p").startswith(verdict)


def test_a_keyboard_reaches_the_exercise_and_passes_a_lab_in_a_few_keys(browser):
    browser.load((SITE / "13-overflow.html").as_uri())
    ActionChains(browser.driver).send_keys(Keys.TAB * 2, Keys.ENTER, Keys.TAB * 2).perform()
    assert browser.run("return document.activeElement.name") == "answer"
    browser.run("document.querySelector('figure .skip').focus()")
    ActionChains(browser.driver).send_keys(Keys.ENTER, Keys.TAB).perform()
    assert browser.run("return document.activeElement.matches('figure ~ *, figure ~ * *')")


LESSON = """# 1. New

**Why?**

```console
$ framewalk run swap --show summary
```
"""


@pytest.mark.parametrize("text, complaint", [
    (LESSON, None),
    ("\ufeff" + LESSON.replace("\n", "\r\n"), None),
    (LESSON + "\n<!-- live: swap --at nowhere -->\n", "no function of that name was called"),
    (LESSON + "\n## Exercise\n\n<!-- check\nno: this\n-->\n", "01-new.md: a check is"),
])
def test_a_new_lesson_needs_no_marks_and_a_wrong_one_is_named(tmp_path, text, complaint):
    for name in "labs", "site", "build/framewalk":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build/course/live").mkdir(parents=True)
    write(tmp_path / "docs/course/README.md", "| 1 | [New](01-new.md) | `swap` |\n```sh\n:\n```\n")
    write(tmp_path / "docs/course/01-new.md", text)
    result = subprocess.run([BUILD / "make-site", "01-new"], cwd=tmp_path, capture_output=True,
                            text=True)
    if complaint:
        assert result.returncode == 1 and complaint in result.stderr
    else:
        assert "live/swap.html#moment" in links((tmp_path / "build/course/01-new.html").read_text())
