"""Trains a slow, strong ensemble, and with its help a fast linear tagger."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes import raw
from urdutools.models.file import Model
from urdutools.models.lexicon import Lexicon
from urdutools.models.linear import read_weights
from urdutools.models.sparse import pack
from urdutools.stages.choices import Segmenting
from urdutools.stages.segment import Segmenter
from urdutools.training.bootstrap import forms_of
from urdutools.training.corpus import Corpus
from urdutools.training.examples import Examples
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings
from urdutools.training.train import predict, train

NETWORK = Settings("lstm", str(Path(__file__).with_name("features") / "network.txt"), dropout=0.5, iterations=6)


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


def taught(gold: Corpus, text: Corpus, lexicon: Lexicon, most_weights: int) -> tuple[Model, Corpus]:
    """The fast tagger, and the text as its teacher labelled it."""
    plain = Settings(lexicon=lexicon)
    crf, svm = train(gold, plain), train(gold, replace(plain, learner="svm"))
    members = {"crf": crf, "svm": svm, **networks(gold, replace(NETWORK, lexicon=lexicon), range(3))}
    silver = replace(text, labels=predict(ensemble({name: (model, 0.2) for name, model in members.items()}), text))
    student = train(gold, replace(plain, learner="svm", silver=silver))
    model = averaged([crf, student], Examples(gold, crf.header["labels"], crf.header["fold"], plain), most_weights)
    model.header["data"] = model.header["data"] | {"model-labelled tokens": len(silver)}
    return model, silver
