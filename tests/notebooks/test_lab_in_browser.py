"""The explorer in Chromium, against a JupyterLab of its own on loopback."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from browsers import new_tab
from sources import ROOT

api = pytest.importorskip("playwright.sync_api")
PATIENCE = 180_000  # Milliseconds. A new kernel may have to compile the sampler.
TO_THE_SLIDERS = "panel.content.scrollToItem(panel.content.widgets.length - 3)"


@pytest.fixture
def tab():
    with new_tab(viewport={"width": 1200, "height": 1600}) as tab:
        tab.set_default_timeout(PATIENCE)
        yield tab


@pytest.fixture
def address(tmp_path):
    """Where the explorer opens, in a JupyterLab that has none of this user's settings."""
    for file in ROOT.glob("notebooks/B_explorer.*"):
        shutil.copy(file, tmp_path)
    home, token = tmp_path / ".jupyter", secrets.token_hex()
    own = {f"JUPYTER_{name}_DIR": str(home) for name in ["CONFIG", "DATA", "RUNTIME"]}
    options = [
        *["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"],
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    environment = os.environ | own | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/B_explorer.ipynb?token={token}"
        finally:
            server.terminate()


def test_the_explorer_survives_a_save_a_restart_and_a_reload(tab, address):
    def ask(script):
        panel = "const panel = jupyterapp.shell.currentWidget"
        tab.evaluate(f"async () => {{ {panel}; await {script}; }}")

    def opened():
        tab.locator(".jp-Notebook .jp-Cell").first.wait_for()
        ask("panel.sessionContext.ready")

    def the_sliders_work():
        ask(TO_THE_SLIDERS)
        picture = tab.locator(".live img")
        before = picture.get_attribute("src")
        api.expect(button).to_be_hidden()
        api.expect(still).to_be_hidden()
        tab.locator(".live .noUi-handle").first.press("ArrowRight")
        api.expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)

    button, still = tab.locator("button.wake"), tab.locator(".jp-RenderedImage img")
    tab.goto(address)
    opened()
    ask("jupyterapp.commands.execute('notebook:run-all-cells')")
    the_sliders_work()
    ask("panel.context.save()")
    ask("panel.sessionContext.restartKernel()")
    # The widget manager says so in the console once it has given up on the saved sliders.
    with tab.expect_console_message(lambda message: "model not found" in message.text):
        tab.reload()
        opened()
        ask(TO_THE_SLIDERS)
    api.expect(still).to_be_visible()
    api.expect(tab.get_by_text("Error displaying widget")).to_be_hidden()
    button.click()
    the_sliders_work()
