"""Runs inside GDB: steps a program's own code on Linux, and writes down what GDB sees.

Nothing here uses framewalk or its map. Own code is whatever has line numbers in the program,
plus the thunks and trampolines that it enters. Libraries run at full speed up to a breakpoint:
there is one on each function, for callbacks, and one behind each call, for returns and longjmp.
"""

import functools
import json
import os
import re
import signal

import gdb

REQUEST = json.loads(os.environ["ORACLE_REQUEST"])
STACK_SIZE = 8 << 20
LARGEST_ALIGNMENT = 64
X87_SIZE = 10
FAULT_ADDRESS = "(unsigned long)$_siginfo._sifields._sigfault.si_addr"
TEARDOWN = re.compile(r"(pop|leave)|(add|sub|lea|mov) .*,%[er]sp$")


def run(command):
    return gdb.execute(command, to_string=True)


def register(frame, name):
    return int(frame.read_register(name)) % (1 << 8 * REQUEST["word"])


@functools.cache
def has_source(pc):
    return pc > 0 and gdb.solib_name(pc) is None and gdb.find_pc_line(pc).symtab is not None


@functools.cache
def symbol_at(pc):
    """The name of the symbol that covers `pc`, and the offset from it."""
    found = re.match(r"(\S+)(?: \+ (\d+))? in section", run(f"info symbol {pc}"))
    return (found[1], int(found[2] or 0)) if found else ("", 0)


def is_thunk(pc):
    return symbol_at(pc)[0].startswith("__x86.get_pc_thunk")


@functools.cache
def instruction_at(pc):
    return gdb.selected_inferior().architecture().disassemble(pc)[0]


def set_breakpoints():
    addresses = set()
    for start, size in REQUEST["code"]:
        pc = start = start + int(gdb.parse_and_eval("(unsigned long)&main")) - REQUEST["main"]
        if has_source(start):
            addresses.add(start)
        while has_source(pc) and pc < start + size:
            instruction = instruction_at(pc)
            pc += instruction["length"]
            if "call" in instruction["asm"] and has_source(pc):
                addresses.add(pc)
    for address in addresses:
        gdb.Breakpoint(f"*{address}", internal=True).silent = True


def start_like_framewalk():
    """Stops at main with the stack aligned as it was there, so that realigning agrees."""
    stop = gdb.Breakpoint("*main", internal=True)
    for padding in range(0, LARGEST_ALIGNMENT, 16):
        run(f"set environment PADDING={'x' * (padding + 1)}")
        run(f"run < '{REQUEST['stdin']}' > '{REQUEST['stdout']}' 2> /dev/null")
        if (register(gdb.newest_frame(), "sp") - REQUEST["sp"]) % REQUEST["alignment"] == 0:
            break
    stop.delete()


def physical_frames():
    frame = gdb.newest_frame()
    while frame is not None:
        if frame.type() not in (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME):
            yield frame
        frame = frame.older()


@functools.cache
def is_in_body(pc):
    """GDB's variables are right only between the prologue and the epilogue."""
    name, offset = symbol_at(pc)
    if not name.endswith(".cold") and pc < end_of_prologue(pc - offset):
        return False
    while TEARDOWN.match(instruction_at(pc)["asm"]):
        pc += instruction_at(pc)["length"]
    text = instruction_at(pc)["asm"]
    return not (text.startswith("ret") or (text.startswith("jmp") and name not in text))


@functools.cache
def end_of_prologue(start):
    """Where GDB puts a breakpoint on a function: at its second line."""
    pc = start
    while gdb.find_pc_line(pc).line == gdb.find_pc_line(start).line and has_source(pc):
        pc += instruction_at(pc)["length"]
    return pc


def leaves(value_type, offset=0):
    """The offset and size of each word of each scalar in a type. Padding is left out."""
    value_type = value_type.strip_typedefs()
    if value_type.code == gdb.TYPE_CODE_ARRAY:
        step = value_type.target().sizeof
        for at in range(0, min(value_type.sizeof, 256), step or 256):
            yield from leaves(value_type.target(), offset + at)
    elif value_type.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        for field in value_type.fields():
            if not field.bitsize:
                yield from leaves(field.type, offset + field.bitpos // 8)
    else:
        size = min(value_type.sizeof, X87_SIZE)
        for at in range(0, size, REQUEST["word"]):
            yield offset + at, min(size - at, REQUEST["word"])


def describe(symbol, frame):
    """A variable that is in memory, or None."""
    try:
        value = symbol.value(frame)
        # In optimised code GDB may take garbage for a VLA's bound.
        if value.address is None or not 0 < value.type.sizeof <= STACK_SIZE:
            return None
        address, size = int(value.address), value.type.sizeof
        contents = gdb.selected_inferior().read_memory(address, min(size, 256))
    except gdb.error:  # optimised out, or a VLA that does not exist yet
        return None
    code = value.type.strip_typedefs().code
    parts = list(leaves(value.type))
    return {
        "name": symbol.name,
        "address": address,
        "size": size,
        "bytes": contents.hex(),
        "leaves": parts,
        "is_dynamic": symbol.type.dynamic,
        "is_unsized": code == gdb.TYPE_CODE_ARRAY and symbol.type.dynamic and len(parts) == 1,
        "is_word": value.type.is_scalar and size <= REQUEST["word"],
        "text": str(value) if code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_ENUM) else None,
    }


