"""A recorded search: its format on disk, and its curves in memory."""

from .contents import About, Curves, Recording
from .reading import parse_recording, read_recording, shipped_recordings

__all__ = [
    "About",
    "Curves",
    "Recording",
    "parse_recording",
    "read_recording",
    "shipped_recordings",
]
