"""Altair charts. Each spec is built once; whatever changes travels in its named datasets."""
