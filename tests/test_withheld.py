"""A page holds no input, file or environment value that never reached the program's own code."""

import base64
import gzip
import re

import pytest
from harness import records, write
from kernels import WIDE, Kernel
from pages import PROGRAMS


@pytest.fixture(scope="module", params=["-m32", "-m64", "-static"])
def page(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    write(folder / "typed.txt", "typed and read\nSECRET of the input\nSECRET\n")
    write(folder / "given.txt", "given and read\n" + "SECRET of a file\n" * 99)
    write(folder / "mapped.txt", "MSECRET of a mapping\n")
    log = records(PROGRAMS / "secrets.c", request.param, "--stdin", "typed.txt", "--file",
                  "given.txt", "--file", "mapped.txt", "--env", "WANTED=asked for this", "--env",
                  "TOKEN=SECRET of the user", "--html", "run.html", "--show", "steps", "--", "x",
                  cwd=folder)
    assert (log[-1]["code"], [r for r in log if r["type"] == "finding"]) == (0, [])
    return folder / "run.html", [r for r in log if r["type"] == "step"]


def unpacked(path):
    parts = re.findall(r'type="application/gzip">([^<]*)<', path.read_text())
    return b"".join(gzip.decompress(base64.b64decode(part)) for part in parts)


def test_only_what_was_read_is_in_the_file(page):
    held = unpacked(page[0])
    for reached in b"typed and read", b"given and read", b"asked for this", b"TOKEN=":
        assert reached in held
    assert re.findall(rb".{0,20}(?:SECR|CRET).{0,20}", held) == []


def test_the_views_say_withheld(browser, page):
    path, steps = page
    browser.open(path, f"#step={max(s['n'] for s in steps if s['line'] == 25)}")
    value = {re.search(r"(\w+)(\[.*)?$", row["label"])[1]: row["value"]
             for band in browser.press("m")["bands"] for row in band["rows"]}
    assert (value["typed"], value["line"]) == (r'"typed and read\n"', r'"given and read\n"')
    assert '"asked for this"' in value["wanted"]
    assert '"M" and the rest withheld' in value["mapped"]
    assert value["buffer"] == "withheld"  # its lowest row


def test_no_way_of_reading_leaves_a_copy_or_the_places_of_zeros(bits, tmp_path):
    write(tmp_path / "given.txt", "12 given, and read to its end\n7391739 " + "q~^\0" * 900)
    log = records(PROGRAMS / "readers.cpp", bits, "-w", "--file", "given.txt", "--html", "run.html",
                  cwd=tmp_path)
    assert ["q~^" in r["message"] for r in log if r["type"] == "finding"] == [True]
    held = unpacked(tmp_path / "run.html")
    assert b"and read to its end" in held and "and read".encode("utf-32-le") in held
    for trace in b"q~^", "q~^".encode("utf-32-le"), b"\xff\xff\xff\0" * 20, b"7391739":
        assert trace not in held


@pytest.mark.parametrize("start", ["start.S", WIDE])
def test_a_kernels_page_has_only_what_it_read_of_a_module(start, tmp_path):
    write(tmp_path / "initrd", "what it reads\0" + "SECRET" * 999)
    records(*Kernel(f"information.c {start}", "").arguments, "--file", "initrd", "--html",
            "run.html", cwd=tmp_path)
    held = unpacked(tmp_path / "run.html")
    assert b"what it reads\0\xff" in held and b"SECRET" not in held
