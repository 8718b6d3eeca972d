"""The heap's blocks, as the log and JSON give them."""

import functools
import re

import pytest
from harness import ROOT, framewalk, line_of, records, write

PROGRAMS = ROOT / "tests" / "programs" / "heap"
SHAPES, KINDS = PROGRAMS / "shapes.c", PROGRAMS / "kinds.c"


def at(source, mark):
    return source, "--at", f"{source.name}:{line_of(source, f'/* {mark} */')}"


@functools.cache
def stack_at(source, mark, *options):
    found = records(*at(source, mark), "--stdin", "-", *options, input="a line\n")
    assert [record for record in found if record["type"] == "finding"] == []
    (stack,) = [record for record in found if record["type"] == "stack"]
    return stack


def without_addresses(value):
    return re.sub(r"0x\w+ -> (heap block )?", "->", value)


def blocks(record):
    return [(block.get("type"), without_addresses(block["value"])) for block in record["heap"]]


def test_a_list_is_in_its_own_order_without_what_was_lost(bits):
    stack = stack_at(SHAPES, "list", bits)
    assert blocks(stack) == [("struct node", f"{{value = {value}, next = {link}}}")
                             for value, link in [(1, "->3"), (2, "->2"), (3, "->1"), (4, "NULL")]]
    first, second = stack["heap"][:2]
    assert f"next = {second['address']} " in first["value"]
    assert (first["size"], first["freed"], first["line"]) == (
        8 if bits == "-m32" else 16, False, line_of(SHAPES, "/* allocates */"))
    slots = {slot.get("name"): slot.get("value") for slot in stack["frames"][0]["slots"]}
    assert slots["head"] == f"{first['address']} -> heap block 4"


def test_a_freed_block_is_shown_and_not_followed(bits):
    live, gone = stack_at(SHAPES, "freed", bits)["heap"]
    assert (live["freed"], gone["freed"], gone["type"]) == (False, True, "struct node")
    assert live["value"].endswith(f"{gone['address']} -> freed heap block {gone['number']}}}")


def test_a_long_chain_folds_around_what_variables_point_to():
    stack = stack_at(SHAPES, "chain")
    values = [int(re.search(r"value = (\d+)", block["value"])[1]) for block in stack["heap"]]
    assert values == [1, 2, 3, 29, 30, 31, 32, 59, 60]
    assert stack["heap_folded"] == 60 - len(values)


def test_a_resized_block_has_the_size_that_it_had_then(bits):
    small, grown, moved = (stack_at(KINDS, mark, bits) for mark in ("small", "grown", "moved"))
    assert blocks(small) == [("int[2]", "{1, ?}")]
    assert blocks(grown) == [("int[5]", "{1, ?, ?, 4, ?}")]
    assert blocks(moved) == [("int[40]", "{1, ?, ?, 4, ? <repeats 36 times>}"), ("int", "?")]
    small, grown, moved = (stack["heap"][0] for stack in (small, grown, moved))
    assert small["address"] == grown["address"] != moved["address"]
    assert small["number"] == grown["number"] != moved["number"]
    assert (small["size"], grown["size"], grown["line"]) == (8, 20, line_of(KINDS, "/* small */"))


def test_blocks_get_their_types_from_pointers(bits):
    found = blocks(stack_at(KINDS, "kinds", bits))
    assert found[:2] == [("struct pair", "{first = ?, second = 2}"),
                         ("struct text", '{length = 2, letters = "hi"}')]
    assert found[2][1].endswith("pair = ->7}}")
    assert found[3:] == [
        ("struct pair", "{first = 0, second = 0}"),
        (None, '"untyped"'),
        ("struct pair *[100]", found[5][1]),
        ("struct pair", "{first = ?, second = ?}"),
        ("int[2000]", "{0 <repeats 128+ times>, ...}"),
        ("char[120]", '"a line\\n"'),
    ]


def test_what_the_library_hands_out_again_is_not_called_freed():
    result = framewalk("run", *at(KINDS, "reused"))
    assert "\n| 1\n" in result.stdout, "the test needs the same bytes handed out again"
    assert re.search(r'given = 0x\w+ -> the heap "52"', result.stdout)
    assert "freed" not in result.stdout


def test_errno_is_not_said_to_lie_in_the_heap(tmp_path, bits):
    source = write(tmp_path / "own.c", "#include <errno.h>\nint main(void) { int *p = &errno; }\n")
    log = framewalk("run", source, bits, "-w").stdout
    assert re.search(r"int \*p = 0x\w+ -> (.*?)( +<-|\n)", log)[1] == "mapped memory"


@pytest.mark.parametrize("flags", ["-O2", "-g0"])
def test_a_list_is_found_without_plain_variables(tmp_path, bits, flags):
    source = write(tmp_path / "walk.c", """#include <stdlib.h>
        struct node { struct node *next; long value; };
        __attribute__((noipa)) long look(struct node *list) { return list->next->value; }
        int main(void) {
            struct node *list = NULL;
            for (long i = 1; i <= 3; i++) {
                struct node *made = malloc(sizeof *made);
                *made = (struct node){list, i};
                list = made;
            }
            return look(list) != 2;
        }""")
    (stack,) = [r for r in records(source, bits, flags, "--at", "look") if r["type"] == "stack"]
    assert [block["number"] for block in stack["heap"]] == [3, 2, 1]


def test_the_log_draws_a_finding_s_block_and_only_counts_a_huge_list(tmp_path):
    source = write(tmp_path / "late.c", """#include <stdlib.h>
        struct node { int value; struct node *next; } *all;
        int main(void) {
            for (int i = 0; i < 1500; i++) {
                struct node *made = malloc(sizeof *made);
                *made = (struct node){i, all};
                all = made;
            }
            int *gone = malloc(12);
            free(gone);
            return gone[2];
        }""")
    log = framewalk("run", source).stdout.split("!! dangling-pointer")[1]
    assert "heap block 1501: int[3], 12 bytes from malloc at late.c:9 <- gone\n" in log
    assert re.search(r"\+0 +freed at late.c:10\n", log)
    assert re.search(r"\+0  000005db  value = 1499\n", log)
    assert "... at least 1020 more blocks of the heap, folded ...\n" in log


def test_a_sentence_names_the_member_that_a_step_writes(bits):
    said = [record["sentence"] for record in records("heap-blocks", bits, "--show", "steps")
            if record["type"] == "step"]
    assert "MOV stored 20 in value in heap block 2." in said
    assert "MOV stored NULL in next in heap block 1." in said


def test_a_block_that_is_too_small_has_only_the_members_that_fit(tmp_path):
    source = write(tmp_path / "small.c", """#include <stdlib.h>
        struct node { int value; struct node *next; };
        int main(void) {
            struct node *made = malloc(sizeof made);
            made->next = NULL;
        }""")
    log = framewalk("run", source).stdout.split("!! out-of-bounds")[1]
    assert "heap block 1: part of struct node, 4 bytes from malloc at small.c:4" in log
    assert "value = ? [bounds broken]" in log and "next =" not in log


def test_a_step_names_an_element_of_a_block(tmp_path):
    source = write(tmp_path / "a.c", """#include <stdlib.h>
        int main(void) { int *p = calloc(4, sizeof *p); return p[2]; }""")
    log = records(source, "--show", "steps")
    assert any("[2] in heap block 1" in r["sentence"] for r in log if r["type"] == "step")
