"""What every test needs: where the project is, and how to run the command."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
COMMAND = BUILD / "framewalk"
PATIENCE = 300  # seconds; only a failing test waits this long


def environment(changes=None):
    """The caller's environment, less its choice of compiler, with `changes` on top."""
    inherited = {name: value for name, value in os.environ.items() if name != "CC"}
    return inherited | {name: str(value) for name, value in (changes or {}).items()}


def eventually(look, good=bool):
    """Calls `look` until `good` accepts its result, and returns that."""
    deadline, pause = time.monotonic() + PATIENCE, 0.01
    while not good(seen := look()):
        assert time.monotonic() < deadline, "gave up; last seen:\n" + (
            "\n".join(map(str, seen)) if isinstance(seen, list) else str(seen)[-3000:])
        time.sleep(pause)
        pause = min(2 * pause, 0.3)
    return seen


def with_enough_time(check):
    """For a test of --timeout, whose program must get somewhere before the time is up. How long
    that takes is the machine's affair, so `check(seconds)` gets more until it passes."""
    for seconds in 0.25, 1, 4, 16:
        with contextlib.suppress(AssertionError):
            return check(seconds)
    return check(64)


def framewalk(*args, input=None, env=None, cwd=None):
    """Runs the command. Its output is text, and must be valid UTF-8.

    `input` is text or bytes. `env` holds only the variables to add or change. A program has
    PATIENCE seconds, unless `args` gives it another time-out.
    """
    if args[:1] == ("run",):
        args = ("run", "--timeout", PATIENCE, *args[1:])
    if isinstance(input, str):
        input = input.encode()
    result = subprocess.run(
        [COMMAND, *map(str, args)],
        input=input,
        stdin=subprocess.DEVNULL if input is None else None,
        capture_output=True,
        env=environment(env),
        timeout=2 * PATIENCE,
        cwd=cwd,
    )
    # Decoding here, unlike text=True, keeps a stray carriage return visible to the test.
    result.stdout = result.stdout.decode()
    result.stderr = result.stderr.decode(errors="replace")
    return result


def records(*args, **options):
    """The objects that `framewalk run ARGS --json` prints."""
    result = framewalk("run", "--json", *args, **options)
    assert result.stdout.endswith("\n"), f"status {result.returncode}: {result.stderr}"
    return [json.loads(line) for line in result.stdout[:-1].split("\n")]


def write(path, content):
    """Saves text or bytes exactly as given, making folders as needed, and returns the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def line_of(source, text):
    """The number of the only line that holds `text`."""
    (number,) = [n for n, line in enumerate(source.read_text().splitlines(), 1) if text in line]
    return number


def of_type(found, kind):
    return [record for record in found if record["type"] == kind]


def printed(found, fd=1):
    """What the program wrote to `fd`, out of its records."""
    return "".join(r["text"] for r in found if r["type"] == "output" and r["fd"] == fd)


def assert_refused(result, *words):
    """The command gave up with status 125 and one line, which holds all of `words`."""
    assert (result.returncode, result.stdout) == (125, ""), result.stderr
    assert result.stderr.startswith("framewalk: ") and result.stderr.count("\n") == 1, result.stderr
    for word in words:
        assert str(word) in result.stderr
