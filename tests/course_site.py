"""The site that `make course` writes, and a walk through it that any browser must manage."""

import subprocess

import pytest
from harness import BUILD, PATIENCE, ROOT, environment, eventually

SITE = BUILD / "course"


@pytest.fixture(scope="module", autouse=True)
def site():
    """The lock keeps the workers of one test run from writing it at once."""
    make = ["flock", BUILD / "course.lock", "make", "-s", "-j2", "course"]
    subprocess.run(make, cwd=ROOT, env=environment(), check=True, timeout=4 * PATIENCE)


def take_a_lesson(browser, address):
    """`browser` has visit(url), run(script), hit(selector) for a real click or tap, and
    enter(selector) for a frame, or None for the page."""

    def shown(selector):
        return eventually(lambda: browser.run(
            f"return document.querySelector(`{selector}`)?.textContent"))

    def lab_is_ready():
        eventually(lambda: browser.run("return document.querySelector('#sentence')?.textContent"))

    browser.visit(address + "/index.html")
    browser.hit(".cards a[href^='06']")
    eventually(lambda: browser.run("return document.readyState == 'complete' && document.title"),
               "6. Recursion and the chain of frames".__eq__)

    browser.run("document.querySelector('figure iframe').scrollIntoView()")
    browser.enter("figure iframe")
    lab_is_ready()
    assert browser.run("return [...document.querySelectorAll('.row.argument .value')]"
                       ".map(value => value.textContent)") == ["4", "3", "2", "1"]
    browser.hit("[data-key=ArrowRight]")
    browser.hit("[data-key=ArrowRight]")
    assert shown("#returned") == "factorial returned 1 in eax."
    browser.hit("[data-key=p]")
    browser.hit("#choices button")
    assert shown("#verdict").startswith(("Right: ", "Wrong: "))

    browser.enter(None)
    browser.hit("details.live summary")
    browser.run("document.querySelector('details iframe').scrollIntoView()")
    browser.enter("details iframe")
    lab_is_ready()
    assert shown("#position").startswith("main")

    browser.enter(None)
    browser.hit("footer [rel=next]")
    eventually(lambda: browser.run("return document.readyState == 'complete' && document.title"),
               "7. Calling conventions".__eq__)
    answer_is_open = "return document.querySelector('.check ~ details').open"
    browser.hit("[value=no]")
    browser.hit(".check button")
    assert shown(".check .wrong").startswith("Not quite. Both conventions push")
    assert not browser.run(answer_is_open)
    browser.hit("[value=yes]")
    browser.hit(".check button")
    assert shown(".check .right").strip() == "Right." and browser.run(answer_is_open)
