"""Builds the guesser's tries from the rare words, and weighs them on words held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from urdutools.arrays.types import Array, Codes, Index, Mask, Scores
from urdutools.errors import OptionError
from urdutools.models.attributes import Words
from urdutools.models.header import HmmHeader
from urdutools.models.model import Model
from urdutools.models.scorers.guesser import CLASS_COLUMNS, GUESSERS, Guesser, mixture, trie_paths
from urdutools.models.sparse import pack_cells
from urdutools.training.examples import Examples
from urdutools.training.options import LearnerOptions, flag

# The letters that Arabic adds to a root, with their variants; for Urdu, the same as its keys spell them.
AUGMENTED = {"none": "سألتمونيهاآإٱءئؤةى", "urdu": "سالتمونیہےںئآؤ"}
_PARTS = 5
_HELD_OUT = 3  # Of those parts, each in turn.
_UNSEEN_TAG = 0.05  # The count of a tag that no rare word has.
_EM_ROUNDS = 50
_NEWTON_ROUNDS = 8
_NEWTON_PENALTY = 10
_LONGEST_STEP = 0.3
_MOST_HELD_OUT = 3_000_000  # Tokens times labels.


@dataclass(frozen=True)
class GuesserOptions(LearnerOptions):
    guesser: Sequence[str] | None = flag(
        None,
        "how unknown words are guessed; repeatable (default: all that apply)",
        choices=[*GUESSERS, "none"],
        repeatable=True,
    )
    mixing: str = flag("product", "how guesses combine", choices=("linear", "product"))
    rare: int = flag(10, "guess from words seen at most N times", int, bounds=(1, None))
    prune: int = flag(1, "drop affixes that fewer than N words have", int, bounds=(1, None))
    augmented: str | None = flag(None, "the letters that the pattern guesser keeps", metavar="LETTERS")


def fit_guesser(examples: Examples, options: GuesserOptions) -> Model:
    """An HMM that has only its guesser and word table."""
    names = _guessers(examples, options)
    outside = examples.outside.only(CLASS_COLUMNS if "classes" in names else ())
    table = outside.joined_to(examples.own_table())
    tries = [trie for name in dict.fromkeys(names) for trie in GUESSERS[name]]
    augmented = options.augmented or AUGMENTED[examples.fold]
    header = HmmHeader(tries=tries, augmented=augmented, mixing=options.mixing, sources=outside.sources)
    # paths: (nodes of all tries, word types)
    no_paths = np.zeros((0, len(examples.words)), np.uint64)
    paths = np.vstack([no_paths, *trie_paths(examples.words, tries, augmented, table)])
    weights = np.full(len(tries), 1 / max(len(tries), 1), np.float32)

    def built_from(tokens: Mask) -> Model:
        return Model(header, {**_tries(examples, options, paths, tokens), "tries.weights": weights})

    model = built_from(np.ones(len(examples.gold), bool))
    estimates = []
    gold = []
    for part in range(_HELD_OUT if tries else 0):
        inside = examples.parts % _PARTS == part
        unknown = (inside & ~np.isin(examples.keys, examples.keys[~inside])).nonzero()[0]
        unknown = unknown[: _MOST_HELD_OUT // _HELD_OUT // len(examples.labels)]
        if len(unknown) and not inside.all():
            words = Words([examples.corpus.forms[token] for token in unknown.tolist()], examples.fold)
            estimates.append(np.array(list(Guesser(built_from(~inside), table).estimates(words))))
            gold.append(examples.gold[unknown])
    if gold:
        product = options.mixing == "product"
        weights = _weights(np.hstack(estimates), np.concatenate(gold), weights, model.arrays["rare"], product)
    model.arrays |= {"tries.weights": weights, **table.arrays()}
    header.settings = {
        "guesser": {trie: round(float(weight), 2) for trie, weight in zip(tries, weights, strict=True)},
        "mixing": options.mixing,
        "rare": options.rare,
        "prune": options.prune,
    }
    return model


def _guessers(examples: Examples, options: GuesserOptions) -> list[str]:
    has_classes = any(name in examples.outside.columns for name in CLASS_COLUMNS)
    if options.guesser is None:
        # Urdu keys have no marks, so there a word is its own skeleton.
        applies = {"classes": has_classes, "skeleton": examples.fold != "urdu"}
        return [name for name in GUESSERS if applies.get(name, True)]
    if "classes" in options.guesser and not has_classes:
        raise OptionError("the classes guesser needs word classes for this language; see --classes")
    return [name for name in options.guesser if name != "none"]


def _tries(examples: Examples, options: GuesserOptions, paths: Codes, tokens: Mask) -> dict[str, Array]:
    """All tries in one table. Each rare word counts once with each of its tags, so that no word drowns the others."""
    size = len(examples.labels)
    uses = np.bincount(examples.keys[tokens], minlength=len(examples.hashes))[examples.keys]
    rare = (tokens & (uses <= max(options.rare, uses[tokens].min()))).nonzero()[0]
    rare = rare[np.unique(examples.keys[rare] * size + examples.gold[rare], return_index=True)[1]]
    gold = examples.gold[rare]
    nodes, rows, node_uses = np.unique(paths[:, examples.types[rare]], return_inverse=True, return_counts=True)
    kept = (nodes > 0) & (node_uses >= options.prune)
    cells = ((kept.cumsum() - 1)[rows] * size + gold)[kept[rows]]
    base = np.bincount(gold, minlength=size) + _UNSEEN_TAG
    packed = pack_cells("tries", *np.unique(cells, return_counts=True), (int(kept.sum()), size))
    return {"tries.keys": nodes[kept], **packed, "rare": (base / base.sum()).astype(np.float32)}


def _weights(estimates: Scores, gold: Index, weights: Scores, base: Scores, product: bool) -> Scores:
    """The weights under which the held-out tags are likeliest. `estimates` is (tries, words, labels)."""
    right = estimates[:, np.arange(len(gold)), gold]
    if not product:
        for _ in range(_EM_ROUNDS):  # Expectation-maximisation.
            weights = (weights[:, None] * right / (weights @ right)).mean(axis=1)
        return weights.astype(np.float32)
    gains = np.log(estimates / base)
    for _ in range(_NEWTON_ROUNDS):  # Newton's method, with a penalty that keeps the weights small when words are few.
        shares = mixture(list(estimates), weights, base, True)
        expected = (gains * shares).sum(axis=2)
        slope = (np.log(right / base[gold]) - expected).sum(axis=1) - _NEWTON_PENALTY * weights
        centred = ((gains - expected[:, :, None]) * np.sqrt(shares)).reshape(len(gains), -1)
        step = np.linalg.solve(centred @ centred.T + _NEWTON_PENALTY * np.eye(len(gains)), slope)
        weights = (weights + step.clip(-_LONGEST_STEP, _LONGEST_STEP)).astype(np.float32)
    return weights
