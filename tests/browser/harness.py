"""Start the real app and drive it in Chromium. The browser tests and the benchmarks share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from cnnviz.paths import ROOT

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 90_000


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*flags, script=ROOT / "app.py", env=None, port=None):
    """Yield the address of a server of our own on loopback."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}", "--server.headless=true"]
    server = subprocess.Popen([*command, *flags], env=os.environ | (env or {}), stdout=subprocess.DEVNULL)
    try:
        for _attempt in range(PATIENCE_MS // 100):
            assert server.poll() is None, "the server stopped"
            try:
                socket.create_connection(("127.0.0.1", port), timeout=1).close()
                break
            except OSError:
                time.sleep(0.1)
        yield f"http://localhost:{port}"
    finally:
        server.kill()
        server.wait()


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *flags])


def settle(page):
    """Wait until the page has been drawn and no rerun has been under way for a moment."""
    page.wait_for_selector("h1", state="attached", timeout=PATIENCE_MS)
    page.evaluate("window.idleSince = performance.now()")
    page.wait_for_function(
        """() => {
            if (!document.querySelector('[data-test-script-state="notRunning"]')) window.idleSince = performance.now();
            return performance.now() - window.idleSince > 350;
        }""",
        timeout=PATIENCE_MS,
    )


def visit(page, url):
    page.goto(url)
    settle(page)


def upload(page, file, role="picture"):
    """Give a path, or Playwright's {name, mimeType, buffer}, to the picture picker with this role."""
    page.locator(f".st-key-upload-{role} input[type=file]").set_input_files(file)
    page.wait_for_timeout(300)
    settle(page)
