"""Tags words or raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from urdutools.api.arguments import (
    ModelName,
    checked_integer,
    checked_lexicon,
    checked_list,
    checked_model,
    checked_string,
    checked_strings,
    checked_words,
)
from urdutools.api.batch import TextBatch
from urdutools.api.runner import BATCH_TOKENS, Stages, batches, text_blocks
from urdutools.api.sentence import Sentence, sentences_of
from urdutools.errors import OptionError
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import holds_other_data, save_model
from urdutools.models.model import Model
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.reader import BLOCK_BYTES

_BATCH_CHARACTERS = BLOCK_BYTES // 2  # About a block, as an Urdu letter takes two bytes.


class Tagger(Stages):
    """One model, bundled or from a file, for text that is already tokenized."""

    def __init__(
        self, model: ModelName | Model = "upos", *, exact: bool = False, lexicon: Lexicon | None = None
    ) -> None:
        named = model if isinstance(model, Model) else checked_model(model)
        super().__init__(Plan(models=(named,), exact=exact, lexicon=checked_lexicon(lexicon)))

    def tag(self, words: Sequence[str]) -> list[str]:
        return next(self.tag_many([words]))

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """The tags of each sentence. Much faster than `tag` in a loop."""
        for batch in batches(map(checked_words, checked_list(sentences, "sentences")), BATCH_TOKENS):
            tags = iter(self._runner.annotated(batch).annotations[0].strings())
            yield from (list(islice(tags, len(words))) for words in batch)

    def save(self, path: str | Path) -> None:
        """Writes the model's file. `exact` and `lexicon` are settings of this object, and are not saved."""
        if not isinstance(path, str | Path):
            raise OptionError(f"a model is saved to a path, not to {type(path).__name__}")
        if holds_other_data(Path(path)):
            raise OptionError(f"{path} is not a model and would be lost; remove it, or save under another name")
        save_model(self._model, path)

    @property
    def _model(self) -> Model:
        return self._runner.models[0]


def model_of(value: object) -> ModelName | Model:
    """What `load_model` takes, from a name, a path or a `Tagger`."""
    if not isinstance(value, Tagger):
        return checked_model(value)
    if value.plan.exact or value.plan.lexicon:
        raise OptionError("only the Tagger's model would be used, without its exact and lexicon; make it without them")
    return value._model


class Pipeline(Stages):
    """Raw text to tagged sentences, as `urdu-tag` does it."""

    def __init__(
        self,
        models: ModelName | Tagger | Sequence[ModelName | Tagger] = DEFAULT_MODELS,
        *,
        normalize: bool = True,
        segment: bool = True,
        segmenter: ModelName | None = None,
        words: Iterable[str] = (),
        lines: bool = False,
        wrapped: bool = False,
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
        offsets: bool = False,
    ) -> None:
        if isinstance(models, str) or not isinstance(models, Iterable):
            models = [models]
        listed = checked_strings(words, "words")
        if not segment and (segmenter or listed):
            raise OptionError("segment=False leaves nothing for segmenter or words to do")
        segmenting = Segmenting("segment" if segmenter is None else checked_model(segmenter), words=listed)
        plan = Plan(
            spelling=Spelling() if normalize else None,
            tokenize=True,
            lines=lines,
            wrapped=wrapped,
            segmenting=segmenting if segment else None,
            segmenter_named=segmenter is not None,
            models=tuple(map(model_of, models)),
            exact=exact,
            lexicon=checked_lexicon(lexicon),
            confidence=confidence,
            offsets=offsets,
        )
        super().__init__(plan)

    def __call__(self, text: str) -> list[Sentence]:
        return next(self.many([text]))

    def many(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """The sentences of each text. Much faster than calls in a loop."""
        for batch in batches(map(checked_string, checked_list(texts, "texts")), _BATCH_CHARACTERS):
            yield from self._sentences(batch)

    def _sentences(self, texts: list[str]) -> list[list[Sentence]]:
        results: list[list[Sentence]] = [[] for _ in texts]
        batch = TextBatch(texts)
        for block in batch.blocks(self.plan.wrapped):
            tokens, lines = self._runner.run(partial(Job.analyse, text=block.data))
            offsets = None
            if self.plan.offsets:
                ranges = tokens.annotations.pop(0)
                offsets = batch.offsets(block, ranges, lines.repeat(tokens.sizes))
            owners = batch.owners(lines + (block.line - 1)).tolist()
            for owner, sentence in zip(owners, sentences_of(tokens, offsets), strict=True):
                results[owner].append(sentence)
        return results

    def conllu(self, text: str, *, id_prefix: str = "", first_line: int = 1) -> str:
        """The text as CoNLL-U. Give each shard of a corpus its own prefix, or the number of its first line."""
        blocks = text_blocks(text, self.plan.wrapped, checked_integer(first_line, "first_line", least=1))
        named = (replace(block, id_prefix=checked_string(id_prefix)) for block in blocks)
        return self._runner.run(lambda job: b"".join(map(job, named))).decode()
