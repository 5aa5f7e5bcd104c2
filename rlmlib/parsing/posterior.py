"""What a listener who knows the grammar can tell of what lies behind a sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._helpers import checks
from .._helpers.checks import Seed, read_only
from .._helpers.frozen import Frozen
from ..corpus import Corpus, require_corpus
from ..forest import Forest, is_sampled
from ..kinds import kind_of
from ..numbering import lengths_with_breaks, numbered, runs
from ..sparse import AnyGrammar, require_layers, require_rules
from .batches import batches, stand_in
from .best_tree import best_tree
from .evidence import Evidence, checked_table
from .heard import Heard, Nodes, joined
from .parser import Parser, parser_for

_UNHEARD = "[?]"


def posterior(
    grammar: AnyGrammar,
    corpus: Corpus,
    hidden: ArrayLike | None = None,
    noise: float = 0.0,
    unknown: str = "error",
    *,
    evidence: ArrayLike | None = None,
) -> "Posterior":
    """What a listener who knows the grammar can tell of the trees behind some sentences.

    A *place* is a word or a break. What the listener heard at a place is its *evidence*: for each
    of the grammar's T words, the chance of hearing that if the word was said. Places are misheard
    independently. By default the corpus's words are heard for certain. `evidence` takes any other
    likelihoods, and `hidden` and `noise` are short for the two commonest kinds.

    With N hidden symbols, the `Posterior` that is returned gives these, all exactly:

    - `tags`, an array (places, N): the law of the symbol just above each place.
    - `words`, an array (places, T): the law of each place's word, given all the other places.
      To count the place itself too, multiply its row by its evidence, and divide by the sum.
    - `spans(i)`: the chance that each symbol covers each run of places in sentence i. `plot.spans`
      draws it.
    - `level(d)`, for a hierarchy: the law of each symbol d levels below the root.
    - `sample(rng)`: a `Forest` with one tree for each sentence, drawn from its law.
    - `sample_levels(rng)`, for a hierarchy: such a draw as arrays by level, with the class.
    - `best_trees()`: the `Forest` with the most right brackets to be expected.
    - `log_probability`: for each sentence, that of what was heard.
    - `offsets`: where each sentence's places begin in `tags` and `words`.

    A sentence that the grammar cannot produce is an error.

    Parameters
    ----------
    hidden
        True for each place whose word the listener misses: one flat array, or a row for each
        sentence if all have one length. A break is always hidden. Its evidence is a row of ones.
    noise
        The chance that each word was replaced by a uniform one, which may be the same. The corpus
        holds the words as they were heard: no noise is added to it. The evidence is noise / T for
        each word, and 1 - noise more for the one that was heard.
    unknown
        With "any", a word that the grammar lacks is hidden, and not an error.
    evidence
        An array (places, T), or (sentences, length, T) if all have one length. Its columns follow
        `grammar.vocabulary`, but a data frame's named columns may come in any order. A row need not
        sum to 1, and may hold densities: scaling it changes only `log_probability`. It stands in
        for the corpus's words and breaks, so the corpus gives only the sentences' lengths, and the
        labels of `plot.spans`. It cannot be combined with `hidden` or `noise`.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> heard = rlm.posterior(toy, rlm.Corpus.from_sentences([[None, "sleeps"]]))
    >>> [toy.symbols[a] for a in heard.tags.argmax(axis=1)]
    ['NP', 'VP']
    >>> heard.spans(0).sum(axis=2).round(2)  # The chance of a phrase from [start, end].
    array([[0., 1., 1.],
           [0., 0., 1.]])

    Here "ba" is said three times less often than "da", but what was heard is six times as likely
    after it:

    >>> grammar = rlm.Grammar(M=[[[1]]], O=[[0.25, 0.75]], p=0.8, vocabulary=["ba", "da"])
    >>> evidence = np.array([[0.6, 0.1]])
    >>> heard = rlm.posterior(grammar, rlm.Corpus.from_sentences([["ba"]]), evidence=evidence)
    >>> odds = heard.words * evidence
    >>> (odds / odds.sum(axis=1, keepdims=True)).round(2), np.exp(heard.log_probability)
    (array([[0.67, 0.33]]), array([0.18]))
    """
    return Posterior(grammar, corpus, hidden, noise, unknown, evidence)


class Posterior(Frozen):
    """The law of the hidden symbols, words and trees behind some sentences.

    Make one with `posterior`. A *place* is a word or a break, and the grammar has N hidden symbols
    and T words. The large arrays are made when they are asked for.

    Attributes
    ----------
    log_probability
        For each sentence, the natural logarithm of the probability of what was heard of it.
    offsets
        Sentence i has the rows `offsets[i]:offsets[i + 1]` of `tags` and `words`.
    """

    def __init__(
        self,
        grammar: AnyGrammar,
        corpus: Corpus,
        hidden: Any,
        noise: float,
        unknown: str,
        evidence: Any = None,
    ) -> None:
        require_corpus(corpus)
        require_rules(grammar, "Parsing")
        lengths, noise = lengths_with_breaks(corpus), checks.number("noise", noise, 0, 1)
        if evidence is not None:
            if hidden is not None or noise:
                raise ValueError("evidence takes the place of hidden and noise: give it alone")
            stand_in(grammar, unknown)  # A bad value is refused, though none is used.
            unknown = "any"
        parts = batches(grammar, corpus, unknown, hidden=_mask(hidden, lengths))
        self._grammar, self._speaking = grammar, np.flatnonzero(grammar.p_by_symbol)
        self._corpus = corpus
        self.offsets, n_places = read_only(np.append(0, lengths.cumsum())), int(lengths.sum())
        kind = kind_of(grammar)
        size = kind.posterior_size(lengths)
        _check_room("This posterior", size + (evidence is not None) * n_places * grammar.T)
        parser, words, self._batches = self._parser(), np.empty(n_places, np.int64), []
        for which, some, sizes in parts:
            words[runs(self.offsets[which], sizes)] = some
            self._batches.append((which, sizes))
        table, scales = None, np.zeros(len(corpus))
        if evidence is not None:
            table, of_places = checked_table(evidence, lengths, grammar.vocabulary)
            scales = np.add.reduceat(of_places, self.offsets[:-1])
        self._evidence = Evidence(words, noise, table)
        at_once = kind.listens_at_once and len(corpus)
        found = parser.listen(self._evidence, lengths) if at_once else self._listen(parser)
        advice = "hide some words, allow noise" if table is None else "allow more words in evidence"
        refuse(found.log_probability == -np.inf, f"{advice}, or leave it out")
        self.log_probability = read_only(found.log_probability + scales)
        self._tags, self._around = read_only(found.tags), read_only(found.around)
        self._levels = tuple(map(read_only, found.levels))

    def _listen(self, parser: Parser) -> Heard:
        """A batch at a time, since charts are far larger than what we keep of them."""
        shape, totals = (self.offsets[-1], len(self._speaking)), np.zeros(len(self.offsets) - 1)
        tags, around = np.empty(shape), np.empty(shape)
        for which, sizes in self._batches:
            rows = runs(self.offsets[which], sizes)
            found = parser.listen(self._evidence.at(rows), sizes)
            totals[which], tags[rows], around[rows], _ = found
            if totals[which].min() == -np.inf:
                break
        return Heard(totals, tags, around)

    @cached_property
    def tags(self) -> np.ndarray:
        """The law of the symbol just above each place, as an array (places, N)."""
        if len(self._speaking) == self._grammar.N:
            return self._tags
        _check_room("tags", len(self._tags) * self._grammar.N)
        # By columns, so that the memory of the symbols that never speak is not touched.
        tags = np.zeros((len(self._tags), self._grammar.N), order="F")
        for first in range(0, len(tags), 512):
            tags[first : first + 512, self._speaking] = self._tags[first : first + 512]
        return read_only(tags)

    @cached_property
    def words(self) -> np.ndarray:
        """The law of each place's word given what was heard at all the others, as (places, T)."""
        if self._levels:  # The lowest level is the words.
            return self._around
        _check_room("words", len(self._around) * self._grammar.T)
        return read_only(self._around @ self._grammar.O[self._speaking])

    def spans(self, i: int) -> np.ndarray:
        """The chance that each symbol covers each run of places in sentence i.

        For n places it is an array (n, n + 1, N). Entry [j, k, a] is the chance that symbol a grew
        into exactly the places j to k - 1. Its sum over a is the chance that they are a phrase,
        which `plot.spans` draws.
        """
        n = len(self.log_probability)
        i = checks.count("i", i, -n, n - 1) % n
        self._check_spans(i)
        return self._parser().spans(self._of_sentence(i))[:-1]

    def _check_spans(self, i: int) -> None:
        copies = 1 if self._levels else 4  # A hierarchy needs no charts beside the result.
        size = copies * int(self.offsets[i + 1] - self.offsets[i] + 1) ** 2 * self._grammar.N
        checks.fits_in_memory(f"The spans of sentence {i}", 8 * size, "Use a shorter one.")

    def _of_sentence(self, i: int) -> Evidence:
        return self._evidence.at(slice(*self.offsets[i : i + 2]))

    def level(self, d: int) -> np.ndarray:
        """For a hierarchy, the law of each symbol that lies d levels below the root.

        It is an array (sentences, `branching**d`, v), where v is the number of symbols at level d.
        Level 0 is the class, and has `n_classes` columns. The last level is the words as they were
        said, given all that was heard.
        """
        layers = require_layers(self._grammar, "level")
        d = checks.count("d", d, 0, layers.depth)
        shape = 0, layers.branching**d, layers.sizes[d]
        return self._levels[d] if self._levels else np.empty(shape)

    def sample(self, rng: Seed = None) -> Forest:
        """Draw a tree for each sentence, with the words said at its hidden or noisy places."""
        grammar, parser, rng = self._grammar, self._parser(), checks.generator(rng)
        nodes, shapes = self._trees(lambda _, sizes, heard: parser.draws(heard, sizes, rng))
        words = self._evidence.draw_said(grammar, nodes[~shapes], rng)
        return self._forest(words, grammar.vocabulary, nodes, shapes)

    def sample_levels(self, rng: Seed = None) -> list[np.ndarray]:
        """For a hierarchy, draw each sentence's tree as `rlm.sample_levels` lays it out.

        There is an array (sentences, `branching**d`) for each level d. The first holds the classes,
        and the last the words that were said, numbered as in the hierarchy's vocabulary.

        Examples
        --------
        >>> tree = rlm.Hierarchy.from_levels([[[[0, 1]], [[1, 0]]]], vocabulary=["ba", "da"])
        >>> rlm.posterior(tree, rlm.Corpus.from_sentences([["da", None]])).sample_levels(rng=1)
        [array([[1]]), array([[1, 0]])]
        """
        layers, rng = require_layers(self._grammar, "sample_levels"), checks.generator(rng)
        n, parser = len(self.log_probability), self._parser()
        levels = [np.empty((n, layers.branching**d), np.int64) for d in range(layers.depth + 1)]
        for which, sizes in self._batches:
            drawn, _ = parser.draw_levels(self._evidence.at(runs(self.offsets[which], sizes)), rng)
            for level, part in zip(levels, drawn):
                level[which] = part
        return levels

    def best_trees(self) -> Forest:
        """For each sentence, the tree with the most right brackets to be expected.

        It is the binary tree with the greatest sum of its spans' posteriors, which the field calls
        *minimum Bayes risk*. Each node has the likeliest symbol of its span, or the start symbol if
        the span cannot be a phrase. So the tree need not follow the grammar's rules, as the one
        likeliest derivation, `best_parse`, does.

        The words are the corpus's own, even those that were hidden or that the grammar lacks, so
        `bracket_f1` can compare the result with the true trees. A break becomes the word [?], so
        that brackets count places as `spans` does.

        Examples
        --------
        >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
        >>> text = rlm.Corpus.from_sentences([["grandpa", "sleeps"]])
        >>> rlm.posterior(toy, text, unknown="any").best_trees().tree(0)
        (S (NP grandpa) (VP sleeps))
        """
        corpus, parser = self._corpus, self._parser()

        def best(which: np.ndarray, _: np.ndarray, heard: Evidence) -> Nodes:
            if self._levels:  # The shape is known, so no spans are needed.
                return parser.likeliest(heard, [level[which] for level in self._levels])
            self._check_spans(which[0])  # The longest comes first.
            return joined(best_tree(parser.spans(self._of_sentence(i))) for i in which)

        words, vocabulary = corpus.words, corpus.vocabulary
        if len(corpus.breaks):
            vocabulary = list(dict.fromkeys([*vocabulary, _UNHEARD]))
            words = numbered(corpus, corpus.vocabulary, None, vocabulary.index(_UNHEARD))
        found = self._forest(words, vocabulary, *self._trees(best))
        if is_sampled(corpus):
            return found
        # With sources, it is not taken for a text whose numbering is a grammar's.
        sources = np.full(len(found), "") if corpus.sources is None else corpus.sources
        return replace(found, sources=sources)

    def _trees(self, find: Callable[[np.ndarray, np.ndarray, Evidence], Nodes]) -> Nodes:
        """In the corpus's order. `find` is given a batch's sentences, lengths and evidence."""
        starts = 2 * self.offsets - np.arange(len(self.offsets))
        nodes, shapes = np.empty(starts[-1], np.int32), np.empty(starts[-1], bool)
        for which, sizes in self._batches:
            rows, places = runs(starts[which], 2 * sizes - 1), runs(self.offsets[which], sizes)
            nodes[rows], shapes[rows] = find(which, sizes, self._evidence.at(places))
        return nodes, shapes

    def _forest(
        self, words: np.ndarray, vocabulary: Sequence[str], nodes: np.ndarray, shapes: np.ndarray
    ) -> Forest:
        symbols, cut = self._grammar.symbols, kind_of(self._grammar).cut(nodes)
        return Forest(words, self.offsets, vocabulary, nodes, shapes, symbols, cut=cut)

    def __repr__(self) -> str:
        words, noise, table = self._evidence
        n_hidden = np.count_nonzero(words == self._grammar.T)
        how = f"{n_hidden:,} of them hidden, and noise {noise:g}"
        return (
            f"Posterior of {len(self.log_probability):,} sentences: {len(words):,} places, "
            f"{how if table is None else 'each with its own evidence'}"
        )

    def _parser(self) -> Any:
        """A `Parser`. That of a hierarchy has further methods."""
        longest = int(np.diff(self.offsets).max(initial=0))
        return parser_for(self._grammar, longest, 5, "A posterior")


