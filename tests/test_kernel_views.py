"""What the views say and draw of a kernel: its start, its interrupts and its screen."""

import functools
import re

import pytest

from harness import framewalk, records, write
from kernels import KERNELS
from lab_runs import contents
from stepper import END, Stepper

OF_A_PROCESS = re.compile("signal|librar|system call|tail call|exit call|first stack|read-only")


@functools.cache
def run(name):
    return records(*KERNELS[name].arguments, "--show", "steps")


def log(name, *options):
    return " ".join(framewalk("run", *KERNELS[name].arguments, *options).stdout.split())


def steps(name):
    return [record for record in run(name) if record["type"] == "step"]


@pytest.mark.parametrize("name", ["ring3", "threads-preempted", "higher-half", "x86-64-timer"])
def test_nothing_is_said_that_is_true_only_of_a_process(name):
    assert not OF_A_PROCESS.findall(log(name) + " ".join(each["sentence"] for each in steps(name)))


@pytest.mark.parametrize("name, version", [("hello", 1), ("higher-half", 1), ("x86-64", 2)])
def test_the_log_explains_the_start(name, version):
    told = log(name)
    eax, ebx = list(steps(name)[0]["regs"].values())[1:5:3]
    for words in (f"Multiboot {version} in eax, {eax}", f"information in ebx, {ebx}",
                  "a stack: the 4096 bytes from there down to the start of stack_bottom",
                  "-> gdt in .data", "The far jump loaded cs", "the first call on this stack",
                  "marks the end of the chain", "The next link is 0, which ends the chain."):
        assert words in told


@pytest.mark.parametrize("name, vector, words", [
    ("timer", 32, "eflags cs eip"),
    ("ring3", 48, "ss esp eflags cs eip"),
    ("ring3", 13, "ss esp eflags cs eip error code"),
    ("x86-64-timer", 32, "ss rsp rflags cs rip"),
])
def test_an_interrupts_frame_holds_what_the_cpu_had(name, vector, words):
    (trap,) = [each for each in run(name) if each["type"] == "trap" and each["vector"] == vector]
    before, after = steps(name)[trap["n"]:trap["n"] + 2]
    assert {slot["kind"] for slot in after["slots"]} == {"interrupt-frame"}
    assert " ".join(slot["name"] for slot in after["slots"]) == words
    assert [(word["address"], int(word["contents"], 16)) for word in trap["frame"]] == [
        (slot["address"], contents(slot)) for slot in after["slots"]]
    assert after["calls"][1:] == before["calls"] and not after["held"]
    assert ("from the TSS" in before["sentence"]) == (name == "ring3")
    for slot in after["slots"]:
        if slot["name"] in before["regs"] and slot["name"] != "eflags":
            behind_int = 2 * (vector == 48 and slot["name"] == "eip")
            assert contents(slot) == int(before["regs"][slot["name"]], 16) + behind_int


def test_iret_says_where_it_goes():
    told = [each["sentence"] for each in steps("ring3") if each["text"] == "iret"]
    assert told[0].startswith("IRET popped eip, cs, eflags, esp and ss, and went to user_main, in "
                              "ring 3")
    iret = next(each for each in steps("timer") if each["text"] == "iret")
    then = steps("timer")[iret["n"] + 1]
    assert iret["sentence"] == ("IRET popped eip, cs and eflags, and went to "
                                f"{then['function']}+{then['offset']}.")


def test_a_register_that_the_handler_changes_is_still_the_pushed_one():
    assert "pushed eax: 7" in log("ring3", "--at", "on_system_call_stub")


def test_an_interrupts_leftovers_are_no_temporaries(tmp_path):
    source = write(tmp_path / "k.c", f'#include "{KERNELS["timer"].arguments[0].parent}/pc.h"\n'
                   "STUB(nothing);\nvoid nothing(void) {}\nvoid kernel_main(void)\n{\n"
                   "set_gate(3, nothing_stub, 0);\n"
                   '__asm__ volatile("int3; sub $12, %esp; cld; add $12, %esp");\n}\n')
    (step,) = [each for each in records(source, *KERNELS["timer"].arguments[1:], "--show", "steps")
               if each.get("text") == "cld" and each["function"] == "kernel_main"]
    assert step["slots"][-1]["kind"] == "padding" and step["slots"][-1]["size"] >= 12


def test_the_log_has_the_screen_of_its_moment():
    early, late = log("hello", "--at", "put#3").split("-- The screen at ")[1:]
    assert ": 5 f" in early and ": 5 fr" not in early
    assert late.startswith("the end") and ": 5 frames" in late


def test_the_stepper_has_the_screen_and_the_frame_of_each_step():
    with Stepper(*KERNELS["timer"].arguments) as stepper:
        assert "The boot loader has jumped to _start" in stepper.words
        stepper.go_to("on_timer_stub")
        assert "pushed by the CPU" in stepper.text and "saved eip" in stepper.text
        stepper.press("v")
        assert "SeaBIOS" in stepper.text and "3 ticks" not in stepper.text
        stepper.press(END)
        assert "3 ticks" in stepper.text


def test_the_page_has_the_screen_of_each_step(browser, tmp_path):
    page = tmp_path / "k.html"
    last = records(*KERNELS["hello"].arguments, "--html", page)[-1]["steps"]
    browser.open(page)
    assert "5 frames" not in browser.text("#screen") and "Multiboot 1" in browser.text("#returned")
    browser.open(page, f"#step={last}")
    assert "5 frames" in browser.text("#screen") and "5 frames" in browser.text("#output")


def test_a_triple_faults_step_tells_each_exception(tmp_path):
    source = write(tmp_path / "k.c", 'void kernel_main(void) { __asm__ volatile("ud2"); }\n')
    found = records(source, *KERNELS["timer"].arguments[1:], "--show", "steps")
    last = [each for each in found if each["type"] == "step"][-1]["sentence"]
    assert last.startswith("This instruction raised exception 6 (invalid opcode); starting its")
    assert "(double fault)" in last and last.endswith("the CPU reset itself.")
