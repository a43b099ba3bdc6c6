"""The sections of the page Play."""
