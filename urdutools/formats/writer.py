"""Hands tokens to the module of an output format."""

from urdutools.errors import OptionError
from urdutools.formats.documents import Origin
from urdutools.formats.registry import Format, Writes
from urdutools.formats.table import Table
from urdutools.tokens import Tokens


def write(tokens: Tokens, origin: Origin, to: Format) -> bytes:
    """One block's output. It depends on no other block, so any worker can make it."""
    if to.named:
        _check_fields_differ(tokens)
    if to.writes & Writes.EXPORT:
        from urdutools.formats.exports.excerpt import packed

        return packed(tokens, origin, tokens if isinstance(tokens, Table) else None)
    output: bytes = to.module.write(tokens, origin)
    return output


def write_aligned(tokens: Tokens, origin: Origin, to: Format) -> bytes:
    """For text with a sentence a line. Where the output has that too, an empty line stays, so that none slips."""
    output = write(tokens, origin, to)
    block = origin.block
    if to.multiline or to.named or origin.documents is not None:
        return output
    lines = [b""] * block.lines
    for number, sentence in zip(origin.lines().tolist(), output.split(b"\n")[:-1], strict=True):
        lines[number - block.line] = sentence
    return b"\n".join([*lines, b""])


def _check_fields_differ(tokens: Tokens) -> None:
    fields = [annotation.field for annotation in tokens.annotations]
    for field in fields:
        if fields.count(field) > 1:
            raise OptionError(f"two models would fill {field.upper()}; drop one, or use --to columns")
