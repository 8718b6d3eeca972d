"""The release that the benchmarks stand beside, built from this repository's own history."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMIT = "d4d949c"


def command() -> str:
    """The path of the release's `framewalk`. Unless BUILT_RELEASE names a checkout in which `make`
    has run, the first call builds it, in build/release-COMMIT."""
    if given := os.environ.get("BUILT_RELEASE"):
        path = Path(given).resolve() / "build" / "framewalk"
        if not path.exists():
            sys.exit(f"BUILT_RELEASE is {given}, but there is no {path}. Run `make` there.")
        return str(path)
    folder = ROOT / "build" / f"release-{COMMIT}"
    finished = folder / "finished"
    if not finished.exists():
        build(folder)
        finished.touch()
    return str(folder / "build" / "framewalk")


def build(folder: Path) -> None:
    sources = subprocess.run(["git", "-C", str(ROOT), "archive", COMMIT], capture_output=True)
    if sources.returncode != 0:
        sys.exit(f"The benchmarks compare with release {COMMIT}, but {ROOT} lacks that commit "
                 f"({sources.stderr.decode().strip()}). Run them in a full git clone; "
                 "`git fetch --unshallow` completes a shallow one.")
    print(f"Building release {COMMIT} in {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", str(folder)], input=sources.stdout, check=True)
    # The options of the make that runs the benchmarks are not for this one.
    subprocess.run(["make", "-C", str(folder), f"-j{os.cpu_count()}", "INSTALL_PACKAGES=no"],
                   env=os.environ | {"MAKEFLAGS": ""}, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    print(command())
