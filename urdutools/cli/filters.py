"""What every filter does: read blocks, pass them through a job, and write the results in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import click

from urdutools.cli import options
from urdutools.cli.progress import Progress
from urdutools.cli.workers import in_order
from urdutools.formats.blocks import Block
from urdutools.formats.conllu import id_part
from urdutools.formats.output import open_output
from urdutools.formats.reader import Reader


def filter_options(reads: Sequence[str], writes: Sequence[str], default: str) -> options.Decorator:
    return options.together(
        options.files,
        options.source(reads),
        click.option("--to", type=click.Choice(writes), help=f"Output format (default: {default})."),
        options.output,
        options.encoding,
        options.jobs,
        options.quiet,
    )


def run_filter(
    job: Callable[[Block], bytes],
    files: Sequence[str],
    formats: Sequence[str],
    output: str,
    encoding: str,
    jobs: int | None,
    quiet: bool,
    wrapped: bool = False,
    id_prefix: str = "",
) -> None:
    with Progress.of_files(files, quiet) as progress, open_output(output) as stream:
        reader = Reader(formats, encoding, wrapped, on_read=progress.add)

        def blocks() -> Iterator[Block]:
            for path in files:
                prefix = f"{id_prefix}{id_part(path)}:" if len(files) > 1 else id_prefix
                yield from (replace(block, id_prefix=prefix) for block in reader.blocks(path))

        def write(block: Block, result: bytes) -> None:
            stream.write(result)
            if block.awaited:
                stream.flush()

        in_order(job, blocks(), write, jobs)
