"""`framewalk iso`: what goes onto an image, and what the command refuses."""

import os
import re
import shutil
import subprocess

import pytest

from harness import framewalk
from image import CD, COURSE, edited, extract, menu_of
from lab_runs import labs_for

HELLO = '#include <stdio.h>\nint main(void) { puts("hello from %s"); }\n'
ODD_NAME = "it's \"$x\"; a {lab} \\ é.c"


def lab(folder, name, greeting="here"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(HELLO % greeting)
    return folder / name


def test_course_is_small_and_has_an_entry_for_each_lab(tmp_path):
    assert COURSE.stat().st_size < 20_000_000
    entries = [line.split("{ start ")[1].split() for line in menu_of(COURSE, tmp_path).decode()
               .splitlines() if "autoplay" in line]
    for arch, bits in ("i386", "-m32"), ("x86_64", "-m64"):
        assert [words[-2] for words in entries if words[0] == arch] == [
            f"lab='{name}';" for name in labs_for(bits)]


@pytest.mark.parametrize("platform", ["x86_64-efi", "i386-efi"])
def test_grub_may_write_to_its_relocator(tmp_path, platform):
    """GRUB 2.14 crashes without that, on firmware that enforces memory attributes."""
    extract(COURSE, f"/boot/grub/{platform}/relocator.mod", tmp_path / "module")
    sections = subprocess.check_output(["readelf", "-SW", tmp_path / "module"], text=True)
    assert re.search(r" \.text .* WAX ", sections)


@pytest.mark.parametrize("cpu, offered", [("qemu64", True), ("pentium3", False)])
def test_menu_offers_x86_64_only_where_it_runs(plug_in, cpu, offered):
    menu = plug_in(COURSE, f"-cpu {cpu} {CD}").wait_for("automatically in 3s")
    assert "*i386: step through the labs" in menu
    assert "i386: read the log" in menu
    assert ("x86-64: read the log" in menu) == offered


def test_own_labs_boot_into_the_log(plug_in, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    image = tmp_path / "-my class.iso"
    result = framewalk("iso", lab(tmp_path, "first.c", "one"), lab(tmp_path, ODD_NAME, "två ░ ж"),
                       "--log", "--show", "summary", "-o", image.name, cwd=tmp_path,
                       env={"TMPDIR": scratch})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert not list(scratch.iterdir())

    pc = plug_in(edited(image, tmp_path, "insmod vbe; set video=640x480x32"), f"-vga std {CD}")
    log = pc.wait_for(f"End: {ODD_NAME}")
    assert log.index("| hello from one\n") < log.index("| hello from två ░ ж\n")
    assert "| hello from två ░ ж" in pc.wait_for_screen("PgUp")

    pc = plug_in(edited(image, tmp_path, 'set default="2>1"'), f"-vga std {CD}")
    assert not any("first.c" in row for row in pc.wait_for_screen(ODD_NAME))


def refusal(*args, **options):
    result = framewalk("iso", *args, **options)
    assert result.returncode == 125
    return result.stderr


def test_only_regular_files_are_written(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    for name in "pipe", "link", ".":
        assert "is not a regular file" in refusal("whacky", "-o", tmp_path / name)
    assert (tmp_path / "link").is_fifo()


def test_a_failure_loses_nothing(tmp_path):
    source, image = lab(tmp_path, "mine.c"), tmp_path / "old.iso"
    image.write_text("the old image")
    (tmp_path / "broken.c").write_text("int main(void) { return }\n")
    assert "is one of the programs" in refusal(source, "-o", source)
    assert "broken.c" in refusal(source, tmp_path / "broken.c", "-o", image)
    assert "two labs are called mine.c" in refusal(source, lab(tmp_path, "b/mine.c"), "-o", image)
    assert "no such folder" in refusal(source, "-o", tmp_path / "missing/new.iso")
    assert (source.read_text(), image.read_text()) == (HELLO % "here", "the old image")


@pytest.mark.parametrize("tool", ["grub-mkrescue", "grub2-mkrescue"])
def test_a_missing_tool_is_named(tmp_path, tool):
    (tmp_path / tool).symlink_to(shutil.which("grub-mkrescue"))
    message = refusal("whacky", "-o", tmp_path / "new.iso", env={"PATH": tmp_path})
    assert "xorriso is not installed; on Debian it is in the package xorriso" in message
