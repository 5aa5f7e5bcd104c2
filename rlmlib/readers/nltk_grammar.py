"""Grammars to and from NLTK's objects, whose names need not fit its text format."""

from collections import defaultdict
from typing import Any

from ..names import fresh as fresh_name
from ..sparse import AnyGrammar, SparseGrammar, require_rules
from .normal_form import Rule, Word, to_grammar
from .pcfg_writer import binary_lines


def from_nltk(pcfg: Any) -> SparseGrammar:
    """Convert an `nltk.PCFG`, such as one from `nltk.induce_pcfg`, to a sparse grammar.

    As in `read_grammar`, long, unit and empty rules are converted, and every sentence keeps its
    probability. Symbols and words are named by `str`. A symbol whose name is empty, or is taken
    by another, gains underscores.

    A unit rule's child leaves the tree, and leaves `symbols` too if it stands nowhere else.
    For a treebank's grammar that keeps such chains, use `read_trees` and `learning.from_trees`.

    Examples
    --------
    >>> import nltk
    >>> tree = nltk.Tree.fromstring("(S (NP (# #) (CD 5)) (VP (VBZ is) (JJ dear)) (. .))")
    >>> grammar = rlm.from_nltk(nltk.induce_pcfg(nltk.Nonterminal("S"), tree.productions()))
    >>> rlm.sample(grammar, 1).sentences()
    [['#', '5', 'is', 'dear', '.']]
    """
    import nltk

    if not isinstance(pcfg, nltk.PCFG):
        raise ValueError(f"pcfg must be an nltk.PCFG, not {type(pcfg).__name__}")
    productions = pcfg.productions()

    def error(index: int, message: str) -> ValueError:
        return ValueError(f"In the rule {productions[index]}: {message}")

    totals: dict[Any, float] = defaultdict(float, {pcfg.start(): 0})
    for production in productions:
        totals[production.lhs()] += production.prob()
    if not totals[pcfg.start()]:
        raise ValueError(f"The start symbol {pcfg.start()} has no rule")
    taken: dict[str, None] = {}
    names = {symbol: fresh_name(str(symbol.symbol()) or "_", taken) for symbol in totals}
    words: dict[str, Any] = {}
    rules = []
    for index, production in enumerate(productions):
        if not production.prob() >= 0:
            raise error(index, "this is not a probability from 0 to 1")
        for child in production.rhs():
            if isinstance(child, nltk.Nonterminal):
                if child not in names:
                    raise error(index, f"{child} has no rule")
            elif not str(child) or words.setdefault(str(child), child) != child:
                raise error(index, f"as text, the word {child!r} is empty or the same as another")
        children = tuple(names.get(child) or Word(child) for child in production.rhs())
        parent = production.lhs()
        rules.append(Rule(index, names[parent], children, production.prob() / totals[parent]))
    if not words:
        raise ValueError("No rule of pcfg has a word")
    return to_grammar(rules, list(taken), list(words), error)


def to_nltk(grammar: AnyGrammar) -> Any:
    """The rules of a stored or sparse grammar as an `nltk.PCFG`, with every name unchanged.

    Examples
    --------
    >>> rlm.to_nltk(rlm.Grammar([[[1]]], [[1]], p=0.75, vocabulary=["ba"])).productions()
    [S0 -> S0 S0 [0.25], S0 -> 'ba' [0.75]]
    """
    import nltk

    require_rules(grammar, "to_nltk")
    symbols = [nltk.Nonterminal(name) for name in grammar.symbols]
    lines = binary_lines(grammar, symbols, grammar.vocabulary)
    productions = [nltk.ProbabilisticProduction(a, children, prob=p) for a, children, p in lines]
    return nltk.PCFG(symbols[0], productions)
