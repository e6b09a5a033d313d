"""The viewer in JupyterLab, under a real mouse. It needs Chromium and the browser-test extra."""

import json
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

pytest.importorskip("jupyterlab")
playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
PATIENCE_SECONDS = 120

CELL = """import gbuffer as gb
scene = gb.Scene(background="#9db8d2")
scene.add(gb.shapes.box(), gb.Material(color="#d9593d"), id=7, name="<i>$x$</i>")
display(scene)
gb.Viewer(scene, gb.Camera.look_at((0, 0, 3), (0, 0, 0), width=400, height=300))"""


@pytest.fixture
def notebook_url(tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "a.ipynb")
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(private, str(tmp_path / "state"))
    environment["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"),
        # No news, updates or extension list: nothing leaves this machine.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not list(tmp_path.glob("state/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            info = json.loads((tmp_path / "state" / f"jpserver-{server.pid}.json").read_text())
            yield f"http://127.0.0.1:{info['port']}/lab/tree/a.ipynb?token={info['token']}"
        finally:
            server.terminate()


@pytest.fixture
def page(notebook_url):
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1300, "height": 1200})
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.goto(notebook_url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        page.locator(".jp-Notebook .cm-content").first.click()
        page.keyboard.press("Control+Enter")
        yield page
        browser.close()


def wait_for_width(page, width):
    page.wait_for_function(f"document.querySelector('.gbuffer-viewer img')?.naturalWidth == {width}")


def wait_for_value(page, name, text):
    page.locator(f".gbuffer-readout span:text-is('{name}') + span:text-is('{text}')").wait_for()


def wait_for_number(page, name, channel, expected, within):
    row = f"[...document.querySelectorAll('.gbuffer-readout span')].find(span => span.textContent == '{name}')"
    page.wait_for_function(f"Math.abs({row}?.nextSibling.textContent.split(' ')[{channel}] - ({expected})) < {within}")


def test_orbit_pan_zoom_read_and_switch(page, tmp_path):
    wait_for_width(page, 400)
    assert page.get_by_alt_text("the scene").is_visible()
    assert page.get_by_role("cell", name="<i>$x$</i>", exact=True).is_visible()
    image = page.locator(".gbuffer-viewer img")
    image.hover()
    box = image.bounding_box()
    x, y = box["x"] + 200, box["y"] + 150
    wait_for_value(page, "depth", "2.5")
    wait_for_value(page, "object_id", "7")

    page.mouse.wheel(0, -400)  # one doubling: from 3 away to 1.5
    wait_for_value(page, "depth", "1")

    page.mouse.move(x - 150, y)
    page.mouse.down()
    page.mouse.move(x, y, steps=10)  # half the height: a quarter turn
    wait_for_width(page, 200)
    assert image.bounding_box() == box
    page.mouse.up()
    wait_for_width(page, 400)
    wait_for_number(page, "normal", 0, -1, within=1e-3)

    page.keyboard.down("Shift")
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=5)  # a fifth of the height, at a pivot 1.5 away
    wait_for_width(page, 200)
    page.mouse.up()
    page.keyboard.up("Shift")
    pixel = 2 * math.tan(math.radians(30)) / 300  # its size at a depth of 1, where the box's face is
    wait_for_number(page, "position", 2, 60 * pixel - 60 * 1.5 * pixel, within=2 * pixel)

    page.get_by_label("buffer", exact=True).select_option("normal")
    page.locator(".gbuffer-viewer").get_by_text("xyz, -1 to 1").wait_for()
    page.screenshot(path=tmp_path / "viewer.png")
