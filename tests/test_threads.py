"""What is shown and found in threads. test_programs.py compares them with Linux."""

import re
from functools import cache
from itertools import groupby

import pytest
from selenium.webdriver import Keys

from harness import ROOT, framewalk, of_type, printed, records
from lab_runs import Run, lab, play, values
from pages import frames, rows
from stepper import PAGE_UP, UP, Stepper
from test_pictures_svg import Diagram, groups, texts

MISTAKES = ROOT / "tests/programs/threads/mistakes.c"
OWN_VARIABLES = ROOT / "tests/programs/threads/own_variables.c"


@cache
def mistake(name, bits):
    return Run(records(MISTAKES, bits, "--show", "summary", "--", name))


def line_marked(word):
    lines = MISTAKES.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if re.search(rf"; /\*.* {word} ", line))


def test_each_thread_has_its_own_frames(bits):
    run = lab("two-threads", bits)
    assert (run.output, run.kinds) == ("3 + 7\n", [])
    assert [stack for stack, _ in groupby(step["stack"] for step in run.steps)] == [0, 1, 2, 1, 0]
    running = run.deepest()
    main, first = running["waiting"]
    assert [stack["calls"] for stack in (main, first, running)] == [
        ["main"], ["add_up"], ["hand_in", "add_up"]]
    for frame, total, job in (first["frames"][0], "3", "low"), (running["frames"][1], "7", "high"):
        assert values(frame, "sum") == [total]
        assert values(frame, "job")[0].endswith(f"-> {job} in main")
    story = " ".join(step["sentence"] for step in run.steps)
    assert "where the main thread waited; meanwhile thread 1 entered add_up." in story
    assert re.search(r"result NULL, where thread 2 ended; then thread 1 went on", story)


def test_the_diagram_leads_from_a_thread_to_main(tmp_path, bits):
    diagram = Diagram(tmp_path, "two-threads", bits)
    assert {"Stack 1 (thread 1) waits in add_up.", "Stack 2 (thread 2) runs."} <= set(diagram.bands)
    targets = " ".join(" ".join(texts(target)) for _, target in diagram.arrows("pointer"))
    assert "struct job low" in targets and "struct job high" in targets


@pytest.mark.parametrize("name", ["two-threads", "signal-frame"])
def test_the_page_has_every_live_call(browser, recorded, name, bits):
    path, log = recorded(name, bits)
    steps = of_type(log, "step")
    browser.open(path)
    shown = browser.walk(len(steps))
    for seen, step in zip(shown, steps):
        assert " ".join(step["calls"][::-1]) in " ".join(band["name"] for band in frames(seen))
    deepest = next(stack for stack in of_type(log, "stack") if stack["reason"] == "deepest")
    stacks = [*deepest.get("waiting", []), deepest]
    assert [band["name"] for band in frames(shown[deepest["n"]])] == [
        call for stack in stacks for call in stack["calls"][::-1]]


def test_the_stepper_steps_over_a_join():
    steps = lab("two-threads").steps
    join = next(step["n"] for step in steps if "pthread_join" in step["text"])
    with Stepper("two-threads") as stepper:
        stepper.go_to("hand_in")
        stepper.press(UP, PAGE_UP, PAGE_UP)
        assert "int sum = 3" in stepper.text and "Stack 2 (thread 2) runs." in stepper.text
        stepper.go_to(join)
        stepper.press("n")
        assert steps[stepper.step]["calls"] == ["main"] and steps[stepper.step - 1]["stack"] == 1


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_correct_threads_have_no_finding(bits, level):
    run = Run(records(ROOT / "tests/programs/linux/threads.c", bits, level, "--show", "summary"))
    assert (run.kinds, run.ending, run.records[-1]["complete"]) == ([], ("exit", 3), True)


def test_a_lambda_in_a_thread_is_own_code():
    [run] = play(MISTAKES.with_name("lambdas.cpp"), "-m64")
    assert (run.kinds, run.ending) == ([], ("exit", 5))
    assert any(step["stack"] == 1 and slot.get("name") == "four" and slot.get("value") == "4"
               for step in run.steps for slot in step["slots"])


