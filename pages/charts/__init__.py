"""Vega-Lite charts. A spec is built once; whatever changes travels in its named datasets."""
