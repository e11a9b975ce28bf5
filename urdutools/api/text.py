"""The stages before tagging, and the analyser, as functions of strings."""

from collections.abc import Iterable

from urdutools.api.arguments import ModelName, checked_model, checked_string, checked_strings
from urdutools.api.runner import shared_runner, text_blocks
from urdutools.errors import InputError
from urdutools.forking import starting
from urdutools.grammar.features import Reading
from urdutools.pipeline import Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting


def normalize(
    text: str, *, strip_diacritics: bool = False, digits: str | None = None, urdu_punctuation: bool = False
) -> str:
    """Text in standard Urdu letters. `digits` is "ascii", "urdu" or "arabic"."""
    return _rewrite(Plan(Spelling(strip_diacritics, digits, urdu_punctuation)), text)


def segment(
    text: str,
    *,
    from_scratch: bool = False,
    compounds: bool = False,
    joiner: str | None = None,
    words: Iterable[str] = (),
    model: ModelName = "segment",
) -> str:
    """Text with its word boundaries put right, as `urdu-segment` does it."""
    segmenting = Segmenting(checked_model(model), from_scratch, compounds, joiner, checked_strings(words, "words"))
    return _rewrite(Plan(lines=True, segmenting=segmenting), text)


def _rewrite(plan: Plan, text: str) -> str:
    blocks = text_blocks(text)
    return shared_runner(plan).run(lambda job: b"".join(job.rewrite(block.data) for block in blocks)).decode()


def tokenize(text: str, *, lines: bool = False, wrapped: bool = False) -> list[list[str]]:
    """The tokens of each sentence."""
    blocks = text_blocks(text, wrapped)

    def sentences(job: Job) -> list[list[str]]:
        found = (job.tokenizer(block.data) for block in blocks)
        return [sentence for tokens in found for sentence in tokens.by_sentence(tokens.forms.strings())]

    return shared_runner(Plan(tokenize=True, lines=lines, wrapped=wrapped)).run(sentences)


def analyse(word: str) -> list[Reading]:
    """The readings that the grammar gives a word, the commoner lemmas first. An unknown word gets guesses."""
    from urdutools.grammar.listing import readings_of

    if len(checked_string(word).split()) != 1:
        raise InputError("analyse takes one word; Pipeline takes running text")
    try:
        with starting:
            return readings_of(word.strip())
    except UnicodeEncodeError:
        raise InputError("the word holds half a surrogate pair") from None
