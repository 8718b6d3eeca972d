"""What a page from --html costs: its size, and the time to write it, to open it and to step."""

import statistics
import sys
import tempfile
from pathlib import Path

from selenium.webdriver.common.keys import Keys

import release
from measure import FRAMEWALK, ROOT, milliseconds, ratio, row, table, take_turns

sys.path.insert(0, str(ROOT / "tests"))

from browser import Browser  # noqa: E402

PROGRAMS = ROOT / "tests/programs/pictures"
REPEATS = 3

# A name, the command's arguments, and whether the release writes that page too.
RUNS = [
    ("A lab", ["swap"], True),
    ("A short sort", [f"{PROGRAMS}/long.c", "-m64", "-DCOUNT=28", "-DDEPTH=30"], True),
    ("A long sort", [f"{PROGRAMS}/long.c", "-m64", "-DCOUNT=295", "-DDEPTH=30"], False),
    ("A deep recursion", [f"{PROGRAMS}/long.c", "-m64", "-DCOUNT=2", "-DDEPTH=50000"], False),
    ("100 variables", [f"{PROGRAMS}/wide.c", "-m64", "-DROUNDS=95"], False),
]

# Reading a height makes the browser lay the page out before the clock stops.
TIME_STEPS = """
return Array.from({length: arguments[0]}, () => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
    document.body.offsetHeight;
    return performance.now() - start;
});
"""


def reading(browser: Browser, page: Path) -> list[str]:
    """Its steps and kilobytes, and the milliseconds to open it and to step."""
    opening = []
    for _ in range(REPEATS):
        browser.open(page)
        opening.append(browser.run("return performance.now()"))
    steps = browser.press(Keys.END)["n"]
    browser.press(str(steps // 2), Keys.ENTER)
    step = statistics.median(browser.run(TIME_STEPS, min(steps // 2, 100)))
    return [f"{steps:,}", f"{page.stat().st_size / 1e3:,.0f}", f"{statistics.median(opening):,.0f}",
            f"{step:.1f}"]


def main() -> None:
    builds = {"now": FRAMEWALK, release.COMMIT: release.command()}
    table("Run", "Build", "Steps", "Kilobytes", "Milliseconds to open", "To step", "To write",
          "Written times as fast")
    browser = Browser()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name, arguments, is_compared in RUNS:
                pages = {build: Path(folder) / f"{build}.html" for build in builds
                         if is_compared or build == "now"}
                times = take_turns(REPEATS, *([builds[build], "run", *arguments, f"--html={page}"]
                                              for build, page in pages.items()))
                for (build, page), side in zip(pages.items(), times):
                    row(name, build, *reading(browser, page), milliseconds(side),
                        "" if side is times[-1] else f"{ratio(times[-1], side):.1f}")
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    main()
