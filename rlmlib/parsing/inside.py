"""The probability of a sentence (Eqs. 14-16), and the rules that it uses on average.

A break in a sentence counts as one unknown word, summed over the vocabulary.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .. import names
from ..corpus import Corpus, require_corpus
from ..forest import Tree
from ..kinds import kind_of
from ..numbering import lengths_with_breaks, longest
from ..sparse import AnyGrammar, require_rules
from ..unknown import ANY, DICTIONARY, naming_cost, refusal, require_words
from .batches import batches, stand_in
from .branching import finishing
from .parser import parser_for


class Counts(NamedTuple):
    """A log-likelihood, and the expected uses of each rule a -> b c (`M`) and a -> B (`O`).

    A count is the derivative of the log-likelihood with respect to the rule's log-weight.
    """

    log_likelihood: float
    M: Any
    O: Any


def log_probability(grammar: AnyGrammar, corpus: Corpus, *, unknown: str = "error") -> np.ndarray:
    """The natural logarithm of each sentence's probability, summed over all of its trees.

    An impossible sentence gives -inf. The value is not conditioned on a cut-off in length. The time
    grows as the cube of a sentence's length, and one of more than 2,000 words is refused, except by
    a hierarchy, whose time is linear.

    Parameters
    ----------
    unknown
        With "any", a word that the grammar lacks is scored as any word, like a break. With "error"
        it is refused, unless the grammar has the word "<unk>" to read it as. Either way the value
        is the chance of *a* new word there. `perplexity` also charges for which word it is, and so
        compares grammars with different words.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> np.exp(rlm.log_probability(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]])))
    array([0.03])
    """
    parts = batches(grammar, corpus, unknown, to_score=True)
    parser, result = parser_for(grammar, longest(corpus), 2), np.empty(len(corpus))
    for which, words, lengths in parts:
        result[which] = parser.log_probabilities(words, lengths)
    return result


def perplexity(
    grammar: AnyGrammar, corpus: Corpus, *, unknown: str = "error", dictionary: int = DICTIONARY
) -> float:
    """The number of equally likely tokens that would be as hard to guess as the next one is.

    It is exp of the mean surprisal of a token, as n-gram models are scored, so lower is better.
    Each word and each sentence's end is a token. So is a break, which costs little. With no new
    words, this is exp of the mean of `surprisal`.

    Parameters
    ----------
    unknown
        As in `log_probability`.
    dictionary
        The number of words that there are, of which the grammar knows T. A new word has the chance
        of "<unk>", or with `unknown="any"` that of any word, divided by `dictionary` - T. So the
        nats of two texts add up, and grammars with different words can be compared. For the figure
        of papers that score "<unk>" as a word, give `grammar.T + 1`. A "<unk>" that is written in
        the text is a word like any other.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> round(rlm.perplexity(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]])) ** -3, 2)
    0.03
    """
    require_rules(grammar, "perplexity")
    require_corpus(corpus)
    if not len(corpus):
        raise ValueError("corpus has no sentences")
    nats = naming_cost(corpus, grammar.vocabulary, dictionary)
    nats -= log_probability(finishing(grammar), corpus, unknown=unknown).sum()
    return float(np.exp(nats / (lengths_with_breaks(corpus) + 1).sum()))


def expected_counts(grammar: AnyGrammar, corpus: Corpus) -> Counts:
    """How often the corpus used each rule, on average over the trees that could lie behind it.

    This is the inside-outside algorithm. The result has the corpus's `log_likelihood` in nats, and
    two arrays: `M[a, b, c]` counts the rule a -> b c, and `O[a, B]` the rule by which symbol a
    yields word B. For a sparse grammar they are SciPy sparse arrays. An impossible sentence adds no
    counts.

    A hierarchy gives the counts of its `to_sparse()`, in a time that is linear in the length.

    Examples
    --------
    >>> grammar = rlm.Grammar(M=[[[1]]], O=[[0.25, 0.75]], p=0.8, vocabulary=["ba", "da"])
    >>> counts = rlm.expected_counts(grammar, rlm.Corpus.from_sentences([["da", "ba", "da"]]))
    >>> counts.M.round(2), counts.O.round(2)
    (array([[[2.]]]), array([[1., 2.]]))
    """
    require_rules(grammar, "Parsing")
    require_corpus(corpus)
    require_words(corpus, grammar.vocabulary)
    parts = batches(grammar, corpus)
    return Counts(
        *parser_for(grammar, longest(corpus), 4, "Counting rules").posterior_counts(parts)
    )


def best_parse(grammar: AnyGrammar, sentence: list[str], *, unknown: str = "error") -> Tree:
    """The most probable tree of a list of words, in which `None` stands for any word.

    With `unknown="any"`, a word that the grammar lacks is scored as any word, and is no error.
    Among trees of equal probability, any may be returned.

    A hierarchy gives the best tree of its `to_sparse()`, whose root stands for all the classes. Its
    time is linear in the length. For other grammars it is cubic, and the limit is 2,000 words.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> rlm.best_parse(toy, ["teddy", "sleeps"])
    (S (NP teddy) (VP sleeps))
    """
    require_rules(grammar, "Parsing")
    given = (
        list(sentence) if isinstance(sentence, Iterable) and not isinstance(sentence, str) else []
    )
    if not any(given) or not all(word is None or isinstance(word, str) for word in given):
        raise ValueError("sentence must be a list of words, such as text.split()")
    if len(given) > (limit := kind_of(grammar).max_words):
        raise ValueError(f"sentence has {len(given):,} words, and the limit is {limit:,}")
    words = names.positions(given, grammar.vocabulary)
    words[words < 0] = (
        stand_in(grammar, unknown) or names.positions([names.RARE], grammar.vocabulary)[0]
    )
    words[[word is None for word in given]] = grammar.T
    text = tuple(str(word or "[?]") for word in given)
    if words.min() < 0:
        raise refusal(text, int(words.argmin()), grammar.vocabulary, ANY)
    nodes, shapes = parser_for(grammar, len(words), 1).derivation(words)
    return Tree(tuple(grammar.symbols[a] for a in nodes.tolist()), tuple(shapes.tolist()), text)
