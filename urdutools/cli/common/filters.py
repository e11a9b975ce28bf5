"""What every filter does: read blocks, pass them through a job, and write the results in order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import click

from urdutools.cli.common import options
from urdutools.cli.common.fitting import fitting
from urdutools.cli.common.progress import Progress
from urdutools.cli.common.work import Result
from urdutools.cli.common.workers import in_order
from urdutools.errors import OptionError
from urdutools.formats.conllu import id_part
from urdutools.formats.reader import Reader
from urdutools.formats.registry import format_of_path
from urdutools.streams.blocks import Block
from urdutools.streams.output import open_output
from urdutools.streams.salvage import salvage


def filter_options(reads: Sequence[str], writes: Sequence[str] = (), default: str = "") -> options.Decorator:
    to = click.option("--to", type=click.Choice(writes), help=f"Output format (default: {default}).")
    return options.together(
        options.files,
        options.source(reads),
        *([to] if writes else []),
        options.text_field,
        options.filter_output,
        options.encoding,
        click.option(
            "--skip-bad",
            type=options.SIDE_FILE,
            metavar="FILE",
            help="Do not stop at a bad line or sentence: save it to FILE, count it, and go on.",
        ),
        options.jobs,
        options.quiet,
    )


def run_filter(
    job: Callable[[Block], bytes],
    files: Sequence[str],
    formats: Sequence[str],
    field: str,
    output: str,
    encoding: str,
    skip_bad: str | None,
    jobs: int | None,
    quiet: bool,
    wrapped: bool = False,
    id_prefix: str = "",
) -> None:
    if (named := format_of_path(output)) and named.binary:
        raise OptionError(f"only urdu-convert writes {named.name}; pipe this command into: urdu-convert -o {output}")
    skipped = 0
    first_error = ""
    with ExitStack() as stack:
        # The skipped records are safe before the output, which may replace the input, is.
        stream = stack.enter_context(open_output(output))
        rejects = stack.enter_context(open_output(skip_bad)) if skip_bad else None
        progress = stack.enter_context(Progress.of_files(files, quiet))
        reader = Reader(formats, encoding, wrapped, field, on_read=progress.add)

        def blocks() -> Iterator[Block]:
            for path in files:
                prefix = f"{id_prefix}{id_part(path)}:" if len(files) > 1 else id_prefix
                yield from (replace(block, id_prefix=prefix) for block in reader.blocks(path))

        def write(result: Result, awaited: bool) -> None:
            nonlocal skipped, first_error
            stream.write(result[0])
            for record, error in result[1]:
                assert rejects
                rejects.write(record)
                skipped += 1
                first_error = first_error or error
            if awaited:
                stream.flush()

        in_order(lambda block: salvage(job, block) if skip_bad else (job(block), []), fitting(blocks()), write, jobs)
    if skipped:
        options.say(f"skipped {skipped} bad records, saved in {skip_bad}; the first: {first_error}")
