"""The page under a mouse and a finger: predict mode, folds, selection and a phone's screen."""

import re

from harness import of_type
from pages import PHONE, PROGRAMS, frames, is_in_view, rows
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

OPENING = PROGRAMS / "opening.c", "-m64"


def choice(seen, is_wanted):
    """The selector of the first choice whose value is wanted."""
    number = next(text[0] for text in seen["choices"] if is_wanted(text.split()[1]))
    return f"#choices :nth-child({number})"


def focus(browser):
    return browser.run("return document.activeElement.textContent")


def test_predict_mode_teaches_and_keeps_an_honest_score(browser, recorded):
    path, log = recorded("swap", "-m32")
    esp = [int(step["regs"]["esp"], 16) for step in of_type(log, "step")]
    browser.open(path, "#step=1")
    seen = browser.click("[data-key=p]")
    assert (seen["n"], seen["sentence"]) == (3, "What will esp be after this CALL?")
    assert "waits" in browser.click("[data-key=a]")["message"]

    upward = f"{esp[3] + 4:x}"
    button = browser.driver.find_element("css selector", choice(seen, upward.__eq__))
    ActionChains(browser.driver).double_click(button).perform()
    seen = browser.see()
    assert seen["verdict"].startswith(
        f"Wrong: esp is now {esp[4]:x}, not {upward}. That is the wrong direction")
    assert seen["n"] == 4 and seen["sentence"].startswith("CALL pushed the return address")
    assert browser.text("#choices .wrong").endswith(upward)
    assert focus(browser) == "next question"
    assert browser.press(Keys.ENTER)["sentence"].endswith("?")

    browser.press(Keys.RIGHT, Keys.LEFT)
    assert "before looking" in browser.press("=0", Keys.ENTER)["verdict"]
    seen = browser.press(Keys.END)
    assert browser.text("#result") == "You got 0 of 1 right, and looked at 1 more. Missed:"
    assert browser.click("#missed button")["n"] == 3

    for typed, focused in [(f"{esp[4]:X}", "#slider"), (f"$0x{esp[4]:x}", "#bands"),
                           (f"{esp[4]}", "#source"), (f"esp = {esp[4]:x}", "[data-key=s]")]:
        assert browser.click("[data-key=P]")["n"] == 0
        browser.press("g3", Keys.ENTER)
        browser.run("document.querySelector(arguments[0]).focus()", focused)
        ActionChains(browser.driver).send_keys(typed, Keys.ENTER).perform()
        assert browser.see()["verdict"] == f"Right: esp is now {esp[4]:x}.", typed
        assert browser.text("#score") == "score 1/1"


def test_predict_mode_on_a_kernel_asks_what_its_cpu_did(browser, recorded):
    path, log = recorded("bare-interrupt")
    steps = of_type(log, "step")
    browser.open(path)
    seen, asked = browser.press("p"), []
    while seen["choices"] and len(asked) < 12:
        before, after = steps[seen["n"]:seen["n"] + 2]
        operation, _, operand = before["text"].partition(" ")
        assert operation.startswith(re.search("[A-Z]{3,}", seen["sentence"])[0].lower())
        if register := re.match(r"What will (e.p) be", seen["sentence"]):
            truth = after["regs"][register[1]]
        elif operation == "ret":
            truth = after["pc"]
        elif operation == "call":
            truth = hex(int(before["pc"], 16) + 5)
        else:
            operand = operand.strip()
            truth = before["regs"].get(operand[1:], operand)
        asked.append(operation)
        ActionChains(browser.driver).send_keys(truth, Keys.ENTER).perform()
        assert browser.text("#verdict").startswith("Right: "), before
        seen = browser.press(Keys.ENTER)
    assert {"push", "call", "ret"} <= set(asked) and browser.text("#score") == "score 12/12"


def reload(browser):
    browser.driver.refresh()
    browser.wait(lambda: browser.text("#sentence"))
    return browser.see()


def test_a_lesson_asks_from_the_start_and_its_score_outlasts_enter_and_a_reload(browser, recorded):
    assert browser.open(recorded("swap", "-m32")[0], "#moment")["n"] > 0
    reload(browser)
    assert browser.press("p")["n"] == 0
    browser.press("=5", Keys.ENTER)
    question = browser.press(Keys.ENTER)
    assert reload(browser) == question and browser.text("#score") == "score 0/1"
    ActionChains(browser.driver).send_keys(Keys.ENTER * 60).perform()
    result = browser.text("#result")
    assert result.startswith("You got 0 of 1 right, and looked at")
    reload(browser)
    assert (browser.text("#result"), browser.text("#missed")) == (result, "PUSH at step 0")


def test_back_pauses_play_and_a_reload_needs_no_link(browser, recorded):
    browser.open(recorded("swap", "-m32")[0], "#step=2")
    browser.run("window.setTimeout = () => 1")  # so nothing plays on, and the link lags
    browser.press("g9", Keys.ENTER, "a")
    assert browser.text("[data-key=a]") == "pause"
    browser.driver.back()
    browser.wait(lambda: browser.see()["n"] == 2)
    assert browser.text("[data-key=a]") == "play"
    browser.press(Keys.RIGHT)
    assert reload(browser)["n"] == 3


UNSEEN_STEPS = """
const pane = document.querySelector('#stack-view').getBoundingClientRect();
const unseen = [];
for (let n = 0; n < arguments[0]; n++) {
    const name = document.querySelector('.running .band-name')?.getBoundingClientRect();
    if (name && (name.top < pane.top - 1 || name.bottom > pane.bottom + 1)) unseen.push(n);
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
}
return unseen;
"""


