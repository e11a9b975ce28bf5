"""Checks that a model suits a corpus, adapts it as its kind allows, and records what went into the result."""

from collections import Counter

import numpy as np

from urdutools.corpus.corpus import Corpus, base_names, check_same_tagset
from urdutools.errors import InputError
from urdutools.evaluation.accuracy import accuracy, predict
from urdutools.models.decoding.constraints import Constraints, Lexicon
from urdutools.models.decoding.spans import marks_spans
from urdutools.models.file import load_model
from urdutools.models.header import HmmHeader, TaggerHeader, VotingHeader
from urdutools.models.model import Model, reading
from urdutools.models.tagger import BlockTagger
from urdutools.script.keys import fold
from urdutools.training.adaptation.counts import add_counts
from urdutools.training.adaptation.weights import add_weights
from urdutools.training.adaptation.widening import with_labels, with_linear_part
from urdutools.training.examples import Examples
from urdutools.training.pruning import widen_pruning
from urdutools.training.settings import Settings
from urdutools.training.spans import with_whole_examples, with_whole_spans
from urdutools.training.train import is_of_tagset, record_data

SETTINGS_READ = ("lexicon", "iterations", "seed")  # The base has settled all the others.


def load_base(name: str | Model) -> Model:
    """A model that can be adapted."""
    base = load_model(name)
    header = base.header
    if not isinstance(header, TaggerHeader) or header.field == "lemma":
        advice = "correct its words with urdu-tag --lexicon" if header.task == "tag" else "train a new one with --task"
        raise InputError(f"is no tagger that --base can adapt; {advice}", base.name)
    if isinstance(header, VotingHeader):
        raise InputError("is decomposed, so --base cannot adapt it; train it with --decompose none", base.name)
    return base


def adapt(base: Model, corpus: Corpus, settings: Settings) -> Model:
    """A new model. The base is left as it is."""
    check_base(base, corpus)
    check_same_tagset(corpus, settings.dev)
    old = base.header_of(TaggerHeader)
    if marks_spans(sorted({*old.labels, *corpus.labels})):
        corpus = with_whole_spans(corpus)
        settings = with_whole_examples(settings)
    own_lexicon = settings.lexicon or {}
    new_labels = sorted(set(corpus.labels).union(*own_lexicon.values()) - set(old.labels))
    with reading(base.name):
        model = with_labels(base, new_labels)
        if not isinstance(old, HmmHeader):
            model = with_linear_part(model)
        header = model.header_of(TaggerHeader)
        examples = Examples(corpus, header.labels, header.fold, settings)
        header.lexicon = _allowing(header, examples)
        if isinstance(header, HmmHeader):
            add_counts(model, examples)
        else:
            add_weights(model, examples)
            widen_pruning(model, examples)
    header.lexicon = _overridden(header.lexicon, own_lexicon, header.fold)
    header.summary = ""
    header.scores = {}
    header.settings = {**old.settings, "base": base_names([base.name])[0]}
    record_data(header, corpus, settings)
    header.data["base"] = old.data
    if settings.dev:  # Its lemmas are not scored, as they are not adapted.
        header.scores["dev accuracy"] = round(accuracy(settings.dev.labels, predict(model, settings.dev)), 2)
    return model


def check_base(base: Model, corpus: Corpus) -> None:
    """Refuses a corpus that has another tagset, or lacks a column that the model reads."""
    header = base.header_of(TaggerHeader)
    files = ", ".join(corpus.sources)
    if not is_of_tagset(corpus.labels, header.labels):
        strange = Counter(label for label in corpus.labels if label not in header.labels).most_common(1)[0][0]
        cause = f"has another tagset than {base.name}, which lacks {strange}; check --column and --base"
        raise InputError(cause, files)
    for column in BlockTagger([base]).only_predictor.decoder.columns[1:]:
        field = header.inputs.get(str(column))
        present = column < len(corpus.columns) and column != corpus.label_column
        if not present or (field and field != corpus.field_of(column)):
            wanted = field.upper() if field else "a column"
            raise InputError(f"lacks {wanted} where {base.name} reads it; lay it out as that model's corpus was", files)


def _allowing(header: TaggerHeader, examples: Examples) -> dict[str, list[str]]:
    """The model's lexicon, with an entry for each word that the corpus gives a tag which the lexicon forbids."""
    constraints = Constraints([header.lexicon], header.labels, header.fold)
    allowed = constraints.penalties[constraints.rules(examples.words)] == 0  # (types, labels)
    forbidden = ~allowed[examples.types, examples.gold]
    # A tag that was a word's only one has weights that a few corrections cannot outweigh, so it must be given again.
    allowed[allowed.sum(axis=1) == 1] = False
    allowed[examples.types, examples.gold] = True
    lexicon = dict(header.lexicon)
    for word in np.unique(examples.types[forbidden]).tolist():
        tags = {header.labels[label] for label in allowed[word].nonzero()[0]}
        lexicon[examples.words.originals[word]] = sorted(tags)
    return lexicon


def _overridden(old: Lexicon, new: Lexicon, method: str) -> dict[str, list[str]]:
    """A new entry replaces the old ones of its word, however they are spelt."""
    replaced = set(fold(list(new), method))
    kept = {word: old[word] for word, key in zip(old, fold(list(old), method), strict=True) if key not in replaced}
    return {word: list(tags) for word, tags in {**kept, **new}.items()}
