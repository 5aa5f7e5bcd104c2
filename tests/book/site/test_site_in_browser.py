"""The site of the committed notebooks, offline, in Chromium and Firefox. Quickest with `-n 0`."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit
from urllib.request import url2pathname

import pytest
from browsers import BUILDS, each, new_tab
from sources import NOTEBOOKS

import rlmlib as rlm
from rlmlib.book.runner import cli

api = pytest.importorskip("playwright.sync_api")
PHONE, DESKTOP = 390, 1400
# Whatever reaches past the screen, unless it lies in a box on the screen that a finger can scroll.
CUT_OFF = """() => [...document.querySelectorAll('article :is(pre, table, img, .math, p, dt)')]
  .filter(e => {
    const scrolls = box => ['auto', 'scroll'].includes(getComputedStyle(box).overflowX);
    if (e.querySelector('svg')?.getBoundingClientRect().left < 0) return true;
    if (e.getBoundingClientRect().left + e.scrollWidth <= innerWidth + 1) return false;
    while (e && !scrolls(e)) e = e.parentElement;
    return !e?.closest('article') || e.getBoundingClientRect().right > innerWidth;
  }).map(e => e.textContent.slice(0, 60))"""
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
PROSE = """() => {
  const copy = document.querySelector('article, .bd-search-container').cloneNode(true);
  copy.querySelectorAll('pre, code, .cell, .math, script').forEach(e => e.remove());
  return copy.textContent }"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """RLMLIB_SITE names one that is already built."""
    if built := os.environ.get("RLMLIB_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("site")
    assert cli.main(["html", "--strict", "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module", params=list(BUILDS))
def tab(request):
    with new_tab(request.param, offline=True) as tab:
        yield tab


@pytest.fixture(params=[PHONE, DESKTOP])
def visit(request, tab, site):
    tab.set_viewport_size({"width": request.param, "height": 800})

    def visit(page):
        tab.goto("about:blank")
        tab.goto(f"{site.as_uri()}/{page}")
        tab.evaluate("window.MathJax?.startup?.promise")

    return visit


def faults(tab):
    found = {
        "not typeset": each(tab, "article .math:not(:has(mjx-container))", "e.textContent"),
        "bad TeX": each(tab, "[data-mjx-error], mjx-container [fill=red]", "e.outerHTML"),
        "TeX in prose": re.findall(r"\$.{0,30}|\\[a-z]+", tab.evaluate(PROSE)),
        "no alt text": each(
            tab, "article img:is(:not([alt]), [alt=''], [alt*='.png'])", "e.outerHTML"
        ),
        "no picture": [src for src in each(tab, "img", "!e.naturalWidth && e.src") if src],
        "private in a signature": re.findall(r"\b_\w+", str(each(tab, ".sig", "e.textContent"))),
        "docstring cut at a colon": re.findall("Type:", str(each(tab, "dt", "e.textContent"))),
        "from the network": each(tab, ":is([src*='//'], link[href*='//'])", "e.outerHTML"),
    }
    for width in [PHONE, DESKTOP] if tab.viewport_size["width"] == PHONE else [DESKTOP, PHONE]:
        tab.set_viewport_size({"width": width, "height": 800})
        tab.evaluate("document.getAnimations().forEach(a => a.finish())")  # The sidebar slides.
        found[f"cut off at {width}"] = tab.evaluate(CUT_OFF)
        found[f"scrolls sideways at {width}"] = tab.evaluate(SIDEWAYS)
    return {kind: where for kind, where in found.items() if where}


def links(tab):
    """Each as a file and an anchor, or "" for the top of the page."""
    addresses = each(tab, "a[href]:not([href^=http], [download])", "e.href")
    return {(Path(url2pathname(urlsplit(to).path)), unquote(urldefrag(to)[1])) for to in addresses}


def places(tab, page):
    return {(page, name) for name in ["", *each(tab, "[id]", "e.id")]}


def test_every_page_is_sound_and_every_link_lands(tab, site):
    pages = [*site.glob("*.html"), *site.glob("[!_]*/*.html")]
    assert {path.stem for path in NOTEBOOKS} < {page.stem for page in pages}
    targets, anchors, found, n_formulas = set(), set(), {}, 0
    for page in pages:
        tab.goto(page.as_uri())
        tab.evaluate("window.MathJax?.startup?.promise")
        found[page.name] = faults(tab)
        n_formulas += len(each(tab, "article mjx-container", "0"))
        targets |= links(tab)
        anchors |= places(tab, page)
    found["dead links"] = targets - anchors
    assert {page: kinds for page, kinds in found.items() if kinds} == {}
    assert len(targets) > 500 and n_formulas > 500
    for name in rlm.__all__:
        parts = [f"{name}.{part}" for part in getattr(getattr(rlm, name), "__all__", [])] or [name]
        assert {f"rlmlib.{part}" for part in parts} <= {anchor for _, anchor in anchors}


def test_a_page_with_faults_is_caught(tab, site):
    page = site / "1_model.html"
    tab.goto(page.as_uri())
    tab.evaluate("MathJax.startup.promise")
    spoilt = r"""<p style="width: 500px">$x$ <span class="math">x</span><img src="//x/y.png"></p>
        <dt class="sig">f(_raw) Type:</dt><a href="#gone">a</a>"""
    tab.locator("article").evaluate("(e, html) => e.insertAdjacentHTML('beforeend', html)", spoilt)
    tab.evaluate(r"document.body.append(MathJax.tex2svg('\\misspelt'))")
    tab.evaluate("document.body.style.minWidth = '400px'")
    assert faults(tab).keys() == {
        *["not typeset", "bad TeX", "TeX in prose", "no alt text", "no picture"],
        *["private in a signature", "docstring cut at a colon", "from the network"],
        *[f"cut off at {PHONE}", f"scrolls sideways at {PHONE}"],
    }
    assert [anchor for to, anchor in links(tab) - places(tab, page) if to == page] == ["gone"]


@pytest.mark.parametrize(
    "words, entry",
    [
        ("posterior", "#rlmlib.posterior"),
        ("side consistency", "glossary.html#side-consistency"),
        ("deep temperature", "glossary.html#eps-d"),
        ("transcripts", "your-children.html"),
    ],
)
def test_a_search_finds_a_function_and_a_term(words, entry, tab, visit):
    visit("1_model.html")
    tab.locator("button:is(.search-button, .search-button-field):visible").last.click()
    tab.locator("dialog input[type=search]").fill(words)
    tab.keyboard.press("Enter")
    api.expect(tab.locator(".search-summary")).to_contain_text("found", timeout=30_000)
    assert any(link.endswith(entry) for link in each(tab, "ul.search li > a", "e.href")[:3])


@pytest.mark.parametrize("page", ["index.html", "B_explorer.html"])
def test_each_slider_changes_the_picture(page, tab, visit):
    visit(page)
    sliders, seen = tab.locator(".explorer input").all(), []
    for slider, key in [(0, "End"), (1, "End"), (1, "Home"), (0, "Home")]:
        sliders[slider].press("ArrowLeft")
        sliders[slider].press(key)
        seen.append(each(tab, ".explorer :is(.sentences, svg)", "e.innerHTML"))
    assert [len(set(view)) for view in zip(*seen[1:])] == [3, 3, 3]
    hot, cold = (len(set(views[0].split())) for views in [seen[1], seen[3]])
    assert cold < hot / 2


def test_the_first_page_cools_by_itself(tab, visit):
    visit("index.html")
    tab.locator(".explorer .sentences").evaluate("e => e.scrollIntoView({block: 'center'})")
    api.expect(tab.locator(".explorer input").first).to_have_value("0", timeout=30_000)


def test_a_link_in_an_output_lands_on_the_evidence(tab, visit):
    visit("7_conclusion.html?code=hidden")
    with tab.expect_navigation():
        tab.locator(".verdicts a[href*='#']").first.click()
    tab.evaluate("MathJax.startup.promise")
    api.expect(tab.locator(":target")).to_be_in_viewport()
    assert not any(each(tab, ".cell details", "e.open"))


def test_one_switch_opens_the_code_everywhere(tab, visit):
    visit("index.html")
    tab.evaluate("localStorage.clear()")
    visit("0_introduction.html")
    assert set(each(tab, ".cell details", "e.open")) == {False}
    api.expect(tab.get_by_label("Show all code")).to_be_in_viewport(ratio=1)
    tab.get_by_label("Show all code").check()
    tab.evaluate("localStorage.clear()")  # As in a browser that keeps local files apart.
    with tab.expect_navigation():
        tab.locator(".right-next").click()
    assert set(each(tab, ".cell details", "e.open")) == {True}
    tab.get_by_label("Show all code").uncheck()
    assert set(each(tab, ".cell details", "e.open")) == {False}


def test_a_page_offers_its_notebook_and_the_numbers_of_a_figure(tab, visit):
    visit("1a_surface_transition.html")
    notebook, table = (Path(url2pathname(p)) for p in each(tab, "a[download]", "e.pathname")[:2])
    assert "# Is it enough to cool the lexicon?" in notebook.read_text("utf-8")
    assert table.read_bytes() == rlm.data_path("fig3.csv").read_bytes()


@pytest.mark.parametrize("page", ["manual/formats.html", "8_audit.html"])
def test_a_table_says_so_if_it_scrolls(page, tab, visit):
    visit(page)
    table = tab.locator("article table:not(.verdicts)").first
    for width, n_hints in [("3000px", 1), ("auto", 0)]:
        table.evaluate(
            "(e, width) => { e.innerHTML = '<tr><td>x'; e.style.minWidth = width }", width
        )
        api.expect(table.locator("xpath=ancestor::*[contains(@class, 'scrolls')]")).to_have_count(
            n_hints
        )


def test_the_explorer_names_only_the_sliders_that_it_has(tab, visit):
    visit("B_explorer.html")
    shown = tab.locator("article").inner_text()
    assert "Things to try" in shown and "eps_s" not in shown and "Matplotlib" not in shown


def test_a_figure_can_be_enlarged_and_keeps_its_alt_text(tab, visit):
    visit("0_introduction.html")
    tab.locator(".cell_output img").first.click()
    large = tab.locator("dialog.enlarged img")
    assert large.get_attribute("alt").startswith("Cooling turns babble into pattern.")
    tab.wait_for_function("document.querySelector('dialog.enlarged img').naturalWidth")
    assert large.bounding_box()["width"] == large.evaluate("e => e.naturalWidth") > PHONE
    tab.get_by_role("button", name="Close").click()
    api.expect(large).to_be_hidden()


def test_the_sidebar_folds_the_audits_away_and_prose_links_its_names(tab, visit):
    visit("A_your_own_analysis.html")
    assert each(tab, ".bd-sidebar-primary a[href^='8a_']", "e.closest('details').open") == [False]
    assert each(tab, ".bd-sidebar-secondary a", "e.hash")
    assert each(tab, "article a[href*='#rlmlib.']", "0")


def test_the_sidebar_numbers_the_chapters_and_leads_to_the_reference(tab, visit):
    visit("4d_cool_or_grow.html")
    if tab.viewport_size["width"] == PHONE:
        tab.locator(".primary-toggle:visible").click()
    api.expect(tab.locator(".bd-sidebar-primary a.current")).to_contain_text("4d. ")
    with tab.expect_navigation():
        tab.locator(".shortcuts").get_by_text("Reference").click()
    api.expect(tab.locator("article h1")).to_contain_text("Reference")
    if tab.viewport_size["width"] == DESKTOP:
        api.expect(tab.locator(".bd-sidebar-primary a.current")).to_be_in_viewport()
