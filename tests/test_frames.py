"""What the logs say of frames, values and steps."""

import re
import subprocess

import pytest
from harness import ROOT, framewalk, line_of, records

PROGRAMS = ROOT / "tests" / "programs" / "frames"
CORRECT = ROOT / "tests" / "programs" / "findings" / "correct.c"
MATRIX = ROOT / "tests" / "programs" / "oracle" / "matrix.c"


def steps(*args, **options):
    return [record for record in records("--show", "steps", *args, **options)
            if record["type"] == "step"]


def stack_at(moment, *args, **options):
    (stack,) = [record for record in records("--at", moment, *args, **options)
                if record["type"] == "stack"]
    return stack


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_values_are_shown_by_type(bits, compiler):
    source = PROGRAMS / "kinds.c"
    stack = stack_at(f"kinds.c:{line_of(source, '/* look */')}", source, bits, env={"CC": compiler})
    slots = {slot["name"]: slot for slot in stack["frames"][0]["slots"] if "name" in slot}
    values = {name: re.sub(r"0x\w+ ", "", slot.get("value", "")) for name, slot in slots.items()}
    expected = {
        "negative": "-3 '\\xfd'", "huge": "18446744073709551615", "yes": "true",
        "third": "0.33333334", "tiny": "2.5e-300", "wide": "0.1", "colour": "GREEN",
        "word": '"a\\"b\\n"', "literal": '-> .rodata "text"', "grid": "{{1, 2}, {3, 4}}",
        "zeros": "{0 <repeats 20 times>}", "point": "{x = 1, y = -2}",
        "both": "{number = 65, bytes = {65 'A', 0 '\\0', 0 '\\0', 0 '\\0'}}",
        "bits": "{small = 5, minus = -2}", "function": "-> twice",
        "member": "-> corners[2].y in .bss", "element": "-> grid[1][1] in look",
        "nothing": "NULL", "block": "-> heap block 1", "outer": "-> mine in main", "never": "",
    }
    assert {name: values.get(name) for name in expected} == expected
    assert slots["never"]["written"] is False


def test_every_byte_is_one_that_the_machine_held(bits):
    """The program prints its own frame, so the recording is held against the real memory."""
    log = records(PROGRAMS / "mirror.c", bits, "-w", "--show", "steps")
    compared = 0
    for step, output in zip(log, log[1:]):
        if output["type"] != "output":
            continue
        printed = bytes.fromhex(output.get("bytes", output["text"].encode().hex()))
        recorded = bytes.fromhex("".join(slot["bytes"] for slot in reversed(step["slots"])
                                         if int(slot["address"], 16) < int(step["cfa"], 16)))
        assert recorded[-len(printed):] == printed
        assert any(printed[:40]), "the test needs garbage in the unwritten array"
        compared += 1
    assert compared == 3


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-Os -fpie -pie", "-g0", "-s"])
def test_slots_tile_the_frame_and_tell_the_truth_about_writes(bits, flags):
    word = 4 if bits == "-m32" else 8
    pointer = "esp" if word == 4 else "rsp"
    for step in steps(CORRECT, bits, *flags.split()):
        slots, where = step["slots"], f"step {step['n']} in {step['function']}"
        edges = [(int(slot["address"], 16), slot["size"]) for slot in slots]
        for (above, _), (below, size) in zip(edges, edges[1:]):
            assert below + size == above, where
        assert 0 <= int(step["regs"][pointer], 16) - edges[-1][0] <= (word == 8) * 128, where
        (link,) = [slot for slot in slots if slot["kind"] == "return-address"]
        assert int(link["address"], 16) == int(step["cfa"], 16) - word, where
        assert all(slot.get("writer", -1) < step["n"] for slot in slots), where
        assert step["sentence"].endswith(".") and len(step["sentence"]) > 12, where


