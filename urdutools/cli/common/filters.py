"""What every filter does: read blocks, pass them through a job, and write the results in order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import click

from urdutools.cli.common import options
from urdutools.cli.common.exports import by_ending, filter_stream
from urdutools.cli.common.fitting import fitting
from urdutools.cli.common.guard import Guard
from urdutools.cli.common.inputs import command_sources
from urdutools.cli.common.progress import Progress
from urdutools.cli.common.work import Result
from urdutools.cli.common.workers import in_order
from urdutools.errors import OptionError
from urdutools.formats.dumps import BINARY_DUMPS, DUMPS, TABLE_ENDINGS
from urdutools.formats.dumps.output import Destination, as_plain_text
from urdutools.formats.registry import ending_of, format_named
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.output import open_output
from urdutools.streams.salvage import salvage


class Report(NamedTuple):
    """A side file in which a job tells what it did."""

    path: str
    heading: bytes
    latest: Callable[[], bytes]  # Gives the part for the block that the job has just done.


def filter_options(reads: Sequence[str], writes: Sequence[str] = (), default: str = "") -> options.Decorator:
    to = click.option(
        "--to", type=click.Choice(writes), callback=by_ending, help=f"Output format (default: {default})."
    )
    return options.together(
        options.files,
        options.source([*reads, *(name for name in DUMPS if name not in reads)]),
        *([to] if writes else []),
        options.documents,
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
    output: str,
    skip_bad: str | None,
    jobs: int | None,
    quiet: bool,
    report: Report | None = None,
    **input_flags: object,  # `command_sources` reads these.
) -> None:
    skipped = 0
    first_error = ""
    in_place = Guard(click.get_current_context()).rewrites_input
    with ExitStack() as stack:
        # The skipped records are safe before the output, which may replace the input, is.
        stream = stack.enter_context(filter_stream(output))
        rejects = stack.enter_context(open_output(skip_bad)) if skip_bad else None
        reported = stack.enter_context(open_output(report.path)) if report else None
        if report and reported:
            reported.write(report.heading)
        progress = stack.enter_context(Progress.of_files(files, quiet))
        sources = command_sources(progress.add)
        destination = stack.enter_context(Destination(stream, sources.tables, adds_sentences=sources.tokenizes))

        def reject(record: bytes, error: object) -> None:
            nonlocal skipped, first_error
            assert rejects
            rejects.write(record)
            skipped += 1
            first_error = first_error or str(error)

        if rejects:
            sources.on_bad = reject

        def blocks() -> Iterator[Block]:
            for block in fitting(sources.blocks(files)):
                _check_ending(output, block.layout.written_back, sources.to)
                if in_place:
                    _check_input_survives(block.layout, sources.to)
                destination.expect(block.layout)
                yield block

        def write(result: Result, awaited: bool) -> None:
            destination.write(result.output)
            if reported:
                reported.write(result.report)
            for record, error in result.skipped:
                reject(record, error)
            if awaited:
                stream.flush()

        in_order(lambda block: _work(job, block, bool(skip_bad), report), blocks(), write, jobs)
    if skipped:
        options.say(f"skipped {skipped} bad records, saved in {skip_bad}; the first: {first_error}")


def _check_ending(output: str, written_back: str | None, to: str | None) -> None:
    named = TABLE_ENDINGS.get(ending_of(output))
    if named and written_back in DUMPS and named != written_back:
        raise OptionError(f"the output would be {written_back}, as the input is, and not {named}; give another -o")
    if named in BINARY_DUMPS and named != (written_back or to):
        remedy = f"give another -o, or pipe this command into: urdu-convert -o {output}"
        raise OptionError(f"the output would not be {named}; {remedy}")


def _check_input_survives(layout: Layout, to: str | None) -> None:
    """For an output that replaces the input."""
    if layout.dump == "xlsx":
        raise OptionError("replacing a workbook would lose any charts, macros and results of formulas; give another -o")
    if layout.dump in DUMPS and layout.written_back != layout.dump:
        raise OptionError(f"the table cannot be rebuilt from {layout.output}; give another -o")
    has_annotations = format_named(layout.format).named or layout.format == "slash" or layout.width > 1
    if to and to != layout.format and not layout.dump and has_annotations and not format_named(to).named:
        raise OptionError(f"{to} has no place for all that {layout.format} holds; give another -o")


def _work(job: Callable[[Block], bytes], block: Block, skip_bad: bool, report: Report | None) -> Result:
    reports = []

    def run(part: Block) -> bytes:
        output = job(part)
        if report:
            reports.append(report.latest())
        return output

    output, skipped = salvage(run, block) if skip_bad else (run(block), [])
    if block.layout.written_back == "text":
        output = as_plain_text(output, block.layout)
    return Result(output, skipped, b"".join(reports))
