"""Trains a slow, strong ensemble, and with its help a fast linear tagger."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.data import raw
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.corpus.reading import forms_of
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.file import Model
from urdutools.models.scorers.linear import read_weights
from urdutools.models.sparse import pack
from urdutools.models.tagger import BlockTagger
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.segment.segmenter import Segmenter
from urdutools.training.examples import Examples
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings
from urdutools.training.train import train

# From a text to the log probability of each of the corpus's labels, in sorted order, at each token.
Adviser = Callable[[Corpus], Array]

NETWORK = Settings("lstm", str(Path(__file__).with_name("network.txt")), dropout=0.5, iterations=6)


def raw_sentences(corpora: Path, steps: Mapping[str, int]) -> Corpus:
    """Of each file every nth distinct sentence, as `urdu-tag` would cut it. The labels are blank."""
    segmenter, sentences = Segmenter(Segmenting()), list[tuple[str, ...]]()
    for name, step in steps.items():
        sentences += list(dict.fromkeys(forms_of(map(segmenter.tokens, raw.raw_tokens(corpora, [name])))))[::step]
    return Corpus.of([(form, "") for form in sentence] for sentence in sentences if 4 <= len(sentence) <= 80)


def ensemble(members: Mapping[str, tuple[Model, float]]) -> Model:
    """Models of one corpus, each with its share in the sum of scores."""
    first = next(iter(members.values()))[0]
    header = {key: first.header[key] for key in ("task", "fold", "labels", "field", "lexicon", "data", "outside")}
    model = Model(header | {"learner": "ensemble", "pruning": [len(header["labels"]), 1]})
    model.header["shares"] = model.header["settings"] = {name: share for name, (_, share) in members.items()}
    model.arrays = {name: first.arrays[name] for name in ("words.keys", "words.count", "words.variety")}
    for name, (member, _) in members.items():
        model.add_part(name, member)
    return model


def averaged(models: Sequence[Model], examples: Examples, most_weights: int) -> Model:
    """Linear models with the same templates and word table as one, which keeps their largest mean weights."""
    size = len(examples.labels)
    keys = np.unique(np.concatenate([model.arrays["features"] for model in models]))
    weights = np.zeros((len(keys), size), np.float32)
    for model in models:
        weights[keys.searchsorted(model.arrays["features"])] += read_weights(model, size)[2][:-1] / len(models)
    weights[np.abs(weights) < np.sort(np.abs(weights), axis=None)[-most_weights:][0]] = 0
    used = weights.any(axis=1)
    result = Model(dict(models[0].header), {k: v for k, v in models[0].arrays.items() if k.startswith("words.")})
    result.arrays |= {"features": keys[used], **pack("weights", weights[used])}
    result.arrays["transitions"] = np.mean([model.arrays["transitions"] for model in models], axis=0)
    result.header["settings"] = {f"half from {model.header['learner']}": model.header["settings"] for model in models}
    add_pruning(result, examples)
    return result


def networks(gold: Corpus, base: Settings, seeds: Iterable[int]) -> dict[str, Model]:
    return {
        f"lstm-{seed}": train(gold, replace(base, seed=seed, learner=("lstm", "lstm-crf")[seed % 2])) for seed in seeds
    }


def log_probabilities(model: Model, corpus: Corpus) -> Array:
    """(tokens, labels)"""
    tagger = BlockTagger([model])
    (decoder,), (ids, places) = tagger.decoders, tagger.layout(corpus.tokens())
    assert isinstance(decoder, Decoder)
    result = np.zeros((len(ids[0]), len(decoder.labels)), np.float32)
    for positions, probabilities in decoder.probabilities(ids):
        result[positions] = np.log(probabilities + 1e-30)
    return result[places]


def labelled(gold: Corpus, text: Corpus, lexicon: Lexicon, adviser: Adviser | None = None) -> Corpus:
    """The text, tagged by five models of the corpus. An adviser has an equal say in the half that they doubt most."""
    members = {name: train(gold, Settings(name, lexicon=lexicon)) for name in ("crf", "svm")}
    members |= networks(gold, replace(NETWORK, lexicon=lexicon), range(3))
    scores = log_probabilities(ensemble({name: (model, 1 / len(members)) for name, model in members.items()}), text)
    labels, sizes = members["crf"].header["labels"], np.diff(text.bounds)
    if adviser:
        doubts = np.add.reduceat(1 - np.exp(scores.max(axis=1)), text.bounds[:-1]) / sizes
        doubted, advice = doubts > np.median(doubts), np.full(scores.shape, -20, np.float32)
        known = [labels.index(label) for label in sorted(set(gold.labels))]
        advice[np.ix_(doubted.repeat(sizes), known)] = adviser(text.select(doubted.nonzero()[0]))
        scores += advice
    return replace(text, labels=[labels[index] for index in scores.argmax(axis=1).tolist()])


def taught(gold: Corpus, silver: Corpus, lexicon: Lexicon, most_weights: int) -> Model:
    """A fast tagger: the mean of a CRF of the corpus, and an SVM of the corpus and the labelled text."""
    plain = Settings(lexicon=lexicon)
    crf, svm = train(gold, plain), train(gold, replace(plain, learner="svm", silver=silver))
    model = averaged([crf, svm], Examples(gold, crf.header["labels"], crf.header["fold"], plain), most_weights)
    model.header["data"] = model.header["data"] | {"model-labelled tokens": len(silver)}
    return model
