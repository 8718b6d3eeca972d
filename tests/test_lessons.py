"""The course's pages say what the commands in them really print."""

import re
from xml.etree import ElementTree

import pytest

from harness import ROOT
from lab_runs import LABS
from lessons import (COURSE, MADE_WITH, PAGES, PICTURE, TRANSCRIPT, compiler, draw, essence, pick,
                     replay, verdicts)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
STALE = "if the new output is right, run `make lessons` and read the page again"


def words_in(picture):
    return essence(" ".join(ElementTree.parse(picture).getroot().itertext()))


@each_page
def test_transcripts_and_pictures_are_real(page, tmp_path):
    """Under another compiler, every excerpt must still be found, and say the same of the run."""
    is_exact = MADE_WITH.search((COURSE / "README.md").read_text())[0] == compiler()
    compared = essence if is_exact else verdicts
    text = page.read_text()
    blocks = list(TRANSCRIPT.finditer(text))
    assert len(blocks) == text.count("```console") >= 3
    for block in blocks:
        assert compared(block["body"]) == compared(replay(block)), STALE
    pictures = list(PICTURE.finditer(text))
    assert len(pictures) == text.count("![")
    for picture in pictures:
        draw(picture, tmp_path / "fresh.svg")
        fresh = words_in(tmp_path / "fresh.svg")
        assert fresh == words_in(COURSE / picture["file"]) if is_exact else fresh, STALE


@each_page
def test_a_lesson_has_all_its_parts(page):
    parts = (r"\*\*[^*]+\?\*\*", r"\$ .*framewalk run", "## What to notice", r"\(gdb\) ")
    assert re.search(".*".join([*parts, "## Exercise", "Answer"]), page.read_text(), re.S)
    assert f"]({page.name})" in (COURSE / "README.md").read_text()


def test_each_lesson_leads_to_the_next():
    onward = [re.search(r"\]\((\S+)\)\.?\n\Z", page.read_text())[1] for page in PAGES]
    assert onward == [*(page.name for page in PAGES[1:]), "README.md"]


def test_every_lab_has_a_lesson():
    text = "".join(page.read_text() for page in PAGES)
    assert [name for name in LABS if not re.search(rf"(run|picture:) {name}\s", text)] == []


def test_links_lead_somewhere_and_every_image_is_used():
    text = "".join(page.read_text() for page in COURSE.glob("*.md"))
    targets = {(COURSE / link).resolve() for link in re.findall(r"\]\(([\w./-]+)\)", text)}
    assert [str(path.relative_to(ROOT)) for path in targets if not path.exists()] == []
    assert set((COURSE / "images").iterdir()) <= targets


@pytest.mark.parametrize(
    "one, other, is_same",
    [
        ("bffffe4c  +4  080491a9  -> main+30", "bfffe010 +4 08049200 -> main+27", True),
        ("at step 13", "at step 15", True),
        ("bffffe3c  -12  00000005  int a = 5", "bffffe3c  -16  00000005  int a = 5", False),
        ("int a = 5", "int a = 6", False),
        ("ebp+8", "ebp+12", False),
        ("sub $0x18,%esp", "sub $0x10,%esp", False),
    ],
)
def test_only_accidents_are_ignored(one, other, is_same):
    assert (essence(one) == essence(other)) == is_same


def test_an_excerpt_marks_what_it_skips_and_misses_nothing_silently():
    lines = ["a", "b", "", "c", "d", "e", "f"]
    assert pick(lines, "/a/,/^$/ /c/,+0 /e/,/f/-1") == ["a", "b", "", "c", "...", "e"]
    with pytest.raises(LookupError, match="/a/"):
        pick(lines, "/c/ /a/,+0")
