"""Rules such as `3 NP -> the ball`, where only the whole file tells a word from a symbol."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise

from .nltk_lines import NUMBER, OTHER_FORMAT
from .normal_form import Rule, Word
from .source import Source

# The parent is parted from its children by an arrow or a tab. Before --> the weight may be missing.
# An empty rule's last tab cannot be seen, so it may be missing too.
LINE = re.compile(
    rf"(?:(?P<weight>{NUMBER})\s+|(?=\S+\s+-->))(?!-?->|→)(?P<parent>\S+)"
    r"(?:\s+(?P<arrow>-?->|→)(?!\S)| *\t(?!.*->)|(?P<bare>$))(?P<children>.*)"
)
_WEIGHT = re.compile(rf"[(<{{]?(?:\w+=)?-?{NUMBER}(?:[,/]\d+)?%?[)>}}]?[.;]?")
_NOTHING = {"ε", "ϵ", "epsilon", "EPSILON", "<eps>", "<epsilon>", "''", '""'}
_MANY_WORDS = 20  # A symbol with so many single words, and no longer rule, may be a treebank's tag.


def weighted_rules(source: Source, lines: dict[int, re.Match[str]]) -> list[Rule]:
    """Weights need not sum to 1, and a child that has no rule is a word."""
    symbols = {line["parent"] for line in lines.values()}
    arrows = any(line["arrow"] for line in lines.values())
    rules, totals = [], defaultdict[str, float](float)
    for number, line in lines.items():
        names = list(_before_comment(source, number, line["children"].split(), symbols))
        if arrows and line["bare"] is not None:
            raise source.error(number, "this rule has no arrow. An empty rule needs one too")
        if fault := _fault(names, symbols, bool(line["weight"])):
            raise source.error(number, fault)
        if (weight := float(line["weight"] or 1)) == math.inf:
            raise source.error(number, f"the weight {line['weight']} is too large")
        children = (n if n in symbols else Word(n[1:-1] if _quoted(n) else n) for n in names)
        rules.append(Rule(number, line["parent"], tuple(children), weight))
        totals[line["parent"]] += weight
    if empty := [rule for rule in rules if not totals[rule.parent]]:
        raise source.error(empty[0].line, f"the weights of {empty[0].parent} are all zero")
    words = _words_named_like_symbols(source, rules, totals)
    return [
        Rule(line, parent, (Word(*children),) if line in words else children, w / totals[parent])
        for line, parent, children, w in rules
    ]


def _quoted(name: str) -> bool:
    return len(name) > 2 and name[0] == name[-1] and name[0] in "'\""


def _before_comment(
    source: Source, number: int, names: list[str], symbols: Container[str]
) -> Iterator[str]:
    """# also names the Penn Treebank's tag for a pound sign, and begins a hashtag."""
    last_word = max((i for i, name in enumerate(names) if name not in symbols), default=-1)
    for i, name in enumerate(names):
        child = _quoted(name) or (name in symbols and (name != "#" or last_word < i))
        ends_rule = i == len(names) - 1 and (name == "#" or name[0] != "#")
        if child or ends_rule or ("#" not in name and name != "//"):
            yield name
        elif name[0] == "#" and name not in symbols and (last_word > i if name == "#" else i):
            return
        else:
            raise source.error(
                number,
                f"{name} could be a child or begin a comment. Put a word in quotes, and a comment "
                "on a line of its own that begins with #",
            )


def _fault(names: list[str], symbols: Container[str], weighted: bool) -> str | None:
    """What keeps these children from being read in just one way."""
    words = [name for name in names if name not in symbols and not _quoted(name)]
    if not weighted and len(names) > 1 and names[-1] in words and _WEIGHT.fullmatch(names[-1]):
        return f"{names[-1]} could be a weight or a word. Put a weight first, or a word in quotes"
    for word in words:
        if len(names) == 1 and word in _NOTHING:
            return f"{word} could be a word or no word. Put a word in quotes, or else delete it"
        # Alternatives, a second rule, EBNF's (PP) and Adj*, and Prolog's commas and lists.
        marked = word in ["|", "->", "-->", "→"] or word.strip("()[]{}*+?,.;") in symbols
        listed = re.fullmatch(rf"\[{NUMBER}\]" if weighted else r"\[.*\]\.?", word)
        if listed or (marked and (len(names) > 1 or not weighted)):
            return f"if {word} is a word, put it in quotes. If not, {OTHER_FORMAT}"
    for first, second in pairwise(word for word in words if {word[0], word[-1]} & set("'\"")):
        if first[0] == second[-1] and first[1:2].isalnum() and second[-2:-1].isalnum():
            return (
                f"{first} ... {second} could be one word or several. Put each in quotes of its "
                "own, or for one word use the style S -> 'ice cream' [0.5]"
            )
    return None


def _words_named_like_symbols(
    source: Source, rules: list[Rule], totals: dict[str, float]
) -> set[int]:
    """The lines such as `. -> .`, whose one child has a symbol's name but is a word.

    A treebank also has `NP -> NP`, which is a unit rule, and `NNP -> X`, which only its counts
    can tell from one.
    """
    n_words = dict.fromkeys(totals, 0)
    for rule in rules:
        n_words[rule.parent] += len(rule.children) == 1 and isinstance(rule.children[0], Word)
    phrases = {rule.parent for rule in rules if len(rule.children) > 1}
    units = [r for r in rules if len(r.children) == 1 and not isinstance(r.children[0], Word)]
    above = {rule.parent for rule in units if rule.children[0] != rule.parent}
    loops = [rule for rule in units if rule.children[0] == rule.parent]
    own = {r.parent for r in loops if r.parent not in phrases and r.parent not in above}
    words = {rule.line for rule in loops if rule.parent in own}
    tagged = {r.line for r in units if r.parent not in phrases and n_words[r.parent] >= _MANY_WORDS}
    counted = words | tagged
    if tagged and _balanced([rule for rule in rules if rule.line not in counted], totals):
        return counted
    for line, parent, (child,), _ in units:
        either = n_words[parent] and (child == parent or child in own or (own and line in tagged))
        if either and line not in words:
            raise source.error(
                line,
                f"{child} could be a word or the symbol of that name. Put a word in quotes, or "
                "use the style S -> NP 'sleeps' [0.5], in which every word has them",
            )
    return words


def _balanced(rules: list[Rule], totals: dict[str, float]) -> bool:
    """In counts from trees, each symbol but the root is a child as often as it is a parent."""
    spare = dict(totals)
    for rule in rules:
        for child in rule.children:
            if not isinstance(child, Word):
                spare[child] -= rule.probability
    return sum(map(bool, spare.values())) <= 1