def test_the_running_thread_and_its_frames_name_stay_on_the_screen(browser, recorded):
    path, log = recorded("two-threads", show="summary")
    browser.open(path, **PHONE)
    assert browser.run(UNSEEN_STEPS, log[-1]["steps"]) == []


def test_notes_and_more_leave_a_phone_s_stack_in_view(browser, recorded):
    browser.open(recorded("recursion", "-O1", "--max-steps", "40")[0], "#moment", **PHONE)
    assert "step limit" in browser.text("#notes") and is_in_view(browser, "#notes")
    for _ in range(3):
        stack = browser.box("#stack-view")
        assert stack["top"] >= 0 and stack["bottom"] <= browser.box("#controls")["top"]
        assert stack["height"] > 240 and is_in_view(browser, ".row.top", "#stack-view")
        browser.tap("#more")


def test_a_long_list_of_misses_leaves_the_score_on_a_phone_s_screen(browser, recorded):
    browser.open(recorded("swap", "-m32")[0], **PHONE)
    browser.press("p", *["=5" + Keys.ENTER * 2] * 20, Keys.ESCAPE, Keys.END)
    assert browser.text("#result").startswith("You got 0 of 20 right")
    assert is_in_view(browser, "#result") and is_in_view(browser, "[data-key=P]")
    assert browser.box("#controls")["top"] > browser.box("#instructions")["bottom"]


def test_a_tablet_keeps_each_number_on_one_line(browser, recorded):
    browser.open(recorded("recursion", "-m64")[0], "#moment", width=1000)
    lines = browser.run("""
        return [...document.querySelectorAll('.saved-register .value')].map(({firstChild}) => {
            const range = new Range();
            range.setStart(firstChild, 0);
            range.setEnd(firstChild, firstChild.data.split(' ')[0].length);
            return range.getClientRects().length;
        })""")
    assert lines == [1] * 5


def test_play_turns_into_pause_and_stops_at_a_question(browser, recorded):
    browser.open(recorded("swap", "-m32")[0])
    browser.press("p", Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
    browser.run("const real = setTimeout; window.held = [];"
                "window.setTimeout = (act, time) => time > 1000 ? held.push(act) : real(act, time)")
    assert browser.click("[data-key=a]")["n"] == 2
    assert browser.text("[data-key=a]") == "pause"
    browser.run("while (held.length) held.pop()()")
    assert (browser.see()["n"], browser.text("[data-key=a]")) == (3, "play")


def test_folds_and_long_values_open(browser, recorded):
    browser.open(recorded(*OPENING, show="summary")[0])
    folded = browser.press("gfact", Keys.ENTER, "c" * 11)
    assert "frames left out" in folded["remarks"][0] and len(frames(folded)) < 13
    browser.run("document.querySelector('#stack-view').scrollTop = 0")
    opened = browser.click(".fold")
    assert [band["name"] for band in frames(opened)] == ["main"] + ["fact"] * 12
    assert [row["value"] for row in rows(opened, "arg int n")][:11] == [
        str(n) for n in range(12, 1, -1)]
    assert len(frames(browser.click("[data-key=u]"))) == len(frames(folded))

    (big,) = rows(folded, "big[1..8]")
    assert "..." in big["value"]
    browser.run("document.querySelector('#stack-view').scrollTop = 0")
    whole = browser.click(f"#slot-0x{big['address']}")["detail"]
    assert re.findall(r"\b1\d\d\d\b", whole.partition("{")[2]) == [
        str(1000 + i) for i in range(100)]

    assert browser.press("ffff")["returned"] == "fact returned 24 in rax."
    assert is_in_view(browser, ".row.top", "#stack-view"), "a selection holds the stack back"
    assert "small[0] = 0" in browser.press("x")["source"]
    assert "strcpy(small" in browser.text("#source .blamed")
    assert "strcpy" in browser.text("#instructions .blamed")


SMALL_CONTROLS = """
return [...document.querySelectorAll('button, input, summary, a')].filter(node => {
    const {width, height} = node.getBoundingClientRect();
    return node.checkVisibility() && Math.min(width, height) < 44;
}).map(node => node.outerHTML);
"""


def test_a_phone_shows_what_matters_and_has_a_control_for_every_key(browser, recorded):
    path, _ = recorded("recursion", "-m64")
    browser.open(path, "#moment", **PHONE)
    assert is_in_view(browser, ".row.top", "#stack-view") and is_in_view(browser, "#controls")
    assert browser.run("return document.querySelector('.held .offset').innerText") == "on entry"
    assert browser.box(".held .offset")["height"] > 0

    seen = browser.tap("[data-key=p]")
    assert f"rsp = {seen['registers']['rsp'].lstrip('0')}" in browser.text("#facts")
    for part in "#facts", "#choices", "#instructions .current", ".row.top .address":
        assert is_in_view(browser, part), part
    assert browser.run(SMALL_CONTROLS) == []
    assert browser.tap("#choices button")["verdict"]

    browser.tap(".row.top")
    browser.tap("#more")
    assert browser.run(SMALL_CONTROLS) == []
    without = browser.run(
        "return [...document.querySelectorAll('#keys dt')].map(key => key.textContent)"
        ".filter(key => ![...document.querySelectorAll('button')]"
        "  .some(button => button.checkVisibility() && button.title.endsWith(`(${key})`)))")
    assert without == ["X", "x", "g", "u"], "there is no finding and no fold, and g is a field"
    assert browser.tap("[data-key=c]")["n"] > seen["n"] + 1
