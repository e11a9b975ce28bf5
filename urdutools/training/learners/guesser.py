"""Builds the guesser's tries from the rare words, and weighs them on words held out."""

import numpy as np

from urdutools.arrays.types import Array, Codes, Index, Mask, Scores
from urdutools.errors import OptionError
from urdutools.models.attributes import Words, WordTable
from urdutools.models.file import Model
from urdutools.models.scorers.guesser import CLASS_COLUMNS, GUESSERS, Guesser, mixture, trie_paths
from urdutools.models.sparse import pack_cells
from urdutools.training.examples import Examples

# The letters that Arabic adds to a root, with their variants; for Urdu, the same as its keys spell them.
AUGMENTED = {"none": "سألتمونيهاآإٱءئؤةى", "urdu": "سالتمونیہےںئآؤ"}
_HELD_OUT = 3  # Parts, of the corpus's ten, that are held out in turn.
_MOST_HELD_OUT = 3_000_000  # Tokens times labels.


def fit_guesser(examples: Examples) -> Model:
    settings, (outside_keys, outside, credit) = examples.settings, examples.outside
    classes = {name: outside[name] for name in CLASS_COLUMNS if name in outside}
    # Urdu keys have no marks, so there a word is its own skeleton.
    applies = {"classes": bool(classes), "skeleton": examples.fold != "urdu"}
    names = [name for name in GUESSERS if applies.get(name, True)] if settings.guesser is None else settings.guesser
    if "classes" in names and not classes:
        raise OptionError("the classes guesser needs word classes for this language; see --classes")
    table = WordTable.of(examples.own_table(), *([(outside_keys, classes)] if "classes" in names else []))
    tries = [trie for name in dict.fromkeys(names) for trie in GUESSERS[name]]
    augmented = settings.augmented or AUGMENTED[examples.fold]
    paths = np.vstack(
        [np.zeros((0, len(examples.words)), np.uint64), *trie_paths(examples.words, tries, augmented, table)]
    )
    header = {
        "tries": tries,
        "augmented": augmented,
        "mixing": settings.mixing,
        "outside": credit[:1] if "classes" in names else [],
    }

    def built(tokens: Mask) -> Model:
        arrays = {**_tries(examples, paths, tokens), "tries.weights": np.zeros(len(tries), np.float32)}
        return Model(dict(header), arrays)

    model = built(np.ones(len(examples.gold), bool))
    estimates, gold = [], []
    for part in range(_HELD_OUT if tries else 0):
        inside = examples.parts % 5 == part
        unknown = (inside & ~np.isin(examples.keys, examples.keys[~inside])).nonzero()[0]
        unknown = unknown[: _MOST_HELD_OUT // _HELD_OUT // len(examples.labels)]
        if len(unknown) and not inside.all():
            words = Words([examples.corpus.forms[token] for token in unknown.tolist()], examples.fold)
            estimates.append(np.array(list(Guesser(built(~inside), table).estimates(words))))
            gold.append(examples.gold[unknown])
    weights = np.full(len(tries), 1 / max(len(tries), 1), np.float32)
    if gold:
        weights = _weights(
            np.hstack(estimates), np.concatenate(gold), weights, model.arrays["rare"], settings.mixing == "product"
        )
    model.arrays |= {"tries.weights": weights, **table.arrays()}
    model.header["settings"] = {
        "guesser": {trie: round(float(weight), 2) for trie, weight in zip(tries, weights, strict=True)},
        "mixing": settings.mixing,
        "rare": settings.rare,
        "prune": settings.prune,
    }
    return model


def _tries(examples: Examples, paths: Codes, tokens: Mask) -> dict[str, Array]:
    """All tries in one table. Each rare word counts once with each of its tags, so that no word drowns the others."""
    size, totals = len(examples.labels), np.bincount(examples.keys[tokens], minlength=len(examples.hashes))
    uses = totals[examples.keys]
    rare = (tokens & (uses <= max(examples.settings.rare, uses[tokens].min()))).nonzero()[0]
    rare = rare[np.unique(examples.keys[rare] * size + examples.gold[rare], return_index=True)[1]]
    nodes, gold = paths[:, examples.types[rare]], examples.gold[rare]
    keys, rows, uses = np.unique(nodes, return_inverse=True, return_counts=True)
    kept = (keys > 0) & (uses >= examples.settings.prune)
    cells = ((kept.cumsum() - 1)[rows] * size + gold)[kept[rows]]
    base = np.bincount(gold, minlength=size) + 0.05
    packed = pack_cells("tries", *np.unique(cells, return_counts=True), (int(kept.sum()), size))
    return {"tries.keys": keys[kept], **packed, "rare": (base / base.sum()).astype(np.float32)}


def _weights(estimates: Scores, gold: Index, weights: Scores, base: Scores, product: bool) -> Scores:
    """The weights under which the held-out tags are likeliest. `estimates` is (tries, words, labels)."""
    right = estimates[:, np.arange(len(gold)), gold]
    if not product:
        for _ in range(50):  # Expectation-maximisation.
            weights = (weights[:, None] * right / (weights @ right)).mean(axis=1)
        return weights.astype(np.float32)
    gains = np.log(estimates / base)
    for _ in range(8):  # Newton's method, with a penalty that keeps the weights small when words are few.
        shares = mixture(list(estimates), weights, base, True)
        expected = (gains * shares).sum(axis=2)
        slope = (np.log(right / base[gold]) - expected).sum(axis=1) - 10 * weights
        centred = ((gains - expected[:, :, None]) * np.sqrt(shares)).reshape(len(gains), -1)
        step = np.linalg.solve(centred @ centred.T + 10 * np.eye(len(gains)), slope)
        weights = (weights + step.clip(-0.3, 0.3)).astype(np.float32)
    return weights
