"""Files as courses hand them out, and what their programs expect to find."""

import os
import shutil
import subprocess

from harness import (COMMAND, ROOT, assert_refused, environment, framewalk, of_type, printed,
                     records, write)

PROGRAMS = ROOT / "tests" / "programs" / "homework"


def test_nasm_with_its_own_start_an_include_and_the_c_library(tmp_path, bits):
    call = {"-m32": "push banner\ncall puts\npush dword STATUS\n",
            "-m64": "mov rdi, banner\ncall puts\nmov edi, STATUS\n"}[bits]
    write(tmp_path / "my work" / "values.inc", "STATUS equ 5\n")
    text = ('\ufeff%include "values.inc"\nglobal _start\nextern puts, exit\nsection .data\n'
            'banner: db "ready", 0\ntable: dd 7, 8, 9\nsection .text\n'
            f"_start: {call}call exit")
    write(tmp_path / "my work" / "a.asm", text.replace("\n", "\r\n"))
    found = records("my work/a.asm", "-pipe", "--show", "steps", "--ignore", "stack-misaligned",
                    cwd=tmp_path)
    assert found[0]["arch"] == {"-m32": "i386", "-m64": "x86-64"}[bits]
    assert printed(found) == "ready\n" and not of_type(found, "finding")
    assert (found[-1]["code"], found[-1]["exited_in"]) == (5, "_start")
    steps = of_type(found, "step")
    assert [(step["file"], step["line"]) for step in steps] == [("a.asm", n) for n in range(8, 12)]
    assert "%" not in steps[2]["text"] and "$" not in steps[2]["text"]
    assert {g["name"]: (g["size"], g["value"]) for g in of_type(found, "global")} == {
        "banner": (6, '"ready"'), "table": (12, "{7, 8, 9}")}


def test_an_archive_may_come_first_and_an_include_lies_beside_its_source(tmp_path):
    write(tmp_path / "f.c", "int f(int n) { return n + 1; }\n")
    subprocess.run("gcc -m32 -fno-pie -c f.c && ar rc libf.a f.o", shell=True, cwd=tmp_path,
                   check=True)
    write(tmp_path / "in" / "values.s", ".equ N, 5\n")
    write(tmp_path / "in" / "a.s",
          '.include "values.s"\n.globl main\nmain: push $N\ncall f\npop %ecx\nret\n')
    assert framewalk("run", "libf.a", "in/a.s", cwd=tmp_path).returncode == 6


def test_files_and_variables(tmp_path, bits):
    words = write(tmp_path / "data" / "words.txt", "one\n")
    other = write(tmp_path / "elsewhere" / "other.txt", "two\n")
    found = records(PROGRAMS / "given.c", bits, "--file", "data", "--file", other,
                    "--env", "WHO=a=b c", "--env", "HOME=/home", cwd=tmp_path)
    assert printed(found) == "one\ntwo\none\nmore\n. .. words.txt \na=b c /home dumb\n"
    (note,) = of_type(found, "note")
    assert '"missing.txt"' in note["message"] and "--file" in note["message"]
    assert words.read_text() == "one\n"


def test_bad_files_and_variables_are_refused(tmp_path):
    def run(*options):
        return framewalk("run", "whacky", *options, cwd=tmp_path)

    kept = write(tmp_path / "in.txt", "kept")
    write(tmp_path / "big", bytes(16 << 20))
    assert_refused(run("--file", "none"), "--file none", "No such file")
    assert_refused(run("--file", "in.txt", "--file", "big"), "big", "16 MiB")
    assert_refused(run("--env", "WHO"), "NAME=VALUE")
    assert_refused(run("--ignore", "fault,typo"), "'typo'", "stack-misaligned")
    assert_refused(run("--stdin", "in.txt", "--svg", "./in.txt"), "would write over")
    assert_refused(run("--file", "in.txt", "--svg", kept), "would write over")
    assert kept.read_text() == "kept"


def test_a_failed_write_leaves_the_older_picture_whole(tmp_path):
    """The limit on a file's size stands in for a full disk. The scratch files are subject to
    it too, so it is set once QEMU's settings have ended, and with that the boot archive."""
    picture = write(tmp_path / "out" / "a.svg", "older")
    wrapper = write(tmp_path / "qemu-system-i386", f"""#!/bin/bash
        [[ $* =~ -readconfig.([^ ]+) ]] && cat "${{BASH_REMATCH[1]}}" >/dev/null
        prlimit --pid $PPID --fsize=500
        exec {shutil.which("qemu-system-i386")} "$@" """)
    wrapper.chmod(0o755)
    result = subprocess.run(
        ["env", "--ignore-signal=XFSZ", COMMAND, "run", "swap", "--svg", picture], text=True,
        capture_output=True, env=environment({"PATH": f"{tmp_path}:{os.environ['PATH']}",
                                              "FRAMEWALK_QEMU_OPTIONS": ""}))
    assert result.returncode == 125 and f"cannot write {picture}" in result.stderr
    assert str(picture) in result.stderr
    assert list(picture.parent.iterdir()) == [picture] and picture.read_text() == "older"


def test_messages_name_the_real_cause(tmp_path):
    large = write(tmp_path / "large.c", "char a[70 << 20] = {1}; int main(void) { return *a; }\n")
    assert_refused(framewalk("run", large), "limit of 64 MiB")
    result = framewalk("run", "swap", env={"TMPDIR": "/proc"})
    assert_refused(result, "/proc", "TMPDIR")
    source = write(tmp_path / "a.c", "int main(int n, char **v) { return 0x7fffffff + n; }\n")
    report = printed(records(source, "-fsanitize=undefined"), 2)
    assert "signed integer overflow" in report and "\x1b" not in report


def test_at_counts_calls_and_passes_of_a_line(tmp_path):
    source = write(tmp_path / "a.c", "int twice(int n) { return 2 * n; }\nint main(void) {\n"
                   "  for (int i = 0, sum = 0; i < 4; i++)\n    sum += twice(i);\n}\n")

    def values(at):
        (stack,) = of_type(records(source, "--at", at), "stack")
        return {slot.get("name"): slot.get("value") for slot in stack["frames"][0]["slots"]}

    assert values("twice#3")["n"] == "2"
    assert values("a.c:4#4").items() >= {"i": "3", "sum": "6"}.items()
    assert_refused(framewalk("run", source, "--at", "twice#5", "--no-intro"), "#4 is the last")
    assert_refused(framewalk("run", source, "--at", "thrice", "--no-intro", "--svg", "a.svg",
                             cwd=tmp_path), "no function of that name")
