"""Headless Chromium, driven by the DevTools protocol over a pair of pipes."""

import base64
import json
import os
import select
import shutil
import signal
import tempfile

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
SECONDS_PER_ANSWER = 120
KEY_CODES = {"Enter": 13, "Escape": 27, "Tab": 9}


class Browser:
    """One tab. self.events holds what has happened in it since the page was opened."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory()
        self.pending, self.events, self.serial, self.session = b"", [], 0, {}
        its_input, self.commands = os.pipe()
        self.answers, its_output = os.pipe()
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={self.profile.name}", "about:blank"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        spare = max(its_input, its_output, 4) + 1
        actions = [(os.POSIX_SPAWN_DUP2, its_output, spare), (os.POSIX_SPAWN_DUP2, its_input, 3),
                   (os.POSIX_SPAWN_DUP2, spare, 4),
                   *((os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3))]
        environment = {**os.environ, "HOME": self.profile.name, "TMPDIR": self.profile.name}
        self.pid = os.posix_spawn(CHROMIUM, command, environment, file_actions=actions, setpgroup=0)
        os.close(its_input)
        os.close(its_output)
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.send("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.commands)
        os.close(self.answers)
        shutil.rmtree(self.profile.name, ignore_errors=True)  # its helpers may still be dying
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.pending:
            is_ready = select.select([self.answers], [], [], SECONDS_PER_ANSWER)[0]
            more = os.read(self.answers, 1 << 20) if is_ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.pending += more
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **parameters):
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.serial:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def happened(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1200, height=900, scheme="light", address=""):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.load("about:blank")  # else another fragment of the same page would not be loaded
        self.load(path.as_uri() + address)

    def load(self, url):
        self.events.clear()
        self.send("Page.navigate", url=url)
        while not self.happened("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def texts(self, selector):
        """The text of each element that SELECTOR finds and that can be seen."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".filter(node => node.checkVisibility())"
                             ".map(node => node.textContent)")

    def click(self, selector):
        x, y = self.evaluate(f"""{{
            const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]
        }}""")
        self.click_at(x, y)

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            for kind in ("keyDown", "keyUp"):
                self.send("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def complaints(self):
        """Errors in scripts, and all that the browser has logged, such as what it blocked."""
        return ([event["exceptionDetails"]["exception"]["description"]
                 for event in self.happened("Runtime.exceptionThrown")]
                + [event["entry"]["text"] for event in self.happened("Log.entryAdded")])

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
