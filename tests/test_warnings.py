"""What only the compiler can see is a warning by default, and an error only on request."""

import pytest
from fake_qemu import FakeQemu
from harness import framewalk, write

NO_RETURN = "int twice(int n) { n *= 2; }\n"
NO_VALUE = "int half(int n) { if (n % 2) return; return n / 2; }\n"
WRONG_FORMAT = '#include <stdio.h>\nvoid show(void) { printf("%d", 1.5); }\n'
MAIN = "int main(void) { return 0; }\n"

both_compilers = pytest.mark.parametrize("compiler", ["gcc", "clang"])


@pytest.fixture
def build(tmp_path):
    qemu = FakeQemu(tmp_path)
    return lambda compiler, text, *flags: framewalk(
        "run", write(tmp_path / "a.c", text + MAIN), *flags, env=qemu.env | {"CC": compiler})


@both_compilers
def test_each_mistake_is_one_warning(build, compiler):
    result = build(compiler, NO_RETURN + NO_VALUE + WRONG_FORMAT)
    assert result.returncode == 0, result.stderr
    warned = [line.split(":")[1] for line in result.stderr.splitlines() if ": warning: " in line]
    assert sorted(warned) == ["1", "2", "4"] and "error" not in result.stderr


@both_compilers
def test_they_can_be_hidden(build, compiler):
    result = build(compiler, NO_RETURN + NO_VALUE + WRONG_FORMAT, "-w")
    assert (result.returncode, result.stderr) == (0, "")


@both_compilers
@pytest.mark.parametrize("text, flag", [
    (NO_RETURN, "-Werror"), (NO_VALUE, "-Werror"), (WRONG_FORMAT, "-Werror"),
    (NO_RETURN, "-Werror=return-type"),
])
def test_the_user_may_ask_for_errors(build, compiler, text, flag):
    for result in build(compiler, text, flag), build(f"{compiler} {flag}", text):
        assert result.returncode == 125 and "a.c does not compile" in result.stderr


@both_compilers
def test_another_error_is_still_one(build, compiler):
    result = build(compiler, NO_VALUE + "int broken = missing;\n")
    errors = [line for line in result.stderr.splitlines() if ": error: " in line]
    assert result.returncode == 125 and len(errors) == 1 and "missing" in errors[0]
