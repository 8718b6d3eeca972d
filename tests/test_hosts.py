"""What differs from Debian 12 on other systems, imitated."""

import re
import shutil
import subprocess

import pytest

from harness import ROOT, framewalk, printed, records, write
from test_install import make

PROGRAMS = ROOT / "tests/programs/hosts"


def test_ubuntus_hardening_stays_out_of_the_textbook_build(tmp_path):
    source = write(tmp_path / "a.c", """#include <alloca.h>
        #include <string.h>
        int main(int argc, char **argv) {
            char name[8];
            strcpy(name, argv[1]);
            return *strcpy(alloca(argc), "") + name[argc];
        }""")
    ubuntu = {"CC": "gcc -D_FORTIFY_SOURCE=3 -fstack-clash-protection -fstack-protector-strong"}
    arguments = "run", source, "-O1", "--show", "steps", "--no-intro", "--", "A" * 40
    log = framewalk(*arguments, env=ubuntu).stdout
    assert "!! " in log and "_chk" not in log
    assert log == framewalk(*arguments).stdout


def test_a_terminal_answers_old_and_new_c_libraries(bits):
    assert printed(records(PROGRAMS / "terminal.c", bits)) == "0 1 1 0\n" * 2


def test_the_chain_ends_at_main_whatever_the_library_left_in_rbp(tmp_path):
    subprocess.run(["gcc", "-O1", "-shared", "-fPIC", PROGRAMS / "library_start.c",
                    "-o", tmp_path / "libstart.so"], check=True)
    log = framewalk("run", "recursion", "-m64", "--no-intro", "-L", tmp_path, "-lstart",
                    env={"LD_LIBRARY_PATH": tmp_path}).stdout
    assert re.search(r"main\+\d+ +\S+\s+The next link, 0x7f\w+, is the C library's", log)


def test_a_rep_takes_a_step_for_each_round_and_changes_no_flags(tmp_path, bits):
    source = write(tmp_path / "a.c", """int main(void) {
        char bytes[3], *to = bytes;
        long count = 3;
        __asm__ volatile("rep stosb; rep stosb" : "+D"(to), "+c"(count) : "a"(7) : "memory");
    }""")
    log = framewalk("run", source, bits, "--show", "steps", "--no-intro").stdout
    steps = [step for step in re.split(r"(?m)^ +\d+  ", log) if re.search(r"rep stos ", step)]
    assert [re.findall(r"cx = (\d)", step) for step in steps] == [["2"], ["1"], ["0"], []]
    assert not any("flags" in step for step in steps)


def test_old_c_runs_at_once_or_after_the_hint():
    for compiler in "gcc", "clang":
        arguments = "run", PROGRAMS / "old.c", "--stdin", "-"
        options = dict(input="21\n", env={"CC": compiler})
        result = framewalk(*arguments, **options)
        if result.returncode == 125:
            result = framewalk(*arguments, *result.stderr.split("old C, add")[1].split(), **options)
        assert result.returncode == 42, result.stderr


@pytest.mark.parametrize("messages, hint", [
    ("a.c:5:5: error: implicit declaration of function 'gets' [-Wimplicit-function-declaration]",
     "-std=gnu99 -fpermissive"),
    ("a.c:4:1: error: too many arguments to function 'f'; expected 0, have 1",
     "-std=gnu99 -fpermissive"),
    ("a.c:5:5: error: call to undeclared function 'gets'; ISO C99 and later do not support "
     "implicit function declarations [-Wimplicit-function-declaration]\n1 error generated.",
     "-std=gnu89"),
    ("a.c:5:5: error: incompatible integer to pointer [-Wint-conversion]\n1 error generated.", ""),
    ("a.c:3:1: warning: return type defaults to 'int' [-Wimplicit-int]\na.c:4:1: error: no", ""),
])
def test_the_hint_suits_the_compiler_that_refused(tmp_path, messages, hint):
    compiler = write(tmp_path / "cc", f"cat <<'END'\n{messages}\nEND\nexit 1\n")
    result = framewalk("run", PROGRAMS / "old.c", env={"CC": f"sh {compiler}"})
    assert result.stderr.partition("old C, add")[2].strip() == hint
    assert result.returncode == 125


@pytest.fixture
def checkout(tmp_path):
    """The project's makefiles, with nothing built."""
    shutil.copytree(ROOT / "mk", tmp_path / "checkout/mk")
    for name in "Makefile", "packages.txt", ".gitattributes":
        shutil.copy(ROOT / name, tmp_path / "checkout")
    return tmp_path / "checkout"


def test_an_old_zydis_or_a_missing_font_gets_one_sentence(checkout):
    write(checkout / "old/Zydis/Zydis.h", "#define ZYDIS_VERSION 0x0003000200010000ull\n")
    write(checkout / "tools/main.c", "#error a cascade")
    result = make("build/host/tools/main.o", "CFLAGS=-Iold", cwd=checkout, check=False)
    assert "framewalk needs Zydis 4 or later" in result.stderr and "cascade" not in result.stderr
    result = make("build/fonts/Uni2-TerminusBoldVGA16.psf", "FONT_FOLDER=/none", cwd=checkout,
                  check=False)
    assert "VGA16.psf.gz is missing; install console-setup-linux" in result.stderr


def test_a_clone_on_windows_keeps_its_line_ends(checkout):
    git = ["git", "-C", checkout, "-c", "core.autocrlf=true"]
    for command in "init", "add .", "checkout-index --all --prefix=../clone/":
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    for name in "Makefile", "packages.txt", "mk/packages.sh":
        assert (checkout.parent / "clone" / name).read_bytes() == (ROOT / name).read_bytes()
