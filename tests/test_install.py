"""Setting up, installing and packaging."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import PATIENCE, ROOT, environment, framewalk, write
from server import EMPTY, Server

NOBODY = 65534


def make(*args, env=None, cwd=ROOT, check=True):
    """Runs make as a user would, and not as a part of the `make test` around it."""
    inherited = {k: v for k, v in environment().items() if not k.startswith(("MAKE", "INSTALL_"))}
    command = [shutil.which("make"), *map(str, args)]
    result = subprocess.run(
        command, cwd=cwd, env=inherited | (env or {}), capture_output=True, text=True
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def files_under(folder):
    return sorted(path for path in folder.rglob("*") if path.is_symlink() or path.is_file())


@pytest.fixture
def public_folder():
    """Unlike tmp_path, any user may enter it."""
    with tempfile.TemporaryDirectory(prefix="framewalk test, ") as name:
        os.chmod(name, 0o755)
        yield Path(name)


def assert_works_alone(prefix):
    """The installed command plays its own labs on its own kernels, for an ordinary user."""
    user = dict(user=NOBODY, group=NOBODY, extra_groups=[]) if os.geteuid() == 0 else {}
    command = [prefix / "bin/framewalk", "run", "swap", "bare-boot", "sysv64"]
    options = dict(cwd="/", env={"PATH": os.defpath}, capture_output=True, text=True,
                   timeout=PATIENCE)
    result = subprocess.run(command, **options, **user)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == framewalk(*command[1:]).stdout

    home = prefix / "lib/framewalk/labs"
    kernel = write(prefix.parent / "k.S", ".long 0xe85250d6, 0, 24, -0xe85250ee, 0, 8\n"
                   ".globl _start\n_start: mov $7, %al; out %al, $0xf4\n")
    booting = [command[0], "run", kernel, home / "bare.ld"]
    assert subprocess.run(booting, **options, **user).returncode == 7
    kernel.unlink()

    result = subprocess.run([command[0], "iso", "-o", "/a.iso"], **options, **user)
    assert result.stderr.startswith("framewalk: cannot write /a.iso: ")

    with Server(command=command[0], cwd="/", env={"PATH": os.defpath}, **user) as server:
        assert '<script id="engine"' in server.ask(EMPTY).text
        for path in "/", "/colours.css", "/codemirror/lib/codemirror.js":
            assert server.get(path).status == 200
        assert "Edit this lab" in server.get("/course/swap.html").text

    paging = [command[0], "run", "swap", "--show", "summary", "--html", "/dev/stdout"]
    assert '<script id="engine"' in subprocess.run(paging, **options).stdout
    (prefix / "lib/framewalk/page-32.wasm.gz").unlink()
    result = subprocess.run(paging, **options)
    assert (result.returncode, result.stdout) == (125, "")
    assert "page-32.wasm.gz, which is missing; run `make`" in result.stderr

    for page in (prefix / "share/doc/framewalk").rglob("*.md"):
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
            assert (page.parent / target).exists(), (page, target)

    outside = [path for path in files_under(prefix) if not path.resolve().is_relative_to(prefix)]
    assert [path.name for path in outside] == ["codemirror"]
    for name in "labs/swap.S", "kernel-i386.elf":
        (prefix / "lib/framewalk" / name).rename(prefix / "aside")
        assert subprocess.run(command, **options, **user).returncode == 125
        (prefix / "aside").rename(prefix / "lib/framewalk" / name)


def test_install_and_uninstall(public_folder):
    prefix = public_folder / "opt/course"
    other = write(prefix / "bin/other", "")
    places = f"DESTDIR={public_folder}", "PREFIX=/opt/course"
    make("install", *places)
    assert_works_alone(prefix)

    page = ["man", "--warnings", "-M", prefix / "share/man", "framewalk"]
    manual = subprocess.run(page, capture_output=True, text=True, check=True)
    assert "--error-exitcode" in manual.stdout and manual.stderr == ""

    make("uninstall", *places)
    assert files_under(public_folder) == [other]


def test_debian_package(public_folder):
    make("deb", f"DEB_FOLDER={public_folder}")
    (package,) = public_folder.glob("framewalk_*.deb")
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    names = {entry.split()[0].removesuffix("t64") for entry in depends.split(",")}
    assert names >= {"qemu-system-x86", "gcc-multilib", "binutils", "libdw1", "libglib2.0-0"}
    assert names >= {"libmicrohttpd12", "libjs-codemirror"}
    assert not names & {"clang", "lld"}
    subprocess.run(["dpkg-deb", "--extract", package, public_folder / "root"], check=True)
    assert_works_alone(public_folder / "root/usr")


def test_only_the_server_loads_the_http_library():
    for name, loads in ("framewalk", False), ("framewalk-serve", True):
        assert (b"microhttpd" in subprocess.check_output(["ldd", ROOT / "build" / name])) == loads


def test_running_and_stepping_need_no_clang():
    assert "--target=wasm32" in make("-nB").stdout
    assert "clang" not in make("-nB", "run", "step").stdout


class System:
    """A machine with little on it, whose package tools only take notes."""

    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "bin"
        (folder / "mk").mkdir()
        for name in "Makefile", "packages.txt", "mk/packages.mk", "mk/packages.sh":
            shutil.copy(ROOT / name, folder / name)
        write(folder / "mk/kernel.mk", "")
        write(folder / "mk/tools.mk", "all run test lint:\n\t@echo recipe >>notes\n")
        self.tool("id", "echo 0")
        self.tool("sudo", 'echo sudo >>notes; "$@"')
        self.tool("apt-get", 'echo "apt-get $*" >>notes')
        self.lacks()
        for name in "sh", "awk", "dirname", "env", "rm":
            (self.bin / name).symlink_to(shutil.which(name))

    def tool(self, name, script):
        write(self.bin / name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def lacks(self, *missing):
        cases = "".join(f"{name}) printf 'config-files:%s ' $name;; " for name in missing)
        loop = f"for name; do case $name in {cases}*) printf 'installed:%s ' $name;; esac; done"
        self.tool("dpkg-query", f"shift 3; {loop}")

    def make(self, *args, check=True):
        notes = write(self.folder / "notes", "")
        result = make(*args, env={"PATH": str(self.bin)}, cwd=self.folder, check=check)
        return result, notes.read_text().splitlines()


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


@pytest.mark.parametrize(
    "goals, expected",
    [("", "gcc lld"), ("run", "gcc"), ("-j8 test", "gcc lld gdb"), ("lint", "gcc shellcheck")],
)
def test_a_goal_installs_what_it_lacks_first(system, goals, expected):
    system.lacks("gcc", "lld", "gdb", "shellcheck")
    result, (update, install, recipe) = system.make(*goals.split())
    assert result.stderr == f"Installing missing Debian packages: {expected}\n"
    assert update.startswith("apt-get update") and recipe == "recipe"
    assert install.startswith("apt-get install") and install.endswith(f" {expected}")


def test_nothing_is_installed_unless_it_is_missing_and_wanted(system):
    assert system.make("test")[1] == ["recipe"]
    system.lacks("gcc")
    assert system.make("INSTALL_PACKAGES=no")[1] == ["recipe"]
    assert system.make("-n")[1] == system.make("clean")[1] == []


def test_packages_follow_the_architecture_and_what_the_release_offers(system):
    system.lacks("gcc-multilib", "gcc-multilib-x86-64-linux-gnu", "ovmf-ia32")
    assert system.make("test")[0].stderr.endswith("packages: gcc-multilib ovmf-ia32\n")
    system.tool("apt-get", '[ "$2" != --simulate ]')
    system.tool("dpkg", "echo arm64")
    assert system.make("test")[0].stderr.endswith("packages: gcc-multilib-x86-64-linux-gnu\n")


def test_an_ordinary_user_goes_through_sudo(system):
    system.lacks("gcc")
    system.tool("id", "echo 1000")
    notes = system.make()[1]
    assert [line.split()[0] for line in notes] == ["sudo", "apt-get", "sudo", "apt-get", "recipe"]

    (system.bin / "sudo").unlink()
    result, notes = system.make(check=False)
    assert result.returncode != 0 and notes == []
    assert "As root, run: apt-get install gcc" in result.stderr


def test_other_systems_get_a_list(system):
    (system.bin / "apt-get").unlink()
    result, notes = system.make("run")
    assert "qemu-system-x86" in result.stderr and notes == ["recipe"]
