"""Files that are not read, told by their first bytes, each with the line that exports it."""

import re

from ..errors import InputError

_FOREIGN = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened here because it can run code. "
    "Export it: pandas.DataFrame(pandas.read_pickle('history.pkl')).to_csv('log.csv')",
    rb"\x93NUMPY": "a NumPy .npy array. Export it: numpy.savetxt('log.txt', numpy.load('a.npy'))",
    rb"\xd0\xcf\x11\xe0|PK\x03\x04.*(xl/|spreadsheet)": "a workbook. "
    "Save it as CSV, or export it: pandas.read_excel('book.xlsx').to_csv('log.csv')",
    rb"PK\x03\x04.*\.npy": "a NumPy .npz archive. "
    "Export it: pandas.DataFrame(dict(numpy.load('a.npz'))).to_csv('log.csv')",
    rb"PK\x03\x04.*data\.pkl": "a PyTorch checkpoint, which is never opened here because it can "
    "run code. Export its curves: "
    "pandas.DataFrame(torch.load('a.pt')['history']).to_csv('log.csv')",
    rb"PK\x03\x04": "a zip archive. Unpack it: python -m zipfile -e logs.zip logs",
    rb"\x1f\x8b": "a gzip archive. Unpack it: python -m gzip -d log.gz",
    rb"PAR1": "a Parquet table. Export it: pandas.read_parquet('log.parquet').to_csv('log.csv')",
    rb"\x89HDF": "an HDF5 file, such as saved weights. "
    "Export the curves instead: pandas.DataFrame(history.history).to_csv('log.csv')",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-": "a picture or a PDF. "
    "Export the numbers behind it: pandas.DataFrame(history).to_csv('log.csv')",
}


def refuse_foreign(content: bytes) -> None:
    ends = content[:2000] + content[-2000:]  # a zip archive lists its files last
    for signature, what in _FOREIGN.items():
        if re.match(signature, ends, re.DOTALL):
            raise InputError(f"This is {what}")
