"""Tags the tokens of spaCy's documents, which stay as spaCy's tokenizer made them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from spacy.tokens import Doc, Span, Token

from urdutools.api.arguments import checked_lexicon
from urdutools.api.runner import Stages
from urdutools.api.tagging import Pipeline
from urdutools.errors import OptionError
from urdutools.formats.entities import Entities, entities_of
from urdutools.formats.labels import BLANK
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.pipeline import DEFAULT_MODELS, Plan
from urdutools.tokens import Annotation

_ENTITY_MODEL = "ner"
# By field, what spaCy's own pipelines give a token of white space. It keeps its text as its lemma.
_SPACE_TAGS = {"upos": "SPACE", "xpos": "_SP", "feats": BLANK}
_ATTRIBUTES = {"upos": "pos_", "xpos": "tag_", "lemma": "lemma_"}
_TAKEN = ("B", "I")  # The `ent_iob_` of a token in an entity. A blocked token has B too, with no type.
_FIELDS = (*_ATTRIBUTES, "feats", "NER")  # Those that a document has a place for.


class Component:
    def __init__(self, models: Sequence[str] | None, entities: bool, exact: bool, lexicon: Lexicon | None) -> None:
        names = list(DEFAULT_MODELS if models is None else models)
        if entities and _ENTITY_MODEL not in names:
            names.append(_ENTITY_MODEL)
        self._taggers = Stages(Plan(models=tuple(names), exact=exact, lexicon=checked_lexicon(lexicon)))
        for model in self._taggers._runner.models:
            _check_fits(model)
        self._splitter = Pipeline([], segment=False, offsets=True)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        self._find_sentences([doc for doc in docs if not doc.has_annotation("SENT_START")])
        sentences = [[token for token in span if not token.is_space] for doc in docs for span in doc.sents]
        words = [token for sentence in sentences for token in sentence]
        spaces = [token for doc in docs for token in doc if token.is_space]
        tokens = self._taggers._runner.annotated([[token.text for token in sentence] for sentence in sentences])
        for annotation in tokens.annotations:
            _set_field(annotation, words, spaces)
        if (entities := entities_of(tokens)) is not None:
            _add_entities(entities, words, docs)

    def _find_sentences(self, docs: list[Doc]) -> None:
        """A sentence starts at the first of spaCy's tokens that starts no earlier than ours."""
        for doc, sentences in zip(docs, self._splitter.many(doc.text for doc in docs), strict=True):
            starts = [sentence.offsets[0][0] for sentence in sentences[1:] if sentence.offsets]
            firsts = {0, *np.searchsorted([token.idx for token in doc], starts).tolist()}
            for token in doc:
                token.is_sent_start = token.i in firsts


def _check_fits(model: Model) -> None:
    header = model.header
    if isinstance(header, TaggerHeader) and header.field not in _FIELDS:
        cause = f"{model.name} fills {header.field}, which spaCy's tokens lack"
        raise OptionError(f'{cause}; train it with field="xpos" to set tag_')


def _set_field(annotation: Annotation, words: list[Token], spaces: list[Token]) -> None:
    """Entity labels are left to `_add_entities`."""
    field = annotation.field
    values = annotation.strings() + [_SPACE_TAGS.get(field, token.text) for token in spaces]
    for token, value in zip(words + spaces, values, strict=True):
        if field == "feats":
            token.set_morph(value)  # type: ignore[attr-defined, unused-ignore]  # spaCy's stubs lack it.
        elif field in _ATTRIBUTES:
            setattr(token, _ATTRIBUTES[field], value)


def _add_entities(entities: Entities, words: list[Token], docs: list[Doc]) -> None:
    """Those that an earlier component set stay, and so do tokens that it blocked, as with spaCy's own recognizer."""
    found: dict[Doc, list[Span]] = {doc: list(doc.ents) for doc in docs}
    labels = entities.classes.pieces().strings()
    for start, end, label in zip(entities.starts.tolist(), entities.ends.tolist(), labels, strict=True):
        first = words[start]
        span = Span(first.doc, first.i, words[end - 1].i + 1, label)
        if not any(token.ent_iob_ in _TAKEN for token in span):
            found[first.doc].append(span)
    for doc, spans in found.items():
        blocked = [doc[token.i : token.i + 1] for token in doc if token.ent_iob_ == "B" and not token.ent_type]
        doc.set_ents(spans, blocked=blocked)
