"""The model-labelled corpus of entities in present-day news and other prose, and IL-NER in the same classes."""

from collections import defaultdict
from pathlib import Path

from recipes.data.standoff import joined
from urdutools.corpus.corpus import Corpus, read_corpus

FOLDER = "entities"
NAMES = ("PERSON", "LOCATION", "ORGANIZATION")
# A stored label is the letter of a class, in capitals where a span opens; or a dot.
_CLASSES = dict(zip("PLOGDTN", (*NAMES, "DESIGNATION", "DATE", "TIME", "NUMBER"), strict=True))
_IL_NER_CLASSES = dict(zip(("NEP", "NEL", "NEO"), NAMES, strict=True))


def _label(code: str) -> str:
    return "O" if code == "." else f"{'B' if code.isupper() else 'I'}-{_CLASSES[code.upper()]}"


def prepared(corpora: Path) -> dict[str, str]:
    """The text of its train and dev files, by their names."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    for sentence, forms in joined(corpora, "ner.tsv"):
        rows = "".join(f"{form}\t{_label(code)}\n" for form, code in zip(forms, sentence.labels, strict=True))
        files[f"{FOLDER}/{'dev' if sentence.held_out else 'train'}.tsv"].append(rows + "\n")
    return {name: "".join(sentences) for name, sentences in files.items()}


def entities(corpora: Path, split: str) -> Corpus:
    return read_corpus([str(corpora / FOLDER / f"{split}.tsv")])


def il_ner(corpora: Path, split: str) -> Corpus:
    """With its persons, places and organisations alone, and its joined words apart."""
    sentences = []
    for text in (corpora / f"il-ner/Urdu-{split}.txt").read_text("utf-8").split("\n\n"):
        rows = []
        for form, _, tag in (row.partition("\t") for row in text.split("\n")):
            name = _IL_NER_CLASSES.get(tag[2:].strip())
            for number, part in enumerate(form.replace("_", " ").split()):
                mark = "B" if tag.startswith("B") and not number else "I"
                rows.append((part, f"{mark}-{name}" if name else "O"))
        sentences.append(rows)
    return Corpus.of(sentences)
