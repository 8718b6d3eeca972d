"""Runs one ELF file under framewalk and under GDB on the host, and lists where they disagree."""

import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

from harness import PATIENCE, ROOT, environment, records

TEXTBOOK = ("-g -O0 -fno-pie -no-pie -fno-stack-protector -fcf-protection=none "
            "-fno-stack-clash-protection -U_FORTIFY_SOURCE").split()
STACK_SIZE = 8 << 20
SIGNAL_FRAME = 440  # bytes of it that are the same on every CPU
HEAP_REACH = 20000  # bytes on either side of the first stack in the heap


@dataclass
class Runs:
    word: int
    is_optimized: bool
    counts_from_esp: bool
    ours: list  # framewalk's steps
    theirs: list  # GDB's
    intact: int  # how many steps come before the stack is smashed, which GDB cannot see through
    findings: list


def build(sources, options, folder, compiler="gcc"):
    program = folder / "program"
    subprocess.run([compiler, *TEXTBOOK, *options, "-o", program, *sources], check=True)
    return program


def code_symbols(program):
    """Each function's name, address and size."""
    listing = subprocess.check_output(["nm", "--print-size", "--defined-only", program], text=True)
    rows = re.findall(r"^(\w+) (\w+) [tT] (.+)$", listing, re.MULTILINE)
    return [(name, int(address, 16), int(size, 16)) for address, size, name in rows]


def stack_pointer(step):
    return int(step["regs"].get("esp") or step["regs"]["rsp"], 16)


