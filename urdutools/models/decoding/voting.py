"""Joins the verdicts of several classifiers, each on a few attributes, into one bundle that training saw."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.hashing import mix
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Constraints, Lexicon
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.header import VotingHeader
from urdutools.models.model import Model, require, stored
from urdutools.models.scorers.scorer import Ids

_CELLS = 1 << 20
_DISCREDIT = 100  # Enough that all the wrong classifiers together only break ties.


class Voter:
    """It has a Decoder's methods, with bundles for labels.

    The model gives each bundle's value of each attribute, and for each classifier its attributes
    and the values that its labels stand for. Bundles come commonest first, which settles ties.
    """

    def __init__(self, model: Model, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        header = model.header_of(VotingHeader)
        self.labels = header.labels
        self.fold = header.fold
        self._groups = header.groups
        grouped = {attribute for group in self._groups for attribute in group}
        require(grouped and grouped == set(range(len(header.attributes))), "the groups do not fit the attributes")
        self._decoders = [Decoder(model.part(str(number)), exact) for number in range(len(self._groups))]
        self._bundles = stored(model.arrays, "bundles", "u", len(self.labels), len(grouped)).astype(np.intp)
        self._meanings = [
            stored(model.arrays, f"meanings.{number}", "u", len(decoder.labels), len(group)).astype(np.intp)
            for number, (decoder, group) in enumerate(zip(self._decoders, self._groups, strict=True))
        ]
        self._hierarchical = header.voting == "hierarchical"
        self._constraints = Constraints([header.lexicon, lexicon or {}], self.labels, self.fold)
        self.columns = sorted({column for decoder in self._decoders for column in decoder.columns})
        self.padding = max(decoder.padding for decoder in self._decoders)
        self.cells = sum(decoder.cells for decoder in self._decoders)
        self._rules = Growing(np.intp)

    def clear(self) -> None:
        self._rules = Growing(np.intp)
        for decoder in self._decoders:
            decoder.clear()

    def extend(self, column: int, words: Words) -> None:
        for decoder in self._decoders:
            if column in decoder.columns:
                decoder.extend(column, words)
        if not column:
            self._rules.extend(self._constraints.rules(words))

    def decode(self, ids: Ids) -> Index:
        verdicts = [*(decoder.decode(ids) for decoder in self._decoders), self._rules.array.take(ids[0])]
        hashes = np.zeros(len(ids[0]), np.uint64)
        for verdict in verdicts:
            hashes = mix(hashes, verdict + 1)
        # Few of the possible combinations of verdicts occur, and each is voted on once.
        _, examples, cases = np.unique(hashes, return_index=True, return_inverse=True)
        distinct = np.array([verdict.take(examples) for verdict in verdicts])
        batches = np.array_split(distinct, len(examples) * len(self.labels) // _CELLS + 1, axis=1)
        return np.concatenate(list(map(self._vote, batches))).take(cases)

    def confidence(self, ids: Ids, labels: Index) -> Array:
        """The lowest probability that any classifier gives to its share of the bundle."""
        lowest = np.ones(len(labels))
        for decoder, group, meanings in zip(self._decoders, self._groups, self._meanings, strict=True):
            shares = (self._bundles[:, None, group] == meanings).all(axis=2).argmax(axis=1)
            lowest = np.minimum(lowest, decoder.confidence(ids, shares.take(labels, mode="clip")))
        return lowest

    def _vote(self, cases: Index) -> Index:
        """The bundle for each column of `cases`, which holds each classifier's label and then the word's rule."""
        said = [
            meanings.take(labels, axis=0, mode="clip") for meanings, labels in zip(self._meanings, cases, strict=False)
        ]
        scores = self._constraints.penalties.take(cases[-1], axis=0)  # (cases, bundles)
        weights = np.ones((len(said), cases.shape[1]), np.float32)
        for attribute, values in enumerate(self._bundles.T):
            voters = [
                (n, said[n][:, group.index(attribute)]) for n, group in enumerate(self._groups) if attribute in group
            ]
            votes = _tally(voters, weights, int(values.max()) + 1).take(values, axis=1)
            if not self._hierarchical:
                scores += votes / len(voters)
                continue
            # An attribute is settled before the next, and a classifier that was wrong about it is then hardly heard.
            winners = values.take((scores + votes).argmax(axis=1))
            scores[values != winners[:, None]] = -np.inf
            for number, verdicts in voters:
                weights[number, verdicts != winners] /= _DISCREDIT
        return scores.argmax(axis=1)


def _tally(voters: Sequence[tuple[int, Index]], weights: Array, values: int) -> Array:
    votes = np.zeros((weights.shape[1], values), np.float32)
    rows = np.arange(weights.shape[1])
    for number, verdicts in voters:
        votes[rows, verdicts] += weights[number]
    return votes
