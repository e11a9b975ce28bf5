"""The one place where a failure becomes a message and an exit status."""

import gc
import os
import signal
import sys
from types import FrameType
from typing import Any, NoReturn

import click

from urdutools.errors import OptionError, UrduToolsError


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "context_settings": {"help_option_names": ["-h", "--help"]}})

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        # Unwinding, unlike dying, removes a temporary file and stops the workers.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _leave)
        gc.freeze()
        try:
            sys.exit(super().main(*args, **{**kwargs, "standalone_mode": False}))
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message(), err=True)
            sys.exit(2)
        except click.UsageError as error:
            _fail(error.ctx, f"{error.format_message().rstrip('.')}; see --help", 2)
        except click.Abort:
            sys.exit(128 + signal.SIGINT)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Dying of the signal itself is what makes a shell's loop stop too.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGINT)
        except BrokenPipeError:
            sys.exit(128 + signal.SIGPIPE)
        except UrduToolsError as error:
            _fail(ctx, str(error), 2 if isinstance(error, OptionError) else 1)
        except OSError as error:
            name = error.filename or ctx.params.get("output") or "-"
            _fail(ctx, f"{'standard output' if name == '-' else name}: {error.strerror or error}", 1)
        except MemoryError:
            _fail(ctx, "out of memory; use a smaller input or fewer jobs", 1)


def _leave(number: int, frame: FrameType | None) -> NoReturn:
    sys.exit(128 + number)


def _fail(ctx: click.Context | None, message: str, status: int) -> NoReturn:
    name = ctx.command_path if ctx else os.path.basename(sys.argv[0])
    line = "".join(c if c.isprintable() or c == "\N{ZERO WIDTH NON-JOINER}" else ascii(c)[1:-1] for c in message)
    click.echo(f"{name}: {line}", err=True)
    sys.exit(status)
