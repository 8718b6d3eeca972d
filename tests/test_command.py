"""The command line: usage, labs, compiler options, and what reaches the kernel."""

import re
import subprocess

import pytest

from fake_qemu import FakeQemu
from harness import COMMAND, ROOT, assert_refused, framewalk, printed, records, write
from lab_runs import ROWS, labs_for

EMPTY = "int main(void) { return 0; }\n"


@pytest.fixture
def qemu(tmp_path):
    return FakeQemu(tmp_path)


@pytest.fixture
def handed_over(qemu):
    """Runs the command up to the boot, and returns the archive's members."""

    def run(*args, env=None, **options):
        result = framewalk("run", *args, env=qemu.env | (env or {}), **options)
        assert (result.returncode, result.stderr) == (0, "")
        return qemu.archive()

    return run


def describe(tmp_path, archive):
    """The program's headers, symbols and compiler options, as readelf shows them."""
    elf = write(tmp_path / "elf", archive["programs/0/elf"])
    return subprocess.check_output(["readelf", "-hlsdW", "--debug-dump=info", elf], text=True)


def test_version():
    version = re.search(r"VERSION := (.*)", (ROOT / "Makefile").read_text())[1]
    assert framewalk("--version").stdout == f"framewalk {version}\n"


@pytest.mark.parametrize("args", [["--help"], ["-h"], ["run", "whacky", "--help"]])
def test_help(args):
    result = framewalk(*args)
    assert result.returncode == 0 and "Usage:" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_every_option_is_documented():
    source = (ROOT / "tools/request/option.c").read_text()
    options = re.findall(r'\{"([a-z-]+)", \w+_argument', source)
    assert "max-steps" in options
    manuals = [
        framewalk("--help").stdout,
        (ROOT / "docs/command.md").read_text(),
        (ROOT / "docs/framewalk.1").read_text().replace("\\-", "-"),
    ]
    for manual in manuals:
        assert [name for name in options if f"--{name}" not in manual] == []


def test_list_has_each_lab_with_its_question():
    text = framewalk("list").stdout
    rows = re.findall(r"^  (\S+) +(\S+) +(.*(?:\n {20,}.*)*)", text, re.M)
    assert [row[:2] for row in rows] == [(name, sizes) for name, _, sizes, *_ in ROWS]
    assert all(question.endswith("?") for _, _, question in rows)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "line, cause",
    [
        ("", "which command"),
        ("mine.c", "framewalk run mine.c"),
        ("run", "run what"),
        ("run whaky", "framewalk list"),
        ("run whacky --frobnicate", "unknown option '--frobnicate'"),
        ("run whacky -x", "unknown option '-x'"),
        ("run whacky -help", "unknown option '-help'"),
        ("run whacky -max-steps 5", "did you mean '--max-steps'"),
        ("run whacky --st=c99", "unknown option '--st=c99'"),
        ("run whacky -mx32", "unknown option '-mx32'"),
        ("run whacky --show", "--show needs a value"),
        ("run whacky --show all", "not 'all'"),
        ("run whacky -D", "-D needs a value"),
        ("run whacky --max-steps 1e6", "not '1e6'"),
        ("run whacky --max-steps=-1", "not '-1'"),
        ("run whacky --max-steps 4294967297", "100000000"),
        ("run whacky --timeout 0", "above 0"),
        ("run whacky --timeout nan", "above 0"),
        ("run whacky --error-exitcode 256", "255"),
        ("run whacky --window", "does not take '--window'"),
        ("run whacky -o a.out", "does not take '-o'"),
        ("run whacky ./Makefile", "together with labs"),
        ("step whacky --json", "does not take '--json'"),
        ("step whacky", "needs a terminal"),
        ("list whacky", "does not take 'whacky'"),
        ("iso", "-o FILE"),
    ],
)
def test_wrong_usage(line, cause):
    assert_refused(framewalk(*line.split(), cwd=ROOT), cause)


