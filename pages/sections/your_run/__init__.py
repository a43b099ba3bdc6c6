"""The sections of the page Your run."""
