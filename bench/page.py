"""What a page from --html costs: its size, and the time to write it, to open it and to step."""

import statistics
import sys
import tempfile
from pathlib import Path

from selenium.webdriver.common.keys import Keys

import release
from measure import FRAMEWALK, ROOT, wall_time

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


def figures(browser: Browser, command: list[str], page: Path) -> str:
    writing = statistics.median(wall_time([*command, "--html", str(page)]) for _ in range(REPEATS))
    opening = []
    for _ in range(REPEATS):
        browser.open(page)
        opening.append(browser.run("return performance.now()"))
    steps = browser.press(Keys.END)["n"]
    browser.press(str(steps // 2), Keys.ENTER)
    step = statistics.median(browser.run(TIME_STEPS, min(steps // 2, 300)))
    return (f"{steps:,} | {page.stat().st_size / 1e3:,.0f} | {writing:.2f} "
            f"| {statistics.median(opening):.0f} | {step:.1f}")


def main() -> None:
    builds = [("now", FRAMEWALK), (release.COMMIT, release.command())]
    print("\n| Run | Build | Steps | Kilobytes | Seconds to write "
          "| Milliseconds to open | To step |\n|---|---|---|---|---|---|---|")
    browser = Browser()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name, arguments, is_compared in RUNS:
                for build, framewalk in builds[:2 if is_compared else 1]:
                    row = figures(browser, [framewalk, "run", *arguments], Path(folder) / "a.html")
                    print(f"| {name} | {build} | {row} |", flush=True)
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    main()