def test_options_reach_the_kernel(handed_over, qemu):
    line = "--show steps whacky --intel --json --max-steps=7 --no-intro --error-exitcode 9"
    env = {"FRAMEWALK_KERNEL_OPTIONS": "measure", "FRAMEWALK_QEMU_OPTIONS": "-name 'a b'"}
    archive = handed_over(*line.split(), "--at", "whacky.c:7", env=env)
    assert set(qemu.option("-append").split()) == set(
        "host exit virtio view=json show=steps intel max-steps=7 no-intro error-exitcode=9 "
        "explain=host pieces=32768 measure".split()
    )
    assert qemu.arguments()[-2:] == ["-name", "a b"]
    assert archive["programs/0/at"] == b"whacky.c:7"


def test_default_build_is_the_textbooks(handed_over, tmp_path):
    text = describe(tmp_path, handed_over(write(tmp_path / "a.c", EMPTY)))
    for fact in "ELF32", "EXEC", "-O0", "-fno-stack-protector", "-fcf-protection=none":
        assert fact in text


@pytest.mark.parametrize(
    "options, present, absent",
    [
        ("-m64", "ELF64", "ELF32"),
        ("-m64 -m32", "ELF32", "ELF64"),
        ("-pie", "Position-Independent", "TEXTREL"),
        ("-m64 -pie", "Position-Independent", "TEXTREL"),
        ("-pie -no-pie", "EXEC", "Position-Independent"),
        ("-static", "EXEC", "INTERP"),
        ("-static-pie", "Position-Independent", "INTERP"),
        ("-z execstack", r"GNU_STACK.* RWE", "Position-Independent"),
        ("--std=c99", "DW_LANG_C99|ANSI C99", "C11"),
        ("-g0", " main", "DW_TAG_subprogram"),
        ("-s", "EXEC", " main"),
        ("-D main=other -Wl,--defsym,main=other", " other", "DW_AT_name.* main"),
    ],
)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_compiler_options(handed_over, tmp_path, compiler, options, present, absent):
    source = write(tmp_path / "a.c", "int n; int main(void) { return n; }\n")
    text = describe(tmp_path, handed_over(*options.split(), source, env={"CC": compiler}))
    assert re.search(present, text) and not re.search(absent, text)


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.c", "// framewalk: -m64\n" + EMPTY),
        ("a.c", "/* framewalk: -O1 -m64 */\n" + EMPTY),
        ("a.c", "/* Notes for\n * framewalk: it's prose.\n * framewalk: -m64\n */\n" + EMPTY),
        ("a.s", "# framewalk: -m64\n.globl main\nmain: ret\n"),
        ("a.S", "// framewalk: -m64\n.globl main\nmain: ret\n"),
    ],
)
def test_a_comment_sets_options_and_the_command_line_wins(handed_over, qemu, tmp_path, name, text):
    source = write(tmp_path / name, text)
    handed_over(source)
    assert qemu.arguments()[0].endswith("x86_64")
    handed_over(source, "-m32")
    assert qemu.arguments()[0].endswith("i386")


@pytest.mark.parametrize(
    "option",
    "-fplugin=./x.so -wrapper -B. -o -specs=x -fdump-tree-all -fstack-usage -fprofile-arcs "
    "-Wl,-Map=x -Wl,-z,now,-o,x -Wa,-al=x -Wp,-MD,x -D@x -I@x -gsplit-dwarf -mllvm -save-temps "
    "-fuse-ld=x".split(),
)
def test_a_comment_cannot_run_or_write_anything(tmp_path, option):
    source = write(tmp_path / "a.c", f"\n// framewalk: -O1 {option}\n{EMPTY}")
    assert_refused(framewalk("run", source, cwd=tmp_path), "a.c:2", f"'{option}'")
    assert list(tmp_path.iterdir()) == [source]


def test_cc_may_have_words(handed_over, tmp_path):
    source = write(tmp_path / "a.c", "int main(void) { return ANSWER; }\n")
    archive = handed_over(source, env={"CC": "env clang -DANSWER=0"})
    assert "clang version" in describe(tmp_path, archive)


