"""The failures that a user can cause, each worded as one line."""

from importlib import import_module
from types import ModuleType


class UrduToolsError(Exception):
    """Base of every error that the package raises on purpose."""


class InputError(UrduToolsError):
    """A file, or one line of it, cannot be used."""

    def __init__(self, cause: str, source: str = "", line: int = 0) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        parts = (self.source, f"line {self.line}" if self.line else "", self.cause)
        return ": ".join(part for part in parts if part)


class OptionError(UrduToolsError):
    """Settings that contradict each other or the input."""


class DamagedModelError(Exception):
    """A model's contents fail a check. `reading` turns it into an InputError that names the file."""


def extra(module: str, name: str) -> ModuleType:
    """Imports a module that only one of the package's extras installs."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise UrduToolsError(f"this needs {package}; install it with: pip install 'urdutools[{name}]'") from None
