"""Headless Firefox, driven by its Marionette protocol, in the place of browser.py's Chromium.

    TTKIT_BROWSER=firefox make -C build check TESTS='tests/e2e/html_test.py ...'
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from browser import SECONDS_PER_ANSWER, Browser

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True,
               "browser.dom.window.dump.enabled": True, "devtools.console.stdout.content": True}
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "Tab": "\ue004"}


class Firefox(Browser):
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory()
        folder = Path(self.profile.name)
        (folder / "user.js").write_text("".join(f"user_pref({json.dumps([*pair])[1:-1]});\n"
                                                for pair in PREFERENCES.items()))
        self.log, port = folder / "log", folder / "MarionetteActivePort"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder],
                env={**os.environ, "HOME": str(folder)}, stdout=log, stderr=log,
                start_new_session=True)
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                raise RuntimeError(f"Firefox did not start: {self.log.read_text()}")
            time.sleep(0.05)
        self.socket = socket.create_connection(("127.0.0.1", int(port.read_text())),
                                               SECONDS_PER_ANSWER)
        self.answers = self.socket.makefile("rb")
        self.receive()
        self.send("NewSession")

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.answers.close()
        self.socket.close()
        shutil.rmtree(self.profile.name, ignore_errors=True)  # its helpers may still be dying
        self.profile.cleanup()

    def receive(self):
        length = b"".join(iter(lambda: self.answers.read(1).strip(b":"), b""))
        return json.loads(self.answers.read(int(length)))

    def send(self, method, **parameters):
        request = json.dumps([0, 1, f"WebDriver:{method}", parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(request), request))
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{method}: {error['message']}")
        return result

    def open(self, path, width=1200, height=900, address=""):
        self.send("SetWindowRect", width=width, height=height)
        self.send("Navigate", url="about:blank")
        self.send("Navigate", url=path.as_uri() + address)

    def evaluate(self, expression):
        # The page forbids eval(), so its last statement is made the function's result.
        start, end, last = expression.removeprefix("{").removesuffix("}").rpartition(";\n")
        return self.send("ExecuteScript", script=f"{start}{end} return ({last})")["value"]

    def act(self, kind, actions):
        self.send("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", [{"type": "pointerMove", "x": int(x), "y": int(y)}, *presses])

    def press(self, *keys):
        self.act("key", [{"type": kind, "value": KEYS.get(key, key)}
                         for key in keys for kind in ("keyDown", "keyUp")])

    def complaints(self):
        return [line for line in self.log.read_text().splitlines()
                if line.startswith("JavaScript error: file:")]
