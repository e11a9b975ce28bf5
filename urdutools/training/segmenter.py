"""Trains a segment model: letter-gap CRFs that ignore spaces and that repair them, and a tagger of compounds."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from urdutools.arrays.types import Array, Codes, Index
from urdutools.corpus.corpus import Corpus
from urdutools.errors import InputError
from urdutools.models.attributes import WordTable
from urdutools.models.header import Caution, ClassesHeader, GapsHeader, SegmentHeader
from urdutools.models.model import Model
from urdutools.models.sources import merged
from urdutools.models.templates import Hasher, Template
from urdutools.script.letters import NON_JOINERS, ZWNJ
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.evidence import ATTRIBUTES, Evidence
from urdutools.stages.segment.gaps import COMPOUND, INSIDE, LABELS, WORD, open_gaps
from urdutools.stages.segment.lattice import WordLattice
from urdutools.stages.segment.letters import NON_JOINER, PADDING, SPACE, Letters
from urdutools.stages.segment.proposals import may_mend
from urdutools.tokens import Tokens
from urdutools.training.counts import WordCounter
from urdutools.training.features import PRESETS, Features, parse_template_file
from urdutools.training.judges import HeldOut, add_judges
from urdutools.training.learners import crf
from urdutools.training.outside import GRAMMAR_SOURCES, load_classes
from urdutools.training.settings import Settings
from urdutools.training.train import train

_PARTS = 5
_OWN_WEIGHT = 3  # A word of the training text counts for this many of raw text, being known to be right.
_LEAST_ODDS = {"scratch": -16.0, "repair": -13.0}
_CAUTION = {"scratch": Caution(cutting=0.0, closing=0.0), "repair": Caution(cutting=1.0, closing=0.0)}
# The share of spaces dropped, after a letter that joins the next and after one that does not; and of words broken.
_DROPPED, _BROKEN = (0.01, 0.15), 0.03
_ROUNDS = 4
_PENALTIES = {"c1": 0.02, "c2": 0.2}
_COMPOUND_BONUS = 0.5  # Trades a little precision for recall on the rare label.

# An example is what the writer typed, and what was meant.
Example = tuple[str, str]


def word_runs(blocks: Iterable[Tokens]) -> list[str]:
    """The runs of Urdu words, each spaced; a non-joiner stands between the parts of a compound."""
    runs = []
    for tokens in blocks:
        forms = [re.sub(f"[ _{ZWNJ}]+", ZWNJ, form) for form in tokens.forms.strings()]
        marked = zip(forms, Letters.of(forms).pure.tolist(), tokens.last.tolist(), strict=True)
        text = "".join(form + ("\n" if last else " ") if pure else "\n" for form, pure, last in marked)
        runs += [run for line in text.split("\n") if (run := line.strip(f" {ZWNJ}"))]
    return runs


def joining_corpus(runs: Iterable[str]) -> Corpus:
    """The parts of words as tokens, labelled I where one continues a compound and B elsewhere."""
    return Corpus.of(
        [(part, "I" if n else "B") for word in run.split() for n, part in enumerate(filter(None, word.split(ZWNJ)))]
        for run in runs
    )


def train_segmenter(
    runs: Sequence[str],
    raw: Iterable[Tokens],
    settings: Settings,
    for_repair: Sequence[str] = (),
    compound_features: str | None = None,
    edited: Sequence[Tokens] = (),
    names: Collection[str] = (),
) -> Model:
    """`raw` text only adds to the counts. Runs `for_repair` have right spaces but do not mark their compounds.

    `edited` text is counted too, and trains the judges of repair, to which `names` are known words. They read
    the grammar, and so bring its terms into the model.
    """
    if sum(run.count(" ") for run in runs) < 20:
        raise InputError("too little spaced Urdu text to learn word boundaries from")
    templates = _templates(settings.features)
    counts, rng = WordCounter(), np.random.default_rng(settings.seed)
    counts.add(raw)
    parts = [(runs[a:b], for_repair[c:d]) for (a, b), (c, d) in zip(_split(runs), _split(for_repair), strict=True)]
    texts = [[Tokens.of([re.split(f"[ {ZWNJ}]+", run) for run in (*own, *other)])] for own, other in parts]
    numbers = [counts.add(blocks, _OWN_WEIGHT) for blocks in texts]
    for start, end in _split(edited) if edited else ():
        numbers.append(counts.add(edited[start:end]))
        texts.append(list(edited[start:end]))
    # Each part is described by the counts of the others, so that it has unknown words as new text does.
    arrays, *held_out = counts.held_out_arrays([None, *numbers])
    classes = load_classes(settings.classes, "urdu")
    for each in (arrays, *held_out):
        each["usage.classes"] = _classes_of(each["usage.words"], classes)
    part_counts = list(map(WordCounts, held_out))
    examples = {
        "scratch": [[(re.sub(f"[ {ZWNJ}]", "", run), run) for run in own] for own, _ in parts],
        "repair": [
            _damaged([*own, *other], word_counts, rng)
            for (own, other), word_counts in zip(parts, part_counts, strict=False)
        ],
    }
    header = SegmentHeader(learner="crf", labels=list(LABELS))
    if classes:
        header.sources = classes.header_of(ClassesHeader).credit.get("classes", [])
    model = Model(header, arrays)
    header.data = {"words": sum(run.count(" ") + 1 for run in (*runs, *for_repair))}
    header.templates = [template.text for template in templates]
    header.protected = _outnumbered(runs, WordCounts(arrays))
    for name, by_part in examples.items():
        model.parts[name] = _fit(name, by_part, part_counts[:_PARTS], templates, settings)
    if edited:
        add_judges(model, list(map(HeldOut, texts, part_counts)), names, settings.seed)
    if "listed.keys" in model.arrays:
        header.sources = merged(header.sources, GRAMMAR_SOURCES)
    if any(ZWNJ in run for run in runs):
        compounds = train(joining_corpus(runs), replace(_penalised(settings), features=compound_features))
        model.parts["compounds"] = compounds
        header.sources = merged(header.sources, compounds.header.sources)
    return model


def _outnumbered(runs: Sequence[str], word_counts: WordCounts) -> list[str]:
    """True words that are written less often than a pair of words with their letters. Repair must leave them."""
    words = sorted(
        word
        for word, count in Counter(" ".join(runs).split()).items()
        if count > 1 and len(word) > 3 and ZWNJ not in word
    )
    return list(compress(words, ~word_counts.genuine.take(word_counts.words.find(Letters.of(words).line_hashes))))


def _penalised(settings: Settings) -> Settings:
    """Few labels need lighter penalties than tagging does."""
    penalties = _PENALTIES if crf.Options.of(settings.options).algorithm == "lbfgs" else {}
    return replace(settings, options={**penalties, **settings.options})


def _classes_of(words: Codes, classes: Model | None) -> Array:
    if classes is None:
        return np.zeros((2, len(words)), np.uint16)
    table = WordTable(classes.arrays)
    rows = table.index.find(words)
    return np.array([np.pad(table.columns[name], (0, 1)).take(rows) for name in ("class64", "class256")], np.uint16)


def _split(items: Sequence[object]) -> Iterator[tuple[int, int]]:
    return pairwise(len(items) * part // _PARTS for part in range(_PARTS + 1))


def _templates(features: str | None) -> list[Template]:
    path = features or str(PRESETS / "segment.gaps")
    templates = parse_template_file(path, ATTRIBUTES.__contains__)
    for template in templates:
        for name, offset, column in template.cells:
            reach = PADDING if name in ATTRIBUTES[:3] else 0
            if column or abs(offset) > reach:
                allowed = f"the offset of %{name} from -{reach} to {reach}" if reach else f"the offset of %{name} too"
                raise InputError(f"{template.text} looks too far; the column must be 0, and {allowed}", path)
    return templates


def _damaged(runs: Sequence[str], word_counts: WordCounts, rng: np.random.Generator) -> list[Example]:
    """Words with spaces dropped between them, and pairs that repair would ask about, true or made."""
    examples: Counter[Example] = Counter()
    pairs: list[Example] = []
    for run in runs:
        words = run.split()
        pairs += [(f"{a} {b}",) * 2 for a, b in pairwise(words) if ZWNJ not in a + b] * _ROUNDS
        for _ in range(_ROUNDS):
            chances = rng.random((len(words), 3)).tolist()
            group: list[str] = []
            for number, (word, (dropped, broken, place)) in enumerate(zip(words, chances, strict=True), 1):
                group.append(word)
                if number == len(words) or dropped >= _DROPPED[word[-1] in NON_JOINERS]:
                    examples["".join(group), " ".join(group)] += 1
                    group = []
                if broken < _BROKEN and len(word) > 2 and ZWNJ not in word:
                    at = 1 + int(place * (len(word) - 1))
                    pairs.append((f"{word[:at]} {word[at:]}", word))
    left, right, joined = (
        Letters.of([pick(typed) for typed, _ in pairs]).line_hashes
        for pick in (lambda typed: typed.split()[0], lambda typed: typed.split()[1], str)
    )
    examples.update(pairs[index] for index in may_mend(word_counts, left, right, joined).tolist())
    # A common word teaches little more the hundredth time.
    return [example for example, count in examples.items() for _ in range(math.isqrt(count))]


def _fit(
    name: str,
    by_part: list[list[Example]],
    part_counts: list[WordCounts],
    templates: list[Template],
    settings: Settings,
) -> Model:
    hashes, labels, firsts = [], [], []
    for examples, word_counts in zip(by_part, part_counts, strict=True):
        typed, meant = (Letters.of([example[side] for example in examples]) for side in (0, 1))
        lattice = WordLattice(typed, word_counts, word_counts.costs)
        slots = open_gaps(typed, lattice, _LEAST_ODDS[name]).nonzero()[0]
        hashes.append(Hasher(templates)(Evidence(typed, word_counts, lattice, slots), len(slots)))
        before = meant.before.take(slots)
        labels.append(np.select([before == SPACE, before == NON_JOINER], [WORD, COMPOUND], INSIDE))
        firsts.append(np.diff(slots, prepend=-2) > 1)
    gold: Index = np.concatenate(labels)
    bounds = np.append(np.concatenate(firsts), True).nonzero()[0]
    features = Features.of(templates, np.concatenate(hashes, axis=1), {}, [])
    part = crf.fit_weights(features, gold, bounds, max(int(gold.max()), WORD) + 1, _penalised(settings))
    part.arrays["transitions"][:, COMPOUND:-1] += _COMPOUND_BONUS
    header = GapsHeader(templates=features.texts, least_odds=_LEAST_ODDS[name], caution=_CAUTION[name])
    header.settings = part.header.settings
    return Model(header, part.arrays)
