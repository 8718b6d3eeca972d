"""A finding begins as a compiler's message does, names the usual cause where that is certain, and
gives only advice that helps."""

import base64
import gzip
import itertools
import re
import unicodedata

import pytest
from harness import ROOT, framewalk, write
from test_findings import findings, marked_line

CAUSES = ROOT / "tests/programs/findings/causes.c"
BUILDS = [("gcc", "-m32"), ("clang", "-m64"), ("gcc", "-m64"), ("clang", "-m32")]


def width(text):
    return sum(2 if unicodedata.east_asian_width(each) == "W" else 1 for each in text)


def test_a_finding_begins_with_its_place_and_a_caret(tmp_path):
    path = "./" + "a_long_folder/" * 6 + "marks.c"
    lines = ["int main(void) {", "\tint a[2], b[2], c[2], i = 2;",
             "\t/* é漢 */\ta[i] = 1;",
             " " * 90 + "b[i + 8] = 2;",
             "/* " + "ü" * 200 + " */ c[i + 9] = 3; /* \x1b" + "x" * 200 + " */ }"]
    write(tmp_path / path, "\r\n".join(lines))
    log = framewalk("run", path, "--show", "summary", cwd=tmp_path).stdout
    told = re.findall(r"(?m)^(\S+):(\d+):(\d+): error: (.*)\n(.*)\n(.*\^)\n   `", log)
    assert [(name, int(line), title) for name, line, _, title, *_ in told] == [
        (path, 3 + i, f"write past the end of `{name}`") for i, name in enumerate("abc")]
    for _, line, column, _, quoted, caret in told:
        assert lines[int(line) - 1].encode()[int(column) - 1:].startswith(b"= ")
        assert width(quoted[:quoted.index("=")]) == len(caret) - 1
        assert width(quoted) <= 80 and quoted.startswith(f"    {line} | ")
    assert "\x1b" not in log

    first = findings(path, "--html", "run.html", cwd=tmp_path)[0]
    assert (first["file"], first["path"], first["column"], first["title"]) == (
        "marks.c", path, int(told[0][2]), told[0][3])
    page = (tmp_path / "run.html").read_text()
    parts = b"".join(gzip.decompress(base64.b64decode(part))
                     for part in re.findall(r"H4sI[\w+/=]+", page))
    assert b"marks.c:3:" in parts and b"a_long_folder" not in parts


def test_less_is_said_where_less_is_known(tmp_path):
    source = write(tmp_path / "a.s", ".globl main\nmain: movl $1, 0\nret\n")
    assert f"\n{source}:2: error: crash: use of a null pointer\n    2 | main: movl $1, 0\n   `" in (
        framewalk("run", source, "--show", "summary").stdout)
    write(tmp_path / "| n.asm", "global main\nmain: mov dword [0], 1\n")
    assert re.search(r"\n\./\| n.asm:2: error: .*\n    2 \| main: mov dword",
                     framewalk("run", "| n.asm", cwd=tmp_path).stdout)
    source = write(tmp_path / "b.c", "int main(void) { return *(volatile int *)0; }\n")
    assert "\nb.c: error: crash: use of a null pointer\n   main reads" in (
        framewalk("run", source, "-g0", "--show", "summary").stdout)
    assert "\noff-by-one.c:" in framewalk("run", "off-by-one", "--show", "summary").stdout


def at(mark):
    return f"causes.c:{marked_line(CAUSES, mark)}"


@pytest.mark.parametrize("case, build", list(zip([
    ("scan", "crash: sscanf needs `&age`, not `age`", "Write `&age`."),
    ("scan_unset", "sscanf needs `&age`, not `age`", "Write `&age`."),
    ("scan_index", "`at` is used before it is given a value", "never given a value"),
    ("scan_null", "crash: `target` is a null pointer", "sscanf writes through `target`"),
    ("scan_float", "sscanf needs `&pay`, not `pay`", "Write `&pay`."),
    ("scan_double", "sscanf needs `&pay`, not `pay`", "Write `&pay`."),
    ("scan_near_float", "null pointer", "sscanf writes through"),
    ("scan_char", "crash: sscanf needs an address, not the value of `word`", "a whole array"),
    ("scan_target", "crash: sscanf needs `target`, not `*target`", "Write `target`."),
    ("scan_file", "crash: the number `descriptor` is used as a pointer", "its value is 3"),
    ("scan_format", "crash: the number `answer` is used as a pointer", "its type is `char`"),
    ("letter", "crash: the number 97 is used as a pointer", f"made in letter, at {at('letter')}"),
    ("literal", "crash: write to a string literal", "through `name` to a string literal"),
    ("append", "crash: write to a string literal", "needs an array of its own"),
    ("constant", "crash: write to the constant `limit`", "read-only"),
    ("heap", "crash: `cells` is a null pointer", f"from malloc at {at('asked')}, which returns"),
    ("file", "crash: `words` is a null pointer", f"fopen at {at('opened')}, which returns NULL"),
    ("argument", "crash: `argv[2]` is a null pointer", "it was run with 1 argument."),
    ("print", "crash: the number `count` is used as a pointer", "`int`, and its value is 42"),
    ("cast", "crash: the number `count` is used as a pointer", "cast takes `count` for an address"),
    ("indexed", "crash: `text` is a null pointer", "indexed writes through `text`"),
    ("links", "crash: `head->next` is a null pointer", "which is NULL"),
    ("call", "crash: the program goes to a place that has no code", "`handler`, which is NULL"),
    ("divide", "crash: division by zero", "`count` is 0"),
    ("lost", "crash: lost has lost its place on the stack", "bp, which is 0x40000040"),
    ("far", "crash: an access through `cell` reaches no usable memory", "`cell` is 0x"),
], itertools.cycle([BUILDS[:2], BUILDS[2:]]))))
def test_the_usual_cause_is_named(built, case, build):
    name, title, words = case
    for compiler, bits in build:
        program = built(CAUSES, compiler, bits, "-w", "-Wno-int-conversion", "-g", "-no-pie")
        found = findings(program, "--", name)
        told = found[-1 if name in ("lost", "far") else 0]
        assert told["line"] == marked_line(CAUSES, name) and told["title"].endswith(title)
        assert words in told["message"]


