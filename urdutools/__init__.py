"""Fast tools for Urdu text: normalize, tokenize, segment and tag."""

from importlib import import_module
from typing import TYPE_CHECKING

from urdutools.errors import InputError, OptionError, UrduToolsError
from urdutools.forking import starting

if TYPE_CHECKING:
    from urdutools.api import Entity, Pipeline, Sentence, Tagger, analyse, normalize, segment, tokenize
    from urdutools.api.evaluation import evaluate
    from urdutools.api.training import train
    from urdutools.grammar.features import Reading

__version__ = "0.2.0"
__all__ = [
    "Entity",
    "InputError",
    "OptionError",
    "Pipeline",
    "Reading",
    "Sentence",
    "Tagger",
    "UrduToolsError",
    "analyse",
    "evaluate",
    "normalize",
    "segment",
    "tokenize",
    "train",
]
# These have modules of their own, which a program that only tags need not load.
_MODULES = {"evaluate": "urdutools.api.evaluation", "train": "urdutools.api.training"}


def __getattr__(name: str) -> object:
    """Imports the API on first use, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with starting:
        module = import_module(_MODULES.get(name, "urdutools.api"))
    globals()[name] = getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    """Lets a shell or a notebook complete the names that are not imported yet."""
    return sorted({*globals(), *__all__})
