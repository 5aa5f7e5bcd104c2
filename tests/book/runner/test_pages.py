"""The HTML book in Chromium, made from the committed notebooks."""

import os
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from sources import NOTEBOOKS

from rlmlib.book.runner.pages import write_pages

PHONE = 390
# These spare Chromium work between pages, and change no layout.
LIGHT = ["--disable-gpu", "--disable-features=RenderDocument,BackForwardCache,PaintHolding"]
# Whatever reaches past the screen, unless it lies in a box on the screen that a finger can scroll.
CUT_OFF = """width => [...document.querySelectorAll('pre, table, img, math, p')].filter(e => {
    const scrolls = box => ['auto', 'scroll'].includes(getComputedStyle(box).overflowX);
    if (e.getBoundingClientRect().left + e.scrollWidth <= width + 1) return false;
    while (e && !scrolls(e)) e = e.parentElement;
    return !e || e.getBoundingClientRect().right > width;
}).map(e => e.textContent.slice(0, 60))"""
# Boxes that hold more than they show, and whether each says so.
SCROLLING = """() => [...document.querySelectorAll('main *, .output *')].filter(e =>
    ['auto', 'scroll'].includes(getComputedStyle(e).overflowX) && e.scrollWidth > e.clientWidth + 1
).map(e => ({
    cue: getComputedStyle(e).boxShadow != 'none',
    result: !!e.closest('.result') || e.matches('.output pre'),
    text: e.textContent.slice(0, 60),
}))"""
SETTLED = """async () => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture(scope="module")
def tab():
    sync_playwright = pytest.importorskip("playwright.sync_api").sync_playwright
    builds = ["chromium-headless-shell", "chromium", "chromium-browser"]  # The fastest first.
    chromium = next(filter(None, map(shutil.which, builds)), None)
    if not chromium:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=LIGHT)
        yield browser.new_page(
            viewport={"width": PHONE, "height": 800}, is_mobile=True, offline=True
        )
        browser.close()


def each(tab, selector, expression):
    return tab.evaluate(f"s => [...document.querySelectorAll(s)].map(e => {expression})", selector)


# One test, so that the book is built once however the tests are shared among processes.
def test_the_book_reads_on_a_phone(tab, tmp_path):
    for path in NOTEBOOKS:
        shutil.copy(path.with_suffix(".ipynb"), tmp_path)
    index = write_pages(tmp_path)
    tab.goto(index.as_uri())
    pages = each(tab, ".part a", "e.href")
    assert sorted(pages) == [(index.parent / f"{path.stem}.html").as_uri() for path in NOTEBOOKS]
    parts = ["The paper", "Beyond the paper", "Your own work", "Checks"]
    assert each(tab, "h2", "e.innerText") == ["What it finds", *parts]
    assert len(each(tab, ".verdicts tbody tr", "0")) == 4
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE
    links, anchors = set(), set()
    for i, page in enumerate(pages):
        tab.goto(page)
        assert tab.evaluate("document.documentElement.scrollWidth") == PHONE, page
        assert tab.evaluate(CUT_OFF, PHONE) == [], page
        tab.evaluate(SETTLED)
        assert [b for b in tab.evaluate(SCROLLING) if b["result"] or not b["cue"]] == [], page
        assert max(each(tab, ".number", "e.getBoundingClientRect().right"), default=0) <= PHONE
        assert "$" not in tab.title() + "".join(each(tab, "nav, h1, h2, h3", "e.innerText")), page
        assert each(tab, "footer a", "e.href") == pages[max(i - 1, 0) : i] + pages[i + 1 : i + 2]
        assert each(tab, ".contents a", "e.text") == each(tab, "h2, h3", "e.textContent"), page
        assert all(alt and "No description" not in alt for alt in each(tab, "img", "e.alt")), page
        links |= {*each(tab, "a[href*='#']:not([href^=http])", "e.href")}
        anchors |= {f"{page}#{name}" for name in each(tab, ":is(h1, h2, h3, h4)", "e.id")}
    assert len(links) > 100 and {*map(unquote, links)} <= anchors

    tab.goto((index.parent / "7_conclusion.html").as_uri())
    edges = each(tab, "td[data-label=Verdict i]", "e.getBoundingClientRect().right")
    assert len(edges) > 10 and all(0 < edge <= PHONE for edge in edges)
    assert len(each(tab, ".verdicts a[href*='#']", "e.href")) == len(edges)


def test_links_captions_and_folding(tab, tmp_path):
    pixel = (
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQ"
        "AAAABJRU5ErkJggg=="
    )

    def figure():
        return new_code_cell("plot()", outputs=[new_output("display_data", {"image/png": pixel})])

    cells = [
        new_markdown_cell(
            "# Large $N$\n\n[see](<a b.ipynb#Is-Zoë's-step-real?>)" + "\n\ntext" * 60
        ),
        figure(),
        new_code_cell("measure()"),
        new_markdown_cell('**Fig. 2.** A "cold" $N$\nand `<b>`.\n\nMore.'),
        new_markdown_cell("## Is Zoë's step real?"),
        figure(),
        new_markdown_cell("## Next\n\nNo caption."),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "a b.ipynb")
    tab.goto(write_pages(tmp_path).with_name("a b.html").as_uri())
    assert tab.title() == "Large N"
    assert each(tab, "img", "e.alt") == ['Fig. 2. A "cold" N and <b>.', "Is Zoë's step real?"]
    tab.get_by_role("link", name="see").click()
    assert 0 <= tab.locator("h2:target").bounding_box()["y"] < 800

    tab.locator("pre").first.evaluate("e => e.append('x'.repeat(200))")
    assert not tab.evaluate(CUT_OFF, PHONE)
    tab.add_style_tag(content="pre {overflow: hidden}")
    assert tab.evaluate(CUT_OFF, PHONE)

    def shown():
        return each(tab, "pre, img", "e.checkVisibility()")

    assert shown() == [True] * 5
    tab.locator("summary").first.click()
    assert shown() == [False, True, True, True, True]
    tab.get_by_label("Hide the code").check()
    assert shown() == [False, True, False, False, True]


def test_hidden_code_stays_hidden_and_a_clipped_table_says_so(tab, tmp_path):
    def table(columns):
        markup = f"<table><tr>{'<td>number</td>' * columns}</tr></table>"
        return new_code_cell("table", outputs=[new_output("display_data", {"text/html": markup})])

    for name in "ab":
        nbformat.write(new_notebook(cells=[table(2), table(30)]), tmp_path / f"{name}.ipynb")
    tab.goto(write_pages(tmp_path).with_name("a.html").as_uri() + "?code=shown")
    tab.evaluate(SETTLED)
    cues = each(tab, ".wide", "getComputedStyle(e, '::before').content")
    assert ["Scroll sideways" in cue for cue in cues] == [False, True]

    tab.get_by_label("Hide the code").check()
    for link in ["All chapters", "b"]:
        tab.evaluate("localStorage.clear()")  # As in a browser that keeps local files apart.
        with tab.expect_navigation():
            tab.get_by_role("link", name=link, exact=True).click()
    assert each(tab, ".input", "e.checkVisibility()") == [False, False]
    tab.get_by_label("Hide the code").uncheck()
    tab.goto((tmp_path / "html/a.html").as_uri())
    assert each(tab, ".input", "e.checkVisibility()") == [True, True]