def words_heard(heard: Posterior, i: int) -> list[str]:
    """The word at each place of sentence i, or [?] if it is hidden."""
    grammar, i = heard._grammar, int(i) % len(heard.log_probability)
    words = heard._evidence.words[heard.offsets[i] : heard.offsets[i + 1]].tolist()
    return [grammar.vocabulary[B] if B < grammar.T else _UNHEARD for B in words]


def _mask(hidden: Any, lengths: np.ndarray) -> np.ndarray | None:
    if hidden is None:
        return None
    mask = checks.array("hidden", hidden)
    in_rows = mask.ndim == 2 and len(mask) == len(lengths) and (lengths == mask.shape[1]).all()
    if not in_rows and mask.shape != (lengths.sum(),):
        raise ValueError(
            f"hidden must have one entry for each of the corpus's {lengths.sum():,} words and "
            f"breaks, but has shape {mask.shape}"
        )
    if not ((mask == 0) | (mask == 1)).all():
        raise ValueError("hidden must hold True or False for each place")
    return mask.ravel() == 1


def refuse(impossible: np.ndarray, advice: str) -> None:
    if impossible.any():
        raise ValueError(
            f"The grammar cannot produce sentence {impossible.argmax()} of the corpus: {advice}"
        )


def _check_room(what: str, size: int) -> None:
    checks.fits_in_memory(what, 8 * size, "Take fewer sentences at a time, with select.")
