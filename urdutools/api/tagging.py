"""Tags words or raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from urdutools.api.arguments import (
    ModelName,
    checked_lexicon,
    checked_list,
    checked_model,
    checked_string,
    checked_words,
)
from urdutools.api.runner import Stages, batches, text_blocks
from urdutools.errors import InputError, OptionError
from urdutools.models.decoding.constraints import Lexicon
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.reader import BLOCK_BYTES
from urdutools.tokens import Tokens

_BATCH_TOKENS = 100_000


@dataclass(slots=True)
class Sentence:
    text: str
    tokens: list[str]
    tags: dict[str, list[str]]  # By field, such as "upos" and "xpos": a value for each token.


class Tagger(Stages):
    """One model, bundled or from a file, for text that is already tokenized."""

    def __init__(self, model: ModelName = "upos", *, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        super().__init__(Plan(models=(checked_model(model),), exact=exact, lexicon=checked_lexicon(lexicon)))

    def tag(self, words: Sequence[str]) -> list[str]:
        return next(self.tag_many([words]))

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """The tags of each sentence. Much faster than `tag` in a loop."""
        for batch in batches(map(checked_words, checked_list(sentences, "sentences")), _BATCH_TOKENS):
            try:
                tokens = Tokens.of(batch)
            except UnicodeEncodeError:
                raise InputError("a word holds half a surrogate pair") from None
            self._runner.run(partial(Job.annotate, tokens=tokens))
            tags = iter(tokens.annotations[0].strings())
            yield from (list(islice(tags, len(words))) for words in batch)


class Pipeline(Stages):
    """Raw text to tagged sentences, as `urdu-tag` does it."""

    def __init__(
        self,
        models: ModelName | Sequence[ModelName] = DEFAULT_MODELS,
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
    ) -> None:
        names = [models] if isinstance(models, ModelName) or not isinstance(models, Iterable) else models
        listed = tuple(map(checked_string, checked_list(words, "words")))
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
            models=tuple(map(checked_model, names)),
            exact=exact,
            lexicon=checked_lexicon(lexicon),
            confidence=confidence,
        )
        super().__init__(plan)

    def __call__(self, text: str) -> list[Sentence]:
        return next(self.many([text]))

    def many(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """The sentences of each text. Much faster than calls in a loop."""
        for batch in batches(map(checked_string, checked_list(texts, "texts")), BLOCK_BYTES // 2):
            results: list[list[Sentence]] = [[] for _ in batch]
            last_lines = np.cumsum([text.count("\n") + 2 for text in batch])
            for block in text_blocks("\n\n".join(batch), self._runner.plan.wrapped):
                tokens, lines = self._runner.run(partial(Job.analyse, text=block.data))
                fields = [annotation.field for annotation in tokens.annotations]
                columns = [tokens.forms.strings(), *(annotation.strings() for annotation in tokens.annotations)]
                parts = map(tokens.by_sentence, columns)
                owners = last_lines.searchsorted(lines + block.line).tolist()
                for owner, text, forms, *tags in zip(owners, tokens.texts.list(), *parts, strict=True):
                    results[owner].append(Sentence(text.decode(), forms, dict(zip(fields, tags, strict=True))))
            yield from results

    def conllu(self, text: str, *, id_prefix: str = "", first_line: int = 1) -> str:
        """The text as CoNLL-U. Give each shard of a corpus its own prefix, or the number of its first line."""
        blocks = text_blocks(text, self._runner.plan.wrapped, first_line)
        named = (replace(block, id_prefix=checked_string(id_prefix)) for block in blocks)
        return self._runner.run(lambda job: b"".join(map(job, named))).decode()
