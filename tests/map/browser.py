"""Drive headless Chromium with real key and mouse events, over the DevTools protocol on two pipes."""

import json
import os
import select
import subprocess
from itertools import count

_OPTIONS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--remote-debugging-pipe"),
)
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
_SHIFT = 8
_PATIENCE = 60


class Browser:
    def __init__(self, program, profile):
        command = [program, *_OPTIONS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self._numbers, self._unread, self._session, self._events = count(1), b"", {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1440, 900)

    def close(self):
        """Chromium exits when its pipe closes."""
        self._process.stdin.close()
        self._process.wait(_PATIENCE)
        self._process.stdout.close()

    def send(self, method, **parameters):
        number = next(self._numbers)
        command = {"id": number, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        answer = self._wait_for(lambda message: message.get("id") == number)
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, file, fragment="", theme="light"):
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])
        for url in ("about:blank", file.as_uri() + fragment):
            self._events.clear()
            self.send("Page.navigate", url=url)
            if not self._seen("Page.loadEventFired"):
                self._wait_for(lambda message: message.get("method") == "Page.loadEventFired")

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def back(self):
        self.evaluate("new Promise(done => { addEventListener('popstate', () => done()); history.back(); })")

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def click(self, selector, text="", times=1):
        """Click the first such element that holds the text: a shape halfway along, anything else on its first line."""
        x, y = self.evaluate(f"""(() => {{
            const all = [...document.querySelectorAll({json.dumps(selector)})];
            const found = all.find(e => e.textContent.includes({json.dumps(text)}));
            found.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const path = found.querySelector("path"), box = found.getClientRects()[0];
            if (!path) return [box.x + box.width / 2, box.y + box.height / 2];
            const point = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
            return [point.x, point.y];
        }})()""")
        for click in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=click)

    def press(self, *keys):
        for key in keys:
            name = key.removeprefix("Shift+")
            event = {"key": name, "windowsVirtualKeyCode": _KEY_CODES.get(name, 0), "modifiers": _SHIFT * (name != key)}
            text = "\r" if name == "Enter" else name if len(name) == 1 else ""
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def requests(self):
        return [each["request"]["url"] for each in self._seen("Network.requestWillBeSent")]

    def complaints(self):
        """Give what the console has shown since the page was opened, which includes breaches of its policy."""
        self.evaluate("0")
        return self._seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def _seen(self, *methods):
        return [each["params"] for each in self._events if each.get("method") in methods]

    def _wait_for(self, is_wanted):
        while True:
            while b"\0" not in self._unread:
                assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium does not answer"
                chunk = self._process.stdout.read(1 << 20)
                assert chunk, "Chromium has exited"
                self._unread += chunk
            text, _, self._unread = self._unread.partition(b"\0")
            self._events.append(message := json.loads(text))
            if is_wanted(message):
                return message
