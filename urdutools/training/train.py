"""Trains a tagging model with any learner, and fills in what every model's header holds."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import score_model
from urdutools.formats.tagsets import field_for
from urdutools.models.decoding.spans import marks_spans
from urdutools.models.header import URDU_STAGES, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source, merged
from urdutools.models.tagger import BlockTagger
from urdutools.script.keys import fitting_fold
from urdutools.training import decomposition, lemmas
from urdutools.training.checks import check_training, checked_field
from urdutools.training.examples import Examples, words_seen
from urdutools.training.learners import learner_module
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings
from urdutools.training.spans import forbid_strays, prune_for_spans, with_whole_examples, with_whole_spans

_MANY_LABELS = 100  # More bundles than this are decomposed, unless the settings say otherwise.
_SAME_TAGSET = 0.5  # Text is in a tagset if that has the tags of over this share of its tokens.


def train(corpus: Corpus, settings: Settings, fit: Callable[[Examples], Model] | None = None) -> Model:
    """`fit` takes the place of the learner's own."""
    if marks_spans(sorted(set(corpus.labels))):
        corpus = with_whole_spans(corpus)
        settings = with_whole_examples(settings)
    corpus_fold = fitting_fold(corpus.forms)
    fold = settings.fold or corpus_fold
    lexicon = {word: list(tags) for word, tags in (settings.lexicon or {}).items()}
    learnt = _guided(corpus)
    written = dict(zip(learnt.labels, corpus.labels, strict=True))
    if settings.silver:
        silver = _guided(settings.silver)
        # A small corpus lacks some tags of its own tagset. Silver text of another tagset is refused below.
        if is_of_tagset(silver.labels, written):
            written |= zip(silver.labels, settings.silver.labels, strict=True)
        settings = replace(settings, silver=silver)
    labels = sorted(set(written) | set().union(*lexicon.values()) - set(written.values()))
    settings = replace(settings, fold=fold, decompose=settings.decompose or _fitting_decomposition(labels))
    check_training(corpus, labels, settings)
    field = checked_field(settings.field, corpus) if settings.field is not None else corpus.field

    if settings.decompose == "none":
        model = _fit_one(learnt, replace(settings, dev=None) if corpus.guides else settings, labels, fit)
    else:
        model = decomposition.fit(learnt, labels, settings, _fit_one)
        model.arrays |= words_seen(corpus, fold).arrays

    header = model.header_of(TaggerHeader)
    if corpus.lemmas:
        header.lemmas = lemmas.fit(learnt, header.labels, fold)
    header.labels = [written.get(label, label) for label in header.labels]
    header.field = field or field_for(set(written.values()))
    header.inputs = _input_fields(model, corpus)
    header.lexicon = lexicon
    header.stages = list(URDU_STAGES) if "urdu" in (fold, corpus_fold) else []
    record_data(header, corpus, settings)
    if settings.dev:
        header.scores = {f"dev {name}": round(score, 2) for name, score in score_model(model, settings.dev).items()}
    return model


def record_data(header: TaggerHeader, corpus: Corpus, settings: Settings) -> None:
    """Describes the corpus in the header, and puts it before the sources that are there."""
    header.data = describe(corpus)
    own = [Source(", ".join(corpus.sources), settings.terms)] if corpus.sources else []
    header.sources = merged(own, settings.sources, header.sources)


def is_of_tagset(labels: Sequence[str], tagset: Collection[str]) -> bool:
    """Whether the labels of some tokens are those of the tagset, but for a few that it lacks."""
    return sum(map(set(tagset).__contains__, labels)) > len(labels) * _SAME_TAGSET


def _guided(corpus: Corpus) -> Corpus:
    """A label is learnt with its guiding tag in front, which is never written out."""
    if not corpus.guides:
        return corpus
    return replace(corpus, labels=list(map("{}|{}".format, corpus.guides, corpus.labels)))


def _fitting_decomposition(labels: list[str]) -> str:
    mostly_bundles = sum("|" in label for label in labels) > len(labels) / 2
    return "single" if mostly_bundles and len(labels) > _MANY_LABELS else "none"


def _fit_one(
    corpus: Corpus, settings: Settings, labels: list[str] | None = None, fit: Callable[[Examples], Model] | None = None
) -> Model:
    fit = fit or learner_module(settings.learner).fit
    examples = Examples(corpus, labels or sorted(set(corpus.labels)), str(settings.fold), settings)
    model = examples.complete(fit(examples))
    _finish(model, examples)
    return model


def _finish(model: Model, examples: Examples) -> None:
    """Makes a model with all its weights ready to decode."""
    has_spans = marks_spans(examples.labels)
    if has_spans:
        forbid_strays(model, examples)
    if model.header_of(TaggerHeader).pruning is None:
        (prune_for_spans if has_spans else add_pruning)(model, examples)


def _input_fields(model: Model, corpus: Corpus) -> dict[str, str]:
    """What each column that the model reads holds, so that it can be found in input of another layout."""
    columns = BlockTagger([model]).only_predictor.decoder.columns if len(corpus.columns) > 1 else []
    return {str(column): corpus.field_of(column) for column in columns if column}


def describe(corpus: Corpus) -> dict[str, object]:
    digest = hashlib.sha256("\n".join([*corpus.forms, *corpus.labels]).encode()).hexdigest()
    return {"files": list(corpus.sources), "sentences": len(corpus.bounds) - 1, "tokens": len(corpus), "sha256": digest}
