"""The Python that is running, in commands for people to type."""

import os
import shlex
import sys

from .errors import InputError


def python_command() -> str:
    """Its path, quoted for this system's shell."""
    return f'"{sys.executable}"' if os.name == "nt" else shlex.quote(sys.executable)


def not_installed(title: str, package: str, caveat: str = "") -> InputError:
    """The command names this Python, because a bare `pip` may belong to another."""
    advice = f"To install it, run: {python_command()} -m pip install {package}"
    return InputError(" ".join(filter(None, [f"{title} is not installed.", caveat, advice])))