def trace_with_gdb(program, stdin, word, first_step, alignment):
    symbols = code_symbols(program)
    result = program.with_suffix(".json")
    request = {
        "word": word,
        "sp": stack_pointer(first_step),
        "alignment": alignment,
        "main": next(address for name, address, _ in symbols if name == "main"),
        "code": [(address, size) for _, address, size in symbols],
        "stdin": str(stdin),
        "stdout": str(program.with_suffix(".out")),
        "result": str(result),
    }
    gdb = subprocess.run(
        ["gdb", "-batch", "-nx", "-x", ROOT / "tests/gdb_trace.py", program],
        env=environment({"ORACLE_REQUEST": json.dumps(request), "DEBUGINFOD_URLS": ""}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.exists() and result.stat().st_size, gdb.stderr
    return json.loads(result.read_text())


def run_both(program, is_optimized, stdin="/dev/null", alignment=16):
    """`alignment` is the largest that the program asks of its stack."""
    log = records(program, "--show", "steps", "--stdin", stdin)
    word = 4 if log[0]["arch"] == "i386" else 8
    ours = [record for record in log if record["type"] == "step"]
    findings = [record["kind"] for record in log if record["type"] == "finding"]
    order = [record for record in log if record["type"] in ("step", "finding")]
    smashes = (n for n, record in enumerate(order) if "overwritten" in record.get("kind", ""))
    theirs = trace_with_gdb(program, stdin, word, ours[0], alignment)
    counts_from_esp = is_optimized and b"clang version" in program.read_bytes()
    intact = next(smashes, len(ours))
    return Runs(word, is_optimized, counts_from_esp, ours, theirs, intact, findings)


class Comparison:
    """The two stacks are at different addresses, so GDB's are moved by the distance at main."""

    def __init__(self, runs):
        self.runs = runs
        self.shift = stack_pointer(runs.ours[0]) - runs.theirs[0]["sp"]
        self.heap, self.heap_shift = next(self.heap_stacks(), (0, 0))
        self.problems = []
        self.checks = Counter()
        self.first_seen = {}  # the bytes of each variable when it came into view
        self.lowest = {}  # each call's lowest stack pointer so far
        self.bodies = {}  # each call's stack pointer after its prologue
        self.handlers = []  # each live one's first stack pointer, and the distance there
        for self.number, (ours, theirs) in enumerate(zip(runs.ours, runs.theirs)):
            self.follow_handlers(ours, theirs)
            if not self.expect("pc", int(ours["pc"], 16), self.moved(theirs["pc"])):
                return
            self.compare_step(ours, theirs)
        self.expect("steps", len(runs.ours), len(runs.theirs))

    def expect(self, what, ours, theirs):
        self.checks[what.split()[0]] += 1
        if ours != theirs:
            step = self.runs.ours[self.number]
            where = f"step {self.number}, {step['function']}+{step['offset']} ({step['text']})"
            self.problems.append(f"{what}: {ours!r}, expected {theirs!r}, at {where}")
        return ours == theirs

    def is_on_stack(self, address):
        return -STACK_SIZE < address - self.runs.theirs[0]["sp"] < 256

    def heap_stacks(self):
        """Stacks in the heap are elsewhere too, all by one distance."""
        for ours, theirs in zip(self.runs.ours[:self.runs.intact], self.runs.theirs):
            is_elsewhere = not self.is_on_stack(theirs["sp"]) and not theirs["handlers"]
            if is_elsewhere and stack_pointer(ours) != theirs["sp"]:
                yield theirs["sp"], stack_pointer(ours) - theirs["sp"]

    def follow_handlers(self, ours, theirs):
        """The size of Linux's signal frame depends on the CPU, so each handler has its distance."""
        if theirs["cfa"] is not None:
            del self.handlers[theirs["handlers"]:]
        if theirs["handlers"] > len(self.handlers):
            self.handlers.append((theirs["sp"], stack_pointer(ours) - theirs["sp"]))
            self.expect("alignment", self.handlers[-1][1] % 16, 0)

    def moved(self, address):
        for start, shift in reversed(self.handlers):
            if self.runs.theirs[self.number]["sp"] - 128 <= address < start + SIGNAL_FRAME:
                return address + shift
        if self.is_on_stack(address):
            return address + self.shift
        return address + self.heap_shift if abs(address - self.heap) < HEAP_REACH else address

    def compare_step(self, ours, theirs):
        self.check_slots(ours)
        if self.number >= self.runs.intact:
            return
        self.expect("height", stack_pointer(ours), self.moved(theirs["sp"]))
        # GDB loses its way in a trampoline, behind ENTER, and where the CFI is wrong, as it is in
        # the last two instructions of a function that GCC realigns on x86-64.
        if theirs["cfa"] is None or self.is_on_stack(theirs["pc"]):
            return
        self.expect("calls", ours["calls"], theirs["calls"][:64])
        self.expect("cfa", int(ours["cfa"], 16), self.moved(theirs["cfa"]))
        if not self.runs.is_optimized and theirs["line"]:
            self.expect("line", ours["line"], theirs["line"])
        if "signal_frame" in theirs:
            self.compare_signal_frame(ours, theirs["signal_frame"])
        call = (theirs["calls"][0], theirs["cfa"])
        lowest = min(self.lowest.get(call, theirs["sp"]), theirs["sp"])
        self.lowest[call] = theirs["sp"] if ours["offset"] == 0 else lowest
        if theirs["variables"] and not self.is_misled_by_pushes(theirs):
            self.compare_variables(ours, theirs)
        else:
            self.first_seen = {}

    def compare_signal_frame(self, ours, theirs):
        slots = {slot["name"]: slot for slot in ours["slots"] if slot["kind"] == "signal-frame"}
        for name in ours["regs"].keys() - {"eflags"}:  # GDB does not say where that is
            place = self.moved(theirs["places"][name])
            self.expect(f"saved {name}", int(slots[name]["address"], 16), place)
        for name, value in theirs["values"].items() if theirs["is_in_own_code"] else ():
            saved = int.from_bytes(bytes.fromhex(slots[name]["bytes"]), "little")
            self.expect(f"interrupted {name}", saved, self.moved(value))

    def is_misled_by_pushes(self, theirs):
        """Optimising, Clang counts from the stack pointer and does not tell GDB when it pushes."""
        body = self.bodies.setdefault((theirs["calls"][0], theirs["cfa"]), theirs["sp"])
        return self.runs.counts_from_esp and theirs["sp"] != body

    def check_slots(self, step):
        """The contract: no gaps or overlaps from the stack pointer to the return address."""
        slots = sorted((int(s["address"], 16), s["size"], s["kind"]) for s in step["slots"])
        ends = [address + size for address, size, _ in slots]
        self.expect("tiling", [address for address, _, _ in slots[1:]], ends[:-1])
        return_slot = (int(step["cfa"], 16) - self.runs.word, self.runs.word, "return-address")
        was_called = step["calls"] != ["switch_to"]  # alone, it has just come to a new stack
        if stack_pointer(step) <= return_slot[0] and self.number < self.runs.intact and was_called:
            self.expect("return-address", return_slot in slots, True)
            self.expect("coverage", bool(slots) and slots[0][0] <= stack_pointer(step), True)

    def compare_variables(self, ours, theirs):
        slots = {int(slot["address"], 16): slot for slot in ours["slots"]}
        top = max(address + slot["size"] for address, slot in slots.items())
        bottom = stack_pointer(ours) - (128 if self.runs.word == 8 else 0)
        seen = {}
        for variable in theirs["variables"]:
            host_address = variable["address"]
            address = self.moved(host_address)
            if not bottom <= address < top:  # in another frame, as a returned struct may be
                continue
            # GDB goes on showing what the stack pointer has given up, and takes a VLA whose bound
            # it does not know for one element.
            lowest = self.lowest[theirs["calls"][0], theirs["cfa"]]
            is_released = lowest <= host_address < theirs["sp"]
            if is_released or (variable["is_unsized"] and self.runs.is_optimized):
                continue
            key = (variable["name"], address, variable["size"])
            seen[key] = self.first_seen.get(key, variable["bytes"])
            slot = slots.get(address, {})
            # The red zone is shown once it is used, and GDB sizes a VLA before its bound is stored.
            may_wait = variable["is_dynamic"] or (address < min(slots) and self.runs.is_optimized)
            if may_wait and "name" not in slot and seen[key] == variable["bytes"]:
                continue
            # An optimiser may keep two variables in one place, and either name is right.
            sharers = [v["name"] for v in theirs["variables"] if v["address"] == host_address]
            if slot.get("name") != variable["name"] and slot.get("name") in sharers:
                continue
            found = (slot.get("name"), slot.get("size"))
            if self.expect("variable", found, (variable["name"], variable["size"])):
                self.compare_value(slot, variable, seen[key])
        self.first_seen = seen

    def compare_value(self, slot, variable, first_bytes):
        """Compares a scalar once it is written, and any part of a variable once it has changed."""
        name = variable["name"]
        ours, theirs, first = map(bytes.fromhex, (slot["bytes"], variable["bytes"], first_bytes))
        is_written_scalar = slot["written"] and variable["is_word"]
        for offset, size in variable["leaves"]:
            part = slice(offset, offset + size)
            if not is_written_scalar and theirs[part] == first[part]:
                continue
            self.expect(f"written {name}", slot["written"] is not False, True)
            value, expected = (int.from_bytes(data[part], "little") for data in (ours, theirs))
            if value != expected and size == self.runs.word and self.is_foreign(expected, value):
                continue
            self.expect(f"value {name}+{offset}", hex(value), hex(self.moved(expected)))
            if variable["text"] and is_written_scalar and value == expected:
                # A character's number is followed by a literal, whose escapes may differ.
                self.expect(f"text {name}", slot["value"].split()[0], variable["text"].split()[0])

    def is_foreign(self, theirs, ours):
        """Linux puts libraries, the heap and argv elsewhere. Such pointers cannot be compared."""
        lowest = 0x400000 if self.runs.word == 8 else 0x8048000
        highest = 1 << 47 if self.runs.word == 8 else 1 << 32
        is_local = self.is_on_stack(theirs) and theirs < self.runs.theirs[0]["sp"] + self.runs.word
        return not is_local and lowest <= min(theirs, ours) and max(theirs, ours) < highest
