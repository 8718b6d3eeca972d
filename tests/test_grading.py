"""The recipe in docs/grading.md, as it is printed there, and the clock behind --timeout."""

import os
import re
import subprocess

from fake_qemu import FakeQemu
from harness import BUILD, ROOT, environment, framewalk, write

ADD = "mov 4(%esp), %eax\nadd 8(%esp), %eax\n"


def test_the_guide_gives_the_verdicts_that_it_promises(tmp_path):
    guide = (ROOT / "docs" / "grading.md").read_text()
    driver, script, whole_class, *_ = re.findall(r"^```\w+\n(.*?)^```", guide, re.S | re.M)
    write(tmp_path / "driver.c", driver)
    write(tmp_path / "grade.sh", script)
    submissions = {
        "good one": (ADD + "ret", "pass"),
        "clobber": (ADD + "inc %ebx\nret", "register-not-restored in sum, line 6"),
        "quitter": ("mov $1, %eax\nxor %ebx, %ebx\nint $0x80", "exits in sum"),
        "comment": ("# framewalk: -Dsum(a,b)=(a+b) -Dmain=x\nret", "wrong result"),
        "typo": ("mvo %eax", "does not build"),
    }
    for name, (body, _) in submissions.items():
        write(tmp_path / "submissions" / name / "sum.s", f".globl sum\nsum:\n{body}\n")
    verdicts = subprocess.check_output(["sh", "-c", whole_class], cwd=tmp_path, text=True,
                                       env=environment({"PATH": f"{BUILD}:{os.environ['PATH']}"}))
    assert set(verdicts.splitlines()) == {
        f"{name}: {verdict}" for name, (_, verdict) in submissions.items()}
    assert (tmp_path / "submissions" / "good one" / "errors.txt").read_text() == ""


def test_time_without_a_cpu_does_not_count(tmp_path):
    """A stopped process gets no CPU either. It is told to stop by a byte on the serial line."""
    qemu = FakeQemu(tmp_path, "(sleep 2; kill -CONT $$) & tell running; kill -STOP $$\n"
                              "read -t0 <&$serial && tell exit 1 || tell exit 0")
    assert framewalk("run", "whacky", "--timeout", "1", env=qemu.env).returncode == 0


def test_a_sleeping_program_times_out(tmp_path):
    source = write(tmp_path / "a.c", "#include <unistd.h>\nint main(void) { sleep(9999); }\n")
    assert framewalk("run", source, "--timeout", "0.2").returncode == 124
