"""Delimited text to a table. DuckDB finds the separator and header; `numbers` types the columns."""

import io

import duckdb
import pandas as pd

from .errors import InputError, first_line
from .numbers import with_numbers


def decode(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()


def read_delimited(text: str) -> pd.DataFrame:
    try:
        with duckdb.connect() as connection:
            cells = connection.read_csv(io.BytesIO(text.encode()), all_varchar=True).to_arrow_table().to_pandas()
    except duckdb.Error as error:
        raise InputError(first_line(error)) from error
    return with_numbers(cells)
