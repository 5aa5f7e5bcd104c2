"""The glossary's entries lead somewhere, and each notebook links its first use of each."""

import re
from functools import cache
from typing import NamedTuple

import pytest
from sources import NOTEBOOKS, ROOT, script

import rlmlib as rlm

PAGE = "manual/glossary.md"
GLOSSARY = (ROOT / "notebooks" / PAGE).read_text(encoding="utf-8")
# Phrases in which a name of the glossary means something else.
OTHER_SENSES = ["without bias", "compiled parse", "syntax tree"]
# The pieces of Markdown within which no term is looked for.
PIECE = re.compile(
    r"""(?P<formula> (?<!\$) \$ [^$]+ \$ )
    | (?P<link> !? \[ (?P<label> [^\[\]]* ) \] \( (?P<target> [^)]* ) \) )
    | \$\$ .*? \$\$ | ``` .*? ``` | ` [^`]* ` | ^\#+ [ ] [^\n]* | </?[a-z!][^>]*> | " [^"]* "
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
GAP = r"\**\s+\**"  # Emphasis may start or end between the words of a term.


class Use(NamedTuple):
    start: int
    end: int
    anchor: str
    linked: bool = False


def entries(text=GLOSSARY):
    return re.findall(r"(?ms)^### (.*?)\n(.*?)(?=^##|\Z)", text)


def anchor_of(heading):
    return heading.replace(" ", "-")


def chapters(entry):
    """The notebook, and the anchor if any, of each link to a chapter."""
    return re.findall(r"\]\(\.\./(?:\w+/)?(\w+)\.ipynb(?:#([^)]+))?\)", entry)


def symbol(formula):
    return "".join(formula.strip("$").partition("=")[0].split())


def pattern(term):
    """A term or its plural, in either case unless it is an abbreviation."""
    words = [re.sub("\\\\-|–", "[-–]", re.escape(word)) for word in term.split()]
    plural = re.sub("y$", "(?:y|ies)", GAP.join(words)) + "(?:e?s)?"
    return re.compile(rf"(?<![\w-]){plural}(?![\w-])", 0 if term.isupper() else re.IGNORECASE)


@cache
def names(notebook):
    """The anchor of each symbol, and of each term's pattern, that counts in this notebook."""
    symbols, terms = {}, {}
    for heading, entry in entries():
        for stars, name in re.findall(r"(\*\*\*?)([^*]+)\1", entry):
            if stars == "***" and notebook not in dict(chapters(entry)):
                continue
            if name.startswith("$"):
                symbols[symbol(name)] = anchor_of(heading)
            else:
                terms[pattern(name)] = anchor_of(heading)
    return symbols, terms


def with_emphasis(text, start, end):
    """Widen "deep* rule" to "*deep* rule". None if a link here would cut across emphasis."""
    for closes in re.findall(r"\S(\*+)\s", text[start:end])[:1]:
        if closes + text[start : start + 1] == text[start - len(closes) : start + 1]:
            start -= len(closes)
    for opens in re.findall(r"\s(\*+)\S", text[start:end])[-1:]:
        if text.startswith(opens, end):
            end += len(opens)
    return None if len(re.findall(r"\*+", text[start:end])) % 2 else (start, end)


def uses(text, notebook):
    """Each use of an entry in one cell, in order. Of two that overlap, the longer counts."""
    symbols, terms = names(notebook)
    found = []
    for piece in PIECE.finditer(text):
        if piece["formula"] and symbol(piece[0]) in symbols:
            found.append(Use(*piece.span(), symbols[symbol(piece[0])]))
        elif piece["link"] and piece["target"].startswith(f"{PAGE}#"):
            found.append(Use(*piece.span(), piece["target"].partition("#")[2], linked=True))
    prose = PIECE.sub(lambda piece: "\0" * len(piece[0]), text)
    candidates = [(pattern(phrase), None) for phrase in OTHER_SENSES] + list(terms.items())
    matches = [(match, anchor) for term, anchor in candidates for match in term.finditer(prose)]
    taken = set()
    for match, anchor in sorted(matches, key=lambda pair: -len(pair[0][0])):
        if taken.isdisjoint(places := range(*match.span())):
            taken.update(places)
            if anchor and (span := with_emphasis(text, *match.span())):
                found.append(Use(*span, anchor))
    return sorted(found)


def first_uses(texts, notebook):
    """For each entry that these cells use, the number of the first such cell, and the use."""
    first = {}
    for number, text in enumerate(texts):
        for use in uses(text, notebook):
            first.setdefault(use.anchor, (number, use))
    return list(first.values())


def link(text, use):
    return f"[{text[use.start : use.end]}]({PAGE}#{use.anchor})"


def missing_links(texts, notebook):
    return [link(texts[n], use) for n, use in first_uses(texts, notebook) if not use.linked]


def markdown(path):
    """With links to the manual as they would be from the top of `notebooks`."""
    prose = [cell.source for cell in script(path).cells if cell.cell_type == "markdown"]
    return [text.replace("](../manual/", "](manual/") for text in prose]


def lost_links(text, page):
    anchors = {anchor_of(heading) for heading, _ in entries()}
    return set(re.findall(rf"\]\({page}#([^)]*)\)", text)) - anchors


def is_public(name):
    owner = rlm
    for part in name.removeprefix("rlm.").split("."):
        if part not in getattr(owner, "__all__", []):
            return False
        owner = getattr(owner, part)
    return True


def test_headings_are_in_order_and_have_one_anchor_everywhere():
    _, symbols, terms = re.split(r"(?m)^## (?:Symbols|Terms)$", GLOSSARY)
    for section in [symbols, terms]:
        headings = [heading for heading, _ in entries(section)]
        assert headings and headings == sorted(headings)
    anchors = [anchor_of(heading) for heading, _ in entries()]
    assert len(set(anchors)) == len(anchors)
    assert [anchor for anchor in anchors if not re.fullmatch("[a-z][a-z0-9_-]*", anchor)] == []


def test_each_entry_has_a_name_of_its_own():
    owners = {}
    for heading, entry in entries():
        bold = re.findall(r"\*\*([^*]+)\*\*", entry)
        assert bold, f"{heading} has no name in bold"
        for name in bold:
            key = symbol(name) if name.startswith("$") else " ".join(name.lower().split())
            assert owners.setdefault(key, heading) == heading, name


def test_each_entry_leads_to_a_chapter():
    texts = {path.stem: "\n".join(markdown(path)) for path in NOTEBOOKS}
    for heading, entry in entries():
        assert chapters(entry), f"{heading} names no chapter"
        for notebook, anchor in chapters(entry):
            assert notebook in texts, heading
            sections = map(anchor_of, re.findall(r"(?m)^#+ (.*)", texts[notebook]))
            assert anchor in ["", *sections], f"{heading}: {notebook} has no #{anchor}"


def test_each_function_is_public():
    named = re.findall(r"`(\w+(?:\.\w+)+)`", GLOSSARY)
    assert named and [name for name in named if not is_public(name)] == []
    assert not any(map(is_public, ["rlm.nothing", "exact.usage", "np.log"]))


def test_links_between_entries_land():
    assert not lost_links(GLOSSARY, "")
    assert lost_links("[a](#lexicon), [b](#Lexicon)", "") == {"Lexicon"}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebooks_links_to_the_glossary_land(path):
    text = "\n".join(markdown(path))
    assert not lost_links(text, PAGE)
    assert set(re.findall(r"\]\(([^)#]*glossary[^)#]*)", text)) <= {PAGE}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_links_its_first_use_of_each_entry(path):
    missing = missing_links(markdown(path), path.stem)
    advice = "Write these links, or add a phrase that has another sense to OTHER_SENSES:"
    up = "](" if path.parent.name == "notebooks" else "](../"
    assert not missing, "\n".join([advice, *missing]).replace("](", up)


@pytest.mark.parametrize(
    "text, label, anchor",
    [
        ("Lexicons differ, and so does a lexicon.", "Lexicons", "lexicon"),
        (f"A lexicon, and the [lexicon]({PAGE}#lexicon).", "lexicon", "lexicon"),
        ("Her **side\nconsistency** is high.", "side\nconsistency", "side-consistency"),
        ("A *deep* rule splits.", "*deep* rule", "deep-rule"),
        ("The deep temperature falls.", "deep temperature", "eps_d"),
        ("Both entropies fall.", "entropies", "entropy"),
        ("Not $2 x_d$ but $x_d = 1$.", "$x_d = 1$", "x_d"),
    ],
)
def test_a_missing_link_is_named(text, label, anchor):
    assert missing_links(["# A title", text], "1_model") == [f"[{label}]({PAGE}#{anchor})"]


@pytest.mark.parametrize(
    "text",
    [
        f"The [lexicon]({PAGE}#lexicon), and the lexicon again.",
        "## The lexicon",
        "Call `lexicon`, or see [the\nlexicon](1a_surface_transition.ipynb).",
        "$$ x_d = 1 $$\n\n$$ \\text{lexicon} $$",
        'It says "the lexicon".',
        "A *very deep* rule, at this stage, without bias.",
    ],
)
def test_what_is_no_use_in_prose_needs_no_link(text):
    assert missing_links([text], "1_model") == []


def test_an_everyday_word_counts_only_in_the_chapters_of_its_entry():
    assert missing_links(["Each row."], "5a_large_N") == [f"[row]({PAGE}#row)"]
    assert missing_links(["Each row."], "8_audit") == []
