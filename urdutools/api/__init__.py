"""What `import urdutools` offers: the code of the commands, for strings and lists."""

from urdutools.api.sentence import Entity, Sentence
from urdutools.api.tagging import Pipeline, Tagger
from urdutools.api.text import analyse, normalize, segment, tokenize
from urdutools.grammar.features import Reading

__all__ = ["Entity", "Pipeline", "Reading", "Sentence", "Tagger", "analyse", "normalize", "segment", "tokenize"]
