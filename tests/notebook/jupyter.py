"""A JupyterLab of our own on localhost, with a notebook open in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import svmviz

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE = 120  # seconds
_FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
_OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def _server(folder):
    """Gives the server's address and token."""
    environment = os.environ | {name: str(folder / "jupyter") for name in _FOLDERS}
    environment["PYTHONPATH"] = str(Path(svmviz.__file__).parents[1])
    environment["JUPYTER_TOKEN"] = token = secrets.token_hex()
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += ["--expose-app-in-browser", *_OFFLINE]
    log = folder / "server.log"
    with log.open("w") as file, subprocess.Popen(command, cwd=folder, env=environment, stderr=file) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not any(folder.glob("jupyter/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield json.loads(next(folder.glob("jupyter/jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()


class Notebook:
    def __init__(self, page):
        self.page = page
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def command(self, name, **arguments):
        self.page.evaluate(
            "async (given) => { await jupyterapp.commands.execute(...given) }", [name, arguments]
        )

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def kernel(self, method):
        """Call a method of the session, such as `restartKernel`."""
        self.page.evaluate(
            f"async () => {{ await jupyterapp.shell.currentWidget.sessionContext.{method}() }}"
        )

    def cells(self):
        """The type and source of each."""
        found = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        return [(cell["cell_type"], "".join(cell["source"])) for cell in found]

    def value(self, expression):
        """Of a Python expression in the kernel, through JSON."""
        script = """async (value) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            return (await kernel.requestExecute({ code: "", user_expressions: { value } }).done).content;
        }"""
        reply = self.page.evaluate(script, f"__import__('json').dumps({expression})")["user_expressions"][
            "value"
        ]
        assert reply["status"] == "ok", reply
        return json.loads(reply["data"]["text/plain"][1:-1])


@contextmanager
def running(folder, cells, **page_options):
    """A notebook of these cells, all of which have run."""
    from playwright.sync_api import sync_playwright

    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"source": source} for source in cells],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    (folder / "test.ipynb").write_text(json.dumps(notebook))
    with _server(folder) as (address, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 1000}} | page_options)
        page.set_default_timeout(1000 * PATIENCE)
        opened = Notebook(page)
        page.goto(f"{address}lab/tree/test.ipynb?token={token}")
        opened.wait_for_kernel()
        opened.command("notebook:run-all-cells")
        yield opened
        browser.close()
