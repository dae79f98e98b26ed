"""Fixtures for testing the viewer: its server on loopback, and Chromium."""

import asyncio
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import switch_tasks
from switch_tasks.testing import ScriptedDecider, at_random
from switch_tasks.viewer.server import listen, server
from switch_tasks.viewer.site import Site

NAMES = "tbody td:first-child"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def in_thread(function, *args, **keywords):
    """Playwright keeps an event loop running in the main thread, so `asyncio.run` needs another."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args, **keywords).result()


def scripted_run(cases, out, script=None, **settings):
    settings.setdefault("model", ScriptedDecider(script or at_random()))
    return in_thread(switch_tasks.run, cases, out=out, **settings)


class Held(ScriptedDecider):
    """Answers one request each time it is let."""

    def __init__(self, script):
        super().__init__(script or at_random())
        self.let, self.asked = threading.Semaphore(0), threading.Event()

    async def decide(self, request):
        self.asked.set()
        await asyncio.to_thread(self.let.acquire, timeout=60)
        return await super().decide(request)


class Batch:
    """A batch that waits at its first request, goes on as far as it is let, and runs to its end on leaving."""

    def __init__(self, cases, out, script=None, **settings):
        self.run, self._model = switch_tasks.Run(out), Held(script)
        self._thread = threading.Thread(
            target=scripted_run, args=[cases, out], kwargs=settings | {"model": self._model}
        )

    def let(self, requests=1):
        self._model.let.release(requests)

    def __enter__(self):
        self._thread.start()
        self._model.asked.wait(60)
        return self

    def __exit__(self, *error):
        self.let(1000)
        self._thread.join()


@pytest.fixture
def serve():
    """serve(run, ...) starts the viewer and returns its address."""
    servers = []

    def start(*runs):
        listener, running = listen(0), server(Site([run.location for run in runs]))
        threading.Thread(target=running.run, args=[[listener]], daemon=True).start()
        servers.append(running)
        return f"http://127.0.0.1:{listener.getsockname()[1]}/"

    yield start
    for running in servers:
        running.should_exit = True


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("no chromium is on the PATH")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser):
    """A test fails if its page raises, breaks its content security policy or asks any other host for anything."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    own = ("http://127.0.0.1:", "file:", "data:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
