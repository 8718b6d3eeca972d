"""`make test-browsers`: the site in Firefox and WebKit, and every page of it under axe-core."""

import functools
import http.server
import threading

import pytest
from course_site import SITE, site, take_a_lesson  # noqa: F401
from harness import BUILD, eventually
from lessons import PAGES
from other_browsers import Firefox, WebKit
from pages import PHONE
from selenium.webdriver.common.keys import Keys

AXE = BUILD / "axe/node_modules/axe-core/axe.min.js"
AUDIT = """
axe.run({iframes: false, preload: false}).then(({violations}) => arguments[0](violations.map(
    ({id, nodes}) => `${id}, ${nodes.length} times: ${nodes[0].html} ${nodes[0].failureSummary}`)));
"""
SCREENS = {"desk": {}, "dark phone": {"scheme": "dark", **PHONE}}
each_screen = pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)


@pytest.fixture
def served():
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SITE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_another_browser_takes_a_lesson_and_opens_a_lab(kind, served, tmp_path):
    other = kind(tmp_path)
    try:
        for address in served, SITE.as_uri():
            take_a_lesson(other, address)
            other.visit(address + "/overflow-64.html#moment")
            assert "EEEEBBBB" in eventually(lambda: other.run(
                "return document.querySelector('.damaged.return-address .value')?.textContent"))
    finally:
        other.quit()


def faults(browser):
    browser.run(AXE.read_text())
    browser.driver.set_script_timeout(300)
    is_wide = browser.run("return document.documentElement.scrollWidth > screen.width")
    return browser.driver.execute_async_script(AUDIT) + ["wider than the screen"] * is_wide


@each_screen
@pytest.mark.parametrize("name", ["index", "labs-swap.c", *(page.stem for page in PAGES)])
def test_a_lesson_is_accessible(browser, name, screen):
    browser.load((SITE / f"{name}.html").as_uri(), **screen)
    browser.run("document.querySelector('[value=no]')?.click();"
                "document.querySelector('.check button')?.click();"
                "document.querySelector('.check ~ details')?.setAttribute('open', '')")
    assert faults(browser) == []


@each_screen
@pytest.mark.parametrize("name, keys", [
    ("overflow", ""),
    ("nested-64", Keys.UP + "berm"),
    ("context-switch", "?"),
    ("heap-blocks", ""),
    ("recursion", "p"),
    ("swap", "p1" + Keys.ENTER + "2"),
    ("live/whacky", "p1" + Keys.END),
], ids=["findings", "panes", "help", "heap", "question", "verdict", "score"])
def test_a_lab_is_accessible(browser, name, keys, screen):
    browser.open(SITE / f"{name}.html", "#moment", **screen)
    browser.press(keys)
    assert faults(browser) == []


def test_the_audit_notices_a_fault(browser):
    browser.load((SITE / "01-calls.html").as_uri())
    browser.run("document.querySelector('img').removeAttribute('alt')")
    assert [fault.partition(",")[0] for fault in faults(browser)] == ["image-alt"]
