"""Heavy programs under the time-out, `ulimit -v` and `ulimit -f`."""

import json
import subprocess

import pytest
from harness import COMMAND, PATIENCE, assert_refused, environment, records, with_enough_time, write

FILL = """
#include <stdlib.h>
#include <string.h>
int main(void)
{
    char *block = malloc(100 << 20);
    memset(block, 7, 100 << 20);
    block[5000] += block[4999];
    return block[5000] + block[(100 << 20) - 1];
}
"""
# The machine needs one instruction for 16 bytes of the text, and the checks far more.
MEASURE = """
#include <string.h>
char text[1 << 20];
int main(void)
{
    int early[2] = {0}, sum = 0;
    for (int i = 0; i <= 2; i++)
        sum += early[i];
    memset(text, 'a', sizeof text - 1);
    for (;;)
        sum += strlen(text);
}
"""
CONTEXTS = """
#include <stdlib.h>
#include <ucontext.h>
ucontext_t home, *all;
int sum;
void work(int i)
{
    int own[2] = {i, 1};
    swapcontext(&all[i], &home);
    sum += own[i == 290 ? 2 : 1];
}
int main(void)
{
    all = malloc(300 * sizeof *all);
    for (int i = 0; i < 300; i++) {
        getcontext(&all[i]);
        all[i].uc_stack = (stack_t){.ss_sp = malloc(8192), .ss_size = 8192};
        all[i].uc_link = &home;
        makecontext(&all[i], (void (*)(void))work, 1, i);
        swapcontext(&home, &all[i]);
    }
    for (int i = 0; i < 300; i++)
        swapcontext(&home, &all[i]);
}
"""


def limited(limit, *args):
    return subprocess.run(["bash", "-c", f'ulimit {limit} && exec "$@"', "bash", COMMAND,
                           *map(str, args)], stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, env=environment(), timeout=2 * PATIENCE)


def test_a_large_memset_is_checked_under_the_stated_cap(tmp_path, bits):
    result = limited("-v 1000000", "run", write(tmp_path / "fill.c", FILL), bits, "--json",
                     "--show", "steps", "--timeout", PATIENCE, "--error-exitcode", 9)
    log = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.returncode, log[-1]["unchecked"]) == (21, False), result.stderr
    results = [r["regs"].get("eax") or r["regs"]["rax"] for r in log if r["type"] == "step"]
    assert int(results[-1], 16) == 21


def test_a_tighter_cap_is_named(tmp_path):
    result = limited("-v 500000", "run", write(tmp_path / "fill.c", FILL), "--show", "summary",
                     "--timeout", PATIENCE)
    assert result.returncode == 125
    assert result.stderr == "framewalk: fill.c needs more memory than there is; raise `ulimit -v`\n"


@pytest.mark.parametrize("kibibytes, options", [(0, []), (20, ["-static"]), (200, [])])
def test_a_limit_on_files_is_named(kibibytes, options):
    result = limited(f"-f {kibibytes}", "run", "whacky", *options)
    result.stderr = result.stderr.splitlines(keepends=True)[-1]  # after the linker's own words
    assert_refused(result, f"`ulimit -f` allows only {kibibytes} KiB")


def test_a_limit_on_files_that_is_enough_gets_no_blame(tmp_path):
    result = limited("-f 8000", "run", write(tmp_path / "a.c", "int main() { return x; }"))
    assert result.stderr.endswith("a.c does not compile\n")


def test_the_checks_stop_with_the_time_and_keep_what_they_found(tmp_path):
    source = write(tmp_path / "measure.c", MEASURE)

    def check(seconds):
        log = records(source, "-m64", "--show", "summary", "--timeout", 4 * seconds)
        assert [r["kind"] for r in log if r["type"] == "finding"] == ["out-of-bounds"]
        end = log[-1]
        assert (end["status"], end["code"], end["unchecked"]) == ("timeout", 124, True)
        assert 0 < end["checked"] < end["steps"]
        assert any("where the time ran out" in r["message"] for r in log if r["type"] == "note")

    with_enough_time(check)


def test_each_of_many_stacks_is_told_from_the_others(tmp_path, bits):
    log = records(write(tmp_path / "contexts.c", CONTEXTS), bits, "--show", "summary")
    assert [(r["kind"], r["variable"], r["stack"]) for r in log if r["type"] == "finding"] == [
        ("out-of-bounds", "own", 291)]