@pytest.mark.parametrize(
    "name, kind, words",
    [
        ("returned", "dangling-pointer", "`int local` in spawn, which ended when that call"),
        ("block", "dangling-pointer", "`int inner` in main, which ended with its block"),
        ("freed", "dangling-pointer", "which free gave back"),
        ("result", "dangling-pointer", "`int local` in leak, which ended when that call"),
        ("exited", "dangling-pointer", "`int local` in leak, which ended with its thread"),
        ("unset", "uninitialized-read", "`never_set`"),
        ("beyond", "out-of-bounds", "`int pair[2]` in main"),
        ("smash", "return-address-overwritten", "smash's return address"),
        ("dig", "stack-overflow", "nothing is left of its thread's stack"),
        ("crash", "fault", "a null pointer"),
    ],
)
def test_a_mistake_is_found_in_its_thread(bits, name, kind, words):
    run = mistake(name, bits)
    finding = run.findings[-1]
    assert finding["kind"] == kind and words in finding["message"]
    assert "pthread_join" not in finding["message"]
    assert name == "smash" or len(run.findings) == 1
    assert name == "dig" or finding["line"] == line_marked(name)


def test_a_deadlock_says_who_waits_where(bits):
    run = mistake("deadlock", bits)
    [note] = run.of_type("note")
    assert run.ending == ("timeout", 124)
    assert "the main thread waits in pthread_mutex_lock, called by main" in note["message"]
    place = f"lock_both (mistakes.c:{line_marked('deadlock')})"
    assert f"thread 1 waits in pthread_mutex_lock, called by {place}" in note["message"]


def test_a_race_loses_the_same_updates_in_every_run(bits):
    again = Run(records(MISTAKES, bits, "--show", "summary", "--", "race"))
    assert again.records == mistake("race", bits).records
    assert 2000 <= int(again.output) < 4000


def test_one_thread_too_many_is_refused(bits):
    assert mistake("crowd", bits).output == "127, then Resource temporarily unavailable\n"


@pytest.mark.parametrize("link", ["-pie", "-static"])
def test_each_thread_has_its_own_thread_locals(tmp_path, bits, link):
    diagram = Diagram(tmp_path, OWN_VARIABLES, bits, "-fpie", link, "--at", "look#2")
    places = [[int(word, 16) for word in line.split()]
              for line in printed(diagram.log).splitlines()]
    bands = [band for band in groups(diagram.root, "band") if texts(band)[0] == "thread-local"]
    assert [texts(band)[1] for band in bands] == ["of the main thread", "of thread 1"]
    for band, place, count in zip(bands, places, ["17", "27"]):
        rows = {texts(row)[2]: texts(row) for row in groups(band, "slot")}
        assert [int(rows[name][0], 16) for name in ("int count", "notes.marks[2]")] == place
        assert rows["int count"][-1] == count
    assert sorted((texts(start)[2], texts(end)[-1]) for start, end in diagram.arrows("pointer")
                  if texts(start)[2] in ("int *mine", "notes.cursor")) == [
        ("int *mine", "27"), ("notes.cursor", "10"), ("notes.cursor", "20")]
    assert "→ count in thread 1" in diagram.words


def test_a_sentence_names_the_running_threads_copy(bits):
    story = " ".join(step["sentence"] for step in play(OWN_VARIABLES, bits)[0].steps)
    assert "MOV loaded count in thread 1 (7) into eax." in story
    assert re.findall(r"stored (\d+) in count in (.*?)\.", story) == [
        ("17", "the main thread"), ("27", "thread 1")]


def test_thread_locals_are_in_the_log_and_the_stepper():
    log = " ".join(framewalk("run", OWN_VARIABLES, "--at", "look#2").stdout.split())
    assert "int count = 17, of the main thread" in log and "int count = 27, of thread 1" in log
    with Stepper(OWN_VARIABLES, rows=40) as stepper:
        stepper.go_to("look#2")
        stepper.press("m")
        assert re.search(r"of the main thread.*count = 17.*of thread 1.*count = 27", stepper.words)


def test_a_threads_result_and_variables_end_with_it(browser, recorded):
    path, log = recorded(OWN_VARIABLES)
    last = max(step["n"] for step in of_type(log, "step") if step["stack"] == 1)
    before = browser.open(path, f"#step={last}")
    after = browser.press(Keys.RIGHT)
    assert [[row["value"] for row in rows(seen, "int count")] for seen in (before, after)] == [
        ["17", "27"], ["17"]]
    assert after["returned"].startswith("work returned 0x1b")
    assert after["returned"].endswith("Now the main thread runs.")
    assert "eax" not in after["returned"]