def test_steps_say_what_happened():
    sentences = [step["sentence"] for step in steps("whacky")]
    wanted = [
        r"CALL pushed the return address main\+\d+ and jumped to whacky_function\.",
        r"Prologue, 1 of 3: PUSH saved the caller's ebp\.",
        r"Prologue, 3 of 3: esp moved down 24 bytes to make room for a, b and c\.",
        r"MOV stored 7 in c\.",
        r"PUSH .* for printf: 7\.",
        r"CALL .* ran printf .* came back with eax = 31\.",
        r"RET popped the return address and went to main\+\d+\.",
    ]
    rest = iter(sentences)
    for pattern in wanted:
        assert any(re.fullmatch(pattern, sentence) for sentence in rest), pattern


def test_the_text_log_gives_each_step_its_line_and_changes():
    log = framewalk("run", "whacky", "--show", "steps", "--intel").stdout
    assert re.search(r"whacky\.c:\d+  int a = 5;\n +\d+  whacky_function\+\d+ +"
                     r"mov DWORD PTR \[ebp-0xc\],0x5\n +MOV stored 5 in a\.\n"
                     r" +changed: \[\w+\] = 00000005\n", log)
    assert max(len(line) for line in log.splitlines()) <= 80


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_optimised_code_keeps_its_story(bits, compiler):
    log = steps(PROGRAMS / "optimised.c", bits, "-O2", env={"CC": compiler})
    in_last = [step for step in log if step["function"] == "last"]
    assert {tuple(step["calls"]) for step in in_last} == {("last", "main")}
    assert any("tail call" in step["sentence"] for step in log)
    assert ["note"] in [step["inlined"] for step in in_last]
    totals = {held["value"] for step in in_last for held in step["held"] if held["name"] == "total"}
    assert totals >= {"2", "5"}


def test_without_debug_information_slots_keep_their_roles():
    named, frame = (stack_at("foo2", "leave", flag)["frames"][0] for flag in ("-g", "-g0"))
    roles = [(slot["kind"], slot.get("value")) for slot in frame["slots"]]
    assert roles[:2] == [("argument", slot["value"]) for slot in named["slots"][:2]]
    kinds = [kind for kind, _ in roles[2:]]
    assert kinds == ["return-address", "saved-register", "local", "padding"]
    assert roles[4][1] == named["slots"][4]["value"]


def words_of(*args, **options):
    """The text log with its wrapping and its marks undone."""
    log = framewalk("run", *args, **options).stdout
    return " ".join(re.sub(r"<- [er][bs]p\S*", "", log).split())


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_arrays_of_variable_length_have_slots(bits, level):
    stacks = [record for record in records(MATRIX, bits, level) if record["type"] == "stack"]
    values = {slot["name"]: slot.get("value") for stack in stacks for frame in stack["frames"]
              for slot in frame["slots"] if slot["kind"] == "local" and "name" in slot}
    assert values["square"] == "{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}}"
    assert values["numbers"] == "{0, 1, 1, 2, 3, 5, 8}"


def test_the_words_around_such_an_array_are_named():
    assert re.search(r"bound of numbers: 6 .* address of numbers: \w+ -> numbers in fibonacci",
                     words_of(MATRIX))
    # Here Clang 14 says where the array is, but never how long. Clang 19 says neither.
    assert re.search(r"(array space at numbers\+24|temporary): 8 ",
                     words_of(MATRIX, "-O2", env={"CC": "clang"}))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_unnamed_words_say_what_they_are(compiler):
    log = words_of(PROGRAMS / "unnamed.c", "-m64", env={"CC": compiler})
    assert "va_arg copy of rsi: 77" in log and "va_arg copy of xmm0: 2.5" in log
    assert "copy of rdi" not in log and "overrun" not in log


def test_a_part_is_not_called_by_the_name_of_the_whole():
    log = words_of(PROGRAMS / "unnamed.c", "--show", "steps")
    for words in ["MOV stored 3 in array[0].", "MOV stored 256 in the 4 bytes at wide+4.",
                  "MOV stored 0 in the 4 bytes at wide.", "outgoing part of wide for parts: 256",
                  "outgoing pair.right for parts: 4", "argument 3-4: 2.5",
                  "FSTP stored 2.5 in the outgoing argument."]:
        assert words in log


