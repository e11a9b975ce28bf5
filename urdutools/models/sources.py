"""What went into a model, and on which terms; and the sources of the bundled models."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple


class Source(NamedTuple):
    credit: str
    terms: str = ""  # Empty if nobody stated them.
    noncommercial: bool = False  # Whether they are known to forbid commercial use.

    def __str__(self) -> str:
        return f"{self.credit}: {self.terms or 'terms not stated'}"


UDTB = Source("UD Urdu-UDTB (Bhat et al., IIIT Hyderabad)", "CC BY-NC-SA 4.0 (ShareAlike)", noncommercial=True)
PROPBANK = Source("Urdu PropBank (IIIT Hyderabad)", "CC BY-NC-SA 4.0 (ShareAlike)", noncommercial=True)
MMPOST = Source("MM-POST (Ali and Khan 2024)", "research and academic use only", noncommercial=True)
RAW_TEXT = Source("Makhzan, Urdu news headlines and articles, and tweets", "non-commercial use", noncommercial=True)
OPEN_TEXT = Source("Makhzan, Common Voice and IL-NER", "commercial use allowed; credit IL-NER (CC BY 4.0)")
WIKIPEDIA = Source("Urdu Wikipedia, by way of Dakshina", "CC BY-SA 4.0 (ShareAlike)")
STORIES = Source("Storybooks Canada", "CC BY 4.0 or CC BY-NC 4.0", noncommercial=True)
EVERYDAY = Source("model-labelled everyday Urdu", "non-commercial use", noncommercial=True)
ZIA = Source("the word segmentation corpus of Zia, Raza and Athar 2018", "CC BY 4.0")
UNER = Source("UNER (Khan, Daud, Nasir and Amjad 2016)", "from an MIT repository")
ENTITIES = Source("model-labelled entities in the raw text", "non-commercial use", noncommercial=True)
NAME_LISTS = Source("name lists of urduhack", "MIT")
XLM_ROBERTA = Source("XLM-RoBERTa (Conneau et al.)", "MIT")


def merged(*lists: Iterable[Source]) -> list[Source]:
    """Each source once, in order."""
    return list(dict.fromkeys(chain(*lists)))


def combined_terms(sources: Iterable[Source]) -> str:
    """All the terms that bind a model of these sources, on one line."""
    listed = list(sources)
    terms = "; ".join(dict.fromkeys(source.terms for source in listed if source.terms))
    return f"Non-commercial use only. All of these apply: {terms}" if any(s.noncommercial for s in listed) else terms
