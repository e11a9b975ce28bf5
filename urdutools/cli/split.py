"""urdu-split"""

from collections.abc import Sequence
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.guard import Guard
from urdutools.cli.common.inputs import command_sources
from urdutools.corpus.records import read_records
from urdutools.corpus.splits import deal, is_written, name_folds, name_splits, part_paths, stale_parts, write_parts
from urdutools.errors import OptionError
from urdutools.formats.dumps import DUMPS
from urdutools.formats.registry import FORMATS
from urdutools.streams.reader import source_name

_DEFAULT_SHARES = (80, 10, 10)
_MAX_SHARE = 1e9  # Keeps out infinity, and sums that would overflow.


def _shares(ctx: click.Context, param: click.Parameter, text: str | None) -> list[float] | None:
    shares = [click.FLOAT(share, param, ctx) for share in text.split(",")] if text else None
    if shares and not (len(shares) in (2, 3) and all(0 < share < _MAX_SHARE for share in shares)):
        raise click.BadParameter("give two or three positive numbers, such as 80,10,10")
    return shares


@options.command("split", "urdu-split train.tsv -o parts", "urdu-split --folds 5 --seed 1 train.tsv -o folds")
@options.files
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False),
    metavar="FOLDER",
    help="Where to write the parts.",
)
@click.option("--ratios", callback=_shares, metavar="LIST", help="Of train,test or train,dev,test (default: 80,10,10).")
@click.option("--folds", type=click.IntRange(2, 100), metavar="K", help="Write train-1, test-1 and so on up to K.")
@options.by
@options.seed
@options.source((*FORMATS, "inline", *DUMPS))
@options.documents
@options.encoding
@options.jobs
@options.quiet
def command(files: Sequence[str], output: str, ratios: list[float] | None, folds: int | None, **flags: Any) -> None:
    """Split a corpus at random into train, dev and test, or into folds.

    The parts keep the input's format and order, and a folder's files become JSONL.
    The same seed gives the same parts, and the
    same folds as urdu-crossval uses. The corpus is held in memory. The parts of an earlier
    split in FOLDER are replaced or removed, unless they have been edited.
    """
    if ratios and folds:
        raise OptionError("--ratios and --folds contradict each other; choose one")
    records = read_records(files, command_sources())
    shares = [1.0] * folds if folds else ratios or _DEFAULT_SHARES
    parts = deal(records.documents, shares, flags["by"], flags["seed"], ", ".join(map(source_name, files)))
    members = name_folds(parts, folds) if folds else name_splits(parts, len(shares))
    by_path = part_paths(records, members, output)
    stale = stale_parts(list(by_path))
    unchanged = [path for path, chosen in by_path.items() if is_written(records, chosen, path)]
    with Guard(click.get_current_context()).claiming([*by_path, *stale], "a part", unchanged):
        write_parts(records, by_path, stale)
    if not flags["quiet"]:
        options.say(", ".join(f"{name} {chosen.sum()}" for name, chosen in members.items()))
