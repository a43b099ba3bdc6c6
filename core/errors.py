"""The one error that pages and commands show to people."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, in one line.

    `settings` are the arguments that would mend it. A command shows them as its own options.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote inside a message of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]


def listed(names: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(repr(str(name)[:120]) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
