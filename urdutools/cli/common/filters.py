"""What every filter does: read blocks, pass them through a job, and write the results in order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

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


class Report(NamedTuple):
    """A side file in which a job tells what it did."""

    path: str
    heading: bytes
    latest: Callable[[], bytes]  # Gives the part for the block that the job has just done.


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
    report: Report | None = None,
) -> None:
    if (named := format_of_path(output)) and named.binary:
        raise OptionError(f"only urdu-convert writes {named.name}; pipe this command into: urdu-convert -o {output}")
    skipped = 0
    first_error = ""
    with ExitStack() as stack:
        # The skipped records are safe before the output, which may replace the input, is.
        stream = stack.enter_context(open_output(output))
        rejects = stack.enter_context(open_output(skip_bad)) if skip_bad else None
        reported = stack.enter_context(open_output(report.path)) if report else None
        if report and reported:
            reported.write(report.heading)
        progress = stack.enter_context(Progress.of_files(files, quiet))
        reader = Reader(formats, encoding, wrapped, field, on_read=progress.add)

        def blocks() -> Iterator[Block]:
            for path in files:
                prefix = f"{id_prefix}{id_part(path)}:" if len(files) > 1 else id_prefix
                yield from (replace(block, id_prefix=prefix) for block in reader.blocks(path))

        def write(result: Result, awaited: bool) -> None:
            nonlocal skipped, first_error
            stream.write(result.output)
            if reported:
                reported.write(result.report)
            for record, error in result.skipped:
                assert rejects
                rejects.write(record)
                skipped += 1
                first_error = first_error or error
            if awaited:
                stream.flush()

        in_order(lambda block: _work(job, block, bool(skip_bad), report), fitting(blocks()), write, jobs)
    if skipped:
        options.say(f"skipped {skipped} bad records, saved in {skip_bad}; the first: {first_error}")


def _work(job: Callable[[Block], bytes], block: Block, skip_bad: bool, report: Report | None) -> Result:
    reports = []

    def run(part: Block) -> bytes:
        output = job(part)
        if report:
            reports.append(report.latest())
        return output

    output, skipped = salvage(run, block) if skip_bad else (run(block), [])
    return Result(output, skipped, b"".join(reports))
