"""Benchmarks, each run with `make benchmark NAME=…`. Their figures are in docs/benchmarks.md."""
