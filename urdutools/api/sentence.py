"""What a `Pipeline` returns, and how it is made from a block's tokens."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from urdutools.arrays.types import Index
from urdutools.formats.entities import entities_of
from urdutools.formats.jsonentities import ENTITIES
from urdutools.formats.misc import confidence_key
from urdutools.tokens import Tokens

Range: TypeAlias = tuple[int, int]  # A start and an end, as in a slice.


class Entity(NamedTuple):
    """Its sentence's `tokens[start:end]`."""

    text: str
    label: str
    start: int
    end: int
    characters: Range | None = None  # In the text that was passed, if offsets were asked for.

    def to_dict(self) -> dict[str, Any]:
        characters = {"characters": list(self.characters)} if self.characters else {}
        return {"text": self.text, "label": self.label, "tokens": [self.start, self.end], **characters}


@dataclass(slots=True)
class Sentence:
    text: str
    tokens: list[str]
    tags: dict[str, list[Any]]  # By field, such as "upos": a string for each token or, for a confidence, a float.
    offsets: list[Range] | None = None  # Of each token in the text that was passed, if they were asked for.
    entities: list[Entity] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The sentence as `urdu-tag` writes it in JSONL."""
        record: dict[str, Any] = {"tokens": list(self.tokens)}
        if self.offsets is not None:
            record["TokenRange"] = [f"{start}:{end}" for start, end in self.offsets]
        record |= {name: list(values) for name, values in self.tags.items()}
        if "NER" in self.tags:
            record[ENTITIES] = [entity.to_dict() for entity in self.entities]
        return record


def sentences_of(tokens: Tokens, offsets: Index | None) -> list[Sentence]:
    """`offsets` is (tokens, 2): each token's start and end."""
    columns: dict[str, list[Any]] = {each.field: each.strings() for each in tokens.annotations}
    for key in columns.keys() & map(confidence_key, columns):
        columns[key] = list(map(float, columns[key]))
    forms = tokens.forms.strings()
    ranges = None if offsets is None else list(zip(*offsets.T.tolist(), strict=True))
    bounds = tokens.bounds.tolist()
    sentences = []
    for text, start, end in zip(tokens.texts.list(), bounds, bounds[1:], strict=False):
        tags = {name: values[start:end] for name, values in columns.items()}
        sentences.append(Sentence(text.decode(), forms[start:end], tags, ranges and ranges[start:end]))
    _add_entities(sentences, tokens)
    return sentences


def _add_entities(sentences: list[Sentence], tokens: Tokens) -> None:
    entities = entities_of(tokens)
    if entities is None:
        return
    owners = tokens.bounds.searchsorted(entities.starts, "right") - 1
    starts = entities.starts - tokens.bounds.take(owners)
    ends = entities.ends - tokens.bounds.take(owners)
    texts = entities.texts(tokens.forms).strings()
    labels = entities.classes.pieces().strings()
    for owner, text, label, start, end in zip(
        owners.tolist(), texts, labels, starts.tolist(), ends.tolist(), strict=True
    ):
        offsets = sentences[owner].offsets
        characters = (offsets[start][0], offsets[end - 1][1]) if offsets else None
        sentences[owner].entities.append(Entity(text, label, start, end, characters))
