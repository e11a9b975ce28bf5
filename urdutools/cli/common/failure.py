"""The one place where a failure becomes a message and an exit status."""

import gc
import os
import signal
import sys
from types import FrameType
from typing import Any, NoReturn

import click

from urdutools.cli.common.guard import Guard
from urdutools.errors import OptionError, UrduToolsError

_FAILURE = 1
_BAD_USAGE = 2
_SIGNALLED = 128  # Shells report death by a signal as this plus its number.
_WORDS = "urdutools.words"  # The key under which a context holds its command line.
_OBJECTS_PER_COLLECTION = 50_000  # At Python's 700, the collector searches the caches of word types again and again.


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "context_settings": {"help_option_names": ["-h", "--help"]}})

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        # Unwinding, unlike dying, removes a temporary file and stops the workers.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _leave)
        gc.freeze()  # The collector need not search what the imports made.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        try:
            sys.exit(super().main(*args, **{**kwargs, "standalone_mode": False}))
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message(), err=True)
            sys.exit(_BAD_USAGE)
        except click.UsageError as error:
            _fail(error.ctx, f"{error.format_message().rstrip('.')}; see --help", _BAD_USAGE)
        except click.Abort:
            sys.exit(_SIGNALLED + signal.SIGINT)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_WORDS] = tuple(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with Guard(ctx, ctx.meta[_WORDS]).watching():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            # Dying of the signal itself is what makes a shell's loop stop too.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGINT)
        except BrokenPipeError:
            sys.exit(_SIGNALLED + signal.SIGPIPE)
        except UrduToolsError as error:
            _fail(ctx, str(error), _BAD_USAGE if isinstance(error, OptionError) else _FAILURE)
        except OSError as error:
            # A library's half-written files fail again as they are collected, each with a traceback.
            sys.unraisablehook = lambda unraisable: None
            name = error.filename or ctx.params.get("output") or "-"
            _fail(ctx, f"{'standard output' if name == '-' else name}: {error.strerror or error}", _FAILURE)
        except MemoryError:
            _fail(ctx, "out of memory; use a smaller input or fewer jobs", _FAILURE)


def _leave(number: int, frame: FrameType | None) -> NoReturn:
    sys.exit(_SIGNALLED + number)


def _printable(character: str) -> str:
    """The character or its escape, so that a message is one line and cannot steer the terminal."""
    if character.isprintable() or character == "\N{ZERO WIDTH NON-JOINER}":
        return character
    return ascii(character)[1:-1]


def _fail(ctx: click.Context | None, message: str, status: int) -> NoReturn:
    name = ctx.command_path if ctx else os.path.basename(sys.argv[0])
    line = "".join(map(_printable, message))
    click.echo(f"{name}: {line}", err=True)
    sys.exit(status)