def test_libraries_are_followed_to_the_end(handed_over, tmp_path, bits):
    gcc = ["gcc", bits, "-fPIC", "a.c", "-L.", "-Wl,-rpath,$ORIGIN"]
    for name, text, options in [
        ("libinner.so", "double cos(double); int inner(int x) { return cos(x); }", "-shared -lm"),
        ("libouter.so", "int inner(int); int outer(void) { return inner(0); }", "-shared -linner"),
        ("program", "int outer(void); int main(void) { return outer(); }", "-louter"),
    ]:
        write(tmp_path / "a.c", text)
        subprocess.run([*gcc, *options.split(), "-o", name], cwd=tmp_path, check=True)
    loader = "ld-linux.so.2" if bits == "-m32" else "ld-linux-x86-64.so.2"
    names = {name for name in handed_over(tmp_path / "program") if name.startswith("libraries/")}
    expected = loader, "libc.so.6", "libgcc_s.so.1", "libm.so.6", "libinner.so", "libouter.so"
    assert names == {f"libraries/{name}" for name in expected}
    assert framewalk("run", tmp_path / "program").returncode == 1

    (tmp_path / "libinner.so").unlink()
    assert_refused(framewalk("run", tmp_path / "program"), "libinner.so")


def test_a_library_that_is_linked_by_its_path(tmp_path, bits):
    library, program = tmp_path / "five.so", tmp_path / "program"
    for text, *words in [
        ("int five(void) { return 5; }", "-shared", "-o", library),
        ("int five(void); int main(void) { return five(); }", library, "-o", program),
    ]:
        subprocess.run(["gcc", bits, "-fPIC", write(tmp_path / "a.c", text), *words], check=True)
    assert framewalk("run", program).returncode == 5


def test_a_library_may_come_before_the_source(tmp_path, bits):
    text = "#include <math.h>\nint main(int n, char **v) { return cbrt(27.1 * n); }"
    source = write(tmp_path / "a.c", text)
    assert framewalk("run", "-lm", bits, source, "-static").returncode == 3


def test_arguments_and_input_reach_the_program(tmp_path, bits):
    source = write(
        tmp_path / "echo.c",
        r"""#include <stdio.h>
        int main(int count, char **words) {
            for (int i = 0; i < count; i++) printf("[%s]", words[i]);
            for (int c; (c = getchar()) != EOF;) putchar(c);
            return 42;
        }""",
    )
    found = records(source, bits, "--stdin", "-", "--", "a b", "", "--json", "-O2", input="é\n")
    assert printed(found) == "[echo][a b][][--json][-O2]é\n"
    assert (found[-1]["status"], found[-1]["code"]) == ("exit", 42)


def test_a_lab_has_default_input_that_stdin_replaces(handed_over):
    default = (ROOT / "labs/overflow.stdin").read_bytes()
    assert handed_over("overflow")["programs/0/stdin"] == default
    assert handed_over("overflow", "--stdin", "/dev/null")["programs/0/stdin"] == b""


def test_run_leaves_the_callers_input_alone():
    script = f'"{COMMAND}" run whacky >/dev/null && cat'
    assert subprocess.check_output(["sh", "-c", script], input=b"next\n") == b"next\n"


def test_labs_play_in_order_across_word_sizes():
    found = records("whacky", "swap", "sysv64", "locals", "--show", "summary")
    assert [(r["program"], r["arch"]) for r in found if r["type"] == "start"] == [
        ("whacky", "i386"),
        ("swap", "i386"),
        ("sysv64", "x86-64"),
        ("locals", "i386"),
    ]


def test_the_menu_gets_every_lab_of_the_word_size(qemu, bits):
    result = framewalk("step", "--window", bits, env=qemu.env)
    assert (result.returncode, result.stderr) == (0, "")
    archive = qemu.archive()
    names = [part[:-1].decode() for name, part in archive.items() if name.endswith("/arguments")]
    assert names == labs_for(bits)
    assert qemu.option("-display") == "gtk"
