"""Frames of thousands of slots: what is folded, and that the rest stays true."""

import re

from harness import ROOT, framewalk, records, write

PUSHES = ROOT / "bench/programs/pushes.S"
VARIABLES = 300


def many_variables(folder, last_lines=""):
    """Line n + 2 gives vn the value 1000 + n."""
    lines = "".join(f"int v{n} = {1000 + n};\n" for n in range(VARIABLES))
    return write(folder / "many.c", f"int main(void) {{\n{lines}{last_lines}return 0; }}\n")


def test_many_variables_are_folded_around_the_latest_write(bits, tmp_path):
    log = records(many_variables(tmp_path), bits, "--show", "steps")
    lines = {step["line"]: step["slots"] for step in log[::-1] if step["type"] == "step"}
    for n in range(VARIABLES):
        slots = lines[n + 3]
        values = {slot["name"]: slot.get("value") for slot in slots
                  if slot["kind"] == "local" and "name" in slot}
        assert values[f"v{n}"] == str(1000 + n)
        assert values == {name: str(1000 + int(name[1:])) if int(name[1:]) <= n else None
                          for name in values}
        folds = [slot for slot in slots if "folded" in slot]
        assert folds and all(slot["size"] == 4 * slot["folded"] for slot in folds)
        assert len(values) + sum(slot["folded"] for slot in folds) == VARIABLES
        for upper, lower in zip(slots, slots[1:]):
            assert int(lower["address"], 16) + lower["size"] == int(upper["address"], 16)


def test_a_folded_variable_is_still_found_by_its_address(bits, tmp_path):
    source = many_variables(tmp_path, "int *p = &v150;\nint unset;\nv0 = *p + unset;\n")
    log = framewalk("run", source, bits, "-w").stdout
    assert re.search(r"int \*p = \w+ -> v150 in main", log)
    assert re.search(r"\d+ folded variables", log)
    found = [record for record in records(source, bits, "-w") if record["type"] == "finding"]
    assert [(finding["kind"], finding["line"]) for finding in found] == [
        ("uninitialized-read", VARIABLES + 4)]


def test_a_long_run_of_pushes_is_drawn_by_its_ends(bits):
    count = 500
    log = framewalk("run", PUSHES, bits, f"-DCOUNT={count}", "--at", 1 + 3 * count).stdout
    (folded,) = map(int, re.findall(r"(\d+) folded words", log))
    drawn = [int(word, 16) for word in re.findall(r"(\w+) +pushed [er]cx", log)]
    assert drawn == [*range(count, count - 8, -1), *range(9, 0, -1)]
    assert len(drawn) + folded == count


def test_a_pushed_word_is_left_over_once_the_stack_pointer_has_passed_it(tmp_path):
    """What a word is found to be at one step is kept for the next, but no further than it holds."""
    source = write(tmp_path / "again.s", ".globl main\nmain: push %eax; nop; add $4, %esp\n"
                   "sub $4, %esp; pop %ecx; xor %eax, %eax; ret\n")
    steps = [step for step in records(source, "-m32", "--show", "steps") if step["type"] == "step"]
    assert [step["slots"][-1]["kind"] for step in steps[1:5]] == [
        "temporary", "temporary", "return-address", "padding"]
