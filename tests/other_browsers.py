"""Firefox and WebKit, with just what course_site.take_a_lesson asks of a browser."""

import json
import socket
import subprocess
from pathlib import Path

from browser import Driven, program
from harness import PATIENCE, environment, eventually
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

# It takes any free port, and calls nobody.
FIREFOX_SETTINGS = {
    "marionette.port": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class WebKit(Driven):
    """It needs a display."""

    def __init__(self, _):
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        options.add_argument("--automation")
        self.service = Service(program("WebKitWebDriver"), log_path="/dev/null")
        self.service.start()
        self.driver = webdriver.Remote(self.service.service_url, options=options)
        self.driver.set_window_size(1280, 900)

    def quit(self):
        self.driver.quit()
        self.service.stop()


class Firefox:
    """Debian has no geckodriver, so this speaks Firefox's own protocol, Marionette: each message is
    its length, a colon and JSON."""

    def __init__(self, profile):
        (profile / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n'
            for name, value in FIREFOX_SETTINGS.items()))
        self.process = subprocess.Popen(
            [program("firefox-esr"), "--headless", "--marionette", "--profile", profile],
            env=environment({"MOZ_REMOTE_SETTINGS_DEVTOOLS": 1}))
        port_file = profile / "MarionetteActivePort"
        port = int(eventually(lambda: port_file.exists() and port_file.read_text()))
        self.stream = socket.create_connection(("127.0.0.1", port), PATIENCE).makefile("rwb")
        self.receive()
        self.ask("NewSession")

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, "WebDriver:" + command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value")

    def find(self, selector):
        (element,) = self.ask("FindElement", using="css selector", value=selector).values()
        return element

    def visit(self, url):
        self.ask("Navigate", url=url)

    def run(self, script):
        return self.ask("ExecuteScript", script=script, args=[])

    def hit(self, selector):
        self.ask("ElementClick", id=self.find(selector))

    def enter(self, selector):
        self.ask("SwitchToFrame", **{"element": self.find(selector)} if selector else {"id": None})

    def quit(self):
        self.process.terminate()
        self.process.wait()
