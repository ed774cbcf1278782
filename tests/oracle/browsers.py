"""Headless Chromium and Firefox behind one small interface, and a server for a directory.

Debian has no geckodriver, so Firefox is driven through Marionette, its own protocol, which has WebDriver's commands.
"""

import base64
import contextlib
import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

NAMES = "chromium", "firefox"
TAB, ENTER, ESCAPE, CONTROL = "\ue004", "\ue007", "\ue00c", "\ue009"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
PATIENCE_S = 60
Command = Callable[..., Any]


class Browser:
    """Its scripts run even where the page's own may not."""

    def __init__(self, name: str, send: Command):
        self.name, self.send = name, send

    def open(self, url: str) -> None:
        self.send("Navigate", url="about:blank")
        self.send("Navigate", url=url)

    def run(self, script: str, *arguments: object) -> Any:
        return self.send("ExecuteScript", script=script, args=arguments)

    def value(self, expression: str) -> Any:
        return self.run(f"return {expression}")

    def expect(self, expression: str, wanted: object = True) -> None:
        """Scrolling, focus and navigation take effect a moment after their cause."""
        deadline = time.monotonic() + PATIENCE_S / 3
        while (found := self.value(expression)) != wanted and time.monotonic() < deadline:
            time.sleep(0.02)
        assert found == wanted, f"{expression}: {found!r} != {wanted!r}"

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        return self.run(f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})", selector)

    def click(self, selector: str) -> None:
        self.send("ElementClick", id=self.run("return document.querySelector(arguments[0])", selector)[ELEMENT])

    def click_at(self, x: float, y: float) -> None:
        steps = [{"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, keys: str, held: str = "") -> None:
        steps = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        steps = [("keyDown", key) for key in held] + steps + [("keyUp", key) for key in held]
        actions = [{"type": kind, "value": key} for kind, key in steps]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def resize(self, width: int, height: int) -> None:
        self.send("SetWindowRect", width=width, height=height)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("TakeScreenshot", full=False))


@contextlib.contextmanager
def chromium() -> Iterator[Command]:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options: Any = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in *flags.split(), "disable-sync", *(["no-sandbox"] if os.getuid() == 0 else []):
        options.add_argument(f"--{flag}")
    names = {"Navigate": "get", "ExecuteScript": "w3cExecuteScript", "ElementClick": "clickElement", "Back": "goBack"}
    names |= {"PerformActions": "actions", "TakeScreenshot": "screenshot", "Refresh": "refresh"}
    with webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options) as started:
        driver: Any = started

        def send(command: str, **parameters: Any) -> Any:
            if command == "Log":
                return [entry["message"] for entry in driver.get_log("browser")]
            if command == "SetWindowRect":  # A window cannot be as narrow as a phone.
                metrics = {**parameters, "deviceScaleFactor": 1, "mobile": False}
                return driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            found = driver.execute(names[command], parameters)["value"]
            return {ELEMENT: found.id} if hasattr(found, "id") else found

        yield send


def marionette_port(profile: Path, process: subprocess.Popen[bytes]) -> int:
    deadline, path = time.monotonic() + PATIENCE_S, profile / "MarionetteActivePort"
    while not (path.exists() and path.read_text()):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("Firefox did not start")
        time.sleep(0.05)
    return int(path.read_text())


@contextlib.contextmanager
def firefox() -> Iterator[Command]:
    settings = {"marionette.port": 0, "fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}
    settings |= {"browser.newtabpage.enabled": False, "browser.region.update.enabled": False}
    with contextlib.ExitStack() as stack:
        profile = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items()))
        words = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
        env = {**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
        process = stack.enter_context(
            subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
        )
        stack.callback(process.terminate)
        connection = socket.create_connection(("127.0.0.1", marionette_port(profile, process)), PATIENCE_S)
        stream = stack.enter_context(stack.enter_context(connection).makefile("rwb"))

        def receive() -> Any:
            size = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(size)))

        def send(command: str, **parameters: Any) -> Any:
            if command == "Log":
                return []
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
            stream.write(b"%d:%b" % (len(message), message))
            stream.flush()
            _, _, error, result = receive()
            if error:
                raise RuntimeError(f"{command}: {error['message']}")
            return result.get("value", result) if result else None

        receive()
        send("NewSession")
        yield send


@contextlib.contextmanager
def started(name: str) -> Iterator[Browser]:
    with {"chromium": chromium, "firefox": firefox}[name]() as send:
        browser = Browser(name, send)
        browser.resize(1280, 800)
        yield browser


@contextlib.contextmanager
def served(directory: Path, policy: str) -> Iterator[str]:
    """The address of a directory, served with a Content-Security-Policy."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def end_headers(self) -> None:
            self.send_header("Content-Security-Policy", policy)
            super().end_headers()

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=str(directory))
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
