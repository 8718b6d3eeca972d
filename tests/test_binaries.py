"""A program without source: addresses as places, memory anywhere, and why a jump is taken."""

import re
import subprocess

import pytest
from selenium.webdriver import Keys

from harness import ROOT, assert_refused, framewalk, records, write
from lab_runs import play
from stepper import Stepper

SOURCE = ROOT / "tests" / "programs" / "detours" / "locks.c"


class Locks:
    """locks.c, stripped and position-independent, with an input that fails at the third number."""

    def __init__(self, folder, bits):
        self.elf = folder / "locks"
        subprocess.run(["gcc", bits, "-fpie", "-pie", SOURCE, "-o", self.elf], check=True)
        names = subprocess.check_output(["nm", "--defined-only", self.elf], text=True)
        self.at = {name: int(at, 16) for at, _, name in map(str.split, names.splitlines())}
        subprocess.run(["strip", self.elf], check=True)
        self.arguments = self.elf, "--stdin", write(folder / "in", "open sesame\n3 -1 7\n")
        self.run, = play(*self.arguments)
        self.second = f"fn_{self.at['second']:x}"
        self.comparing = next(step for step in self.run.steps
                              if "ran strcmp" in step["sentence"])


@pytest.fixture(scope="module", params=["-m32", "-m64"])
def locks(request, tmp_path_factory):
    return Locks(tmp_path_factory.mktemp("locks"), request.param)


def test_a_place_is_an_address_or_an_offset(locks):
    steps = [step for step in locks.run.call(locks.second) if step["text"].startswith("cmp %")]
    offset = steps[0]["offset"]
    for place, step in [(steps[0]["pc"], steps[0]), (f"{locks.second}+{offset:#x}#2", steps[1]),
                        (f"{locks.at['second'] + offset:#x}#3", steps[2])]:
        found = records(*locks.arguments, "--at", place)
        assert [each["n"] for each in found if each["type"] == "stack"] == [step["n"]]
    result = framewalk("run", *locks.arguments, "--at", f"{locks.second}+{offset + 1}")
    assert result.returncode == 125 and "no instruction that starts there ran" in result.stderr
    assert re.fullmatch(r"CMP compared e.x \([47]\) with e.x \([47]\)\.", steps[2]["sentence"])


def requests(locks):
    """What is typed, and what is then shown, at the call of strcmp."""
    wanted = "[esp+4]" if locks.run.word == 4 else "%RSI"
    return [(f"{wanted} text", '"open sesame\\n"'),
            (f"{wanted} + 5 bytes", "73 65 73 61 6d 65 0a 00 sesame.."),
            (f"{locks.at['table']:#x}+4 ints", "-1 4 1 -5"),
            (f"{locks.at['table']:x}+0x14 words", "00000009"),
            (locks.second, f"{locks.second} push %"),
            ("0x10 words", "00000010 not "),
            ("table", "Type an address")]


def test_the_stepper_examines_memory(locks):
    with Stepper(*locks.arguments) as stepper:
        stepper.go_to(locks.comparing["pc"])
        assert stepper.step == locks.comparing["n"]
        for typed, shown in requests(locks):
            stepper.press("t", *typed, "\r")
            assert shown in " ".join(stepper.text.split())


def test_the_page_examines_memory(locks, browser, tmp_path):
    framewalk("run", *locks.arguments, "--html", tmp_path / "a.html")
    browser.open(tmp_path / "a.html")
    browser.press(f"g{locks.comparing['pc']}{Keys.ENTER}")
    for typed, shown in requests(locks):
        browser.press(f"t{typed}{Keys.ENTER}")
        assert shown in " ".join(browser.text("#examination").split())
        browser.press("t")


def test_a_jump_says_why(tmp_path, bits):
    told = {
        "mov $-2, %eax": None,
        "cmp $5, %eax": "CMP compared eax (-2) with 5.",
        "mov $0, %eax": None,
        "jg 1f": "-2 was not greater than 5, so the jump was not taken.",
        "jb 1f": "0xfffffffe was not below 5 (unsigned), so the jump was not taken.",
        "jo 1f": "OF was 0, so the jump was not taken.",
        "mov $0x8600, %ecx": None,
        "test %ch, %ch": "TEST compared ch (134) with 0.",
        "jns 1f": "-122 was less than 0, so the jump was not taken.",
        "test $0x400, %ecx": "TEST compared ecx (34304) AND 1024 with 0.",
        "je 1f": "1024 was not equal to 0, so the jump was not taken.",
        "inc %ecx": None,
        "jle 1f": "ZF was 0 and SF was 0 and OF was 0, so the jump was not taken.",
        "cmpl $7, n": "CMP compared the 4 bytes at n in .data (7) with 7.",
        "jge 1f": "7 was not less than 7, so the jump was taken, to main+N.",
    }
    code = "\n".join([".globl main", ".data", "n: .long 7", ".text", "main:", *told, "1: ret\n"])
    run, = play(write(tmp_path / "a.s", code), bits)
    said = [re.sub(r"\+\d+", "+N", step["sentence"]) for step in run.steps]
    assert [each and said[i] for i, each in enumerate(told.values())] == list(told.values())


def test_both_sides_of_a_comparison_are_written_alike(tmp_path):
    code = "int main(void) { unsigned n = 0x59b997fa; char c = 'q';\n" \
        "return n != 0x59b997fa || c != 'q'; }\n"
    run, = play(write(tmp_path / "a.c", code))
    assert [step["sentence"] for step in run.steps if step["text"].startswith("cmp")] == \
        ["CMP compared n (1505335290) with 1505335290.",
         "CMP compared c (113 'q') with 113 'q'."]


ECHO = "#include <stdio.h>\n" \
    "int main(void) { for (int c; (c = getchar()) >= 0;) printf(\"%x.\", c); }\n"


def test_input_is_written_in_hex(tmp_path):
    text = "\ufeff41\xa00a,FF # 42\r\n\t/* 43\r\n44 */0080// 45\r\n7f"
    found = records(write(tmp_path / "a.c", ECHO), "--stdin-hex", "-", input=text)
    assert [each["text"] for each in found if each["type"] == "output"] == ["41.a.ff.0.80.7f."]


@pytest.mark.parametrize("text, words", [
    ("41\n0x401136", ":2: '0x401136' is not bytes in hex"), ("41 4", "'4'"), ("41g2", "'41g2'"),
    ("41 /* 42", "has no */"), ("41".encode("utf-16"), "UTF-16")])
def test_wrong_hex_is_refused(tmp_path, text, words):
    assert_refused(framewalk("run", "whacky", "--stdin-hex", write(tmp_path / "in", text)), words)
