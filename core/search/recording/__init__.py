"""A recorded search: its format on disk, and its curves in memory."""

from .contents import About, Recording, Traces
from .reading import parse_recording, read_recording, shipped_recordings

__all__ = [
    "About",
    "Recording",
    "Traces",
    "parse_recording",
    "read_recording",
    "shipped_recordings",
]
