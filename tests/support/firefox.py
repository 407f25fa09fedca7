"""Driving a stock Firefox over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.processes import Service, wait_until
from tests.support.servers import program

#: With no proxy and no names, it reaches only the addresses that a test gives it.
_PREFERENCES = 'user_pref("network.proxy.type", 0); user_pref("network.dns.disabled", true);'
_FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(
    (element) => element.checkVisibility() && element.textContent.includes(text))"""


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(_PREFERENCES)
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", 0]
    command = [shutil.which("firefox-esr") or program("firefox"), *options]
    service = Service(command, os.environ | {"HOME": str(profile)}, profile / "log")
    try:
        address = wait_until(lambda: re.search(r"ws://\S+:\d+(?=\s)", service.output()))[0]
        with connect(f"{address}/session", proxy=None, max_size=None) as socket:
            yield Tab(socket)
    finally:
        service.kill()


class Tab:
    """Elements are named by a CSS selector and some of their text, and are waited for."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        #: What scripts threw or logged.
        self.errors = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def find(self, selector, text=""):
        found = wait_until(lambda: self._call(_FIND, selector, text).get("sharedId"), pause=0.2)
        return {"sharedId": found}

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self._call("(element) => element.scrollIntoView({block: 'center'})", element)
        origin = {"type": "element", "element": element}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def type(self, selector, text):
        """A line end is the Enter key."""
        self.click(selector)
        keys = text.replace("\n", "\ue007")
        self._act(
            "key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        )

    def choose_file(self, selector, path):
        element = self.find(selector)
        self._send("input.setFiles", context=self._context, element=element, files=[str(path)])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def _call(self, function, *arguments):
        values = [{"type": "string", "value": a} if isinstance(a, str) else a for a in arguments]
        return self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=values,
            target={"context": self._context},
            awaitPromise=False,
        )["result"]

    def _send(self, method, **parameters):
        sent = next(self._ids)
        self._socket.send(json.dumps({"id": sent, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(60))).get("id") != sent:
            self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