def variables(frame):
    block = frame.block()
    while block is not None and not block.is_static:
        for symbol in block:
            is_artificial = symbol.name.startswith("__vla_expr")
            if (symbol.is_variable or symbol.is_argument) and not is_artificial:
                yield describe(symbol, frame)
        block = None if block.function else block.superblock


def is_start(pc):
    """On x86-64, what a context returns to has no symbol. It begins by leaving the stack."""
    if gdb.solib_name(pc) and instruction_at(pc)["asm"].split() == ["mov", "%rbx,%rsp"]:
        return True
    return symbol_at(pc)[0] in ("_start", "makecontext")


def is_in_global(frame):
    return bool(symbol_at(register(frame, "sp"))[0])


def frames_to_start():
    """The frames, and whether GDB found its way to the start of the stack. Past a context's start
    it only guesses, and in switch_to, which has neither CFI nor a frame pointer."""
    frames = []
    for frame in physical_frames():
        frames.append(frame)
        if is_start(frame.pc()) or (frame.pc() == 0 and is_in_global(frames[0])):
            return frames, frames[0].name() != "switch_to"
    return frames, False


def is_signal_frame(frame):
    return frame is not None and frame.type() == gdb.SIGTRAMP_FRAME


def describe_signal_frame(frame):
    """Where Linux has saved each register, and what the interrupted code had in three of them."""
    places = re.findall(r"(\w+) at (0x\w+)", run(f"info frame level {frame.level()}"))
    prefix = "e" if REQUEST["word"] == 4 else "r"
    return {
        "places": {prefix + name if name == "sp" else name: int(at, 16) for name, at in places},
        "values": {prefix + name: register(frame.older(), prefix + name)
                   for name in ("ip", "sp", "bp")},
        "is_in_own_code": has_source(frame.older().pc()),
    }


def observe(pc, sp):
    frames, is_whole = frames_to_start()
    own = [f for f in frames if f is frames[0] or has_source(f.pc() - 1)]
    step = {
        "pc": pc,
        "sp": sp,
        "line": gdb.find_pc_line(pc).line,
        "calls": [frame.name() for frame in own],
        "cfa": register(frames[1], "sp") if is_whole else None,
        "variables": [],
        "handlers": sum(map(is_signal_frame, frames)),
    }
    if is_signal_frame(frames[0].older()):
        step["signal_frame"] = describe_signal_frame(frames[1])
    if has_source(pc) and frames[0].function() and is_in_body(pc):
        step["variables"] = [found for found in variables(frames[0]) if found]
    return step


def is_caught(name):
    with open(f"/proc/{gdb.selected_inferior().pid}/status") as status:
        caught = int(re.search(r"SigCgt:\s*(\w+)", status.read())[1], 16)
    return caught >> (signal.Signals[name] - 1) & 1


def trace():
    steps, signals = [], []
    gdb.events.stop.connect(lambda event: signals.append(getattr(event, "stop_signal", None)))
    came_from_own_code = True
    while gdb.selected_inferior().pid:
        signals.clear()
        frame = gdb.newest_frame()
        pc, sp = frame.pc(), register(frame, "sp")
        is_helper = is_thunk(pc) or 0 <= pc - sp < STACK_SIZE
        came_from_own_code = has_source(pc) or (came_from_own_code and is_helper)
        if came_from_own_code:
            steps.append(observe(pc, sp))
        run("stepi" if came_from_own_code or is_signal_frame(frame) else "continue")
        if any(signals) and not is_caught(signals[-1]):
            break
        if any(signals):
            run("stepi")  # into the handler
    if "SIGSEGV" in signals and int(gdb.parse_and_eval(FAULT_ADDRESS)) == steps[-1]["pc"]:
        steps.pop()  # it could not even be fetched
    return steps


for setting in (
    "backtrace past-main on",
    "breakpoint always-inserted on",
    "confirm off",
    "debug-file-directory",
    "displaced-stepping off",
    "print frame-arguments none",
    "suppress-cli-notifications on",
):
    run(f"set {setting}")
start_like_framewalk()
set_breakpoints()
with open(REQUEST["result"], "w") as result:
    json.dump(trace(), result)