@pytest.mark.parametrize("name, sign, use", [("a.c", "*", "*"), ("a.cpp", "&", "")])
def test_a_local_that_gcc_returns_as_null_is_told_from_a_real_null(tmp_path, name, sign, use):
    source = write(tmp_path / name, f"""int {sign}pick(int count) {{ int kept = count;
            if (count > 1) return {"" if use else "*(int *)"}0;
            return {"&" * len(use)}kept; }}
        int main(int count, char **words) {{ int {sign}got = pick(count); return {use}got; }}""")
    (local,), (null,) = findings(source), findings(source, "--", "more")
    assert local["title"] == "crash: pick returned the address of a local variable"
    assert f"its own local variable at {name}:3" in local["message"]
    assert null["title"] == "crash: `got` is a null pointer" and f"{name}:2" in null["message"]


def test_compiled_code_is_not_blamed_for_what_was_overwritten(tmp_path, bits):
    source = write(tmp_path / "a.c", """int main(void) { char text[4];
        ((char *)__builtin_frame_address(0))[sizeof(long) == 4 ? -4 : 0] ^= 16;
        __builtin_printf("%p", text); }""")
    cause, consequence, *_ = findings(source, bits)
    assert cause["kind"] == "saved-register-overwritten"
    assert ("give back to its caller" in cause["message"]) == (bits == "-m64")  # not main's ecx
    assert consequence["title"] == "main returns with an overwritten value"
    assert consequence["message"].startswith("This follows from the write at a.c:2")


def test_a_picture_has_one_base_and_a_log_one_chain(tmp_path):
    source = write(tmp_path / "a.c", """int inner(int x) { return x + 1; }
        __attribute__((optimize("omit-frame-pointer"))) int outer(int x) { return inner(x) * 2; }
        int main(void) { return outer(1) - 4; }""")
    log = framewalk("run", source, "--svg", tmp_path / "a.svg").stdout
    stack = log[log.index("-- The deepest"):log.index("EBP chain")]
    assert re.findall(r"address +(\w+) +contents", stack) == ["cfa"]
    assert re.findall(r"(\S+) +\w+  return address", stack) == ["-4"] * 3
    assert set(re.findall(r">(cfa|ebp)[-+]", (tmp_path / "a.svg").read_text())) == {"cfa"}
    assert log.count("EBP chain") == log.count("keeps no frame pointer") == 1


@pytest.mark.parametrize("bits, code, said, not_said", [
    ("-m64", "mov rbp, rsp\npush rbp\nmov rbp, rsp\npop rbp",
     r"old rbp was lost by `mov +rbp, ?rsp` at a.asm:2, before", "pop"),
    ("-m64", "push rbx\npush rbp\nmov ebx, 1\npop rbx\npop rbp", "last set by `pop", "lost"),
    ("-m64", "push rbp\nmov edi, text\ncall puts\npush text\npush text\ncall puts\nadd rsp, 24",
     "arguments go in rdi", "keep the value"),
    ("-m64", "push rbp\npush text\ncall puts\nadd rsp, 16", "arguments go in rdi", "Reserve"),
    ("-m32", "sub esp, 4\npush ax\npush text\ncall puts\nadd esp, 10", "`push eax`", "Reserve"),
    ("-m32", "push text\ncall puts\nadd esp, 4", "Reserve 8 more bytes before you push", "rdi"),
    ("-m64", "call inner\nret\ninner: push rbp\nmov edi, text\ncall puts\npop rbp",
     "wrong already when inner was called at a.asm:2", "Reserve"),
], ids=["lost", "swapped", "pushed", "pushed-odd", "narrow", "short", "inherited"])
def test_advice_does_not_deepen_the_mistake(tmp_path, bits, code, said, not_said):
    source = write(tmp_path / "a.asm", f"main:\n{code}\nret\n"
                   'global main\nextern puts\nsection .data\ntext: db "hi", 0\n')
    message = findings(source, bits)[0]["message"]
    assert re.search(said, message) and not_said not in message
