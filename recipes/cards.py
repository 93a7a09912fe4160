"""Make the home page's cards and the README's picture from the running app: python -m recipes.cards [PAGE...]"""

import sys

from playwright.sync_api import sync_playwright

from cnnviz import images
from cnnviz.paths import ROOT
from cnnviz.ui import catalogue
from tests.browser import harness

WIDTH = 400
# The view that shows each page best, and the part of it to keep. Without an entry, its first component.
VIEWS = {
    "filters/by_hand": ("", ".board"),
    "filters/playground": ("", ".output canvas"),
    "filters/learn_filter": ("", ".table"),
    "detection/photo": ("model=built-in", ".boxed"),
    "detection/live": ("heat=1&grid=1", ".screen"),
    "detection/video": ("", "figure canvas"),
    "detection/inside_yolo": ("step=all&picture=photo_cows", ".pair .boxed"),
}

with sync_playwright() as playwright, harness.launch(playwright) as browser, harness.serve() as url:
    for name in sys.argv[1:] or [name for names in catalogue.WEEKS.values() for name in names]:
        page = browser.new_page(viewport={"width": 1366, "height": 1200} if name != "filters/by_hand" else harness.LAPTOP)
        query, part = VIEWS.get(name, ("", ".st-key-stage [class*=st-key-component-]"))
        harness.visit(page, f"{url}/{catalogue.url_path(name)}?{query}")
        page.wait_for_timeout(3000)
        pixels = images.load(page.locator(part).first.screenshot(), WIDTH)
        catalogue.card(name).parent.mkdir(exist_ok=True)
        catalogue.card(name).write_bytes(images.encode(pixels, ".jpg", quality=75))
        if name == "filters/by_hand":
            page.locator(".output .cell").nth(6).hover()
            page.wait_for_timeout(500)
            page.screenshot(path=ROOT / "docs" / "by-hand.png")
        page.close()