def test_habits_of_hand_written_code():
    log = records(PROGRAMS / "habits.s", "-nostdlib", "--show", "steps")
    run = [record for record in log if record["type"] == "step"]
    exits = [step for step in run if step["text"] == "pop %ebp"]
    assert [step["calls"] for step in exits] == [["subtract", "_start"], ["borrower", "_start"]]
    assert [(slot["kind"], slot["bytes"]) for slot in exits[0]["slots"][:2]] == \
        [("argument", "03000000"), ("argument", "02000000")]
    assert all(step["slots"][-1]["name"] == "ebp" for step in exits)
    assert any(step["sentence"].endswith("no RET followed, so the CPU ran on into next.")
               for step in run)
    assert not [record for record in log if record["type"] == "finding"]
    words = words_of(PROGRAMS / "habits.s", "-nostdlib", "--at", "habits.s:20")
    assert re.findall(r"pushed (\w+):", words) == "eax ecx edx ebx esp ebp esi edi".split()
    assert r'or as text "%d\n"' in words and r'long = "%d %d\n"' in words


def test_a_call_of_the_next_instruction_opens_a_frame_only_for_a_function():
    run = steps(PROGRAMS / "next.s", "-nostdlib")
    assert [step["calls"] for step in run] == [["_start"]] * 6 + [["leave_now", "_start"]] * 4


def test_a_stripped_program_shows_frames_by_address(tmp_path, bits):
    elf = tmp_path / "recursion"
    subprocess.run(["gcc", bits, ROOT / "labs" / "recursion.c", "-o", elf], check=True)
    named = steps(elf)
    subprocess.run(["strip", elf], check=True)
    stripped = steps(elf)[:len(named)]
    assert [(step["pc"], step["depth"]) for step in stripped] == \
        [(step["pc"], step["depth"]) for step in named]
    entry = next(step for step in stripped if step["depth"] == 3)
    assert re.fullmatch("fn_[0-9a-f]+", entry["calls"][0]) and entry["calls"][2] == "main"


def test_a_moment_is_chosen_by_function_line_or_step():
    line = line_of(ROOT / "labs" / "whacky.c", "int c = a + b")
    by_line = stack_at(f"whacky.c:{line}", "whacky")
    assert by_line["frames"][0]["line"] == line
    assert stack_at(by_line["n"], "whacky") == by_line
    assert stack_at("whacky_function", "whacky")["calls"] == ["whacky_function", "main"]


@pytest.mark.parametrize("moment, cause", [("nowhere", "no function of that name"),
                                           ("whacky.c:1", "no instruction of that line"),
                                           ("99999999999", "no such step")])
def test_a_moment_that_never_came_is_an_error(moment, cause):
    result = framewalk("run", "whacky", "--at", moment)
    assert result.returncode == 125
    assert cause in result.stderr


def test_past_the_step_limit_the_program_finishes(bits):
    log = records("recursion", bits, "--max-steps", 10, "--show", "steps")
    assert [record["n"] for record in log if record["type"] == "step"] == list(range(10))
    assert "step limit" in [record for record in log if record["type"] == "note"][0]["message"]
    assert any(record["type"] == "output" for record in log)
    assert log[-1] == {"type": "end", "status": "exit", "code": 0, "steps": 10, "complete": False,
                       "checked": 10, "unchecked": True, "fewer_checks": []}


def test_the_red_zone_begins_at_the_first_element_below_rsp():
    log = framewalk("run", ROOT / "tests/programs/pictures/straddling.c", "-m64").stdout
    above, below = log.split("-- the red zone")
    assert "numbers[" in above.splitlines()[-2] and above.splitlines()[-2].endswith("<- rsp")
    assert "numbers[0] = 0" in below
