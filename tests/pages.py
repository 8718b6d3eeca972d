"""Fixtures and helpers for the tests that open pages."""

import functools

import pytest
from browser import Browser
from harness import ROOT, records

PROGRAMS = ROOT / "tests/programs/pictures"
PHONE = {"width": 360, "height": 640, "touch": True}


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.complaints() == []


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Gives a program's page, with its diagram beside it, and the log of the same run."""

    @functools.cache
    def record(*args, show="steps"):
        path = tmp_path_factory.mktemp("page") / "run.html"
        pictures = "--html", path, "--svg", path.with_suffix(".svg")
        return path, records(*args, "--show", show, *pictures)

    return record


def is_in_view(browser, selector, pane="html"):
    inner, outer = browser.box(selector), browser.box(pane)
    bottom = min(outer["bottom"], browser.run("return innerHeight"))
    return inner["height"] > 0 and outer["top"] <= inner["top"] and inner["bottom"] <= bottom + 1


def frames(seen):
    return [band for band in seen["bands"] if band["is_frame"]]


def rows(seen, label):
    return [row for band in seen["bands"] for row in band["rows"] if row["label"] == label]


def first(steps, after=-1, **wanted):
    return next(s["n"] for s in steps[after + 1:] if all(s[k] == v for k, v in wanted.items()))
