"""What `import urdutools` offers: the code of the commands, for strings and lists."""

from urdutools.api.tagging import Pipeline, Sentence, Tagger
from urdutools.api.text import analyse, normalize, segment, tokenize
from urdutools.grammar.features import Reading

__all__ = ["Pipeline", "Reading", "Sentence", "Tagger", "analyse", "normalize", "segment", "tokenize"]
