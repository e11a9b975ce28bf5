"""Trains the judges of repair on edited text that is damaged at random.

A proposal that undoes the damage is right. Any other is a hard negative: a word or a pair that the
editor meant, and that the model would change.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import weave
from urdutools.arrays.types import Array, Index, Mask, Scores
from urdutools.arrays.unicode import byte_offsets, character_table, code_points
from urdutools.grammar.analyser import VERBS, analyser
from urdutools.grammar.features import upos_bits
from urdutools.grammar.listing import all_forms
from urdutools.models.header import JudgeHeader
from urdutools.models.model import Model
from urdutools.script.letters import NON_JOINERS, URDU_LETTERS
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.gaps import GapModel
from urdutools.stages.segment.judge import Listed, Witness, classes_of, hidden_layer
from urdutools.stages.segment.letters import Letters
from urdutools.stages.segment.proposals import Proposer
from urdutools.stages.segment.repair import JUDGES
from urdutools.tokens import Tokens
from urdutools.training.learners.optimiser import Adam

# The share of gaps that are damaged, where a space shows and where it hardly does. Writers seldom err where it shows.
_DAMAGE = {"splits": (0.004, 0.15), "joins": (0.002, 0.05)}
# Tuned on MM-POST's dev split and on edited verse. A false repair costs far more than a missed one.
_HEADERS = {
    "splits": JudgeHeader(least_alone=2.8, least_among_slips=-2.0, unattested_cost=1.0),
    "joins": JudgeHeader(least_alone=2.5, least_among_slips=0.0),
}
_LEAST_NEGATIVES = 1000  # With fewer, a judge learns its examples by heart.
_SLIP_ODDS = 1.0  # A negative that the first judge likes this much is probably the editor's slip.
_NEAR = 30  # Examples, which is a few hundred words.
_CLASSES = 258  # The 256 fine classes, an unknown word and the end of a phrase; see `classes_of`.
_PRIOR_PAIRS = 5  # Smooths the affinity of two rare classes towards none.
# The network's size, and its training.
_HIDDEN = 48
_NETWORKS = 4  # One alone varies by a third of a point of F1 with its random start.
_STEPS = 6000
_BATCH = 512
_RATE = 0.004
_DECAY = 1e-5
_FIRST_BIAS = 0.1  # Above 0, so that every unit starts out active.
_IS_LETTER = character_table(URDU_LETTERS)
_IS_NON_JOINER = character_table(NON_JOINERS)


class HeldOut(NamedTuple):
    """Rightly spaced text, with counts that have not seen it."""

    blocks: Sequence[Tokens]
    word_counts: WordCounts


def add_judges(model: Model, texts: Sequence[HeldOut], names: Collection[str], seed: int) -> None:
    """Adds nothing if the text is too small to show what the model gets wrong."""
    rng = np.random.default_rng(seed)
    arrays = {**_listed(names), "affinities": _affinities(texts)}
    examples = judged_examples(model, texts, arrays, rng)
    if all((~right).sum() >= _LEAST_NEGATIVES for _, right in examples.values()):
        model.arrays |= arrays
        for name, (features, right) in examples.items():
            model.parts[name] = Model(_HEADERS[name], fit_judge(features, right, rng))


def _listed(names: Collection[str]) -> dict[str, Array]:
    """Stored in the model, so that a corrected grammar cannot change what its judges see."""
    grammar = analyser()
    forms = all_forms()
    keys = grammar.keys(forms, forms)
    readings = grammar.simple(keys)
    kinds = np.zeros(len(forms), np.uint8)
    kinds[grammar.closed(keys)["word"]] = Listed.CLOSED_CLASS
    upos_of_kind = {Listed.VERB: VERBS, Listed.NOUN: upos_bits("NOUN"), Listed.ADJECTIVE: upos_bits("ADJ")}
    for kind, upos in upos_of_kind.items():
        kinds[readings["word"][readings["upos"] & upos > 0]] |= kind.value
    kinds = np.concatenate((kinds, np.full(len(names), Listed.NAME, np.uint8)))
    hashes, rows = np.unique(Letters.of([*forms, *names]).line_hashes, return_inverse=True)
    merged = np.zeros(len(hashes), np.uint8)
    np.bitwise_or.at(merged, rows, kinds)
    return {"listed.keys": hashes[merged > 0], "listed.kinds": merged[merged > 0]}


def _affinities(texts: Sequence[HeldOut]) -> Array:
    """(classes, classes): the pointwise mutual information of one class following another."""
    pairs = np.zeros(_CLASSES * _CLASSES)
    for blocks, counts in texts:
        for tokens in blocks:
            letters = Letters.of(tokens.forms.strings())
            words = letters.line_hashes * letters.pure
            classes = classes_of(counts, words, counts.words.find(words))
            pairs += np.bincount(classes[:-1] * _CLASSES + classes[1:], minlength=len(pairs))
    table = pairs.reshape(_CLASSES, _CLASSES)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(pairs.sum(), 1)
    return np.log((table + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS)).astype(np.float16)


def judged_examples(
    model: Model, texts: Sequence[HeldOut], arrays: dict[str, Array], rng: np.random.Generator
) -> dict[str, tuple[Scores, Mask]]:
    """For each judge, the features of the proposals and whether each is right."""
    features: dict[str, list[Scores]] = {name: [] for name in JUDGES}
    rights: dict[str, list[Mask]] = {name: [] for name in JUDGES}
    for blocks, counts in texts:
        proposer = Proposer(GapModel(model.part("repair"), counts), counts, (), (), by_grammar=True)
        witness = Witness(counts, arrays)
        for tokens in filter(len, blocks):
            for number, name in enumerate(JUDGES):
                typed, boundaries = _damaged(tokens, name, rng)
                gaps = proposer(typed, np.ones(len(typed), bool), ~typed.last)[number]
                is_boundary = np.isin(typed.starts.take(gaps.tokens) + gaps.offsets, boundaries)
                right = is_boundary if name == "splits" else ~is_boundary
                features[name].append(witness(gaps)[~gaps.sure])
                rights[name].append(right[~gaps.sure])
    return {name: (np.vstack(features[name]), np.concatenate(rights[name])) for name in JUDGES}


def _damaged(tokens: Tokens, kind: str, rng: np.random.Generator) -> tuple[Tokens, Index]:
    """The tokens with spaces dropped, for the judge of splits, or put in; and where the true ones start."""
    solid = weave(tokens.forms)
    data = bytes(solid.data)
    characters = code_points(data.decode())
    is_letter = _IS_LETTER.take(characters, mode="clip")
    gaps = byte_offsets(characters)[1:-1]
    chances = np.take(_DAMAGE[kind], _IS_NON_JOINER.take(characters[:-1], mode="clip"))
    hit = gaps[is_letter[:-1] & is_letter[1:] & (rng.random(len(gaps)) < chances)]
    sentence_starts = solid.starts.take(tokens.bounds[:-1])
    if kind == "splits":
        starts = np.union1d(np.setdiff1d(solid.starts, hit), sentence_starts)
    else:
        starts = np.union1d(solid.starts, hit)
    ends = np.append(starts[1:], len(data))
    return Tokens(data, starts, ends, np.append(starts.searchsorted(sentence_starts), len(starts))), solid.starts


def fit_judge(features: Scores, right: Mask, rng: np.random.Generator) -> dict[str, Array]:
    """Even edited text has slips, which pass for hard negatives. They come in crowds, as some writers are careless.

    So a first judge points out the likely slips, and the second learns only from examples that have no other near.
    """
    first = _fit(features, right, rng)
    odds = hidden_layer(features, first["hidden"], first["bias"]) @ first["output"]
    is_slip = ~right & (odds > _SLIP_ODDS)
    slips_near = np.convolve(is_slip, np.ones(2 * _NEAR + 1), "same") - is_slip
    return _mean([_fit(features[slips_near == 0], right[slips_near == 0], rng) for _ in range(_NETWORKS)])


def _mean(networks: Sequence[dict[str, Array]]) -> dict[str, Array]:
    """One wide network, whose odds are the mean of theirs."""
    weights = {name: np.concatenate([each[name] for each in networks], axis=-1) for name in networks[0]}
    weights["output"] /= len(networks)
    return weights


def _fit(features: Scores, right: Mask, rng: np.random.Generator) -> dict[str, Array]:
    """Logistic loss, by Adam with a falling rate."""
    weights = {
        "hidden": rng.normal(0, features.shape[1] ** -0.5, (features.shape[1], _HIDDEN)).astype(np.float32),
        "bias": np.full(_HIDDEN, _FIRST_BIAS, np.float32),
        "output": rng.normal(0, _HIDDEN**-0.5, _HIDDEN).astype(np.float32),
    }
    adam = Adam(weights)
    for step in range(_STEPS):
        rows = rng.integers(0, len(right), _BATCH)
        hidden = hidden_layer(features[rows], weights["hidden"], weights["bias"])
        odds = hidden @ weights["output"]
        chances = (1 + np.tanh(odds / 2)) / 2  # The logistic function, in a form that cannot overflow.
        errors = (chances - right[rows]) / _BATCH
        d_hidden = np.outer(errors, weights["output"]) * (hidden > 0)
        gradients = {"hidden": features[rows].T @ d_hidden, "bias": d_hidden.sum(axis=0), "output": errors @ hidden}
        adam.step({name: gradients[name] + _DECAY * weights[name] for name in weights}, _RATE * (1 - step / _STEPS))
    return weights
